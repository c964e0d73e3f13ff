// What the SKUs ship and what the audit finds (see ../sku.c and ../lists.c).
// Here an asset is an index into `assets`, and a word is an index into `words`. -1 is none.
"use strict";

/**
 * @typedef {[kind: number, name: number, place: number]} Step all three are words
 * @typedef {{label: string, size: number, limit: number}} Budget
 * @typedef {[asset: number, name: number, bytes: number, note: number]} Finding
 * @typedef {{kind: string, count: number, rows: Finding[]}} Findings
 *
 * @typedef {object} Sku The columns from `size` to `root` have a row for each entry of `ships`.
 * @property {string} name
 * @property {number} audited 0 if it makes no file used
 * @property {string} pack where its last pack was written
 * @property {{path: string, state: number, size: number, index: number}[]} files none if unpacked
 * @property {[name: string, width: number, height: number, stored: number][]} pages of atlases
 * @property {Budget[]} budgets the one for the whole pack has no label
 * @property {Step[][]} roots the way from `main` or a Lua line
 * @property {number[]} ships assets, ascending
 * @property {number[]} size
 * @property {number[]} stored
 * @property {number[]} file into `files`; -1 if a base pack has it
 * @property {number[]} page into `pages`; `stored` is then its share of that
 * @property {number[]} twin the earlier asset that has the same bytes in that file
 * @property {number[]} retained
 * @property {number[]} root into `roots`
 * @property {Map<string, number>} rows by name; added on loading
 *
 * @typedef {object} Shipping
 * @property {Asset[]} assets the catalog's, as they were then
 * @property {Sku[]} skus
 * @property {Findings[]} audit
 * @property {string[]} words
 * @property {{name: string, note: string | null}[]} [states] why a SKU is not in `skus`
 */

/** @type {Shipping} */
let shipping = { assets: [], skus: [], audit: [], words: [] };
let shippingsLoaded = 0;

/** @param {Shipping} loaded */
function setShipping(loaded) {
  for (const sku of loaded.skus) {
    sku.rows = new Map(sku.ships.map((asset, row) => [loaded.assets[asset].name, row]));
  }
  shipping = loaded;
  shippingsLoaded++;
}

/** @param {number} index */
function word(index) {
  return index < 0 ? "" : shipping.words[index];
}

/** @param {number} asset */
function nameAt(asset) {
  return shipping.assets[asset].name;
}

function currentSkuName() {
  return field("sku") || project.skus[0] || "";
}

/** @param {string} name */
function skuCalled(name) {
  source.wantShipping();
  return shipping.skus.find((sku) => sku.name === name);
}

/**
 * What stands in for a view of a SKU that skuCalled() does not find.
 * @param {string} name
 */
function skuAbsence(name) {
  if (!project.skus.includes(name)) return make("p", "empty", name ? "" : "There is no SKU yet.");
  const note = shipping.states?.find((state) => state.name === name)?.note;
  return make("p", "empty", note ? `What ${name} ships is not known: ${note}.`
    : "Working out what ships…");
}

/** @param {Sku} sku */
function isPacked(sku) {
  return sku.files.length > 0;
}

/** @param {Sku} sku */
function packSize(sku) {
  return sum(sku.files, (file) => file.size);
}

/**
 * What the asset adds to the pack. Equal bytes count for the first asset that has them.
 * @param {Sku} sku
 * @param {string} name
 */
function packedBytes(sku, name) {
  const row = sku.rows.get(name);
  return row === undefined || sku.file[row] < 0 || sku.twin[row] >= 0 ? 0 : sku.stored[row];
}

/**
 * -1 if the SKU leaves the asset out.
 * @param {Sku} sku
 * @param {"size" | "stored" | "retained" | "root"} column
 * @param {string} name
 */
function shippedValue(sku, column, name) {
  const row = sku.rows.get(name);
  return row === undefined ? -1 : sku[column][row];
}
