// The selected assets. The address names the last one chosen, which leads the selection.
"use strict";

const selection = {
  /** @type {Set<string>} */
  names: new Set(),
  lead: "",
  /** Rises with each change. */
  serial: 0,
  /** The lead came from a link or a script, so the browser has yet to scroll to it. */
  needsRevealing: false,
};

function selectedAssets() {
  return [...selection.names].flatMap((name) => catalog.byName.get(name) || []);
}

/**
 * @param {Iterable<string>} names
 * @param {string} lead
 */
function storeSelection(names, lead) {
  selection.names = new Set(names);
  selection.lead = selection.names.has(lead) ? lead : selection.names.values().next().value || "";
  selection.serial++;
}

/**
 * Selects what is already in view.
 * @param {Iterable<string>} names
 * @param {string} lead
 */
function choose(names, lead = "") {
  storeSelection(names, lead);
  stay({ asset: selection.lead });
}

/**
 * Selects assets anywhere, and brings the first into view.
 * @param {string[]} names
 */
function select(names) {
  selection.needsRevealing = true;
  choose(names);
}

/** A link, or Back, selects the one asset that it names. */
function followAddress() {
  const asked = field("asset");
  const name = findAsset(asked)?.name || asked;
  if (name === selection.lead) return;
  storeSelection(name ? [name] : [], name);
  selection.needsRevealing = true;
}

/**
 * What a shortcut acts on.
 * @returns {Target}
 */
function currentTarget() {
  if (document.activeElement === tree.element) return folderTarget(tree.items[tree.active]);
  const assets = selectedAssets();
  if (assets.length) return { assets, folder: null };
  const item = browser.list.items[browser.list.active];
  const isOnFolder = document.activeElement === browser.list.element && item && isFolder(item);
  return isOnFolder ? folderTarget(item) : { assets, folder: currentFolder() };
}

/**
 * A sheet's folder stands for the sheet.
 * @param {Folder} folder
 * @returns {Target}
 */
function folderTarget({ name }) {
  const sheet = name.endsWith("#") && catalog.byName.get(name.slice(0, -1));
  return sheet ? { assets: [sheet], folder: null } : { assets: [], folder: name };
}

addCommand({
  label: "Open",
  applies: ({ assets }) => assets.length === 1,
  run: ({ assets }) => openViewer(assets[0].name),
});
addCommand({
  label: "Show in its folder",
  applies: ({ assets }) => assets.length === 1 && isFlat(),
  run: ({ assets }) => {
    selection.needsRevealing = true;
    go({ ...entering(folderOf(assets[0])), asset: assets[0].name, show: null, deep: null });
  },
});
addCommand({
  label: "Show its pieces",
  applies: ({ assets }) => assets.length === 1 && piecesOf(assets[0].name).length,
  run: ({ assets }) => go(entering(`${assets[0].name}#`)),
});
addCommand({
  label: "Copy names",
  applies: ({ assets }) => assets.length,
  run: ({ assets }) =>
    copyText(assets.map(({ name }) => name).join("\n"), counted(assets.length, "name")),
});
