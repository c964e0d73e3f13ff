// One asset at full size, over the view.
"use strict";

let viewerDrawnFor = "";

function viewerName() {
  return field("open");
}

/** @param {string} name */
function openViewer(name) {
  go({ open: name, asset: name });
}

function closeViewer() {
  if (viewerName()) go({ open: null });
}

/** @param {number} offset */
function stepViewer(offset) {
  const { assets } = browser.listing;
  const at = assets.findIndex(({ name }) => name === viewerName());
  const next = at < 0 ? undefined : assets[at + offset];
  if (next) stay({ open: next.name, asset: next.name });
}

/** @param {Asset} asset */
function viewerFor(asset) {
  return hooks.viewers.find(({ accepts }) => accepts(asset));
}

/**
 * @param {Asset | undefined} asset
 * @returns {Promise<HTMLElement>}
 */
async function viewerContent(asset) {
  if (!asset) return make("p", "empty", "There is no such asset.");
  try {
    const viewer = viewerFor(asset);
    return viewer ? await viewer.build(asset) : make("p", "empty", "It has no preview here.");
  } catch (error) {
    return make("p", "notice error", errorText(error));
  }
}

/** @param {string} name */
function viewerBar(name) {
  return make("div", "toolbar", make("h2", "spread", nameLabel(name)),
    iconButton("left", "Previous (Page Up)", () => stepViewer(-1)),
    iconButton("right", "Next (Page Down)", () => stepViewer(1)),
    iconButton("close", "Close (Esc)", closeViewer));
}

async function renderViewer() {
  const name = viewerName();
  const asset = catalog.byName.get(name);
  const isLive = asset && viewerFor(asset)?.followsChanges;
  const key = name && JSON.stringify([name, isLive || [asset?.stamp, asset?.type, asset?.size]]);
  if (key === viewerDrawnFor) return;
  viewerDrawnFor = key;
  const pane = byId("viewer");
  const wasOpen = !pane.hidden;
  pane.hidden = !name;
  byId("content").toggleAttribute("inert", Boolean(name));
  if (name && !wasOpen) pane.focus();
  if (!name) focusView();
  const content = name ? await viewerContent(asset) : null;
  const isCurrent = key === viewerDrawnFor;
  (isCurrent ? pane.children[1] : content)?.dispatchEvent(new Event("dispose"));
  if (isCurrent) refill(pane, content ? [viewerBar(name), content] : []);
}

/** @param {KeyboardEvent} event */
function onViewerKey(event) {
  if (event.defaultPrevented || isTyping(event)) return;
  const stage = byId("viewer").querySelector(".stage");
  if (event.key === "PageUp" || event.key === "PageDown") {
    stepViewer(event.key === "PageUp" ? -1 : 1);
    event.preventDefault();
  } else if (stage && event.target === byId("viewer")) {
    const copy = new KeyboardEvent("keydown", { key: event.key, ctrlKey: event.ctrlKey,
      metaKey: event.metaKey, cancelable: true });
    if (!stage.dispatchEvent(copy)) event.preventDefault();
  }
}

addViewer({
  accepts: ({ stamp }) => stamp,
  async build(asset) {
    const image = having(make("img", ""), { src: source.pictureUrl(asset), alt: asset.name });
    const [size] = await Promise.all([source.dimensions(asset), image.decode()]);
    const { naturalWidth: width, naturalHeight: height } = image;
    const note = size && (size.width !== width || size.height !== height) ? make("p", "notice",
      `This is a smaller copy, or a part, of a picture of ${size.width} × ${size.height}.`) : null;
    return make("div", "stack", note, zoomable(image, width, height));
  },
});
