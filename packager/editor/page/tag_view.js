// The Tags view: every key and value with its count, to add, rename and remove.
"use strict";

const TAG_ROWS_AT_A_TIME = 100;

/**
 * @param {string} key
 * @param {string | null} value null for the whole key
 */
function tagText(key, value) {
  return value === null ? key : `${key}=${value}`;
}

/**
 * @param {string} key
 * @param {string | null} value
 * @param {number} count how many assets have it
 */
function askToRenameTag(key, value, count) {
  const from = tagText(key, value);
  const input = having(textBox("name", "New name", value ?? key), { required: "" });
  const onConfirm = () => {
    const to = value === null ? input.value.trim() : tagText(key, input.value.trim());
    return sendEdit(`Rename ${from} to ${to}`, { action: "tag rename", tags: [from, to] });
  };
  const note = `It is on ${counted(count, "asset")}. Code that asks for it needs the new name too.`;
  dialog(`Rename ${from}`, [labelled("New name", input), make("p", "quiet", note)],
    { confirm: "Rename", onConfirm });
  input.select();
}

/**
 * @param {string} key
 * @param {string | null} value
 * @param {number} count
 */
function askToRemoveTag(key, value, count) {
  const tag = tagText(key, value);
  const onConfirm = () => sendEdit(`Remove ${tag}`, { action: "tag remove", tags: [tag] });
  const note = `It is on ${counted(count, "asset")}. It will be taken from every record.`;
  dialog(`Remove ${tag}`, [make("p", "", note)], { confirm: "Remove", danger: true, onConfirm });
}

/**
 * @param {string} key
 * @param {string | null} value
 * @param {number} count
 */
function tagButtons(key, value, count) {
  const tag = tagText(key, value);
  return [rowButton("edit", `Rename ${tag}`, () => askToRenameTag(key, value, count)),
    rowButton("close", `Remove ${tag}`, () => askToRemoveTag(key, value, count))];
}

/** @param {TagUse} use */
function tagUseRow({ key, value, assets }) {
  const tag = tagText(key, value);
  const search = { view: "assets", q: quotedTerm(`tag:${tag}`), folder: null, show: null };
  const holders = link(search, "tag-holders", make("span", "text", value),
    make("span", "quiet", counted(assets, "asset")));
  return having(make("div", "tag-use", holders, ...tagButtons(key, value, assets)),
    { "data-tag": tag });
}

/**
 * @param {TagUse[]} uses
 * @returns {HTMLElement[]}
 */
function tagUseRows(uses) {
  const rows = uses.slice(0, TAG_ROWS_AT_A_TIME).map(tagUseRow), rest = uses.slice(rows.length);
  const more = button(`Show more of ${wholeNumbers.format(rest.length)}`,
    () => more.replaceWith(...tagUseRows(rest)), "plain small");
  return rest.length ? [...rows, more] : rows;
}

/**
 * Declares a key, or one of its values.
 * @param {string} key
 * @param {string} value may be ""
 */
async function declareTag(key, value) {
  const tag = tagText(key, value || null);
  // The key alone declares the values that assets have for it, which must stay allowed.
  return tryEdit(`Declare ${tag}`, { action: "tag add", tags: value ? [key, tag] : [key] });
}

/**
 * @param {TagUse[]} uses of one key
 * @param {number} count how many assets have the key
 */
function tagKeyCard(uses, count) {
  const { key, declared } = uses[0], values = uses.filter((use) => use.value !== null);
  const kind = declared ? having(make("span", "chip", "declared"), { title: "Takes only these" })
    : having(button("Declare", () => declareTag(key, ""), "plain small"),
      { title: "Allow only these values, so that a slip is caught" });
  const heading = make("div", "tag-heading", make("h2", "text", key),
    make("span", "quiet", counted(count, "asset")), kind, ...tagButtons(key, null, count));
  const form = entryForm(textBox(`value of ${key}`, "New value"), () => [], "Add",
    (value) => declareTag(key, value));
  return having(make("section", "card tag-key", heading,
    make("div", "tag-uses", ...tagUseRows(values)), form), { "data-tag": key });
}

/** An asset with several values of a key counts once. */
function assetCountsByKey() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { tags } of catalog.assets) {
    for (const key of new Set(tags.map((tag) => foldedTag(tag.slice(0, tag.indexOf("="))))))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

const tagCards = make("div", "tag-cards");

async function drawTagCards() {
  const keys = await tagUses(), counts = assetCountsByKey();
  const cards = [...keys].map(([key, uses]) => tagKeyCard(uses, counts.get(key) ?? 0));
  refill(tagCards, cards.length ? cards
    : [make("p", "empty", "No tags yet. Add a key here, or select some assets and tag them.")]);
}

function tagsView() {
  attempt(drawTagCards);
  const form = entryForm(textBox("new key", "New key, or key=value"), () => [], "Add", (text) => {
    const [key, value] = splitTag(text);
    return declareTag(key, value);
  });
  return [make("div", "tag-bar", make("h1", "", "Tags"), form), tagCards];
}

addView("tags", "Tags", tagsView);
