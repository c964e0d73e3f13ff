// The Query view: which asset a game would get for some tags.
"use strict";

/** @typedef {{winners: string[], count: number, matched: number}} BestMatch */

const MOST_WINNERS_SHOWN = 120;
const QUERY_TYPES = [...PIECE_TYPES, ...Object.keys(OPTIONS_BY_TYPE)].sort();

/** @type {{tags: string[], type: string, sku: string}} */
const tagQuery = { tags: [], type: "", sku: "" };
const queryChips = make("div", "chips");
const queryResult = having(make("div", "query-result"), { "aria-live": "polite" });
let queriesAsked = 0;

/** @param {string} name */
function winnerCard(name) {
  const held = new Set(catalog.byName.get(name)?.tags.map(foldedTag));
  const marks = tagQuery.tags.map((tag) => held.has(foldedTag(tag)) ? make("span", "chip has", tag)
    : having(make("s", "chip", tag), { title: "It lacks this tag" }));
  return having(make("div", "card winner", thumbnail(name), assetLink(name),
    make("div", "chips", ...marks)), { "data-winner": name });
}

/** @param {BestMatch} match */
function matchVerdict({ count, matched }) {
  if (!count) return make("p", "notice error", "No winner: no asset has any of these tags.");
  const share = `${matched} of ${counted(tagQuery.tags.length, "tag")}`;
  if (count === 1) return make("p", "notice", `One winner, with ${share}.`);
  return make("p", "notice warning", `A tie between ${counted(count, "asset")}, each with ` +
    `${share}. A game that asks for one gets the first.`);
}

/** @returns {Promise<HTMLElement[]>} */
async function matchContent() {
  const { tags, type, sku } = tagQuery;
  if (!tags.length) return [make("p", "empty", "Add the tags that the game would ask for.")];
  try {
    /** @type {BestMatch} */
    const match = await server.post("match",
      { tags, type: type || undefined, sku: sku || undefined });
    const cards = match.winners.slice(0, MOST_WINNERS_SHOWN).map(winnerCard);
    const rest = match.count > cards.length ? `And ${match.count - cards.length} more.` : null;
    return [matchVerdict(match), make("div", "winners", ...cards), make("p", "quiet", rest)];
  } catch (error) {
    if (error instanceof Refusal) return [messageList(error.messages)];
    throw error;
  }
}

async function runTagQuery() {
  queryChips.replaceChildren(...tagQuery.tags.map((tag) => {
    const remove = () => {
      tagQuery.tags = tagQuery.tags.filter((other) => other !== tag);
      runTagQuery();
    };
    return make("span", "tag-chip", make("span", "text", tag),
      rowButton("close", `Remove ${tag}`, remove));
  }));
  const ticket = ++queriesAsked, content = await matchContent();
  if (ticket === queriesAsked) queryResult.replaceChildren(...content);
}

/** @param {string} text */
function addQueryTag(text) {
  const tag = wholeTag(text)?.join("=");
  if (!tag) return false;
  if (!tagQuery.tags.map(foldedTag).includes(foldedTag(tag))) tagQuery.tags.push(tag);
  runTagQuery();
  return true;
}

/**
 * @param {"type" | "sku"} part
 * @param {string} label
 * @param {string[][]} options
 */
function queryDropDown(part, label, options) {
  if (!options.some(([value]) => value === tagQuery[part])) tagQuery[part] = "";
  const control = dropDown(`query ${part}`, label, options, tagQuery[part]);
  control.addEventListener("change", () => {
    tagQuery[part] = control.value;
    runTagQuery();
  });
  return control;
}

function queryView() {
  const types = QUERY_TYPES.map((type) => [type, type]);
  const skus = server.state.skus.map((sku) => [sku, `What ${sku} ships`]);
  const bar = make("div", "tag-bar", make("h1", "", "Try a tag query"),
    entryForm(textBox("query tag", "key=value"), suggestTags, "Add", addQueryTag),
    queryDropDown("type", "Type", [["", "Any type"], ...types]),
    queryDropDown("sku", "Among", [["", "All assets"], ...skus]));
  runTagQuery();
  return [bar, queryChips, queryResult];
}

addView("query", "Query", queryView);
