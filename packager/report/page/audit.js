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
function findingCells([asset, name, bytes, note]) {
  return [
    thumbnail(asset),
    nameLabel(asset < 0 ? word(name) : report.names[asset]),
    having(make("span", "note quiet", word(note)), { title: word(note) }),
    bytes < 0 ? null : sizeLabel(bytes),
  ];
}

function auditView() {
  const asked = field("list");
  const shown = report.audit.find(({ kind }) => kind === asked) ||
    report.audit.find(({ rows }) => rows.length) || report.audit[0];
  const menu = report.audit.map(({ kind, count }) => having(
    link({ list: kind }, count ? "" : "quiet", AUDIT_LISTS[kind][0],
      make("span", "count", wholeNumbers.format(count))),
    { "aria-current": kind === shown.kind }));
  const [title, meaning] = AUDIT_LISTS[shown.kind];
  const bytes = sum(shown.rows, (finding) => Math.max(0, finding[2]));
  const audited = report.skus.filter((sku) => sku.audited);
  const judged = `Judged from ${audited.map((sku) => sku.name).join(", ")}.`;
  return [make("div", "audit grows",
    having(make("nav", "menu", ...menu, make("p", "quiet", judged)), { "aria-label": "Findings" }),
    make("section", "card grows",
      make("div", "toolbar", make("h2", "", title), make("span", "quiet", meaning),
        bytes ? sizeLabel(bytes) : null),
      shown.rows.length
        ? virtualList(title, shown.rows, findingCells,
          ([asset]) => asset < 0 ? {} : selecting(asset))
        : make("p", "empty", "None found.")))];
}
