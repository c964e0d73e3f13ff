// Which folders and assets the browser lists, in what order, and how each looks.
"use strict";

/** @typedef {Asset | Folder} Item */

/**
 * @param {Item} item
 * @returns {item is Folder}
 */
function isFolder(item) {
  return "folders" in item;
}

/** Whether assets are listed at any depth, without their folders. */
function isFlat() {
  return Boolean(field("q") || field("show") || field("deep"));
}

function isGrid() {
  return field("layout") !== "list";
}

/** The SKU, if the listing depends on one: in a large project it is slow to come by. */
function listingSku() {
  const isNeeded = !isGrid() || field("show") || ["size", "frees"].includes(field("sort"));
  return isNeeded ? skuCalled(currentSkuName()) : undefined;
}

/** @type {WeakMap<Asset[], Asset[]>} */
const sortedLists = new WeakMap();

/** @param {Asset[]} assets */
function inNameOrder(assets) {
  if (!sortedLists.has(assets)) sortedLists.set(assets, [...assets].sort(byNaturalName));
  return /** @type {Asset[]} */ (sortedLists.get(assets));
}

/** A search looks everywhere, whatever folder is open. */
function candidates() {
  const folder = shownFolder();
  if (field("q")) return inNameOrder(catalog.assets).filter(queryMatcher(field("q")));
  if (!isFlat() || folder.name.endsWith("#")) return inNameOrder(folder.assets);
  return inNameOrder(catalog.assets).filter(({ name }) => name.startsWith(folder.name));
}

/**
 * @param {Asset[]} assets
 * @param {Sku | undefined} sku
 */
function inChosenOrder(assets, sku) {
  const order = field("sort");
  if (order === "type") return [...assets].sort((a, b) => naturalOrder(a.type, b.type));
  if (!order) return assets;
  const column = order === "frees" ? "retained" : "stored";
  const weights = Float64Array.from(assets,
    ({ name, size }) => sku && order !== "source" ? shippedValue(sku, column, name) : size);
  return [...assets.keys()].sort((a, b) => weights[b] - weights[a]).map((at) => assets[at]);
}

/** `hidden` counts what only the filter keeps out. */
function makeListing() {
  const sku = listingSku();
  const all = candidates();
  const show = field("show");
  const assets = inChosenOrder(
    show ? all.filter(({ name }) => sku && sku.rows.has(name) === (show === "shipped")) : all, sku);
  const folders = isFlat() ? []
    : shownFolder().folders.filter(({ name }) => name.endsWith("/")).sort(byNaturalName);
  return { sku, assets, items: [...folders, ...assets], hidden: all.length - assets.length };
}

/** @param {Asset} asset */
function piecesBadge({ name }) {
  const { length } = piecesOf(name);
  return length ? having(link(entering(`${name}#`), "badge", icon("grid"), String(length)),
    { title: `Show its ${counted(length, "piece")}`, tabindex: -1, draggable: false }) : null;
}

const GLIMPSED = 3;

/**
 * The first few pictures at any depth.
 * @param {Folder} folder
 * @param {Asset[]} found
 */
function picturesIn(folder, found = []) {
  for (const asset of folder.assets) {
    if (found.length === GLIMPSED) break;
    if (asset.stamp && !piecesOf(asset.name).length) found.push(asset);
  }
  for (const inner of folder.folders) if (found.length < GLIMPSED) picturesIn(inner, found);
  return found;
}

/** @param {Folder} folder */
function folderThumbnail(folder) {
  const frame = thumbnail(folder.name);
  const pictures = picturesIn(folder).map((asset) => pictureAt(source.thumbnailUrl(asset)));
  for (const picture of pictures) picture.addEventListener("error", () => picture.remove());
  frame.append(make("span", "glimpse", ...pictures));
  return frame;
}

/** @param {Item} item */
function gridCells(item) {
  if (isFolder(item)) {
    return [folderThumbnail(item), make("span", "caption", wrapping(folderLabel(item))),
      make("small", "quiet", counted(item.count, "asset"))];
  }
  const isInSheet = item.sheet && !isFlat() && item.name.startsWith(item.sheet);
  return [thumbnail(item.name), piecesBadge(item),
    make("span", "caption",
      wrapping(isInSheet ? item.name.slice(item.sheet.length) : leafOf(item.name))),
    make("small", "quiet line", (item.type === "binary" && mediumOf(item)) || item.type,
      item.tags.length ? icon("tag") : null)];
}

/**
 * @param {Sku | undefined} sku
 * @param {"stored" | "retained"} column
 * @param {Asset} asset
 */
function shippedCell(sku, column, { name }) {
  const bytes = sku ? shippedValue(sku, column, name) : -1;
  const text = !sku ? "" : bytes < 0 ? "left out" : isPacked(sku) ? sizeText(bytes) : "ships";
  const isBlank = column === "retained" && (bytes < 0 || !sku || !isPacked(sku));
  return make("span", `size ${column} ${bytes < 0 ? "quiet" : ""}`, isBlank ? "" : text);
}

/**
 * @param {Item} item
 * @param {Sku | undefined} sku
 */
function rowCells(item, sku) {
  if (isFolder(item)) {
    return [thumbnail(item.name), nameLabel(folderLabel(item)),
      make("span", "quiet", counted(item.count, "asset"))];
  }
  return [
    thumbnail(item.name),
    nameLabel(isFlat() ? item.name : leafOf(item.name)),
    make("span", "tags", ...item.tags.slice(0, 2).map((tag) => make("span", "chip", tag)),
      item.tags.length > 2 ? make("span", "chip", `+${item.tags.length - 2}`) : null),
    make("span", "type quiet", item.type),
    make("span", "size source quiet", item.size ? sizeText(item.size) : ""),
    shippedCell(sku, "stored", item),
    shippedCell(sku, "retained", item),
  ];
}

/**
 * @param {Item} item
 * @param {Sku | undefined} sku
 */
function itemRow(item, sku) {
  const row = isGrid() ? make("div", "cell", ...gridCells(item))
    : make("div", "row", ...rowCells(item, sku));
  return having(row, { title: item.name, draggable: hooks.drops.length > 0,
    [isFolder(item) ? "data-folder" : "data-name"]: item.name });
}

const ITEM_HEADINGS = ["Name", "Type", "Tags", "Source bytes", "In the pack", "Cut frees"];

/**
 * @param {Item} item
 * @param {Sku | undefined} sku
 */
function itemValues(item, sku) {
  if (isFolder(item)) return [item.name, "folder", "", "", "", ""];
  const sizes = /** @type {const} */ (["stored", "retained"]).map((column) =>
    sku && isPacked(sku) && sku.rows.has(item.name) ? shippedValue(sku, column, item.name) : "");
  return [item.name, item.type, item.tags.join(" "), item.size, ...sizes];
}
