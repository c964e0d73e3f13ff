// A built world map at full size, with its layers to show and hide.
"use strict";

const MOST_CELLS_DRAWN = 20000;
const OVERVIEW_SIDE = 2048;
const TILE_ANIMATION_STEP = 50;

/** @type {Record<string, string>} */
const LAYER_ICONS = { tiles: "grid", objects: "tag", image: "file", group: "folder" };

/**
 * The top layer comes first, and a group comes before what it holds.
 * @param {PlacedLayer[]} layers
 * @param {boolean[]} isOn
 * @param {() => void} onToggle
 */
function layerList(layers, isOn, onToggle) {
  /** @type {HTMLElement[][]} each group's rows, after the map's own */
  const rows = [[], ...layers.map(() => [])];
  for (let index = layers.length - 1; index >= 0; index--) {
    const { layer, depth } = layers[index];
    const box = tickBox(`layer-${index}`, isOn[index], (checked) => {
      isOn[index] = checked;
      onToggle();
    });
    const row = make("label", "line", box, icon(LAYER_ICONS[layer.kind]),
      make("span", "clipped", layer.name || "(no name)"));
    row.style.paddingLeft = `${12 * depth}px`;
    rows[layer.parent + 1].push(having(row, { title: layer.name }), ...rows[index + 1]);
  }
  return make("div", "layers", make("h3", "quiet", "Layers"), ...rows[0]);
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {PlacedLayer[]} layers
 * @param {Box} bounds
 */
function drawWorld({ context, scale, visible }, scene, layers, bounds) {
  const area = onScreen({ ...bounds, x: 0, y: 0 }, scale);
  context.save();
  context.beginPath();
  context.rect(...area);
  context.clip();
  context.fillStyle = cssColour(colourParts(scene.world.background));
  context.fillRect(...area);
  context.translate(-Math.round(bounds.x * scale), -Math.round(bounds.y * scale));
  const brush = { context, scale,
    visible: { ...visible, x: visible.x + bounds.x, y: visible.y + bounds.y } };
  for (const layer of layers) drawLayer(brush, scene, layer);
  context.restore();
}

/**
 * The whole map in one still picture, for when too many cells are in view to draw each.
 * @param {Scene} scene
 * @param {PlacedLayer[]} layers
 * @param {Box} bounds
 */
function worldOverview(scene, layers, bounds) {
  const scale = Math.min(1, OVERVIEW_SIDE / Math.max(bounds.width, bounds.height));
  const canvas = Object.assign(make("canvas", ""),
    { width: Math.ceil(bounds.width * scale), height: Math.ceil(bounds.height * scale) });
  const brush = { context: contextOf(canvas), scale, visible: { ...bounds, x: 0, y: 0 } };
  drawWorld(brush, scene, layers, bounds);
  return { canvas, width: canvas.width / scale, height: canvas.height / scale };
}

/**
 * The name of the top tile at a point.
 * @param {World} world
 * @param {PlacedLayer[]} layers
 * @param {Point} point
 */
function tileNameAt(world, layers, { x, y }) {
  for (const { cells, offset } of [...layers].reverse()) {
    const spot = { x: x - offset.x, y: y - offset.y, width: 0, height: 0 };
    /** @param {Box} box */
    const distance = (box) =>
      Math.hypot(box.x + box.width / 2 - spot.x, box.y + box.height / 2 - spot.y);
    const [nearest] = cells.filter((cell) => boxesMeet(cell, spot))
      .sort((a, b) => distance(a) - distance(b));
    if (nearest) return world.tiles[nearest.tile].name;
  }
  return "";
}

/**
 * @param {Preview} preview
 * @param {World} world
 */
async function worldPreview(preview, world) {
  const { memory, signal } = preview;
  const images = await Promise.all(world.images.map((each) => loadPicture(each).catch(() => null)));
  const [scene, layers] = [makeScene(world, images), placeLayers(world)];
  const bounds = worldBounds(world, layers);
  const outline = JSON.stringify(world.layers.map(({ name, visible }) => [name, visible]));
  if (memory.outline !== outline) {
    Object.assign(memory, { outline, isOn: world.layers.map(({ visible }) => Boolean(visible)) });
  }
  /** @type {(index: number) => boolean} */
  const isShown = (index) =>
    index < 0 || (memory.isOn[index] && isShown(world.layers[index].parent));
  const shown = () => layers.filter((_, index) => isShown(index));
  const density = sum(layers, ({ cells }) => cells.length) / bounds.width / bounds.height;
  const readout = make("span", "readout clipped");
  /** @type {ReturnType<typeof worldOverview> | null} */
  let overview = null;

  const view = canvasStage(preview, bounds, (brush) => {
    const { context, scale, visible } = brush;
    const area = Math.min(visible.width, bounds.width) * Math.min(visible.height, bounds.height);
    if (density * area <= MOST_CELLS_DRAWN) return drawWorld(brush, scene, shown(), bounds);
    overview = overview || worldOverview(scene, shown(), bounds);
    const { canvas, width, height } = overview;
    return context.drawImage(canvas, 0, 0, width * scale, height * scale);
  });
  view.surface.addEventListener("pointermove", (event) => {
    const { x, y } = view.pointAt(event);
    if (event.buttons) return;
    readout.textContent = tileNameAt(world, shown(), { x: x + bounds.x, y: y + bounds.y });
  });
  animateTiles(scene, signal, view.repaint);
  const broken = world.images.filter((_, index) => !images[index]).map(({ name }) => name);
  return [
    broken.length ? make("p", "notice warning", `Cannot decode ${broken.join(", ")}.`) : null,
    make("div", "world", layerList(layers, memory.isOn, () => {
      overview = null;
      view.repaint();
    }), view.element),
    make("div", "hints", make("span", "quiet clipped", worldSummary(world)), readout)];
}

/** @param {World} world */
function worldSummary(world) {
  return [world.infinite ? "Infinite" : `${world.width} × ${world.height}`, world.orientation,
    `cells of ${world.tile_width} × ${world.tile_height}`, counted(world.tiles.length, "tile")]
    .join(", ");
}

/**
 * Runs the scene's clock, and repaints when a tile has gone on to its next frame.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 * @param {() => void} repaint
 */
function animateTiles(scene, signal, repaint) {
  const animated = scene.world.tiles.flatMap(({ frames }, index) => frames.length ? [index] : []);
  if (!animated.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const showing = () => animated.map((index) => animatedTile(scene, index)).join();
  const started = performance.now();
  const timer = setInterval(() => {
    const before = showing();
    scene.time = performance.now() - started;
    if (showing() !== before) repaint();
  }, TILE_ANIMATION_STEP);
  signal.addEventListener("abort", () => clearInterval(timer));
}
