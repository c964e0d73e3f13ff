// The list of assets, narrowed by name, type and tag.
"use strict";

/** @type {string[]} */
let foldedNames = [];

/** @param {string} text */
function fold(text) {
  return text.normalize().toLowerCase();
}

/**
 * `type:sound` and `tag:lang` ask for just that. Any other term may be part of the name, the type
 * or a tag, or else all of a `key=value`.
 * @param {string} term
 * @returns {(asset: number) => boolean}
 */
function matcher(term) {
  const [, scope, text] = /** @type {string[]} */ (/^(type:|tag:|)([^]*)$/.exec(term));
  const isPair = /=./.test(text);
  /** @type {Map<number, boolean>} */
  const known = new Map();
  /** @param {number} index */
  function matchesWord(index) {
    if (!known.has(index)) {
      const folded = fold(word(index));
      known.set(index, isPair || scope === "type:" ? folded === text : folded.includes(text));
    }
    return Boolean(known.get(index));
  }
  if (scope === "type:") return (asset) => matchesWord(report.types[asset]);
  if (scope === "tag:") return (asset) => report.tags[asset].some(matchesWord);
  const name = text.replace(/\\/g, "/");
  return (asset) => foldedNames[asset].includes(name) || matchesWord(report.types[asset]) ||
    report.tags[asset].some(matchesWord);
}

/**
 * The assets that match every term. Quotes keep spaces in a term.
 * @param {string} query
 */
function search(query) {
  if (query && !foldedNames.length) {
    foldedNames = report.names.map(
      (name, asset) => fold(`${name}\n${word(report.newNames[asset])}`));
  }
  const matchers = (fold(query).match(/"[^"]+"|\S+/g) || [])
    .map((term) => matcher(term.replace(/^"([^]+)"$/, "$1")));
  return [...report.names.keys()].filter((asset) => matchers.every((matches) => matches(asset)));
}

/**
 * @param {Sku} sku
 * @param {number} asset
 */
function assetCells(sku, asset) {
  const row = sku.rowOf[asset];
  return [
    thumbnail(asset),
    nameLabel(report.names[asset]),
    make("span", "tags", ...tagsOf(asset).slice(0, 3).map((tag) => make("span", "chip", tag))),
    make("span", "type quiet", word(report.types[asset])),
    row < 0 ? make("span", "size quiet", "left out") : sizeLabel(sku.stored[row]),
    row < 0 ? make("span", "size") : sizeLabel(sku.retained[row]),
  ];
}

function assetsView() {
  const sku = currentSku();
  const show = field("show") || "all";
  const order = field("sort") || "size";
  const found = search(field("q")).filter(
    (asset) => show === "all" || (sku.rowOf[asset] >= 0) === (show === "shipped"));
  if (order !== "name") {
    const column = order === "frees" ? sku.retained : sku.stored;
    const weights = Float64Array.from(sku.rowOf, (row) => row < 0 ? -1 : column[row]);
    found.sort((a, b) => weights[b] - weights[a] || a - b);
  }
  const bytes = sum(found, (asset) => packedBytes(sku, asset));
  const filters = choices(show, { all: "All", shipped: "Shipped", out: "Left out" },
    (choice) => ({ show: choice }));
  const headings = choices(order, { name: "Name", size: "In the pack", frees: "Cut frees" },
    (choice) => ({ sort: choice }));
  return [make("section", "card grows",
    make("div", "toolbar",
      having(make("h2", "", counted(found.length, "asset")), { id: "found" }),
      make("span", "quiet", `${sizeText(bytes)} of ${sku.name}`),
      having(make("nav", "switch", ...filters), { "aria-label": "Show" })),
    having(make("nav", "headings", ...headings), { "aria-label": "Sort by" }),
    found.length ? virtualList("Assets", found, (asset) => assetCells(sku, asset), selecting)
      : make("p", "empty", "Nothing matches. Try part of a name, type:sound or key=value."),
    report.withoutThumbnail ? make("p", "sum quiet",
      `No thumbnail for ${counted(report.withoutThumbnail, "picture")}, to keep this page small.`)
      : null)];
}
