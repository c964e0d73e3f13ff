// Where scripts add to the page. The editor's own scripts use nothing else to get in.
"use strict";

/**
 * @typedef {object} Section A part of the inspector.
 * @property {string} title
 * @property {number} order
 * @property {(assets: Asset[]) => HTMLElement | null | Promise<HTMLElement | null>} build
 * @property {() => unknown} [key] what it depends on, besides the selection and the catalog
 *
 * @typedef {object} Viewer Its element gets a "dispose" event when it is taken away.
 * @property {(asset: Asset) => unknown} accepts
 * @property {(asset: Asset) => HTMLElement | Promise<HTMLElement>} build
 * @property {boolean} [followsChanges] it is not built again when its asset changes
 *
 * @typedef {{assets: Asset[], folder: string | null}} Target
 *
 * @typedef {object} Command A row of the context menu, and perhaps a shortcut.
 * @property {string} label
 * @property {string} [key] such as "F2" or "Ctrl+Shift+Z"
 * @property {boolean} [inMenu]
 * @property {(target: Target) => unknown} applies
 * @property {(target: Target) => unknown} run
 *
 * @typedef {{transfer?: DataTransfer, names?: string[]}} Dropped files, or assets and folders
 */

const hooks = {
  /** @type {HTMLElement[]} */
  toolbar: [],
  /** @type {Map<string, Section>} */
  sections: new Map(),
  /** @type {Viewer[]} */
  viewers: [],
  /** @type {Command[]} */
  commands: [],
  /** @type {Map<string, {label: string, build: () => Content[]}>} */
  views: new Map(),
  /** @type {((folder: string, dropped: Dropped) => unknown)[]} */
  drops: [],
  /** @type {(() => unknown)[]} */
  changes: [],
};

/** @param {HTMLElement} element */
function addToolbarItem(element) {
  hooks.toolbar.push(element);
}

/** @param {Section} section replaces an earlier one with its title */
function addInspectorSection(section) {
  hooks.sections.set(section.title, section);
}

/** @param {Viewer} viewer is asked before the earlier ones */
function addViewer(viewer) {
  hooks.viewers.unshift(viewer);
}

/** @param {Command} command */
function addCommand(command) {
  hooks.commands.push(command);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {() => Content[]} build
 */
function addView(name, label, build) {
  hooks.views.set(name, { label, build });
}

/** @param {(folder: string, dropped: Dropped) => unknown} listener */
function onDrop(listener) {
  hooks.drops.push(listener);
}

/** @param {() => unknown} listener */
function onChange(listener) {
  hooks.changes.push(listener);
}

function announceChange() {
  render();
  for (const listener of hooks.changes) listener();
}

/**
 * @param {Target} target
 * @returns {MenuItem[]}
 */
function menuFor(target) {
  return hooks.commands.filter((command) => command.inMenu !== false && command.applies(target))
    .map(({ label, key, run }) => ({ label, key, run: () => run(target) }));
}

/**
 * Returns whether the key is a command's.
 * @param {KeyboardEvent} event
 * @param {Target} target
 */
function runShortcut(event, target) {
  const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}` +
    `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const command = hooks.commands.find(
    (each) => each.key?.toLowerCase() === key.toLowerCase() && each.applies(target));
  command?.run(target);
  return Boolean(command);
}
