// The first view: the SKUs side by side, and where the bytes of one of them go.
"use strict";

/** @param {Budget} budget */
function budgetLine({ label, size, limit }) {
  const spare = size > limit ? `${sizeText(size - limit)} over` : `${sizeText(limit - size)} free`;
  const state = size > limit ? "over" : size > 0.9 * limit ? "tight" : "within";
  return make("div", "budget", meter(size / limit, state),
    make("span", "", label && `${label}: `, `${percentText(size / limit)} of ${sizeText(limit)}`),
    make("span", "quiet", spare));
}

/**
 * @param {Sku} sku
 * @param {number} largest
 */
function skuRow(sku, largest) {
  const isCurrent = sku.name === currentSkuName();
  const budgets = sku.budgets.map(budgetLine);
  const row = make("tr", isCurrent ? "current" : "",
    having(make("th", "", having(link({ sku: sku.name }, "", sku.name),
      { "aria-current": isCurrent })), { scope: "row" }),
    make("td", "number total", isPacked(sku) ? sizeLabel(packSize(sku)) : "Not packed"),
    make("td", "bar", meter(packSize(sku) / largest, "")),
    make("td", "number", wholeNumbers.format(sku.ships.length)),
    make("td", "number", wholeNumbers.format(shipping.assets.length - sku.ships.length)),
    make("td", "number", isPacked(sku) ? sizeLabel(sum(sku.size, (size) => size)) : ""),
    budgets.length ? make("td", "", ...budgets) : make("td", "quiet", "None set"));
  row.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement)) go({ sku: sku.name });
  });
  return row;
}

/** By kp_pack_state. */
const PACK_STATES = ["", ", which has since been replaced", ", which has since been removed",
  ", which failed and was not written"];

/** @param {Sku} sku */
function packLine(sku) {
  const state = sku.files.find((file) => file.state)?.state ?? 0;
  return having(make("span", "quiet", `From ${sku.pack}${PACK_STATES[state]}`), { id: "pack" });
}

function skuTable() {
  const largest = Math.max(...shipping.skus.map(packSize));
  const headings = [["SKU", ""], ["Pack", "number"], ["", "bar"], ["Assets", "number"],
    ["Left out", "number"], ["Unpacked", "number"], ["Budget", ""]]
    .map(([text, className]) => having(make("th", className, text), { scope: "col" }));
  return make("section", "card skus", make("table", "",
    make("thead", "", make("tr", "", ...headings)),
    make("tbody", "", ...shipping.skus.map((sku) => skuRow(sku, largest)))));
}

/**
 * @param {Group} whole
 * @param {Group[]} groups
 */
function groupList(whole, groups) {
  const list = simpleList("Sizes", groups.map((group, rank) => ({ group, rank })),
    ({ group, rank }) => [
      make("span", `swatch ${hueOf(group, rank)}`),
      nameLabel(group.label),
      make("span", "share quiet", percentText(group.bytes / whole.bytes)),
      sizeLabel(group.bytes),
    ], ({ group }) => opening(group),
    { headings: ["Name", "Bytes"], rowOf: ({ group }) => [group.label, group.bytes] });
  const total = counted(sum(groups, (group) => group.bytes), "byte");
  return make("div", "groups", list.element, make("p", "sum",
    make("span", "quiet", counted(whole.members.length, "asset")),
    having(make("b", "", total), { id: "total" }), exportButtons(list)));
}

function sizesView() {
  const sku = skuCalled(currentSkuName());
  if (!sku) return [skuAbsence(currentSkuName())];
  if (!isPacked(sku)) {
    return [skuTable(), make("p", "empty", `Build ${sku.name} to see where its bytes go.`)];
  }
  const asked = field("by");
  const by = asked === "type" || asked === "root" ? asked : "folder";
  const way = descend(sku, by, address.getAll("in"));
  const whole = way[way.length - 1];
  const groups = divide(sku, by, whole);
  const crumbs = way.map((group) => link({ in: group.path }, "", group.label.replace(/\/$/, "")));
  const groupings = choices(by, { folder: "Folder", type: "Type", root: "Root" },
    (choice) => ({ by: choice, in: null }));
  return [skuTable(), make("section", "card grows",
    make("div", "toolbar", make("h2", "crumbs", ...crumbs), packLine(sku),
      having(make("nav", "switch", ...groupings), { "aria-label": "Group by" })),
    make("div", "breakdown", treemap(groups, (group) => divide(sku, by, group)),
      groupList(whole, groups)))];
}
