// Two SKUs side by side: what only one of them ships, and what differs in size.
"use strict";

/** @typedef {{name: string, sizes: number[]}} Difference a size of -1 is left out */

/**
 * The largest change comes first.
 * @param {Sku[]} pair
 * @returns {Difference[]}
 */
function differences(pair) {
  const haveSizes = pair.every(isPacked);
  return shipping.assets.filter(queryMatcher(field("q")))
    .map(({ name }) => ({ name, sizes: pair.map((sku) => shippedValue(sku, "stored", name)) }))
    .filter(({ sizes: [a, b] }) => haveSizes ? a !== b : (a < 0) !== (b < 0))
    .sort((a, b) => Math.abs(growth(b)) - Math.abs(growth(a)));
}

/** @param {Difference} difference */
function growth({ sizes }) {
  return Math.max(0, sizes[1]) - Math.max(0, sizes[0]);
}

/** @param {number} bytes */
function growthText(bytes) {
  return bytes ? `${bytes < 0 ? "−" : "+"}${sizeText(Math.abs(bytes))}` : "";
}

/**
 * @param {Sku[]} pair
 * @param {Difference[]} rows
 */
function differenceList(pair, rows) {
  return simpleList("Differences", rows, (row) => [
    thumbnail(row.name), nameLabel(row.name),
    ...row.sizes.map((bytes, side) => bytes < 0 ? make("span", "size quiet", "left out")
      : isPacked(pair[side]) ? sizeLabel(bytes) : make("span", "size", "ships")),
    make("b", "size change", pair.every(isPacked) ? growthText(growth(row)) : ""),
  ], ({ name }) => ({ asset: name }), {
    headings: ["Name", ...pair.map(({ name }) => name)],
    rowOf: ({ name, sizes }) => [name, ...sizes.map((bytes) => bytes < 0 ? "" : bytes)],
  });
}

/**
 * @param {string} name of the address's field
 * @param {string} current
 * @param {string} label
 */
function skuPicker(name, current, label) {
  const picker = having(make("select", "", ...project.skus.map((sku) => new Option(sku, sku))),
    { "aria-label": label });
  picker.value = current;
  picker.addEventListener("change", () => go({ [name]: picker.value }));
  return picker;
}

/** @param {Sku[]} pair */
function comparison(pair) {
  const all = differences(pair);
  const groups = [all, all.filter(({ sizes }) => sizes[1] < 0),
    all.filter(({ sizes }) => sizes[0] < 0), all.filter(({ sizes }) => Math.min(...sizes) >= 0)];
  const labels = ["All", `Only in ${pair[0].name}`, `Only in ${pair[1].name}`, "Changed"]
    .map((label, at) => [String(at), `${label} (${wholeNumbers.format(groups[at].length)})`]);
  const shown = groups[Number(field("part"))] ? Number(field("part")) : 0;
  const list = differenceList(pair, groups[shown]);
  return [
    make("div", "toolbar",
      make("nav", "switch", ...choices(String(shown), Object.fromEntries(labels),
        (part) => ({ part }))),
      make("span", "spread"), exportButtons(list)),
    searchNotice(),
    make("div", "headings", ...["Name", pair[0].name, pair[1].name, "Change"].map(
      (text) => make("span", "clipped", text))),
    list.items.length ? list.element : make("p", "empty", "There is no difference."),
  ];
}

function compareView() {
  const first = currentSkuName();
  const names = [first, field("with") || project.skus.find((name) => name !== first) || first];
  const pair = names.flatMap((name) => skuCalled(name) || []);
  const absent = names.find((name) => !skuCalled(name));
  const [a, b] = pair.map(packSize);
  const totals = a && b ? `${sizeText(a)} → ${sizeText(b)}  ${growthText(b - a)}` : "";
  return [make("section", "card grows",
    make("div", "toolbar", skuPicker("sku", names[0], "First SKU"), make("span", "quiet", "and"),
      skuPicker("with", names[1], "Second SKU"), make("h2", "totals", totals)),
    ...absent === undefined ? comparison(pair) : [skuAbsence(absent)])];
}
