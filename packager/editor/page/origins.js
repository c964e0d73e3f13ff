// The tags and options that a selection has, and where each comes from.
"use strict";

/** @typedef {{kind: string, file: string, line: number | null, count: number}} Origin */
/** @typedef {{value: string, count: number, origins: Origin[]}} HeldValue */
/**
 * @typedef {object} HeldValues
 * @property {number} count
 * @property {number} recorded
 * @property {(HeldValue & {key: string})[]} tags
 * @property {(HeldValue & {field: string})[]} fields
 */

/** @type {{question: string, answer: Promise<HeldValues>} | null} */
let lastHeldValues = null;

/**
 * Sections that are drawn together share one request.
 * @param {string[]} names
 */
function heldValues(names) {
  const question = names.join("\n");
  if (lastHeldValues?.question !== question) {
    lastHeldValues = { question, answer: server.post("selection", { assets: names }) };
    setTimeout(() => lastHeldValues = null);
  }
  return lastHeldValues.answer;
}

/** @param {{name: string}[]} assets */
function namesOfAssets(assets) {
  return assets.map((asset) => asset.name);
}

/** @param {HeldValue[]} values */
function comesFromRecord(values) {
  return values.some((value) => value.origins.some((origin) => origin.kind === "record"));
}

/** @param {Origin[]} origins */
function originLabel(origins) {
  const places = new Set(origins.map((origin) =>
    origin.kind === "record" ? "record" : placeText(origin)));
  const title = origins.map((origin) =>
    `${counted(origin.count, "asset")}: from the ${origin.kind} at ${placeText(origin)}`);
  return having(make("span", "origin", [...places].join(", ")), { title: title.join("\n") });
}

/**
 * A small button for the end of a row.
 * @param {string} iconName
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onClick
 */
function rowButton(iconName, label, onClick) {
  const control = iconButton(iconName, label, onClick);
  control.classList.add("row-button");
  return having(control, { "data-key": label });
}
