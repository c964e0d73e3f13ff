// The editor's full-size views: picks the one that suits an asset, and keeps it up to date.
"use strict";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Box & {name: string, duration: number, align: number[]}} Piece
 *
 * @typedef {object} Sheet
 * @property {number[] | null} cell null if an atlas cuts it
 * @property {number} margin
 * @property {number} spacing
 * @property {number} columns
 * @property {Piece[]} pieces of an animation, in playing order
 * @property {string[]} animations
 *
 * @typedef {object} Sound Loop points count from `first_frame`.
 * @property {number} rate
 * @property {number} channels
 * @property {number} frames
 * @property {number} source_frames
 * @property {number} first_frame
 * @property {"stops" | "loops" | "goes_on"} end
 * @property {number} loop_start
 * @property {number} loop_end
 * @property {string | null} next
 *
 * @typedef {object} Previewed What the server says of one asset.
 * @property {string} name
 * @property {string} type
 * @property {string} stamp
 * @property {string[]} options the fields that its type takes
 * @property {{width: number, height: number, align: number[]} | null} image
 * @property {{sheet: string} | null} piece
 * @property {Sheet | null} sheet
 * @property {Sound | null} sound
 * @property {Message[]} messages
 * @property {World} [world]
 *
 * @typedef {object} Preview It is built anew whenever its asset changes.
 * @property {Previewed} asset
 * @property {Record<string, any>} memory what the user has chosen, kept from one build to the next
 * @property {AbortSignal} signal is aborted when this build is taken away
 * @property {() => void} [repaint] is called when anything else in the project changes
 */

/** @param {Preview} preview */
function buildPreview(preview) {
  const { image, piece, sheet, sound, world, messages } = preview.asset;
  if (world) return worldPreview(preview, world);
  if (sound) return soundPreview(preview, sound);
  if (piece && sheet) return animationPreview(preview, sheet);
  if (image) return picturePreview(preview);
  return messages.length ? [messageList(messages)] : textPreview(preview);
}

/**
 * @param {string} name
 * @returns {Promise<Previewed>}
 */
async function fetchPreviewed(name) {
  const asset = await server.get("asset", { name });
  return asset.type === "sswm" ? { ...asset, world: await server.get("world", { name }) } : asset;
}

/** @type {Set<() => unknown>} */
const previewUpdates = new Set();
onChange(() => previewUpdates.forEach((update) => update()));

/** @param {Asset} asset */
async function livePreview({ name }) {
  const element = make("div", "preview");
  const memory = {};
  let [askedAt, builtFrom, life] = ["", "", new AbortController()];
  /** @type {Preview | undefined} */
  let shown;

  async function update() {
    const now = `${catalog.revision} ${server.state.plans}`;
    if (askedAt === now) return;
    askedAt = now;
    shown?.repaint?.();
    const next = new AbortController();
    let [key, preview, content] = ["", shown, /** @type {Content[]} */ ([])];
    try {
      preview = { asset: await fetchPreviewed(name), memory, signal: next.signal };
      key = JSON.stringify({ ...preview.asset, record: null, fields: null });
      if (key === builtFrom) return;
      content = await buildPreview(preview);
    } catch (error) {
      key = "";
      content = [error instanceof Refusal && error.messages.length ? messageList(error.messages)
        : make("p", "notice error", errorText(error))];
    }
    if (askedAt !== now) {
      next.abort();
      return;
    }
    life.abort();
    [builtFrom, life, shown] = [key, next, preview];
    refill(element, content);
  }

  element.addEventListener("dispose", () => {
    previewUpdates.delete(update);
    askedAt = "";
    life.abort();
  });
  previewUpdates.add(update);
  await update();
  return element;
}

/** @param {{name: string, stamp: string}} asset */
async function loadPicture({ name, stamp }) {
  const image = new Image();
  // Unlike decode(), this cannot fail for want of memory when many are loaded at once.
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error(`The picture of ${name} cannot be decoded.`));
    image.src = server.url("picture", { name, stamp });
  });
  return image;
}

/**
 * Does what `keapack add --set --unset` does. Resolves to whether it was done.
 * @param {string} label
 * @param {string[]} assets
 * @param {string[]} set
 * @param {string[]} unset
 */
async function recordFields(label, assets, set, unset = []) {
  const answer = await attempt(() =>
    server.post("edit", { action: "add", label, assets, set, unset }));
  if (answer?.messages.length) toast(messageList(answer.messages));
  return Boolean(answer);
}

/**
 * @param {string} key names it for tests, and for keeping the focus
 * @param {number} value
 * @param {Record<string, string | number>} attributes
 */
function numberInput(key, value, attributes = {}) {
  return having(make("input", "number"),
    { type: "number", required: "", "data-key": key, value, ...attributes });
}

/**
 * @param {string} text
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
function captioned(text, control) {
  return control.type === "checkbox" ? make("label", "line", control, text)
    : make("label", "line", make("span", "quiet", text), control);
}

/**
 * @param {string} key
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onToggle
 */
function tickBox(key, checked, onToggle) {
  const box = having(make("input", ""), { type: "checkbox", "data-key": key });
  box.checked = checked;
  box.addEventListener("change", () => onToggle(box.checked));
  return box;
}

/**
 * @param {HTMLElement} toggle
 * @param {boolean} isPlaying
 */
function showPlaying(toggle, isPlaying) {
  const label = isPlaying ? "Pause" : "Play";
  if (toggle.title === label) return;
  having(toggle, { title: label, "aria-label": label }).replaceChildren(icon(label.toLowerCase()));
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamped(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * Follows the pointer from a press until it is let go.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} onMove is also called for the press
 * @param {() => unknown} onRelease
 */
function followDrag(press, onMove, onRelease) {
  const drag = new AbortController();
  const { signal } = drag;
  press.preventDefault();
  addEventListener("pointermove", onMove, { signal });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      drag.abort();
      onRelease();
    }, { signal });
  }
  onMove(press);
}

/**
 * Calls `onResize` once the element is on the page, and gives it the focus if the viewer has that.
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 * @param {() => void} onResize
 */
function whenLaidOut(element, signal, onResize) {
  const observer = new ResizeObserver(() => {
    if (document.activeElement === byId("viewer")) element.focus({ preventScroll: true });
    if (element.clientWidth) onResize();
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

// The shared viewer shows the formats that only the browser decodes.
addViewer({
  accepts: ({ name, stamp }) => !(stamp && /\.(svg|gif|webp)$/i.test(name)),
  build: livePreview,
  followsChanges: true,
});
