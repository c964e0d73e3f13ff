// The inspector's section for the tags of a selection.
"use strict";

/**
 * A declared key takes only its listed values. A new one may be a slip, so this asks first.
 * @param {string} key
 * @param {string} value
 */
async function ensureDeclared(key, value) {
  const uses = (await attempt(tagUses))?.get(foldedTag(key));
  if (!uses?.[0].declared) return true;
  if (uses.some((use) => foldedTag(use.value ?? "") === foldedTag(value))) return true;
  const tag = `${key}=${value}`;
  const onConfirm = () => sendEdit(`Declare ${tag}`, { action: "tag add", tags: [tag] });
  return dialog("A new value", [make("p", "", `The key “${key}” has no value “${value}” yet.`)],
    { confirm: "Add it", onConfirm });
}

/**
 * Gives the assets these values in place of theirs. Only the last can be new to the project.
 * @param {string[]} names
 * @param {string} key
 * @param {string[]} values
 */
async function setTag(names, key, values) {
  const tags = values.map((value) => `${key}=${value}`);
  return await ensureDeclared(key, values[values.length - 1]) &&
    tryEdit(`Tag ${subjectText(names)} ${tags.join(", ")}`,
      { action: "tag set", tags, assets: names });
}

/**
 * @param {string[]} names
 * @param {string} tag a key, or a key and a value
 */
function unsetTag(names, tag) {
  return tryEdit(`Take ${tag} from ${subjectText(names)}`,
    { action: "tag unset", tags: [tag], assets: names });
}

/**
 * @param {string[]} names
 * @param {string} key
 * @param {string[]} values those that they all have
 */
function askForAnotherValue(names, key, values) {
  const input = having(textBox("value", "Value"), { required: "" });
  const box = completing(input, (typed) => suggestValues(key, typed));
  const onConfirm = () => setTag(names, key, [...values, input.value.trim()]);
  dialog(`Another value of ${key}`, [labelled("Value", box)], { confirm: "Add", onConfirm });
}

/**
 * @param {string[]} names
 * @param {string} key
 * @param {HeldValue[]} values
 */
function keyMenuRows(names, key, values) {
  const rows = [];
  if (values.every(({ count }) => count === names.length)) {
    const run = () => askForAnotherValue(names, key, values.map(({ value }) => value));
    rows.push({ label: "Add another value…", run });
  }
  if (canReset(names, values))
    rows.push({ label: "Reset to the rules' value", run: () => resetField(names, `tag:${key}`) });
  return [...rows, { label: "Remove every value", run: () => unsetTag(names, key) }];
}

/**
 * @param {string[]} names
 * @param {string} key
 * @param {HeldValue} held
 */
function heldTagChip(names, key, { value, count }) {
  const tag = `${key}=${value}`, isMixed = count < names.length;
  const share = `${wholeNumbers.format(count)} of ${wholeNumbers.format(names.length)}`;
  const chip = make("span", isMixed ? "tag-chip mixed" : "tag-chip",
    having(make("span", "text", value), { title: tag }),
    isMixed ? make("span", "share", share) : null,
    isMixed ? rowButton("check", `Give all ${tag}`, () => setTag(names, key, [value])) : null,
    rowButton("close", `Remove ${tag}`, () => unsetTag(names, tag)));
  return having(chip, { "data-tag": tag });
}

/**
 * @param {string[]} names
 * @param {(HeldValue & {key: string})[]} values of one key
 */
function heldKeyRow(names, values) {
  const { key } = values[0];
  const more = rowButton("more", `More for ${key}`,
    (event) => showMenuUnder(keyMenuRows(names, key, values), event.currentTarget));
  // Where the values all come from one place, it is named once.
  const isShared = new Set(values.map(({ origins }) => originText(origins))).size === 1;
  const chips = shortList("held-values", values,
    (held) => [heldTagChip(names, key, held), isShared ? null : originLabel(held.origins)]);
  return make("div", "held-key", having(make("span", "key", key), { title: key }),
    make("div", "held", chips,
      isShared ? originLabel(values.flatMap(({ origins }) => origins)) : null), more);
}

/** @param {Asset[]} assets */
async function tagsSection(assets) {
  const names = namesOfAssets(assets);
  const keys = groupedByKey([...(await heldValues(names)).tags]
    .sort((a, b) => naturalOrder(a.key, b.key) || naturalOrder(a.value, b.value)));
  const form = entryForm(textBox("tag", "key=value"), suggestTags, "Tag", (text) => {
    const tag = wholeTag(text);
    return tag ? setTag(names, tag[0], [tag[1]]) : false;
  });
  const rows = [...keys.values()].map((values) => heldKeyRow(names, values));
  return make("div", "stack", ...rows, form);
}

/** The section takes no focus until it shows the new selection. */
function focusTagBox() {
  const section = /** @type {HTMLElement} */ (document.querySelector("[data-title=Tags]"));
  section.querySelector("details")?.setAttribute("open", "");
  if (section.querySelector("[inert]")) requestAnimationFrame(focusTagBox);
  else section.querySelector("input")?.focus();
}

addInspectorSection({ title: "Tags", order: 30, build: tagsSection });
addCommand({ label: "Tag", key: "T", applies: ({ assets }) => assets.length, run: focusTagBox });
