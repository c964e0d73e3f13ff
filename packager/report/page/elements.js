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
 * Links of which one is the current choice.
 * @param {string} current
 * @param {Record<string, string>} labels by choice
 * @param {(choice: string) => Changes} changesFor
 */
function choices(current, labels, changesFor) {
  return Object.entries(labels).map(([choice, label]) => having(
    link(changesFor(choice), "", label), { "aria-current": choice === current }));
}

/**
 * The asset's picture, or else its extension.
 * @param {number} asset
 */
function thumbnail(asset) {
  const picture = thumbnails.get(asset);
  if (!picture) {
    const extension = /\.(\w{1,5})$/.exec(report.names[asset] || "");
    return having(make("span", "thumbnail", extension && extension[1]), { "aria-hidden": true });
  }
  const isPixelArt = Math.max(picture.width, picture.height) <= 32;
  return having(make("img", isPixelArt ? "thumbnail pixels" : "thumbnail"),
    { src: `data:image/png;base64,${picture.png}`, alt: "" });
}

/**
 * A name with its folder in the background.
 * @param {string} name
 */
function nameLabel(name) {
  const cut = name.lastIndexOf("/", name.length - 2) + 1;
  const label = make("span", "name", make("span", "folder", name.slice(0, cut)),
    make("span", "file", name.slice(cut)));
  return having(label, { title: name });
}
