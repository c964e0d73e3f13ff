// Draws the layers of a world map as Tiled does.
"use strict";

/**
 * @typedef {object} Scene
 * @property {World} world
 * @property {(tile: number, tint: number[]) => HTMLCanvasElement | null} pixelsOf
 * @property {number} time in milliseconds, for animated tiles
 */

const [TEXT_BOLD, TEXT_ITALIC, TEXT_WRAP] = [1, 2, 16];

/** @param {number[]} parts as colourParts gives them */
function cssColour([red, green, blue, alpha]) {
  return `rgba(${255 * red}, ${255 * green}, ${255 * blue}, ${alpha})`;
}

/**
 * A tile's own pixels, so that smoothing takes none from its neighbours in the sheet.
 * @param {HTMLImageElement} image
 * @param {WorldTile} tile
 * @param {number | null} key the colour that stands for transparency
 * @param {number[]} tint
 */
function cutOutTile(image, { x, y, width, height }, key, tint) {
  const canvas = Object.assign(make("canvas", ""), { width, height });
  const context = contextOf(canvas);
  context.drawImage(image, -x, -y);
  if (key === null && tint.slice(0, 3).every((part) => part === 1)) return canvas;
  const pixels = context.getImageData(0, 0, width, height);
  const { data } = pixels;
  for (let at = 0; at < data.length; at += 4) {
    if ((data[at] << 16 | data[at + 1] << 8 | data[at + 2]) === key) data[at + 3] = 0;
    for (let part = 0; part < 3; part++) data[at + part] *= tint[part];
  }
  context.putImageData(pixels, 0, 0);
  return canvas;
}

/**
 * @param {World} world
 * @param {(HTMLImageElement | null)[]} images
 * @returns {Scene}
 */
function makeScene(world, images) {
  /** @type {Map<number[], HTMLCanvasElement[]>} */
  const byTint = new Map();
  return { world, time: 0, pixelsOf(index, tint) {
    const tile = world.tiles[index];
    const image = images[tile.image];
    if (!image || !tile.width || !tile.height) return null;
    const cut = byTint.get(tint) || [];
    byTint.set(tint, cut);
    return cut[index] = cut[index] ||
      cutOutTile(image, tile, world.images[tile.image].color_key, tint);
  } };
}

/**
 * @param {Scene} scene
 * @param {number} index
 */
function animatedTile({ world, time }, index) {
  const { frames } = world.tiles[index];
  if (!frames.length) return index;
  let rest = time % sum(frames, ([, duration]) => duration);
  return (frames.find(([, duration]) => (rest -= duration) < 0) || frames[0])[0];
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {PlacedTile} placed
 * @param {number[]} tint
 * @param {boolean} turns the diagonal flip is a turn, as on a hexagonal map
 */
function drawTile({ context, scale }, scene, placed, tint, turns = false) {
  const pixels = scene.pixelsOf(animatedTile(scene, placed.tile), tint);
  const [x, y, width, height] = onScreen(placed, scale);
  const { flips } = placed;
  if (!pixels || !width || !height) return;
  if (!flips) {
    context.drawImage(pixels, x, y, width, height);
    return;
  }
  context.save();
  context.translate(x + width / 2, y + height / 2);
  const degrees = (flips & FLIP_DIAGONAL ? 60 : 0) + (flips & TURN_120 ? 120 : 0);
  if (turns) context.rotate(degrees * Math.PI / 180);
  context.scale(flips & FLIP_HORIZONTAL ? -width : width, flips & FLIP_VERTICAL ? -height : height);
  if (flips & FLIP_DIAGONAL && !turns) context.transform(0, 1, 1, 0, 0, 0);
  context.drawImage(pixels, -0.5, -0.5, 1, 1);
  context.restore();
}

/**
 * From the object's own position.
 * @param {WorldObject} object
 */
function outlineOf({ shape, width, height, points }) {
  const path = new Path2D();
  const radius = Math.min(width, height) / 2;
  if (shape === "ellipse") {
    path.ellipse(width / 2, height / 2, Math.abs(width / 2), Math.abs(height / 2),
      0, 0, 2 * Math.PI);
  } else if (shape === "capsule" && radius > 0) {
    path.moveTo(radius, 0);
    path.arcTo(width, 0, width, height, radius);
    path.arcTo(width, height, 0, height, radius);
    path.arcTo(0, height, 0, 0, radius);
    path.arcTo(0, 0, width, 0, radius);
  } else if (points.length) {
    for (let at = 0; at < points.length; at += 2) path.lineTo(points[at], points[at + 1]);
  } else {
    path.rect(0, 0, width, height);
  }
  if (shape !== "polyline") path.closePath();
  return path;
}

/**
 * @param {Brush} brush
 * @param {World} world
 * @param {WorldObject} object
 */
function drawShape({ context, scale }, world, object) {
  const path = new Path2D();
  if (object.points.length || object.width || object.height) {
    path.addPath(outlineOf(object), objectProjection(world).scale(scale));
  } else {
    path.arc(0, 0, 4, 0, 2 * Math.PI);
  }
  context.fillStyle = "rgba(255, 255, 255, 0.14)";
  if (object.shape !== "polyline") context.fill(path);
  Object.assign(context, { strokeStyle: SHADE_COLOUR, lineWidth: 3.5 }).stroke(path);
  Object.assign(context, { strokeStyle: MARK_COLOUR, lineWidth: 1.5 }).stroke(path);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room
 */
function wrappedLines(context, text, room) {
  return text.split("\n").flatMap((paragraph) => {
    const [first, ...words] = paragraph.split(" ");
    const lines = [first];
    for (const next of words) {
      const longer = `${lines[lines.length - 1]} ${next}`;
      if (context.measureText(longer).width > room) lines.push(next);
      else lines[lines.length - 1] = longer;
    }
    return lines;
  });
}

/**
 * The browser's own font stands in for the map's.
 * @param {Brush} brush
 * @param {WorldObject} object
 */
function drawMapText({ context, scale }, object) {
  const { text_style: style, font_size: size, width, height } = object;
  const [across, down] = [object.text_align_x, object.text_align_y].map((side) => side % 3 / 2);
  context.scale(scale, scale);
  context.font = `${style & TEXT_ITALIC ? "italic" : ""} ${style & TEXT_BOLD ? "bold" : ""} ` +
    `${size}px sans-serif`;
  context.textBaseline = "middle";
  context.fillStyle = cssColour(colourParts(object.text_color));
  const lines = wrappedLines(context, object.text, style & TEXT_WRAP ? width : Infinity);
  const leading = size * 1.2;
  lines.forEach((line, row) => context.fillText(line,
    across * (width - context.measureText(line).width),
    down * (height - lines.length * leading) + (row + 0.5) * leading));
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {WorldObject} object
 * @param {number[]} tint
 */
function drawObject(brush, scene, object, tint) {
  const { context, scale } = brush;
  const { tile: index, flips } = object;
  const at = objectProjection(scene.world).transformPoint(object);
  context.save();
  context.translate(Math.round(at.x * scale), Math.round(at.y * scale));
  context.rotate(object.rotation * Math.PI / 180);
  if (index >= 0) {
    const tile = scene.world.tiles[index];
    const [width, height] = [object.width || tile.width, object.height || tile.height];
    drawTile(brush, scene, { tile: index, flips, width, height,
      x: width * (tile.offset_x / tile.width - object.anchor_x),
      y: height * (tile.offset_y / tile.height - object.anchor_y) }, tint);
  } else if (object.shape === "text") {
    drawMapText(brush, object);
  } else {
    drawShape(brush, scene.world, object);
    const caption = object.name || object.class;
    if (caption && scale >= 0.5) drawCaption(context, caption, 0, -18);
  }
  context.restore();
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {PlacedLayer} placed
 */
function drawImageLayer({ context, scale, visible }, { world, pixelsOf }, { layer, tint }) {
  const pixels = pixelsOf(layer.image, tint);
  const pattern = pixels && context.createPattern(pixels, "repeat");
  if (!pattern) return;
  const { x, y } = imageOrigin(world);
  const [across, down] = [layer.repeat_x, layer.repeat_y].map((repeats) =>
    repeats ? visible : { x, y, width: pixels.width, height: pixels.height });
  pattern.setTransform(new DOMMatrix().scale(scale).translate(x, y));
  context.fillStyle = pattern;
  context.fillRect(...onScreen({ ...across, y: down.y, height: down.height }, scale));
}

/**
 * @param {Brush} outer
 * @param {Scene} scene
 * @param {PlacedLayer} placed
 */
function drawLayer({ context, scale, visible }, scene, placed) {
  const { layer, offset, tint, cells } = placed;
  const brush = { context, scale,
    visible: { ...visible, x: visible.x - offset.x, y: visible.y - offset.y } };
  const turns = scene.world.orientation === "hexagonal";
  context.save();
  context.translate(Math.round(offset.x * scale), Math.round(offset.y * scale));
  context.globalAlpha = tint[3];
  if (layer.image >= 0) drawImageLayer(brush, scene, placed);
  for (const cell of cells) {
    if (boxesMeet(cell, brush.visible)) drawTile(brush, scene, cell, tint, turns);
  }
  const objects = layer.objects.filter((object) => object.visible);
  if (layer.top_down) objects.sort((a, b) => a.y - b.y);
  for (const object of objects) drawObject(brush, scene, object, tint);
  context.restore();
}
