// A grid of cells over a picture: how it fits, and how it is drawn.
"use strict";

/** @typedef {{width: number, height: number, margin: number, spacing: number}} CutGrid */

/**
 * How many cells fit along one side, and how many pixels they leave over. A margin and one more
 * gap may follow the last cell. The packager counts in the same way.
 * @param {number} side
 * @param {number} cell
 * @param {CutGrid} grid
 */
function cellsAlong(side, cell, { margin, spacing }) {
  const step = cell + spacing;
  const count = side < margin + cell ? 0 : Math.floor((side - margin - cell) / step) + 1;
  return { cell, step, count, rest: Math.max(0, side - 2 * margin - count * step) };
}

/**
 * Its present grid, or else a likely one.
 * @param {Sheet | null} sheet
 * @param {{width: number, height: number}} size
 * @returns {CutGrid}
 */
function firstGrid(sheet, { width, height }) {
  if (sheet?.cell) {
    const { cell, margin, spacing } = sheet;
    return { width: cell[0], height: cell[1], margin, spacing };
  }
  const isStrip = width > height && width % height === 0 && height <= 128;
  const side = isStrip ? height : [32, 16, 8].find((each) =>
    width % each === 0 && height % each === 0 && each < Math.max(width, height));
  return { width: side || width, height: side || height, margin: 0, spacing: 0 };
}

/**
 * The numbers of the cells along one side that lie between two pixels.
 * @param {{step: number, count: number}} along
 * @param {number} from counted from the first cell
 * @param {number} length
 */
function cellsInView({ step, count }, from, length) {
  const first = clamped(Math.floor(from / step), 0, count);
  const end = clamped(Math.ceil((from + length) / step), first, count);
  return Array.from({ length: end - first }, (_, index) => first + index);
}

/**
 * Shades what is in no cell, and reddens what is left over.
 * @param {Brush} brush
 * @param {{width: number, height: number}} size
 * @param {CutGrid} grid
 */
function drawGrid({ context, scale, visible }, { width, height }, grid) {
  const { margin, spacing } = grid;
  const across = cellsAlong(width, grid.width, grid);
  const down = cellsAlong(height, grid.height, grid);
  const [right, bottom] = [across, down].map(({ count, step }) =>
    count ? margin + count * step - spacing : 0);
  const columns = cellsInView(across, visible.x - margin, visible.width);
  const rows = cellsInView(down, visible.y - margin, visible.height);
  /** @type {(x: number, y: number, w: number, h: number) => [number, number, number, number]} */
  const area = (x, y, w, h) => onScreen({ x, y, width: w, height: h }, scale);

  context.beginPath();
  for (const strip of [area(0, 0, width, Math.min(margin, height)),
    area(0, 0, Math.min(margin, width), height), area(right, 0, width - right, height),
    area(0, bottom, width, height - bottom)]) context.rect(...strip);
  for (const column of columns.filter(Boolean)) {
    context.rect(...area(margin + column * across.step - spacing, 0, spacing, height));
  }
  for (const row of rows.filter(Boolean)) {
    context.rect(...area(0, margin + row * down.step - spacing, width, spacing));
  }
  Object.assign(context, { fillStyle: SHADE_COLOUR }).fill();
  context.fillStyle = "rgba(255, 70, 50, 0.5)";
  if (across.rest) context.fillRect(...area(right, 0, width - right, height));
  if (down.rest) context.fillRect(...area(0, bottom, across.rest ? right : width, height - bottom));

  const side = Math.min(grid.width, grid.height) * scale;
  if (side < LEAST_OUTLINED / 2 || !across.count || !down.count) return;
  context.beginPath();
  context.translate(0.5, 0.5);
  for (const column of columns) {
    context.rect(...area(margin + column * across.step, margin, grid.width, bottom - margin));
  }
  for (const row of rows) {
    context.rect(...area(margin, margin + row * down.step, right - margin, grid.height));
  }
  Object.assign(context, { strokeStyle: MARK_COLOUR, lineWidth: 1 }).stroke();
  context.translate(-0.5, -0.5);
  for (const row of side < LEAST_NUMBERED ? [] : rows) {
    for (const column of columns) {
      const [x, y, room] = area(margin + column * across.step, margin + row * down.step,
        grid.width, grid.height);
      drawCaption(context, String(row * across.count + column), x + 1, y + 1, room);
    }
  }
}

/**
 * @param {{width: number, height: number}} size
 * @param {CutGrid} grid
 */
function gridOutcome(size, grid) {
  const [across, down] = [cellsAlong(size.width, grid.width, grid),
    cellsAlong(size.height, grid.height, grid)];
  const count = across.count * down.count;
  const rests = [across.rest && `${across.rest} px at the right`,
    down.rest && `${down.rest} px at the bottom`].filter(Boolean);
  const text = !count ? "No cell fits." : `${across.count} × ${down.count} = ` +
    `${counted(count, "cell")}${rests.length ? `, leaving ${rests.join(" and ")}` : ""}`;
  return { count, columns: across.count, hasRest: count > 0 && rests.length > 0, text };
}
