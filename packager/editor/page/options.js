// The inspector's section for the type and options of a selection, and forgetting its records.
"use strict";

/** @typedef {{label: string, hint: string, example?: string}} OptionText no example: yes or no */

/** @type {Record<string, OptionText>} */
const SHEET_OPTIONS = {
  cut: { label: "Cell size", example: "16x16", hint: "A cell's width and height, in pixels" },
  margin: { label: "Margin", example: "0", hint: "Pixels before the first row and column" },
  spacing: { label: "Spacing", example: "0", hint: "Pixels between cells" },
  crop: { label: "Crop", hint: "Drop a strip that the cells leave over" },
  frames: { label: "Atlas", example: "none", hint: "A JSON file, or true for the image's own" },
  animations: { label: "Animations", hint: "Make an asset of each Aseprite tag" },
  pivot: { label: "Pivot slice", example: "none", hint: "An Aseprite slice, or true for any" },
};

/** @type {Record<string, OptionText>} */
const IMAGE_OPTIONS = {
  align: { label: "Alignment", example: "0,0", hint: "The point to draw it by, such as 0.5,1" },
  premultiply: { label: "Premultiply", hint: "Multiply each colour by its alpha" },
  color_key: { label: "Colour key", example: "none", hint: "Made transparent, such as ff00ff" },
};

/** @type {Record<string, OptionText>} */
const SOUND_OPTIONS = {
  range: { label: "Range", example: "all", hint: "The samples to keep: FROM or FROM,TO" },
  loop: { label: "Loop", hint: "Start it again when it ends" },
  loop_points: { label: "Loop points", hint: "Take the loop that is marked in the file" },
  next: { label: "Next sound", example: "none", hint: "The sound that follows it" },
};

/** @type {Record<string, OptionText>} */
const GENERAL_OPTIONS = {
  ids: { label: "ID for code", hint: "Give it a FILE_ symbol" },
  scan: { label: "Scan", hint: "Look in it for references to other assets" },
};

const OPTION_TEXTS = { ...SHEET_OPTIONS, ...IMAGE_OPTIONS, ...SOUND_OPTIONS, ...GENERAL_OPTIONS };

/** @type {Record<string, Record<string, OptionText>>} */
const OPTIONS_BY_TYPE = {
  bitmap: IMAGE_OPTIONS,
  spritesheet: { ...SHEET_OPTIONS, ...IMAGE_OPTIONS },
  tileset: { ...SHEET_OPTIONS, ...IMAGE_OPTIONS },
  sound: SOUND_OPTIONS,
  sswm: {},
  text: {},
  binary: {},
};
const PIECE_TYPES = ["sprite", "tile"];

/**
 * The edit that gives a type. It drops the options of other types, which would be errors.
 * @param {string[]} names
 * @param {string} type
 * @param {string[]} fields
 */
function typeEdit(names, type, fields) {
  const unset = Object.keys(OPTION_TEXTS)
    .filter((option) => !(option in OPTIONS_BY_TYPE[type] || option in GENERAL_OPTIONS));
  return { action: "add", assets: names, set: [`type=${type}`, ...fields], unset };
}

/**
 * A sheet must say how it is cut in the same edit.
 * @param {string[]} names
 * @param {string} type
 */
function askHowToCut(names, type) {
  const cell = textBox("cell", "Cell size", "16x16");
  const way = dropDown("way", "Cut by",
    [["cut", "A grid"], ["frames", "The JSON file beside it"]], "cut");
  way.addEventListener("change", () => cell.disabled = way.value !== "cut");
  const onConfirm = () => sendEdit(`Make ${subjectText(names)} a ${type}`,
    typeEdit(names, type, [cell.disabled ? "frames=true" : `cut=${cell.value.trim()}`]));
  const answer = dialog(`Make ${subjectText(names)} a ${type}`,
    [labelled("Cut by", way), labelled("Cell size", cell)], { confirm: "Cut", onConfirm });
  cell.focus();
  cell.select();
  return answer;
}

/**
 * @param {Asset[]} assets
 * @param {HeldValues} held
 */
function typeControl(assets, held) {
  const names = namesOfAssets(assets), types = new Set(assets.map((asset) => asset.type));
  const current = types.size === 1 ? assets[0].type : "";
  const options = Object.keys(OPTIONS_BY_TYPE).map((type) => [type, type]);
  if (!(current in OPTIONS_BY_TYPE)) options.unshift([current, current || "Mixed"]);
  const control = dropDown("option type", "Type", options, current);
  control.disabled = assets.some((asset) => asset.sheet);
  const cuts = held.fields.filter(({ field }) => field === "cut" || field === "frames");
  const isCut = sum(cuts, ({ count }) => count) >= held.count;
  control.addEventListener("change", async () => {
    const type = control.value;
    if (!(type in OPTIONS_BY_TYPE)) return;
    const isMade = "cut" in OPTIONS_BY_TYPE[type] && !isCut ? await askHowToCut(names, type)
      : await tryEdit(`Set the type of ${subjectText(names)}`, typeEdit(names, type, []));
    if (!isMade) control.value = current;
  });
  return control;
}

/**
 * @param {string[]} names
 * @param {string} option
 * @param {string} value "" takes it from the records
 */
function setOption(names, option, value) {
  if (!value) return resetField(names, option);
  return tryEdit(`Set ${option} of ${subjectText(names)}`,
    { action: "add", assets: names, set: [`${option}=${value}`] });
}

/**
 * @param {string[]} names
 * @param {string} option
 * @param {HeldValue[]} values
 */
function optionCheckBox(names, option, values) {
  const isUsuallyOn = option in GENERAL_OPTIONS;
  const unusual = values.find(({ value }) => value !== String(isUsuallyOn))?.count ?? 0;
  const box = having(make("input", ""), { type: "checkbox", "data-key": `option ${option}` });
  const reset = () => {
    box.checked = (isUsuallyOn ? names.length - unusual : unusual) === names.length;
    box.indeterminate = unusual > 0 && unusual < names.length;
  };
  reset();
  box.addEventListener("change", async () => {
    if (!await setOption(names, option, String(box.checked))) reset();
  });
  return box;
}

/**
 * @param {string[]} names
 * @param {string} option
 * @param {HeldValue[]} values
 */
function optionTextBox(names, option, values) {
  const isMixed = values.some(({ count }) => count < names.length);
  const { label, example } = OPTION_TEXTS[option];
  const input = textBox(`option ${option}`, label, isMixed ? "" : values[0]?.value);
  input.placeholder = isMixed ? "Mixed" : example ?? "";
  const control = option === "next" || option === "frames"
    ? completing(input, suggestAssets) : input;
  const commit = async () => {
    const before = input.defaultValue;
    if (input.value === before || !input.isConnected) return;
    input.defaultValue = input.value;
    if (!await setOption(names, option, input.value.trim()))
      input.value = input.defaultValue = before;
  };
  input.addEventListener("suggested", commit);
  // A redraw takes the focus too. That must not send half a word, so see if the box is still there.
  input.addEventListener("blur", () => setTimeout(commit));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") commit();
    if (event.key === "Escape") input.value = input.defaultValue;
  });
  return control;
}

/**
 * @param {string[]} names
 * @param {string} option
 * @param {HeldValue[]} values
 * @param {HTMLElement} control
 */
function optionRow(names, option, values, control) {
  const { label, hint } = OPTION_TEXTS[option] ?? { label: "Type", hint: "What it is packed as" };
  const reset = () => resetField(names, option);
  // A piece's type is its sheet's doing, so there is nothing to take back.
  const hasReset = canReset(names, values) && !control.matches(":disabled");
  const row = make("div", "option", having(labelled(label, control), { title: hint }),
    make("span", "from", originLabel(values.flatMap((value) => value.origins)),
      hasReset ? rowButton("undo", `Reset ${label.toLowerCase()}`, reset) : null));
  return having(row, { "data-option": option });
}

/**
 * The options that every one of the assets takes.
 * @param {Asset[]} assets
 */
function commonOptions(assets) {
  const types = new Set(assets.map(({ type }) => type));
  const taken = [...types].map((type) => PIECE_TYPES.includes(type)
    ? { ...IMAGE_OPTIONS, ids: true } : { ...OPTIONS_BY_TYPE[type], ...GENERAL_OPTIONS });
  return Object.keys(OPTION_TEXTS)
    .filter((option) => taken.every((options) => option in options));
}

/** @param {Asset[]} assets */
async function forgetRecords(assets) {
  const names = recordedNames(namesOfAssets(assets));
  if (await tryEdit(`Forget the record of ${subjectText(names)}`, { action: "rm", assets: names }))
    toast(`Forgot ${counted(names.length, "record")}. No file was deleted.`);
}

/** @param {Asset[]} assets */
async function optionsSection(assets) {
  const names = namesOfAssets(assets);
  const held = await heldValues(names);
  const rows = ["type", ...commonOptions(assets)].map((option) => {
    const values = held.fields.filter(({ field }) => field === option);
    if (option === "type") return optionRow(names, option, values, typeControl(assets, held));
    const makeControl = OPTION_TEXTS[option].example ? optionTextBox : optionCheckBox;
    return optionRow(names, option, values, makeControl(names, option, values));
  });
  const forget = button(`Forget ${counted(held.recorded, "record")}`,
    () => forgetRecords(assets), "small");
  having(forget, { "data-key": "forget", title: "Only the rules will apply. The files stay." });
  return make("div", "options", ...rows, held.recorded ? forget : null);
}

addInspectorSection({ title: "Type and options", order: 40, build: optionsSection });
addCommand({
  label: "Forget record",
  key: "Delete",
  applies: ({ assets }) => assets.some((asset) => asset.recorded),
  run: ({ assets }) => forgetRecords(assets),
});
