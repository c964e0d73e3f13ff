// The project's tag keys and values, for completion and for counts.
"use strict";

/** @typedef {{key: string, value: string | null, assets: number, declared: boolean}} TagUse */

/** @type {{revision: number, answer: Promise<Map<string, TagUse[]>>} | null} */
let lastTagUses = null;

/**
 * Keys and values ignore ASCII case only.
 * @param {string} text
 */
function foldedTag(text) {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/**
 * @template {{key: string}} T
 * @param {T[]} tags
 */
function groupedByKey(tags) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const tag of tags) {
    const key = foldedTag(tag.key);
    if (!groups.get(key)?.push(tag)) groups.set(key, [tag]);
  }
  return groups;
}

/** Every tag, by its folded key. */
function tagUses() {
  const revision = server.state.catalog;
  if (lastTagUses?.revision !== revision) {
    const answer = server.get("tags")
      .then(({ tags }) => groupedByKey(/** @type {TagUse[]} */ (tags)));
    answer.catch(() => lastTagUses = null);
    lastTagUses = { revision, answer };
  }
  return lastTagUses.answer;
}

/**
 * The key and the value of "key=value". The value is "" if there is none.
 * @param {string} text
 */
function splitTag(text) {
  const [key, ...rest] = text.split("=");
  return [key.trim(), rest.join("=").trim()];
}

/**
 * The same, but it asks for what is missing and gives null.
 * @param {string} text
 */
function wholeTag(text) {
  const [key, value] = splitTag(text);
  if (key && value) return [key, value];
  toast(`A tag is a key and a value, such as ${key || "side"}=front.`, { kind: "error" });
  return null;
}

/**
 * @param {string} key
 * @param {string} typed
 * @returns {Promise<Suggestion[]>}
 */
async function suggestValues(key, typed) {
  const uses = (await tagUses()).get(foldedTag(key)) ?? [];
  const counts = new Map(uses.map((use) => [use.value ?? "", use.assets]));
  counts.delete("");
  return bestCompletions(counts.keys(), typed)
    .map((text) => ({ text, note: counted(counts.get(text) ?? 0, "asset") }));
}

/**
 * Keys at first, and after "=" the key's values.
 * @type {Suggester}
 */
async function suggestTags(typed) {
  const [key, value] = splitTag(typed);
  if (typed.includes("=")) {
    const values = await suggestValues(key, value);
    return values.map(({ text, note }) => ({ text: `${key}=${text}`, note }));
  }
  const keys = [...(await tagUses()).values()].map((uses) => uses[0].key);
  return bestCompletions(keys, key).map((text) => ({ text: `${text}=`, isPartial: true }));
}
