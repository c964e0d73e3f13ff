// A chequered stage on which a picture can be enlarged and moved.
"use strict";

const LEAST_ZOOM = 1 / 64;
const MOST_ZOOM = 64;
const STAGE_MARGIN = 48;

/**
 * Dragging scrolls the stage, unless the picture has its own use for the left button.
 * @param {HTMLElement} stage
 */
function panByDragging(stage) {
  stage.addEventListener("pointerdown", (down) => {
    const isOnScrollbar = down.target === stage && (down.offsetX >= stage.clientWidth ||
      down.offsetY >= stage.clientHeight);
    if (down.button > 1 || (down.button === 0 && down.defaultPrevented) || isOnScrollbar) return;
    if (down.button === 1) down.preventDefault();
    const [left, top] = [stage.scrollLeft + down.clientX, stage.scrollTop + down.clientY];
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (event.buttons) stage.scrollTo(left - event.clientX, top - event.clientY);
      else removeEventListener("pointermove", move);
    };
    addEventListener("pointermove", move);
    addEventListener("pointerup", () => removeEventListener("pointermove", move), { once: true });
  });
  stage.addEventListener("dragstart", (event) => event.preventDefault());
}

/**
 * Sizes `element`, and sends it a "zoom" event whose detail is the scale.
 * @param {HTMLElement} element
 * @param {number} width
 * @param {number} height
 * @param {{scale?: number, left?: number, top?: number}} place is kept up to date, so that another
 *   stage can start where this one was. It has no scale while the picture is fitted.
 */
function zoomable(element, width, height, place = {}) {
  const stage = having(make("div", "stage", element), { tabindex: 0, "aria-label": "Picture" });
  const percent = having(button("", () => zoomTo(1), "plain small"), { title: "Actual size (1)" });
  let scale = 1;

  /**
   * The point under the pointer, or else the middle, stays where it is.
   * @param {number} wanted
   * @param {{clientX: number, clientY: number}} [pointer]
   */
  function zoomTo(wanted, pointer) {
    const view = stage.getBoundingClientRect();
    const x = pointer?.clientX ?? view.left + view.width / 2;
    const y = pointer?.clientY ?? view.top + view.height / 2;
    const before = element.getBoundingClientRect();
    const ratio = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, wanted)) / scale;
    scale *= ratio;
    place.scale = scale;
    Object.assign(element.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    element.classList.toggle("pixels", scale >= 1);
    const after = element.getBoundingClientRect();
    stage.scrollBy(after.left + (x - before.left) * ratio - x,
      after.top + (y - before.top) * ratio - y);
    percent.textContent = `${Math.round(100 * scale)}%`;
    element.dispatchEvent(new CustomEvent("zoom", { detail: scale }));
  }

  function fit() {
    const room = Math.min((stage.offsetWidth - STAGE_MARGIN) / width,
      (stage.offsetHeight - STAGE_MARGIN) / height);
    zoomTo(room > 1 ? Math.min(16, Math.floor(room)) : room);
    place.scale = undefined;
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    "+": () => zoomTo(scale * 2), "=": () => zoomTo(scale * 2), "-": () => zoomTo(scale / 2),
    "0": fit, "1": () => zoomTo(1),
  };
  stage.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey) return;
    actions[event.key]();
    event.preventDefault();
  });
  stage.addEventListener("wheel", (event) => {
    if (!event.deltaY) return;
    event.preventDefault();
    zoomTo(scale * 2 ** (-Math.max(-100, Math.min(100, event.deltaY)) / 300), event);
  }, { passive: false });
  panByDragging(stage);
  element.classList.add("chequered");
  stage.addEventListener("scroll", () =>
    Object.assign(place, { left: stage.scrollLeft, top: stage.scrollTop }));
  new ResizeObserver(() => {
    if (!stage.offsetWidth) return;
    if (!place.scale) fit();
    else if (!element.style.width) {
      zoomTo(place.scale);
      stage.scrollTo(place.left || 0, place.top || 0);
    }
  }).observe(stage, { box: "border-box" });
  return make("div", "zoomable", stage, make("div", "zoom-bar line",
    make("small", "quiet", `${width} × ${height}`),
    iconButton("minus", "Zoom out (-)", actions["-"]), percent,
    iconButton("add", "Zoom in (+)", actions["+"]), iconButton("fit", "Fit (0)", fit)));
}
