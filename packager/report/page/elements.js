// Small parts that every view uses. Strings only ever become text nodes.
"use strict";

/** @typedef {Node | string | null} Content */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} content
 */
function make(tag, className, ...content) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const part of content) if (part) element.append(part);
  return element;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number | boolean>} attributes
 */
function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} measure
 */
function sum(items, measure) {
  return items.reduce((total, item) => total + measure(item), 0);
}

const wholeNumbers = new Intl.NumberFormat("en-US");

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${wholeNumbers.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * In powers of 1,000, as the commands print sizes.
 * @param {number} bytes
 */
function sizeText(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  let unit = 0;
  for (; bytes >= 999.95 && unit < units.length - 1; unit++) bytes /= 1000;
  return `${bytes.toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} bytes */
function sizeLabel(bytes) {
  return having(make("span", "size", sizeText(bytes)), { title: counted(bytes, "byte") });
}

/** @param {number} fraction */
function percentText(fraction) {
  return fraction > 0 && fraction < 0.005 ? "<1%" : `${Math.round(100 * fraction || 0)}%`;
}

/**
 * @param {number} fraction
 * @param {string} className
 */
function meter(fraction, className) {
  const fill = make("span", "");
  fill.style.width = `${Math.min(100, 100 * fraction || 0)}%`;
  return make("span", `meter ${className}`, fill);
}

/**
 * A name with its folder in the background.
 * @param {string} name
 */
function nameLabel(name) {
  const leaf = leafOf(name);
  const label = make("span", "name", make("span", "folder", name.slice(0, -leaf.length)),
    make("span", "file", leaf));
  return having(label, { title: name });
}

/**
 * A name that wraps after its slashes, underscores and the like.
 * @param {string} name
 */
function wrapping(name) {
  const pieces = name.split(/(?<=[/_])|(?=#)/);
  return make("span", "", ...pieces.flatMap((piece) => [piece, make("wbr", "")]));
}

/** @param {string} name */
function assetLink(name) {
  return link({ asset: name }, "link", wrapping(name));
}

/** @typedef {{file: string | null, line: number | null}} Place */

/** @param {Place} place */
function placeText({ file, line }) {
  return file && line ? `${file}:${line}` : file || "";
}

/**
 * The file's own name and the line. Its whole path shows on hovering.
 * @param {Place} place
 */
function placeLabel(place) {
  const text = placeText(place);
  return text ? having(make("small", "place quiet", leafOf(text)), { title: text }) : null;
}

/**
 * Replaces an element's content. The focus goes back to the control with the same `data-key` or
 * text, along with what was being typed there.
 * @param {HTMLElement} parent
 * @param {Content[]} content
 */
function refill(parent, content) {
  const old = document.activeElement;
  const hadFocus = old instanceof HTMLElement && old !== parent && parent.contains(old);
  // Chromium sends "change" as it removes a field, so this is asked first.
  const wasTypedInto = hadFocus && typedInto.has(old);
  parent.replaceChildren(...make("div", "", ...content).childNodes);
  if (!hadFocus) return;
  /** @param {HTMLElement} control */
  const keyOf = (control) =>
    control.dataset.key || control.getAttribute("aria-label") || control.textContent;
  const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(old.tagName)]);
  const same = controls.find((control) => keyOf(control) === keyOf(old));
  (same || /** @type {HTMLElement} */ (parent.closest("[tabindex]")))?.focus(
    { preventScroll: true });
  if (same instanceof HTMLInputElement && old instanceof HTMLInputElement && wasTypedInto) {
    same.value = old.value;
    typedInto.add(same);
    if (old.selectionStart !== null) same.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}

/** @type {WeakSet<EventTarget>} the fields that hold text which has not been entered yet */
const typedInto = new WeakSet();
document.addEventListener("input", ({ target }) => target && typedInto.add(target), true);
document.addEventListener("change", ({ target }) => target && typedInto.delete(target), true);

/** @type {WeakMap<HTMLElement, string>} */
const drawnFor = new WeakMap();

/**
 * Leaves the element alone, with its scrolling, while `key` stays the same.
 * @param {HTMLElement} element
 * @param {unknown[]} key
 * @param {() => Content[]} build
 */
function redraw(element, key, build) {
  const text = JSON.stringify(key);
  if (drawnFor.get(element) === text) return;
  drawnFor.set(element, text);
  refill(element, build());
}
