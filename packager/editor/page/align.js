// Setting the point that a picture is drawn by: with a click, in pixels, or at a corner or side.
"use strict";

const ALIGN_PRESETS = ["Top left", "Top", "Top right", "Left", "Centre", "Right", "Bottom left",
  "Bottom", "Bottom right"];

/**
 * What the tool changes: a picture, the selected cells of a sheet, or else all of them.
 * @param {Previewed} asset
 * @param {{width: number, height: number}} size
 * @returns {{boxes: Piece[], names: string[], text: string}}
 */
function alignTargets({ name, sheet, image, options }, size) {
  if (!sheet?.pieces.length) {
    const whole = { name, x: 0, y: 0, ...size, duration: 0, align: image?.align || [0, 0] };
    return { boxes: [whole], names: [name], text: "" };
  }
  const chosen = sheet.pieces.filter((piece) => selection.names.has(piece.name));
  const boxes = chosen.length ? chosen : sheet.pieces;
  // An image that only a map cuts is no sheet, so it has no options to hand down.
  const names = !chosen.length && options.includes("cut") ? [name] : boxes.map((box) => box.name);
  return { boxes, names,
    text: chosen.length ? `For ${counted(chosen.length, "selected cell")}` : "For all cells" };
}

/**
 * In pixels, without the noise of the fractions that it is stored as.
 * @param {Piece} box
 * @returns {Point}
 */
function alignmentOf({ align, width, height }) {
  return { x: Number((align[0] * width).toFixed(2)), y: Number((align[1] * height).toFixed(2)) };
}

/**
 * @param {Piece[]} boxes
 * @param {(value: string) => unknown} record
 */
function alignPresets(boxes, record) {
  return make("div", "presets", ...ALIGN_PRESETS.map((label, at) => {
    const [x, y] = [at % 3 / 2, Math.floor(at / 3) / 2];
    return having(button("", () => record(`${x},${y}`)), { title: label, "aria-label": label,
      "aria-pressed": boxes.every(({ align }) => align[0] === x && align[1] === y) });
  }));
}

/**
 * @param {Workbench} bench
 * @returns {PictureTool}
 */
function alignTool({ preview: { asset }, size, view, readout }) {
  const { boxes, names, text } = alignTargets(asset, size);
  const stored = alignmentOf(boxes[0]);
  const inputs = /** @type {const} */ (["x", "y"]).map((axis) => {
    const input = numberInput(`align-${axis}`, stored[axis], { step: "any", placeholder: "mixed" });
    if (boxes.some((box) => alignmentOf(box)[axis] !== stored[axis])) input.value = "";
    return input;
  });
  /** @type {Point | null} where it would go, from a cell's corner */
  let draft = null;
  /** @type {Point | null} */
  let hovered = null;

  /** @param {string} value */
  async function record(value) {
    const type = asset.sheet || asset.options.includes("align") ? [] : ["type=bitmap"];
    const label = `Align ${names.length === 1 ? names[0] : counted(names.length, "cell")}`;
    if (!await recordFields(label, names, [...type, `align=${value}`])) propose(null);
  }

  const recordDraft = () => draft && record(`${draft.x}px,${draft.y}px`);

  /** @param {Point | null} point */
  function propose(point) {
    draft = point;
    inputs[0].valueAsNumber = (point || stored).x;
    inputs[1].valueAsNumber = (point || stored).y;
    view.repaint();
  }

  /**
   * The nearest corner of a pixel, counted from the box's own corner.
   * @param {Point} point
   * @param {Box} box
   */
  const snapped = ({ x, y }, box) => ({ x: Math.round(x - box.x), y: Math.round(y - box.y) });
  /** @param {Point} point */
  const boxAt = (point) => asset.sheet?.pieces.length ? pieceAt(boxes, point) : boxes[0];

  /** @param {Brush} brush */
  function draw(brush) {
    drawPieces(brush, asset, selection.names);
    const radius = clamped(Math.min(boxes[0].width, boxes[0].height) * brush.scale / 8, 2, 12);
    for (const box of boxes) {
      if (!boxesMeet(box, brush.visible) || box.width * brush.scale < LEAST_OUTLINED) continue;
      const { x, y } = draft || alignmentOf(box);
      drawCross(brush, { x: box.x + x, y: box.y + y }, radius);
    }
    if (hovered) drawCross(brush, hovered, radius, "rgba(255, 255, 255, 0.7)");
  }

  const form = make("form", "line spread", alignPresets(boxes, record),
    captioned("X", inputs[0]), captioned("Y", inputs[1]), make("span", "quiet", "px"),
    having(make("button", "primary", "Set"), { "data-key": "align-apply" }),
    having(button("Reset", () => recordFields("Reset alignment", names, [], ["align"])),
      { title: "Go back to what the rules or the sheet give" }),
    make("span", "quiet", text));
  form.addEventListener("input", () => {
    if (form.checkValidity()) draft = { x: inputs[0].valueAsNumber, y: inputs[1].valueAsNumber };
    view.repaint();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    draft = { x: inputs[0].valueAsNumber, y: inputs[1].valueAsNumber };
    recordDraft();
  });
  return {
    controls: [form],
    hint: "Click the point to draw it by. The arrow keys move it, and Enter sets it.",
    draw,
    press(event) {
      const box = boxAt(view.pointAt(event));
      if (!box || event.target !== view.surface) return;
      followDrag(event, (move) => propose(snapped(view.pointAt(move), box)), recordDraft);
    },
    hover(point) {
      const box = point && boxAt(point);
      const at = box && snapped(point, box);
      hovered = at ? { x: box.x + at.x, y: box.y + at.y } : null;
      readout.textContent = at ? `${at.x}, ${at.y}` : "";
    },
    key({ key }) {
      const [step, { x, y }] = [ARROW_STEPS[key], draft || stored];
      if (step) propose({ x: Math.round(x) + step[0], y: Math.round(y) + step[1] });
      else if (key === "Enter") recordDraft();
      return Boolean(step) || key === "Enter";
    },
  };
}
