// Where a world map's cells and objects lie in its picture, in each orientation.
"use strict";

/**
 * The fields are those of kea_world.h. An index is -1 for none.
 * @typedef {Box & {name: string, image: number, offset_x: number, offset_y: number,
 *   fits_grid: number, keeps_aspect: number, frames: number[][]}} WorldTile
 * @typedef {Box & {name: string, class: string, shape: string, visible: number, rotation: number,
 *   anchor_x: number, anchor_y: number, tile: number, flips: number, points: number[],
 *   text: string, font_size: number, text_color: number, text_style: number,
 *   text_align_x: number, text_align_y: number}} WorldObject
 * @typedef {{name: string, kind: string, parent: number, visible: number, opacity: number,
 *   offset_x: number, offset_y: number, tint: number, image: number, repeat_x: number,
 *   repeat_y: number, top_down: number, cells: number[], objects: WorldObject[]}} WorldLayer
 * @typedef {{width: number, height: number, tile_width: number, tile_height: number,
 *   orientation: string, render_order: number, infinite: number, stagger_x: number,
 *   stagger_even: number, hex_side: number, background: number, tiles: WorldTile[],
 *   images: {name: string, stamp: string, color_key: number | null}[],
 *   layers: WorldLayer[]}} World
 *
 * @typedef {Box & {tile: number, flips: number}} PlacedTile
 *
 * @typedef {object} PlacedLayer A layer, with what its groups add.
 * @property {WorldLayer} layer
 * @property {number} depth
 * @property {Point} offset
 * @property {number[]} tint red, green, blue and opacity, from 0 to 1
 * @property {PlacedTile[]} cells in drawing order
 */

const [TURN_120, FLIP_DIAGONAL, FLIP_VERTICAL, FLIP_HORIZONTAL] = [1, 2, 4, 8];

/**
 * The box around a cell.
 * @param {World} world
 * @param {number} column
 * @param {number} row
 * @returns {Box}
 */
function cellBox(world, column, row) {
  const { orientation, tile_width: width, tile_height: height } = world;
  if (orientation === "orthogonal") return { x: column * width, y: row * height, width, height };
  if (orientation === "isometric") {
    return { x: (column - row - 1) * width / 2, y: (column + row) * height / 2, width, height };
  }
  // Tiled rounds a staggered cell down to even sides.
  const [wide, high] = [width & ~1, height & ~1];
  const side = orientation === "hexagonal" ? world.hex_side : 0;
  const shift = ((world.stagger_x ? column : row) & 1) ^ world.stagger_even;
  /** @param {number} length */
  const step = (length) => Math.floor((length - side) / 2) + side;
  return world.stagger_x
    ? { x: column * step(wide), y: (row + shift / 2) * high, width: wide, height: high }
    : { x: (column + shift / 2) * wide, y: row * step(high), width: wide, height: high };
}

/**
 * Takes an object's coordinates to the picture's. An isometric map measures both in cell heights.
 * @param {World} world
 */
function objectProjection({ orientation, tile_width: width, tile_height: height }) {
  const slant = width / height / 2;
  return new DOMMatrix(orientation === "isometric" ? [slant, 0.5, -slant, 0.5, 0, 0] : undefined);
}

/**
 * A tile stands on its cell's bottom left corner.
 * @param {World} world
 * @param {Box} cell
 * @param {number} index
 * @param {number} flips
 * @returns {PlacedTile}
 */
function placeTile(world, cell, index, flips) {
  const tile = world.tiles[index];
  const room = tile.fits_grid ? { width: world.tile_width, height: world.tile_height } : tile;
  const ratios = [room.width / tile.width, room.height / tile.height];
  const [scaleX, scaleY] = tile.keeps_aspect ? ratios.fill(Math.min(...ratios)) : ratios;
  const [wide, high] = [tile.width * scaleX, tile.height * scaleY];
  const isSwapped = flips & FLIP_DIAGONAL && world.orientation !== "hexagonal";
  const [width, height] = isSwapped ? [high, wide] : [wide, high];
  const [spareX, spareY] = [(room.width - wide) / 2, (room.height - high) / 2];
  return { tile: index, flips, width, height,
    x: cell.x + tile.offset_x * scaleX + (isSwapped ? spareY : spareX),
    y: cell.y + cell.height - height + tile.offset_y * scaleY - (isSwapped ? spareX : spareY) };
}

/**
 * @param {World} world
 * @param {number[]} cells four numbers each: column, row, tile and flips
 */
function placeCells(world, cells) {
  const order = world.orientation === "orthogonal" ? world.render_order : 0;
  const [across, down] = [order & 2 ? -1 : 1, order & 1 ? -1 : 1];
  return Array.from({ length: cells.length / 4 },
    (_, index) => ({ at: 4 * index, box: cellBox(world, cells[4 * index], cells[4 * index + 1]) }))
    .sort((a, b) => down * (a.box.y - b.box.y) || across * (a.box.x - b.box.x))
    .map(({ at, box }) => placeTile(world, box, cells[at + 2], cells[at + 3]));
}

/**
 * Red, green, blue and alpha, from 0 to 1.
 * @param {number} colour as 0xAARRGGBB
 */
function colourParts(colour) {
  return [16, 8, 0, 24].map((shift) => (colour >>> shift & 255) / 255);
}

/** @param {World} world */
function placeLayers(world) {
  /** @type {PlacedLayer[]} */
  const placed = [];
  for (const layer of world.layers) {
    const group = placed[layer.parent] || { depth: -1, offset: { x: 0, y: 0 }, tint: [1, 1, 1, 1] };
    const tint = colourParts(layer.tint).map((part, index) => part * group.tint[index]);
    tint[3] *= layer.opacity;
    placed.push({ layer, tint, depth: group.depth + 1, cells: placeCells(world, layer.cells),
      offset: { x: group.offset.x + layer.offset_x, y: group.offset.y + layer.offset_y } });
  }
  return placed;
}

/**
 * @param {World} world
 * @param {WorldObject} object
 */
function objectBox(world, object) {
  const { width, height, points } = object;
  const projection = objectProjection(world);
  const at = projection.transformPoint(object);
  const placing = new DOMMatrix().translate(at.x, at.y).rotate(object.rotation)
    .multiply(object.tile >= 0 || object.shape === "text" ? undefined : projection)
    .translate(-object.anchor_x * width, -object.anchor_y * height);
  const corners = points.length ? points : [0, 0, width, 0, 0, height, width, height];
  return boxAround(Array.from({ length: corners.length / 2 }, (_, index) => {
    const { x, y } = placing.transformPoint({ x: corners[2 * index], y: corners[2 * index + 1] });
    return { x, y, width: 0, height: 0 };
  }));
}

/**
 * The box around the map's grid and all that its layers hold.
 * @param {World} world
 * @param {PlacedLayer[]} layers
 */
function worldBounds(world, layers) {
  const [right, bottom] = [world.width - 1, world.height - 1];
  // Beside a corner lies a cell that may be shifted further out.
  const boxes = world.infinite ? [] : [0, Math.min(1, right), right].flatMap((column) =>
    [0, Math.min(1, bottom), bottom].map((row) => cellBox(world, column, row)));
  for (const { layer, cells, offset } of layers) {
    const held = layer.objects.map((object) => objectBox(world, object));
    if (cells.length) held.push(boxAround(cells));
    if (layer.image >= 0) held.push({ ...world.tiles[layer.image], ...imageOrigin(world) });
    for (const box of held) boxes.push({ ...box, x: box.x + offset.x, y: box.y + offset.y });
  }
  const { x, y, width, height } = boxAround(boxes.length ? boxes : [cellBox(world, 0, 0)]);
  return { x: Math.floor(x), y: Math.floor(y),
    width: Math.ceil(x + width) - Math.floor(x) || 1,
    height: Math.ceil(y + height) - Math.floor(y) || 1 };
}

/**
 * Where an image layer starts: at the left of an isometric map, not at its first cell.
 * @param {World} world
 */
function imageOrigin({ orientation, height, tile_width: width }) {
  return { x: orientation === "isometric" ? -height * width / 2 : 0, y: 0 };
}
