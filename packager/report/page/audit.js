// The lists of `keapack audit`, which hold across all SKUs.
"use strict";

/** @type {Record<string, [title: string, meaning: string]>} */
const AUDIT_LISTS = {
  unused: ["Unused files", "No SKU ships, reads or refers to these. Sizes are of the sources."],
  unused_folders: ["Unused, by folder", "The unused files directly in each folder."],
  stranded: ["Stranded lines", "These match only unused files, so remove them together."],
  kept: ["Not shipped, but needed", "No SKU ships these, yet deleting one would affect a build."],
  weak_only: ["Only weakly named", "The game may ask for these, but no SKU ships them."],
  missing: ["Missing", "Something needs these, and there is no such file."],
  weak_missing: ["Missing, but optional", "The game may ask for these, and there is no such file."],
  barred: ["Barred", "Something names these, and a SKU bars them."],
  holes: ["Holes", "Something needs these, and a SKU leaves them out on purpose."],
  waived: ["Known to be missing", "Something needs these, and allow_missing lets them be absent."],
  cycles: ["Cycles", "Assets that need each other, and so ship together or not at all."],
  duplicates: ["Duplicates", "Files with the same bytes. Sizes are of the spare copies."],
  one_sku: ["In one SKU only", "No other SKU ships these. Sizes are in its pack."],
  unused_waivers: ["Unused waivers", "Entries of allow_missing that nothing needs."],
  unused_tags: ["Unused tags", "No code and no selector names these."],
};

/** @param {Finding} finding */
function findingName([asset, name]) {
  return asset < 0 ? word(name) : nameAt(asset);
}

/** @param {Finding} finding */
function findingCells(finding) {
  const [, , bytes, note] = finding;
  return [
    thumbnail(findingName(finding)),
    nameLabel(findingName(finding)),
    having(make("span", "note quiet", word(note)), { title: word(note) }),
    bytes < 0 ? null : sizeLabel(bytes),
  ];
}

/** The lists, with only the rows that match the search. */
function searchedFindings() {
  if (!field("q")) return shipping.audit;
  const matches = queryMatcher(field("q"));
  return shipping.audit.map(({ kind, rows }) => {
    const found = rows.filter(([asset, name]) =>
      matches(asset < 0 ? { name: word(name), type: "", tags: [] } : shipping.assets[asset]));
    return { kind, count: found.length, rows: found };
  });
}

/** @param {Findings} findings */
function findingsCard({ kind, rows }) {
  const [title, meaning] = AUDIT_LISTS[kind];
  const bytes = sum(rows, (finding) => Math.max(0, finding[2]));
  const list = simpleList(title, rows, findingCells,
    ([asset]) => asset < 0 ? {} : { asset: nameAt(asset) }, {
      headings: ["Name", "Bytes", "Note"],
      rowOf: (row) => [findingName(row), row[2] < 0 ? "" : row[2], word(row[3])],
    });
  return make("section", "card grows",
    make("div", "toolbar", make("h2", "", title), make("span", "quiet spread", meaning),
      bytes ? sizeLabel(bytes) : null, exportButtons(list)),
    searchNotice(), rows.length ? list.element : make("p", "empty", "None found."));
}

function auditView() {
  source.wantShipping();
  const audited = shipping.skus.filter((sku) => sku.audited);
  if (!shipping.audit.length) {
    const unknown = project.skus.find((name) => !skuCalled(name));
    return [project.skus.length && !unknown ? make("p", "empty", "The audit could not be made.")
      : skuAbsence(unknown || "")];
  }
  const lists = searchedFindings();
  const shown = lists.find(({ kind }) => kind === field("list")) ||
    lists.find(({ rows }) => rows.length) || lists[0];
  const menu = lists.map(({ kind, count }) => having(
    link({ list: kind }, count ? "" : "quiet", AUDIT_LISTS[kind][0],
      make("span", "count", wholeNumbers.format(count))),
    { "aria-current": kind === shown.kind }));
  const judged = `Judged from ${audited.map((sku) => sku.name).join(", ") || "no SKU"}.`;
  return [
    make("div", "audit grows",
      having(make("nav", "menu", ...menu, make("p", "quiet", judged)),
        { "aria-label": "Findings" }),
      findingsCard(shown))];
}
