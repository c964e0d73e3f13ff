// Playing frames: an animation at full size, and a sheet's selected cells in a corner.
"use strict";

/** @typedef {Box & {image: HTMLImageElement, piece: Piece}} Frame placed by its alignment point */

const USUAL_FRAME_RATE = 8;
const MOST_CELLS_PLAYED = 64;
const INSET_SIDE = 128;

/**
 * Loads each piece as it ships, so that a trimmed or turned one is whole again.
 * @param {Piece[]} pieces
 * @returns {Promise<Frame[]>}
 */
function loadFrames(pieces) {
  return Promise.all(pieces.map(async (piece) => {
    const image = await loadPicture(catalog.byName.get(piece.name) || { ...piece, stamp: "" });
    const [width, height] = [image.naturalWidth, image.naturalHeight];
    return { image, piece, width, height,
      x: -Math.round(piece.align[0] * width), y: -Math.round(piece.align[1] * height) };
  }));
}

/**
 * Shows each frame for its own duration, or else at the rate that the user sets.
 * @param {Frame[]} frames
 * @param {Record<string, any>} memory
 * @param {AbortSignal} signal
 * @param {(index: number) => void} show
 */
function framePlayer(frames, memory, signal, show) {
  const toggle = having(button("", () => play(memory.isPaused), "plain square"),
    { "data-key": "play" });
  const rate = numberInput("rate", memory.rate || USUAL_FRAME_RATE, { min: 1, max: 60 });
  let [index, timer] = [0, 0];

  /** @param {number} wanted */
  function goTo(wanted) {
    index = (wanted + frames.length) % frames.length;
    show(index);
    clearTimeout(timer);
    if (memory.isPaused || signal.aborted) return;
    timer = setTimeout(() => goTo(index + 1),
      frames[index].piece.duration || 1000 / (memory.rate || USUAL_FRAME_RATE));
  }

  /**
   * @param {boolean} isPlaying
   * @param {number} from
   */
  function play(isPlaying, from = index) {
    memory.isPaused = !isPlaying;
    showPlaying(toggle, isPlaying);
    goTo(from);
  }

  rate.addEventListener("input", () => rate.validity.valid && (memory.rate = rate.valueAsNumber));
  signal.addEventListener("abort", () => clearTimeout(timer));
  play(!(memory.isPaused ?? matchMedia("(prefers-reduced-motion: reduce)").matches));
  return { toggle, play,
    rate: frames.every(({ piece }) => piece.duration) ? null : captioned("fps", rate) };
}

/**
 * Plays the pieces that it is shown, in their order, if there are a few.
 * @param {Record<string, any>} memory
 * @param {AbortSignal} signal
 */
function selectionPlayer(memory, signal) {
  const element = having(make("div", "card player"), { hidden: "" });
  let [shownKey, life] = ["", new AbortController()];
  signal.addEventListener("abort", () => life.abort());

  /** @param {Piece[]} pieces */
  async function show(pieces) {
    const wanted = pieces.length > 1 && pieces.length <= MOST_CELLS_PLAYED ? pieces : [];
    const key = wanted.map(({ name }) => name).join("\n");
    if (key === shownKey) return;
    shownKey = key;
    const frames = await loadFrames(wanted).catch(() => []);
    if (key !== shownKey || signal.aborted) return;
    life.abort();
    life = new AbortController();
    element.hidden = !frames.length;
    if (!frames.length) return;
    const box = boxAround(frames);
    const room = INSET_SIDE / Math.max(box.width, box.height);
    const scale = room > 1 ? Math.floor(room) : room;
    const canvas = make("canvas", "");
    const { toggle, rate } = framePlayer(frames, memory, life.signal, (index) => {
      const context = freshContext(canvas, box.width * scale, box.height * scale);
      context.imageSmoothingEnabled = scale < 1;
      drawFrame(context, frames[index], box, scale);
    });
    refill(element, [make("div", "chequered", canvas), make("div", "line", toggle, rate)]);
  }
  return { element, show };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Frame} frame
 * @param {Box} box around all the frames
 * @param {number} scale
 */
function drawFrame(context, frame, box, scale) {
  context.drawImage(frame.image,
    ...onScreen({ ...frame, x: frame.x - box.x, y: frame.y - box.y }, scale));
}

/**
 * @param {Preview} preview
 * @param {Sheet} sheet
 */
async function animationPreview(preview, { pieces }) {
  const { asset, memory, signal } = preview;
  const frames = await loadFrames(pieces);
  const box = boxAround(frames);
  const place = make("span", "frame-number");
  const length = sum(pieces, ({ duration }) => duration);
  let shown = 0;
  const view = canvasStage(preview, box, (brush) => {
    drawFrame(brush.context, frames[shown], box, brush.scale);
    if (box.x || box.y) drawCross(brush, { x: -box.x, y: -box.y }, 8);
  });
  const strip = frames.map(({ piece }, index) => {
    const cell = button(thumbnail(piece.name), () => play(false, index), "plain");
    cell.append(make("small", "quiet", piece.duration ? `${piece.duration} ms` : `${index + 1}`));
    cell.addEventListener("dblclick", () => openViewer(piece.name));
    return having(cell, { title: piece.name, "aria-label": `Frame ${index + 1}` });
  });
  const { toggle, rate, play } = framePlayer(frames, memory, signal, (index) => {
    having(strip[shown], { "aria-pressed": false });
    having(strip[shown = index], { "aria-pressed": true });
    place.textContent = `Frame ${index + 1} of ${frames.length}`;
    view.repaint();
  });
  view.stage.addEventListener("keydown", (event) => {
    const step = ARROW_STEPS[event.key]?.[0];
    if (step) play(false, shown + step);
    else if (event.key === " ") toggle.click();
    else return;
    event.preventDefault();
  });
  return [
    make("div", "toolbar", toggle, place, rate,
      make("span", "quiet spread", length ? `${length} ms in all` : ""), sheetButton(asset)),
    view.element, make("div", "filmstrip", ...strip),
    make("div", "hints quiet", "Space plays and pauses. The arrow keys step through the frames.")];
}
