// Cutting a sheet: a grid that follows the numbers as they are typed, and is recorded on request.
"use strict";

/** @typedef {{width: number, height: number, margin: number, spacing: number}} CutGrid */

const LARGEST_CELL = 32768;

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

/**
 * @param {Workbench} bench
 * @returns {PictureTool}
 */
function cutTool({ preview: { asset, memory }, size, view, readout, finish }) {
  const before = firstGrid(asset.sheet, size);
  /** @type {CutGrid} */
  const grid = memory.grid = memory.grid || { ...before };
  const inputs = /** @type {const} */ (["width", "height", "margin", "spacing"]).map((name, at) => {
    const input = numberInput(`cut-${name}`, grid[name],
      { min: at < 2 ? 1 : 0, max: LARGEST_CELL });
    input.addEventListener("input", () => {
      if (input.validity.valid) grid[name] = input.valueAsNumber;
      refresh();
    });
    return input;
  });
  const kind = having(make("select", "", new Option("Sprites", "spritesheet"),
    new Option("Tiles", "tileset")), { "data-key": "cut-type", "aria-label": "Cut into" });
  const isTiles = asset.type === "tileset" || piecesOf(asset.name)[0]?.type === "tile";
  kind.value = isTiles ? "tileset" : "spritesheet";
  const crop = tickBox("cut-crop", Boolean(asset.sheet?.cell) && gridOutcome(size, before).hasRest,
    refresh);
  const cropLabel = captioned("Drop the rest", crop);
  const apply = having(make("button", "primary", "Cut"), { "data-key": "cut-apply" });
  const recorded = piecesOf(asset.name).filter((piece) => piece.recorded).length;

  function refresh() {
    const { count, columns, hasRest, text } = gridOutcome(size, grid);
    const isRenumbered = recorded && columns !== asset.sheet?.columns;
    cropLabel.hidden = !hasRest;
    apply.disabled = !count || (hasRest && !crop.checked);
    const warning = `. ${counted(recorded, "record")} would keep the old numbers.`;
    readout.replaceChildren(make("span", apply.disabled ? "refused" : "", text),
      isRenumbered ? make("span", "refused", warning) : "");
    view.repaint();
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  function resize(width, height) {
    inputs[0].valueAsNumber = grid.width = clamped(Math.round(width), 1, size.width);
    inputs[1].valueAsNumber = grid.height = clamped(Math.round(height), 1, size.height);
    refresh();
  }

  async function record() {
    const gaps = /** @type {const} */ (["margin", "spacing"])
      .filter((name) => grid[name] || before[name]).map((name) => `${name}=${grid[name]}`);
    const { hasRest } = gridOutcome(size, grid);
    const set = [`type=${kind.value}`, `cut=${grid.width}x${grid.height}`, ...gaps,
      ...hasRest ? ["crop=true"] : []];
    const unset = hasRest ? [] : ["crop"];
    if (!await recordFields(`Cut ${asset.name}`, [asset.name], set, unset)) return;
    memory.grid = null;
    finish();
  }

  const form = make("form", "line spread", ...["Width", "Height", "Margin", "Spacing"].map(
    (text, at) => captioned(text, inputs[at])), kind, cropLabel, apply);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    record();
  });
  refresh();
  return {
    controls: [form],
    hint: "Type a cell's size, drag its corner, or use the arrow keys. Enter cuts.",
    draw: (brush) => drawGrid(brush, size, grid),
    press: (event) => followDrag(event, (move) => {
      const { x, y } = view.pointAt(move);
      if (move !== event) resize(x - grid.margin, y - grid.margin);
    }, refresh),
    key({ key }) {
      const step = ARROW_STEPS[key];
      if (step) resize(grid.width + step[0], grid.height + step[1]);
      else if (key === "Enter") apply.click();
      return Boolean(step) || key === "Enter";
    },
  };
}
