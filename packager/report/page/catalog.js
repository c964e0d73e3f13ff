// The assets and their folders, and the source that they come from: a snapshot or a server.
"use strict";

/**
 * @typedef {object} Asset
 * @property {string} name
 * @property {string} type
 * @property {number} size of its source
 * @property {string[]} tags as "key=value"
 * @property {string} sheet what it is a piece of, or ""
 * @property {string} stamp changes when its picture does; "" if it has none
 * @property {boolean} recorded
 * @property {string} newName what a cooker renames it to, or ""
 * @property {string} folded for searching; "" until then
 *
 * @typedef {object} Folder A sheet is one too: it holds its pieces, and its name ends in "#".
 * @property {string} name ends in "/", except that the top one is ""
 * @property {Folder | null} parent
 * @property {Folder[]} folders
 * @property {Asset[]} assets
 * @property {number} count of the assets at any depth
 *
 * @typedef {object} Columns A row for each asset. A word is an index into `words`, or -1.
 * @property {string[]} names
 * @property {number[]} types words
 * @property {number[]} sources bytes
 * @property {number[][]} tags words
 * @property {number[]} sheets words
 * @property {number[]} [newNames] words
 * @property {string[]} [stamps]
 * @property {number[]} [recorded]
 * @property {string[]} words
 *
 * @typedef {{name: string, kind: string, exists: boolean} & Place} Reference
 * @typedef {{needs: Reference[], needed_by: Reference[]}} References
 *
 * @typedef {object} Source The global `source` is one. It calls announceChange() after a change.
 * @property {string} home the first view
 * @property {() => Promise<void>} load sets `project` and `catalog`
 * @property {() => void} wantShipping sets `shipping`, now or later
 * @property {(name: string) => Promise<Verdict[]>} why
 * @property {(name: string) => Promise<References>} references
 * @property {(asset: Asset) => string} thumbnailUrl
 * @property {(asset: Asset) => string} pictureUrl
 * @property {(asset: Asset) => Promise<{width: number, height: number} | null>} dimensions
 */

/** `plans` rises when what ships may have changed. */
const project = { name: "", skus: /** @type {string[]} */ ([]), plans: 0, note: "" };

// The source replaces it after each change.
// eslint-disable-next-line prefer-const
let catalog = makeCatalog([], -1);

/**
 * @param {Columns} columns
 * @returns {Asset[]}
 */
function assetsIn(columns) {
  const { words, types, sources, tags, sheets, newNames, stamps, recorded } = columns;
  return columns.names.map((name, row) => ({
    name,
    type: words[types[row]] || "",
    size: sources[row],
    tags: tags[row].map((tag) => words[tag]).sort(),
    sheet: words[sheets[row]] || "",
    stamp: stamps?.[row] || "",
    recorded: Boolean(recorded?.[row]),
    newName: words[newNames?.[row] ?? -1] || "",
    folded: "",
  }));
}

/**
 * "a/b/" for "a/b/c.png" and for "a/b/c/".
 * @param {string} name
 */
function folderAbove(name) {
  return name.slice(0, name.lastIndexOf("/", name.length - 2) + 1);
}

/** @param {Asset} asset */
function folderOf(asset) {
  return asset.sheet ? `${asset.sheet}#` : folderAbove(asset.name);
}

/**
 * The last part of a name. That of a piece starts at its sheet's file.
 * @param {string} name
 */
function leafOf(name) {
  const piece = name.indexOf("#", 1);
  const isPiece = piece > 0 && catalog.byName.get(name)?.sheet;
  return name.slice(folderAbove(isPiece ? name.slice(0, piece) : name).length);
}

/**
 * @param {Asset[]} assets
 * @param {number} revision
 */
function makeCatalog(assets, revision) {
  /** @type {Map<string, Asset>} */
  const byName = new Map();
  /** @type {Map<string, Folder>} */
  const folders = new Map();
  /**
   * @param {string} name
   * @returns {Folder}
   */
  function folderCalled(name) {
    let folder = folders.get(name);
    if (folder) return folder;
    const parent = name ? folderCalled(folderAbove(name)) : null;
    folder = { name, parent, folders: [], assets: [], count: 0 };
    parent?.folders.push(folder);
    folders.set(name, folder);
    return folder;
  }
  const top = folderCalled("");
  for (const asset of assets) {
    byName.set(asset.name, asset);
    const folder = folderCalled(folderOf(asset));
    folder.assets.push(asset);
    for (let at = /** @type {Folder | null} */ (folder); at; at = at.parent) at.count++;
  }
  return { revision, assets, byName, folders, top };
}

/** @param {string} name its own, or the one that a cooker gives it */
function findAsset(name) {
  return catalog.byName.get(name) || catalog.assets.find(({ newName }) => name && newName === name);
}

/** @param {string} sheet */
function piecesOf(sheet) {
  return catalog.folders.get(`${sheet}#`)?.assets || [];
}

/** @type {Record<string, RegExp>} */
const MEDIA = {
  sound: /\.(wav|ogg|oga|opus|flac|mp3|aiff?)$/i,
  image: /\.(png|jpe?g|bmp|tga|gif|webp|svg|dds|ktx2?)$/i,
};

/**
 * "sound", "image" or "", whether or not the asset has been given a type.
 * @param {Searchable} asset
 */
function mediumOf(asset) {
  if (asset.type === "sound" || MEDIA.sound.test(asset.name)) return "sound";
  return asset.stamp || MEDIA.image.test(asset.name) ? "image" : "";
}

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Puts "tile2" before "tile10".
 * @param {{name: string}} a
 * @param {{name: string}} b
 */
function byNaturalName(a, b) {
  return naturalOrder(a.name, b.name);
}
