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

/** @param {string[]} names */
function recordedNames(names) {
  return names.filter((name) => catalog.byName.get(name)?.recorded);
}

/**
 * @param {string[]} names
 * @param {HeldValue[]} values
 */
function canReset(names, values) {
  return values.some(({ origins }) => origins.some(({ kind }) => kind === "record")) &&
    recordedNames(names).length > 0;
}

/**
 * Takes a field from the assets' records, and says whether it did.
 * @param {string[]} names
 * @param {string} recordField
 */
async function resetField(names, recordField) {
  const assets = recordedNames(names);
  return assets.length > 0 && tryEdit(`Reset ${recordField} of ${subjectText(assets)}`,
    { action: "add", assets, unset: [recordField] });
}

/** @param {Origin[]} origins */
function originText(origins) {
  const places = origins.map((origin) => origin.kind === "record" ? "record" : placeText(origin));
  return [...new Set(places)].join(", ");
}

/** @param {Origin[]} origins */
function originLabel(origins) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const origin of origins)
    counts.set(placeText(origin), (counts.get(placeText(origin)) ?? 0) + origin.count);
  const title = [...counts].map(([place, count]) => `${counted(count, "asset")}: from ${place}`);
  return having(make("span", "origin", originText(origins)), { title: title.join("\n") });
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
