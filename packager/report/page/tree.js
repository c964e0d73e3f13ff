// The tree of folders beside the browser.
"use strict";

/** @type {Set<string>} */
const openFolders = new Set([""]);
let treeDrawnFor = { revision: -1, folder: /** @type {string | null} */ (null) };

/** The folder in the address, or the nearest above it that still exists. */
function shownFolder() {
  let name = field("folder");
  while (!catalog.folders.has(name)) name = folderAbove(name);
  return /** @type {Folder} */ (catalog.folders.get(name));
}

/** Where new files go: never inside a sheet. */
function currentFolder() {
  const { name } = shownFolder();
  return name.endsWith("#") ? folderAbove(name) : name;
}

/**
 * @param {string} folder
 * @returns {Changes}
 */
function entering(folder) {
  return { view: "assets", folder, q: null, open: null, asset: null };
}

/** @param {Folder} folder */
function folderLabel({ name, parent }) {
  return parent ? name.slice(parent.name.length, -1) : "All assets";
}

/**
 * @param {Folder} folder
 * @returns {Folder[]} from the top one to this
 */
function folderPath(folder) {
  return folder.parent ? [...folderPath(folder.parent), folder] : [folder];
}

/** @param {Folder} folder */
function treeRow(folder) {
  const depth = folderPath(folder).length;
  const row = make("div", "row branch",
    make("span", "twist", folder.folders.length ? icon("right") : null),
    icon(folder.name.endsWith("#") ? "grid" : "folder"),
    make("span", "spread clipped", folderLabel(folder)),
    make("small", "quiet", wholeNumbers.format(folder.count)));
  row.style.paddingLeft = `${12 * depth - 8}px`;
  if (folder.folders.length) having(row, { "aria-expanded": openFolders.has(folder.name) });
  return having(row, { role: "treeitem", "aria-level": depth, "data-folder": folder.name,
    title: folderLabel(folder), draggable: hooks.drops.length > 0 && depth > 1 });
}

/** @type {List<Folder>} */
const tree = new List({
  label: "Folders",
  makeRow: treeRow,
  isSelected: (folder) => !field("q") && folder === shownFolder(),
  onMove: (folder) => stay(entering(folder.name)),
  onEnter: (folder) => {
    go(entering(folder.name));
    browser.list.element.focus();
  },
  onClick: (folder, { target }) => {
    if (/** @type {Element} */ (target).closest(".twist")) toggleFolder(folder);
    else go(entering(folder.name));
  },
});

/** @param {Folder} active */
function fillTree(active) {
  /** @type {Folder[]} */
  const rows = [];
  (function add(/** @type {Folder} */ folder) {
    rows.push(folder);
    if (openFolders.has(folder.name)) folder.folders.sort(byNaturalName).forEach(add);
  })(catalog.top);
  tree.show(rows, { first: tree.first, active: rows.indexOf(active) });
}

/** @param {Folder} folder */
function toggleFolder(folder) {
  if (!openFolders.delete(folder.name)) openFolders.add(folder.name);
  fillTree(folder);
}

/** @param {KeyboardEvent} event */
function onTreeKey(event) {
  const folder = tree.items[tree.active];
  const isOpen = openFolders.has(folder.name) && folder.folders.length > 0;
  if (event.altKey || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
  event.preventDefault();
  if (isOpen === (event.key === "ArrowLeft")) toggleFolder(folder);
  else stay(entering((isOpen ? folder.folders[0] : folder.parent || folder).name));
}

function renderTree() {
  const folder = shownFolder();
  const hasMoved = treeDrawnFor.folder !== folder.name;
  if (hasMoved) for (const above of folderPath(folder).slice(0, -1)) openFolders.add(above.name);
  if (hasMoved || treeDrawnFor.revision !== catalog.revision) fillTree(folder);
  treeDrawnFor = { revision: catalog.revision, folder: folder.name };
  if (hasMoved) tree.moveTo(tree.active);
  else tree.draw();
}

tree.cell.height = 28;
having(tree.element, { id: "tree", role: "tree" });
tree.element.addEventListener("keydown", onTreeKey);
tree.element.addEventListener("contextmenu", (event) => {
  const index = tree.indexAt(event);
  if (index >= 0) tree.moveTo(index);
  showContextMenu(tree, folderTarget(tree.items[tree.active]), event);
});
