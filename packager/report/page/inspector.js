// The panel about the selection. Each of its sections is built on its own, perhaps slowly.
"use strict";

/**
 * @typedef {object} Slot A section's place in the panel.
 * @property {Section} section
 * @property {HTMLElement} element
 * @property {HTMLElement} body
 * @property {string} drawnFor
 * @property {number} serial of the selection that it shows
 * @property {boolean} isBusy
 */

/** @type {Slot[]} */
let inspectorSlots = [];
const inspectorTop = make("div", "top");

/**
 * @param {Section} section
 * @returns {Slot}
 */
function makeSlot(section) {
  const body = make("div", "body");
  const element = make("section", "", !section.title ? body : having(
    make("details", "", make("summary", "", icon("right"), section.title), body), { open: "" }));
  having(element, { "data-title": section.title, hidden: "" });
  return { section, element, body, drawnFor: "", serial: -1, isBusy: false };
}

function makeInspector() {
  inspectorSlots = [...hooks.sections.values()].sort((a, b) => a.order - b.order).map(makeSlot);
  return having(make("aside", "", inspectorTop, ...inspectorSlots.map(({ element }) => element)),
    { id: "inspector", tabindex: -1, "aria-label": "Selection" });
}

/**
 * A slot has one build under way at most, so holding a key down does not queue up requests.
 * @param {Slot} slot
 */
async function updateSlot(slot) {
  const keyNow = () => JSON.stringify([selection.serial, catalog.revision, slot.section.key?.()]);
  const key = keyNow();
  if (slot.serial !== selection.serial && slot.body.contains(document.activeElement)) {
    byId("inspector").focus({ preventScroll: true });
  }
  // What is about another selection must not be acted on.
  slot.body.toggleAttribute("inert", slot.serial !== selection.serial);
  if (slot.isBusy || slot.drawnFor === key) return;
  slot.isBusy = true;
  having(slot.element, { "aria-busy": true });
  const { serial } = selection;
  const assets = selectedAssets();
  let content;
  try {
    content = assets.length ? await slot.section.build(assets) : null;
  } catch (error) {
    content = make("p", "notice error", errorText(error));
  }
  if (serial === selection.serial) {
    Object.assign(slot, { serial, drawnFor: key });
    slot.element.hidden = !content;
    refill(slot.body, [content]);
  }
  slot.isBusy = false;
  having(slot.element, { "aria-busy": false });
  updateSlot(slot);
}

function inspectorHeading() {
  const assets = selectedAssets();
  if (!selection.lead) return [make("p", "empty", "Select an asset to see more about it.")];
  const title = assets.length > 1 ? counted(assets.length, "asset")
    : assets[0]?.name || selection.lead;
  return [
    make("div", "line", make("h2", "spread", wrapping(title)),
      assets.length ? iconButton("more", "Actions",
        (event) => showMenuUnder(menuFor({ assets, folder: null }), event.currentTarget)) : null,
      iconButton("close", "Deselect (Esc)", () => choose([]))),
    assets.length ? null : make("p", "notice warning", "There is no such asset."),
  ];
}

function renderInspector() {
  const panel = byId("inspector");
  panel.classList.toggle("idle", !selection.lead);
  panel.hidden = !selection.lead && currentView() !== "assets";
  redraw(inspectorTop, [selection.serial, catalog.revision], inspectorHeading);
  inspectorSlots.forEach(updateSlot);
}
