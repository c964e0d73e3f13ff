// A pack's bytes divided by folder, type or root. The groups of a level add up to their parent.
"use strict";

/**
 * @typedef {object} Group
 * @property {string} label
 * @property {string[]} path the labels that lead to it, its own last
 * @property {number} bytes
 * @property {number[]} members assets
 * @property {number} inside how much of its members' names the path accounts for
 * @property {"group" | "asset" | "other"} kind
 *
 * @typedef {"folder" | "type" | "root"} Grouping
 */

/**
 * @param {Sku} sku
 * @param {number} asset
 */
function rootLabel(sku, asset) {
  const steps = sku.roots[shippedValue(sku, "root", nameAt(asset))];
  const [kind, name] = steps[steps.length - 1];
  return stepText({ kind: word(kind), name: word(name) });
}

/**
 * @param {string} label
 * @param {number} bytes
 * @returns {Group}
 */
function otherBytes(label, bytes) {
  return { label, bytes, path: [], members: [], inside: 0, kind: "other" };
}

/**
 * The groups one level down, largest first.
 * @param {Sku} sku
 * @param {Grouping} by
 * @param {Group} parent
 */
function divide(sku, by, parent) {
  const isTop = parent.path.length === 0;
  const byName = by === "folder" || !isTop;
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const asset of parent.members) {
    const name = nameAt(asset);
    const inside = byName ? name.indexOf("/", parent.inside) + 1 : 0;
    const label = byName ? name.slice(parent.inside, inside || name.length)
      : by === "type" ? shipping.assets[asset].type : rootLabel(sku, asset);
    let group = groups.get(label);
    if (!group) {
      const kind = byName && !inside ? "asset" : "group";
      group = { label, path: [...parent.path, label], bytes: 0, members: [], inside, kind };
      groups.set(label, group);
    }
    group.members.push(asset);
    group.bytes += packedBytes(sku, name);
  }
  const parts = [...groups.values()];
  if (isTop) parts.push(otherBytes("Pack index", sum(sku.files, (file) => file.index)));
  return parts.sort((a, b) => b.bytes - a.bytes);
}

/**
 * The whole pack, then each group along `path` as far as this SKU has them.
 * @param {Sku} sku
 * @param {Grouping} by
 * @param {string[]} path
 */
function descend(sku, by, path) {
  /** @type {Group[]} */
  const way = [{ ...otherBytes(sku.name, packSize(sku)), members: sku.ships, kind: "group" }];
  for (const label of path) {
    const next = divide(sku, by, way[way.length - 1])
      .find((group) => group.kind === "group" && group.label === label);
    if (!next) break;
    way.push(next);
  }
  return way;
}

/**
 * @param {Group} group
 * @returns {Changes}
 */
function opening(group) {
  if (group.kind === "other") return {};
  return group.kind === "asset" ? { asset: nameAt(group.members[0]) } : { in: group.path };
}
