// Sending an edit, and taking it back. The server keeps one history for every tab.
"use strict";

/** @typedef {{messages: Message[]}} EditAnswer */
/** @typedef {"undo" | "redo"} HistoryWay */

/**
 * How an edit's label names what it changed.
 * @param {string[]} names
 */
function subjectText(names) {
  return names.length === 1 ? names[0] : counted(names.length, "asset");
}

/**
 * Shows the edit's warnings, and throws its refusal.
 * @param {string} label what the history calls it
 * @param {object} body
 */
async function sendEdit(label, body) {
  /** @type {EditAnswer} */
  const answer = await server.post("edit", { ...body, label });
  if (answer.messages.length) {
    const run = () => dialog(label, [messageList(answer.messages)], { wide: true });
    toast(`${label}: ${counted(answer.messages.length, "warning")}`,
      { action: { label: "Show", run } });
  }
  return true;
}

/**
 * Shows a refusal too, and says whether the edit was made.
 * @param {string} label
 * @param {object} body
 */
async function tryEdit(label, body) {
  return Boolean(await attempt(() => sendEdit(label, body)));
}

/**
 * Someone has since changed what the step touches, so it can only be dropped.
 * @param {HistoryWay} way
 * @param {{id: number, label: string}} step
 * @param {Message[]} messages
 */
function offerToSkipStep(way, step, messages) {
  const onConfirm = async () => Boolean(await server.post(way, { id: step.id, skip: true }));
  const advice = make("p", "quiet", "Nothing was changed. Skip this step to reach the next one.");
  return dialog(`Cannot ${way}: ${step.label}`, [messageList(messages), advice],
    { confirm: "Skip this step", onConfirm });
}

/** @param {HistoryWay} way */
async function takeHistoryStep(way) {
  const step = server.state[way];
  if (!step) return;
  try {
    await server.post(way, { id: step.id });
    toast(`${way === "undo" ? "Undone" : "Redone"}: ${step.label}`);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== 409) throw error;
    if (server.state[way]?.id !== step.id) throw error;
    await offerToSkipStep(way, step, error.messages);
  }
}

/** @type {Promise<unknown>} */
let lastHistoryStep = Promise.resolve();

/**
 * Steps wait for each other, because each needs the id that the one before it leaves.
 * @param {HistoryWay} way
 */
function queueHistoryStep(way) {
  lastHistoryStep = lastHistoryStep.then(() => attempt(() => takeHistoryStep(way)));
}

/**
 * @param {HistoryWay} way
 * @param {string} label
 * @param {string[]} keys
 */
function addHistoryControls(way, label, keys) {
  const run = () => queueHistoryStep(way);
  const control = having(iconButton(way, label, run), { id: way, disabled: "" });
  addToolbarItem(control);
  onChange(() => {
    const step = server.state[way];
    control.toggleAttribute("disabled", !step);
    control.title = step ? `${label}: ${step.label} (${keys[0]})` : `Nothing to ${way}`;
  });
  for (const key of keys) addCommand({ label, key, inMenu: false, applies: () => true, run });
}

addHistoryControls("undo", "Undo", ["Ctrl+Z"]);
addHistoryControls("redo", "Redo", ["Ctrl+Shift+Z", "Ctrl+Y"]);

// A control keeps the focus after its edit. With nothing typed in it, Ctrl+Z means that edit.
document.addEventListener("keydown", (event) => {
  const { target } = event;
  const isUntouched = target instanceof HTMLSelectElement ||
    target instanceof HTMLInputElement && target.value === target.defaultValue;
  if (!isUntouched || !target.closest("#inspector")) return;
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  event.stopPropagation();
  queueHistoryStep(event.shiftKey ? "redo" : "undo");
}, true);
