// Cutting a sheet: a grid that follows the numbers as they are typed, and is recorded on request.
"use strict";

const LARGEST_CELL = 32768;

/**
 * The fields that record a grid. A gap of 0 is written only to replace another.
 * @param {CutGrid} grid
 * @param {CutGrid} before
 */
function gridFields(grid, before) {
  return [`cut=${grid.width}x${grid.height}`, .../** @type {const} */ (["margin", "spacing"])
    .filter((name) => grid[name] || before[name]).map((name) => `${name}=${grid[name]}`)];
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
    // It keeps its room, or the bar could wrap and move the picture in the middle of a drag.
    cropLabel.style.visibility = hasRest ? "" : "hidden";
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
    const [set, unset] = gridOutcome(size, grid).hasRest ? [["crop=true"], []] : [[], ["crop"]];
    const fields = [`type=${kind.value}`, ...gridFields(grid, before), ...set];
    if (!await recordFields(`Cut ${asset.name}`, [asset.name], fields, unset)) return;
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
