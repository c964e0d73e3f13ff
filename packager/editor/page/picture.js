// A picture or a sheet at full size, with the tools that work over it.
"use strict";

/**
 * @typedef {object} PictureTool
 * @property {Content[]} [controls]
 * @property {HTMLElement} [inset] lies over a corner of the stage
 * @property {string} hint
 * @property {(brush: Brush) => void} [draw]
 * @property {(event: PointerEvent) => void} [press] without it, dragging moves the picture
 * @property {(point: Point | null) => void} [hover]
 * @property {(event: KeyboardEvent) => boolean} [key] returns whether it took the key
 * @property {(event: MouseEvent) => void} [open] for a double click
 * @property {(event: MouseEvent) => void} [menu]
 *
 * @typedef {object} Workbench What a tool is given.
 * @property {Preview} preview
 * @property {{width: number, height: number}} size
 * @property {CanvasStage} view
 * @property {HTMLElement} readout
 * @property {AbortSignal} signal is aborted when the tool is put away
 * @property {() => void} finish goes back to the first tool
 */

/** @type {Record<string, number[]>} */
const ARROW_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Previewed} asset
 * @returns {Record<string, (bench: Workbench) => PictureTool>}
 */
function pictureToolsFor({ sheet, piece }) {
  return {
    ...sheet?.pieces.length ? { Select: cellsTool }
      : { View: () => ({ hint: "Drag to move. Scroll to zoom." }) },
    ...piece ? {} : { Cut: cutTool },
    // An atlas may have trimmed or turned its frames, so each is aligned in its own view.
    ...sheet && !sheet.cell ? {} : { Align: alignTool },
  };
}

/**
 * @param {CanvasStage} view
 * @param {() => PictureTool} current
 */
function passInputToTool({ stage, surface, pointAt, repaint }, current) {
  stage.addEventListener("pointerdown", (event) => {
    const isOnScrollbar = event.target === stage &&
      (event.offsetX >= stage.clientWidth || event.offsetY >= stage.clientHeight);
    stage.focus({ preventScroll: true });
    if (event.button === 0 && !isOnScrollbar) current().press?.(event);
  }, true);
  for (const type of /** @type {const} */ (["pointermove", "pointerleave"])) {
    surface.addEventListener(type, (event) => {
      current().hover?.(type === "pointermove" ? pointAt(event) : null);
      repaint();
    });
  }
  surface.addEventListener("dblclick", (event) => current().open?.(event));
  stage.addEventListener("contextmenu", (event) => current().menu?.(event));
  stage.addEventListener("keydown", (event) => {
    if (event.altKey || !current().key?.(event)) return;
    event.preventDefault();
    repaint();
  });
}

/** @param {Previewed} asset */
function animationsMenu({ name, sheet }) {
  const items = (sheet?.animations || []).map((animation) => ({
    label: animation.slice(`${name}#anim/`.length), run: () => openViewer(animation),
  }));
  return items.length ? button(counted(items.length, "animation"),
    (event) => showMenuUnder(items, event.currentTarget)) : null;
}

/** @param {Previewed} asset */
function sheetButton({ piece }) {
  return piece && button("Open its sheet", () => go({ open: piece.sheet }));
}

/** @param {Preview} preview */
async function picturePreview(preview) {
  const { asset, memory } = preview;
  const image = await loadPicture(asset);
  const size = { width: image.naturalWidth, height: image.naturalHeight };
  const makers = pictureToolsFor(asset);
  const [first] = Object.keys(makers);
  const [controls, inset] = [make("div", "controls line spread"), make("div", "inset")];
  const [hint, readout] = [make("span", "quiet clipped"), make("span", "readout clipped")];
  const tabs = Object.keys(makers).map((name) =>
    having(button(name, () => pick(name), "plain"), { "data-key": `tool-${name}` }));
  /** @type {PictureTool} */
  let tool;
  let life = new AbortController();
  const view = canvasStage(preview, size, (brush) => {
    brush.context.drawImage(image, ...onScreen({ x: 0, y: 0, ...size }, brush.scale));
    tool.draw?.(brush);
  });

  /** @param {string} name */
  function pick(name) {
    life.abort();
    life = new AbortController();
    memory.tool = name;
    readout.textContent = "";
    tool = makers[name]({ preview, size, view, readout, signal: life.signal,
      finish: () => memory.finish() });
    for (const tab of tabs) having(tab, { "aria-pressed": tab.textContent === name });
    refill(controls, tool.controls || []);
    refill(inset, [tool.inset || null]);
    hint.textContent = hint.title = tool.hint;
    view.stage.dataset.tool = name;
    view.repaint();
  }

  // A tool's edit builds the preview anew, so it is the newest build that puts the tool away.
  memory.finish = () => {
    if (preview.signal.aborted) return;
    pick(first);
    view.stage.focus();
  };
  preview.repaint = view.repaint;
  preview.signal.addEventListener("abort", () => life.abort());
  passInputToTool(view, () => tool);
  pick(memory.tool in makers ? memory.tool : first);
  view.element.append(inset);
  return [
    make("div", "toolbar", make("div", "switch", ...tabs), controls, animationsMenu(asset),
      sheetButton(asset)),
    view.element, make("div", "hints", hint, readout)];
}
