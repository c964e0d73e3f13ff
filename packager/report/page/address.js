// All that the page shows is in its address, so links, reloading and Back work.
"use strict";

/** @typedef {Record<string, string | string[] | null>} Changes null removes a field */

function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} name */
function field(name) {
  return address().get(name) || "";
}

/** @param {Changes} changes */
function addressWith(changes) {
  const fields = address();
  for (const [name, value] of Object.entries(changes)) {
    fields.delete(name);
    for (const part of Array.isArray(value) ? value : value ? [value] : []) {
      fields.append(name, part);
    }
  }
  return "#" + fields;
}

/** @param {Changes} changes */
function go(changes) {
  location.hash = addressWith(changes);
}

function currentSku() {
  const name = field("sku");
  return report.skus.find((sku) => sku.name === name) || report.skus[0];
}

/** @type {WeakMap<Element, Changes>} */
const linkChanges = new WeakMap();

/**
 * A link that changes some fields and keeps the others.
 * @param {Changes} changes
 * @param {string} className
 * @param {Content[]} content
 */
function link(changes, className, ...content) {
  const anchor = make("a", className, ...content);
  anchor.href = addressWith(changes);
  linkChanges.set(anchor, changes);
  return anchor;
}

// Links outlive the address that they were made under.
function refreshLinks() {
  for (const anchor of document.querySelectorAll("a")) {
    anchor.href = addressWith(linkChanges.get(anchor) || {});
  }
}
