// What keapack wrote into the page (see ../report.c), and what follows from it.
// An asset is an index into `names`, and a word is an index into `words`. -1 is none.
"use strict";

/**
 * @typedef {[kind: number, name: number, place: number]} Step all three are words
 * @typedef {{label: string, size: number, limit: number}} Budget
 * @typedef {[asset: number, name: number, bytes: number, note: number]} Finding
 * @typedef {{kind: string, count: number, rows: Finding[]}} Findings
 *
 * @typedef {object} Sku The columns from `size` to `weak` have a row for each entry of `ships`.
 * @property {string} name
 * @property {number} audited 0 if it makes no file used
 * @property {string} pack where its last pack was written
 * @property {{path: string, state: number, size: number, index: number}[]} files
 * @property {[name: string, width: number, height: number, stored: number][]} pages of atlases
 * @property {Budget[]} budgets the one for the whole pack has no label
 * @property {Step[][]} roots the way from `main` or a Lua line
 * @property {[asset: number, rule: number][]} bars
 * @property {[cooked: number, ingredient: number][]} ingredients
 * @property {number[]} ships assets, ascending
 * @property {number[]} size
 * @property {number[]} stored
 * @property {number[]} file into `files`; -1 if a base pack has it
 * @property {number[]} page into `pages`; `stored` is then its share of that
 * @property {number[]} twin the earlier asset that has the same bytes in that file
 * @property {number[]} retained
 * @property {number[]} root into `roots`
 * @property {number[]} parent the asset before it in its chain
 * @property {number[]} place a word: where the parent names it
 * @property {number[][]} needs
 * @property {number[][]} weak
 * @property {Int32Array} rowOf by asset; added on loading
 *
 * @typedef {object} GameReport The columns from `names` to `tags` have a row for each asset.
 * @property {string} project
 * @property {string[]} names
 * @property {number[]} newNames words: what a cooker renames it to
 * @property {number[]} types words
 * @property {number[]} sources bytes
 * @property {number[][]} tags words, as "key=value"
 * @property {[asset: number, width: number, height: number][]} pictures one for each thumbnail
 * @property {number} withoutThumbnail pictures that there was no room for
 * @property {Sku[]} skus
 * @property {Findings[]} audit
 * @property {string[]} words
 */

/** @type {GameReport} */
let report;

/** @type {Map<number, {width: number, height: number, png: string}>} */
const thumbnails = new Map();

/** @param {string} id */
function embeddedText(id) {
  return byId(id).textContent || "";
}

async function loadReport() {
  const binary = atob(embeddedText("data"));
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const inflater = new (/** @type {any} */ (window).DecompressionStream)("deflate");
  const stream = /** @type {ReadableStream} */ (new Response(bytes).body);
  report = await new Response(stream.pipeThrough(inflater)).json();

  for (const sku of report.skus) {
    sku.rowOf = new Int32Array(report.names.length).fill(-1);
    sku.ships.forEach((asset, row) => { sku.rowOf[asset] = row; });
  }
  const pngs = embeddedText("thumbnails").split("\n");
  report.pictures.forEach(([asset, width, height], i) => {
    thumbnails.set(asset, { width, height, png: pngs[i] });
  });
}

/** @param {number} index */
function word(index) {
  return index < 0 ? "" : report.words[index];
}

/** @param {number} asset */
function tagsOf(asset) {
  return report.tags[asset].map(word).sort();
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} measure
 */
function sum(items, measure) {
  return items.reduce((total, item) => total + measure(item), 0);
}

/** @param {Sku} sku */
function packSize(sku) {
  return sum(sku.files, (file) => file.size);
}

/**
 * What the asset adds to the pack. Equal bytes count for the first asset that has them.
 * @param {Sku} sku
 * @param {number} asset
 */
function packedBytes(sku, asset) {
  const row = sku.rowOf[asset];
  return row < 0 || sku.file[row] < 0 || sku.twin[row] >= 0 ? 0 : sku.stored[row];
}

/**
 * The assets whose list in `column` holds `asset`.
 * @param {Sku} sku
 * @param {number[][]} column
 * @param {number} asset
 */
function referrers(sku, column, asset) {
  return sku.ships.filter((_, row) => column[row].includes(asset));
}
