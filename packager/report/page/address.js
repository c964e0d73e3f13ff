// The user's place is in the page's address, so links, reloading and Back work.
"use strict";

/** @typedef {Record<string, string | string[] | null | undefined>} Changes null removes a field */

let address = new URLSearchParams(location.hash.slice(1));

// Browsers ignore a page that rewrites its address as fast as a key repeats.
const ADDRESS_DELAY = 200;
let addressTimer = 0;

/** @param {string} name */
function field(name) {
  return address.get(name) || "";
}

/** @param {Changes} changes */
function addressWith(changes) {
  const fields = new URLSearchParams(address);
  for (const [name, value] of Object.entries(changes)) {
    fields.delete(name);
    for (const piece of Array.isArray(value) ? value : value ? [value] : []) {
      fields.append(name, piece);
    }
  }
  return fields;
}

/**
 * The address, whatever the order of its fields, without some of them.
 * @param {string[]} ignored
 */
function addressKey(ignored) {
  const fields = addressWith(Object.fromEntries(ignored.map((name) => [name, null])));
  fields.sort();
  return String(fields);
}

function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  history.replaceState(null, "", `#${address}`);
}

/**
 * Takes a step that Back undoes.
 * @param {Changes} changes
 */
function go(changes) {
  if (addressTimer) writeAddress();
  const next = addressWith(changes);
  if (String(next) !== String(address)) history.pushState(null, "", `#${next}`);
  address = next;
  render();
}

/**
 * Changes the current step.
 * @param {Changes} changes
 */
function stay(changes) {
  address = addressWith(changes);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY);
  render();
}

function readAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  address = new URLSearchParams(location.hash.slice(1));
  render();
}

/**
 * A link that changes some fields and keeps the others.
 * @param {Changes} changes
 * @param {string} className
 * @param {Content[]} content
 */
function link(changes, className, ...content) {
  const anchor = make("a", className, ...content);
  // A link outlives the address that it was made under.
  const refresh = () => { anchor.href = `#${addressWith(changes)}`; };
  refresh();
  anchor.addEventListener("pointerenter", refresh);
  anchor.addEventListener("focus", refresh);
  anchor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  });
  return anchor;
}

/**
 * Links of which one is the current choice.
 * @param {string} current
 * @param {Record<string, string>} labels by choice
 * @param {(choice: string) => Changes} changesFor
 */
function choices(current, labels, changesFor) {
  return Object.entries(labels).map(([choice, label]) => having(
    link(changesFor(choice), "", label), { "aria-current": choice === current }));
}
