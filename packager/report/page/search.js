// What a search finds: names, globs, types and tags.
"use strict";

/** @typedef {Pick<Asset, "name" | "type" | "tags"> & Partial<Asset>} Searchable */

/** @param {string} text */
function fold(text) {
  return text.normalize().toLowerCase();
}

/**
 * Its names, a line each. They are kept, since folding takes longer than searching.
 * @param {Searchable} asset
 */
function foldedNames(asset) {
  if (!asset.folded) asset.folded = fold(asset.name + (asset.newName ? `\n${asset.newName}` : ""));
  return asset.folded;
}

/**
 * One star stays within a folder, and two cross them. A glob without a slash is tried in every
 * folder.
 * @param {string} glob
 */
function globPattern(glob) {
  /** @param {string} text */
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const body = glob.replace(/\*{2,}\/?|[*?]|\{[^{}]*\}|[^]/gu, (piece) => {
    if (piece.startsWith("**")) return piece.endsWith("/") ? "(?:.*/)?" : ".*";
    if (piece === "*" || piece === "?") return piece === "*" ? "[^/]*" : "[^/]";
    const isChoice = piece.length > 1 && piece.startsWith("{");
    return isChoice ? `(?:${piece.slice(1, -1).split(",").map(literal).join("|")})`
      : literal(piece);
  });
  const anchored = `${glob.includes("/") ? "^" : "(?:^|/)"}${body}$`;
  // A star at the start of any folder adds nothing but time.
  return new RegExp(anchored.replace("(?:^|/)[^/]*", ""), "mu");
}

/**
 * `type:sound` and `tag:lang` ask for just that. Any other term is a glob, or may be part of the
 * name, the type or a tag, or else all of a `key=value`.
 * @param {string} term
 * @returns {(asset: Searchable) => boolean}
 */
function termMatcher(term) {
  const [, scope, text] = /** @type {string[]} */ (/^(type:|tag:|)([^]*)$/.exec(term));
  const isWhole = /=./.test(text) || scope === "type:";
  const path = text.replace(/\\/g, "/");
  const glob = /[*?]|\{.*,.*\}/.test(text) ? globPattern(path) : null;
  /** @type {Map<string, boolean>} */
  const known = new Map();
  /** @param {string} label a type or a tag */
  function matches(label) {
    let answer = known.get(label);
    if (answer === undefined) {
      const folded = fold(label);
      answer = glob && isWhole ? glob.test(folded) : isWhole ? folded === text
        : folded.includes(text);
      known.set(label, answer);
    }
    return answer;
  }
  if (scope === "tag:") return (asset) => asset.tags.some(matches);
  if (scope === "type:") {
    return (asset) => matches(asset.type) || (text in MEDIA && mediumOf(asset) === text);
  }
  return (asset) => foldedNames(asset).includes(path) || glob?.test(foldedNames(asset)) ||
    matches(asset.type) || asset.tags.some(matches);
}

/**
 * Every term must match. Quotes keep spaces in a term.
 * @param {string} query
 * @returns {(asset: Searchable) => boolean}
 */
function queryMatcher(query) {
  const matchers = (fold(query).match(/"[^"]+"|\S+/g) || [])
    .map((term) => termMatcher(term.replace(/^"([^]+)"$/, "$1")));
  return (asset) => matchers.every((matches) => matches(asset));
}

/** @param {string} term */
function quotedTerm(term) {
  return /\s/.test(term) ? `"${term}"` : term;
}

/** @param {string} term */
function searchLink(term) {
  return link({ view: "assets", q: quotedTerm(term), show: null, open: null }, "chip",
    term.replace(/^type:/, ""));
}

/** For views that a search narrows. */
function searchNotice() {
  return field("q") ? make("p", "notice", `Only what matches “${field("q")}” is listed. `,
    link({ q: null }, "link", "Show everything")) : null;
}

const MOST_SUGGESTED_TAGS = 40;

/**
 * The types and the commonest tags, each of which narrows the search.
 * @returns {MenuItem[]}
 */
function searchSuggestions() {
  /** @type {Map<string, number>[]} */
  const [types, tags] = [new Map(), new Map()];
  for (const asset of catalog.assets) {
    for (const type of new Set([asset.type, mediumOf(asset)])) {
      if (type) types.set(`type:${type}`, (types.get(`type:${type}`) || 0) + 1);
    }
    for (const tag of asset.tags) tags.set(tag, (tags.get(tag) || 0) + 1);
  }
  const common = [...tags].sort((a, b) => b[1] - a[1]).slice(0, MOST_SUGGESTED_TAGS);
  return [...[...types].sort(), ...common.sort()].map(([term, count]) => ({
    label: term,
    key: wholeNumbers.format(count),
    run: () => searchFor(`${field("q")} ${quotedTerm(term)}`.trim()),
  }));
}

/**
 * One search is one step of history, however many keys it took. A new one drops the filter.
 * @param {string} query
 */
function searchFor(query) {
  const old = field("q");
  const isSame = old && (query.startsWith(old) || old.startsWith(query));
  const view = ["audit", "compare"].includes(currentView()) ? currentView() : "assets";
  const changes = { view, q: query, open: null, ...isSame ? {} : { show: null } };
  if (old && view === currentView()) stay(changes);
  else go(changes);
}
