// A zoomable stage that is drawn on. Its canvas covers only what is in view, so any size will do.
"use strict";

/**
 * @typedef {object} Brush The context's origin is the picture's corner, and its unit a CSS pixel.
 * @property {CanvasRenderingContext2D} context
 * @property {number} scale
 * @property {Box} visible in the picture's pixels
 */

// These lie over pictures, so they are the same in both themes.
const MARK_COLOUR = "#2ee6cf";
const MARK_WASH = "rgba(46, 230, 207, 0.22)";
const SHADE_COLOUR = "rgba(12, 14, 17, 0.66)";
const POINT_COLOUR = "#ffd23e";

/**
 * Gives the canvas a pixel for each of the screen's, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function freshContext(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = contextOf(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {Preview} preview
 * @param {{width: number, height: number}} size
 * @param {(brush: Brush) => void} draw
 */
function canvasStage({ memory, signal }, { width, height }, draw) {
  const surface = make("div", "surface");
  const canvas = make("canvas", "drawing");
  const element = zoomable(surface, width, height, memory.zoom = memory.zoom || {});
  const stage = /** @type {HTMLElement} */ (surface.parentElement);
  let [scale, request] = [1, 0];

  function paint() {
    cancelAnimationFrame(request);
    request = 0;
    const [outer, inner] = [stage.getBoundingClientRect(), surface.getBoundingClientRect()];
    const [left, top] = [Math.round(inner.left - outer.left), Math.round(inner.top - outer.top)];
    const context = freshContext(canvas, stage.clientWidth, stage.clientHeight);
    context.translate(left, top);
    context.imageSmoothingEnabled = scale < 1;
    draw({ context, scale, visible: { x: -left / scale, y: -top / scale,
      width: stage.clientWidth / scale, height: stage.clientHeight / scale } });
  }

  function repaint() {
    request = request || requestAnimationFrame(paint);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point} in the picture's pixels
   */
  function pointAt({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    return { x: (clientX - left) / scale, y: (clientY - top) / scale };
  }

  /** @param {Box} box */
  function reveal(box) {
    const [outer, inner] = [stage.getBoundingClientRect(), surface.getBoundingClientRect()];
    const [x, y] = [inner.left - outer.left + box.x * scale, inner.top - outer.top + box.y * scale];
    stage.scrollBy(Math.min(x, Math.max(0, x + box.width * scale - stage.clientWidth)),
      Math.min(y, Math.max(0, y + box.height * scale - stage.clientHeight)));
  }

  surface.addEventListener("zoom", (event) => {
    scale = /** @type {CustomEvent<number>} */ (event).detail;
    repaint();
  });
  stage.addEventListener("scroll", repaint);
  stage.after(canvas);
  whenLaidOut(stage, signal, paint);
  return { element, stage, surface, repaint, pointAt, reveal };
}

/** @typedef {ReturnType<typeof canvasStage>} CanvasStage */

/**
 * @param {Box} a
 * @param {Box} b
 */
function boxesMeet(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/**
 * The least box that holds them all. There must be one.
 * @param {Iterable<Box>} boxes
 * @returns {Box}
 */
function boxAround(boxes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/**
 * The box on the screen. Its edges are rounded, so that neighbours meet without a seam.
 * @param {Box} box
 * @param {number} scale
 * @returns {[number, number, number, number]}
 */
function onScreen({ x, y, width, height }, scale) {
  const [left, top] = [Math.round(x * scale), Math.round(y * scale)];
  const [right, bottom] = [Math.round((x + width) * scale), Math.round((y + height) * scale)];
  return [left, top, right - left, bottom - top];
}

/**
 * Strokes the current path with a dark edge, so that it shows on any picture.
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} width
 */
function strokeEdged(context, colour, width) {
  Object.assign(context, { strokeStyle: SHADE_COLOUR, lineWidth: width + 2 }).stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y of its top
 * @param {number} room it is left out if it is wider
 */
function drawCaption(context, text, x, y, room = Infinity) {
  context.font = "10px system-ui, sans-serif";
  const width = Math.ceil(context.measureText(text).width) + 4;
  if (width > room) return;
  context.fillStyle = SHADE_COLOUR;
  context.fillRect(x, y, width, 12);
  context.fillStyle = "#fff";
  context.fillText(text, x + 2, y + 9.5);
}

/**
 * An alignment point.
 * @param {Brush} brush
 * @param {Point} point
 * @param {number} radius on the screen
 * @param {string} colour
 */
function drawCross({ context, scale }, point, radius, colour = POINT_COLOUR) {
  const [x, y] = [Math.round(point.x * scale), Math.round(point.y * scale)];
  context.beginPath();
  context.moveTo(x - radius, y);
  context.lineTo(x + radius, y);
  context.moveTo(x, y - radius);
  context.lineTo(x, y + radius);
  strokeEdged(context, colour, 2);
}
