// The Assets view: a grid or a list, with its toolbar, and selecting in it.
"use strict";

/** The width of a grid's cell, by the address's `zoom`. */
const CELL_WIDTHS = [84, 104, 128, 168, 224];
const CAPTION_HEIGHT = 46;

/**
 * @typedef {object} Browser
 * @property {ReturnType<makeListing>} listing
 * @property {string} place the part of the address that the listing was made for
 * @property {string} data the revisions that it was made from
 * @property {Map<string, {first: number, active: number}>} places where the user left each one
 * @property {string} anchor the name from which Shift extends the selection
 * @property {HTMLElement} toolbar
 * @property {HTMLElement} notes
 * @property {List<Item>} list
 */

/** @type {Browser} */
const browser = {
  listing: { sku: undefined, assets: [], items: [], hidden: 0 },
  place: "",
  data: "",
  places: new Map(),
  anchor: "",
  toolbar: make("div", "toolbar"),
  notes: make("div", "notes"),
  list: new List({
    label: "Assets",
    makeRow: (item) => itemRow(item, browser.listing.sku),
    isSelected: (item) => selection.names.has(item.name),
    onClick: (item, event) => {
      if (!/** @type {Element} */ (event.target).closest("a")) pick(item, event);
    },
    onMove: (item, event) => {
      if (event.shiftKey || !(event.ctrlKey || event.metaKey)) pick(item, event);
    },
    onEnter: openItem,
    table: {
      headings: ITEM_HEADINGS,
      rowOf: (item) => itemValues(item, browser.listing.sku || skuCalled(currentSkuName())),
      items: () => selection.names.size > 1 ? selectedAssets() : browser.listing.items,
    },
  }),
};

/** @param {Item} item */
function openItem(item) {
  if (isFolder(item)) go(entering(item.name));
  else openViewer(item.name);
}

/** @param {string} name */
function listedAt(name) {
  return browser.list.items.findIndex((item) => item.name === name);
}

/**
 * Ctrl adds or removes one asset, and Shift takes all from the last one picked without it.
 * @param {Item} item
 * @param {MouseEvent | KeyboardEvent} event
 */
function pick(item, { ctrlKey, metaKey, shiftKey }) {
  const names = new Set(ctrlKey || metaKey ? selection.names : []);
  const here = browser.list.active;
  const anchor = shiftKey ? listedAt(browser.anchor) : -1;
  if (anchor < 0) browser.anchor = item.name;
  const range = anchor < 0 ? [item]
    : browser.list.items.slice(Math.min(anchor, here), Math.max(anchor, here) + 1);
  if (shiftKey || !names.delete(item.name)) {
    for (const each of range) if (!isFolder(each)) names.add(each.name);
  }
  choose(names, item.name);
}

/** @param {KeyboardEvent} event */
function onBrowserKey(event) {
  const item = browser.list.items[browser.list.active];
  const hasControl = event.ctrlKey || event.metaKey;
  const { parent } = shownFolder();
  if (event.key === "a" && hasControl) choose(browser.listing.assets.map(({ name }) => name));
  else if (event.key === " " && item && (hasControl || event.shiftKey)) pick(item, event);
  else if (event.key === " " && item) openItem(item);
  else if (event.key === "Backspace" && parent) go(entering(parent.name));
  else return;
  event.preventDefault();
}

/**
 * The Menu key has no pointer, so its menu opens at the active item.
 * @template T
 * @param {List<T>} list
 * @param {Target} target
 * @param {MouseEvent} event
 */
function showContextMenu(list, target, event) {
  event.preventDefault();
  const row = list.rows.get(list.active);
  if (event.button !== 2 && row) showMenuUnder(menuFor(target), row);
  else showMenu(menuFor(target), event.clientX, event.clientY);
}

/** @param {MouseEvent} event */
function onBrowserMenu(event) {
  const { list } = browser;
  const index = event.button === 2 ? list.indexAt(event) : list.active;
  const item = list.items[index];
  if (item) list.moveTo(index);
  if (item && !selection.names.has(item.name)) choose(isFolder(item) ? [] : [item.name]);
  showContextMenu(list, item ? currentTarget() : { assets: [], folder: currentFolder() }, event);
}

function zoomLevel() {
  return CELL_WIDTHS[Number(field("zoom") || NaN)] ? Number(field("zoom")) : 2;
}

function zoomSlider() {
  const slider = having(make("input", "zoom"), { type: "range", min: 0,
    max: CELL_WIDTHS.length - 1, value: zoomLevel(), "aria-label": "Thumbnail size" });
  slider.addEventListener("input", () => stay({ zoom: slider.value }));
  return slider;
}

function browserToolbar() {
  const crumbs = folderPath(shownFolder()).map((folder) =>
    having(link(entering(folder.name), "", folderLabel(folder)),
      { "data-folder": folder.name, title: folderLabel(folder), draggable: false }));
  const filters = choices(field("show"), { "": "All", shipped: "Shipped", out: "Left out" },
    (show) => ({ show }));
  const layouts = ["grid", "list"].map((layout) => having(link({ layout }, "", icon(layout)),
    { "aria-label": `As a ${layout}`, title: `As a ${layout}`,
      "aria-current": isGrid() === (layout === "grid") }));
  return [
    make("h2", "crumbs spread", ...field("q") ? ["Search results"] : crumbs),
    field("q") || field("show") ? null : having(
      link({ deep: field("deep") ? null : "1" }, "toggle", "Subfolders"),
      { "aria-current": isFlat(), title: "List the assets of every folder in this one" }),
    having(make("nav", "switch", ...filters), { "aria-label": "Show" }),
    isGrid() ? zoomSlider() : null,
    having(make("nav", "switch icons", ...layouts), { "aria-label": "Layout" }),
    exportButtons(browser.list),
  ];
}

function browserNotes() {
  const { sku, items, hidden } = browser.listing;
  const sorts = { "": "Name", type: "Type", source: "Source", size: "In the pack",
    frees: "Cut frees" };
  if (field("show") && !sku) return [skuAbsence(currentSkuName())];
  const emptiness = field("q") ? "Nothing matches. Try part of a name, *.png, type:sound or " +
    "key=value." : "There are no assets here.";
  return [
    hidden && (field("q") || !items.length) ? make("p", "notice",
      `The filter hides ${counted(hidden, "asset")}. `, link({ show: null }, "link", "Show all"))
      : null,
    isGrid() ? null : having(make("nav", "headings",
      ...choices(field("sort"), sorts, (sort) => ({ sort }))), { "aria-label": "Sort by" }),
    items.length || hidden ? null : make("p", "empty", emptiness),
  ];
}

/** After a change on disk, the same assets stay in view. Otherwise a place is as it was left. */
function relist() {
  const { list } = browser;
  const place = addressKey(["asset", "open", "theme", "zoom", "layout", "view"]);
  listingSku(); // asks the source for it again, if it is out of date
  const data = `${catalog.revision} ${shippingsLoaded} ${isGrid()}`;
  if (place === browser.place && data === browser.data) return;
  const old = { items: list.items, first: list.first, active: list.active };
  browser.places.set(browser.place, { first: old.first, active: old.active });
  browser.listing = makeListing();
  list.items = browser.listing.items;
  /** @param {number} index */
  const follow = (index) => {
    const now = listedAt(old.items[Math.floor(index)]?.name);
    return now < 0 ? index : now + index % 1;
  };
  list.show(list.items, place === browser.place
    ? { first: old.first && follow(old.first), active: follow(old.active) }
    : browser.places.get(place) || { first: 0, active: 0 });
  Object.assign(browser, { place, data });
}

/** Scrolls to the selection's lead. Returns whether that takes another folder. */
function revealLead() {
  const asset = catalog.byName.get(selection.lead);
  const index = listedAt(selection.lead);
  if (index >= 0) browser.list.moveTo(index);
  browser.anchor = selection.lead;
  const isElsewhere = asset && index < 0 && !isFlat() && !viewerName();
  if (isElsewhere) stay({ folder: folderOf(asset) });
  return isElsewhere;
}

function renderBrowser() {
  const { list } = browser;
  const width = CELL_WIDTHS[zoomLevel()];
  const cell = isGrid() ? { width, height: width + CAPTION_HEIGHT }
    : { width: 0, height: ROW_HEIGHT };
  const isResized = cell.height !== list.cell.height;
  list.cell = cell;
  list.element.classList.toggle("grid", isGrid());
  relist();
  redraw(browser.toolbar, [browser.place, isGrid(), shownFolder().name], browserToolbar);
  redraw(browser.notes, [browser.place, browser.data], browserNotes);
  if (isResized) list.layOut();
  if (selection.needsRevealing && revealLead()) return;
  selection.needsRevealing = false;
  renderTree();
  list.draw();
}

function browserSummary() {
  const { assets, items, sku } = browser.listing;
  const folders = items.length - assets.length;
  const bytes = sku && isPacked(sku) ? sum(assets, ({ name }) => packedBytes(sku, name)) : 0;
  const sources = sum(assets, ({ size }) => size);
  return [
    folders ? make("span", "", counted(folders, "folder")) : null,
    folders && !assets.length ? null
      : having(make("span", "", counted(assets.length, "asset")), { id: "found" }),
    sources ? make("span", "", `${sizeText(sources)} on disk`) : null,
    bytes ? make("span", "", `${sizeText(bytes)} of ${sku?.name}`) : null,
  ];
}

having(browser.list.element, { id: "assets", "aria-multiselectable": true });
browser.list.element.addEventListener("keydown", onBrowserKey);
browser.list.element.addEventListener("contextmenu", onBrowserMenu);
browser.list.element.addEventListener("click", ({ target }) => {
  if (target === browser.list.element || target === browser.list.track) choose([]);
});
browser.list.element.addEventListener("dblclick", (event) => {
  const item = browser.list.items[browser.list.indexAt(event)];
  if (item && !event.ctrlKey && !event.metaKey && !event.shiftKey) openItem(item);
});
