// Puts together `why`'s answer for one asset from what ../reasons.c wrote for all of them.
// Assets and words are indices, as in shipping.js.
"use strict";

/**
 * @typedef {[from: number, to: number, place: number]} Edge
 * @typedef {[asset: number, kind: number, from: number, place: number, isWeak: number]} Mention
 *
 * @typedef {object} Holder A live ID, a selector of `keep` or an add-on in `supports`.
 * @property {Step[]} steps
 * @property {number} advice a word
 * @property {number[]} roots assets
 * @property {[bytes: number, assets: number]} frees
 *
 * @typedef {object} Reasons The columns from `parent` to `frees` have the rows of the Sku.
 * @property {number[]} parent the asset before it in its chain
 * @property {number[]} place a word: where the parent names it
 * @property {number[]} dominator the nearest asset that every way to it passes
 * @property {number[]} holder the one that every way to it starts from
 * @property {number[]} hangs 1 if it goes once its dominator no longer names it
 * @property {number[]} frees how many assets go with it
 * @property {Holder[]} holders
 * @property {Edge[]} edges between assets that ship
 * @property {Mention[]} referrers holes, weak references, and those from what does not ship
 * @property {[asset: number, rule: number][]} bars
 * @property {[cooked: number, ingredient: number][]} ingredients
 * @property {number[]} read assets that do not ship, and are read to make what does
 * @property {number[]} unscanned
 */

/**
 * @param {number} place a word
 * @returns {Place}
 */
function placeAt(place) {
  const [, file, line] = /** @type {string[]} */ (/^([^]*?)(?::(\d+))?$/.exec(word(place)));
  return { file: file || null, line: Number(line) || null };
}

/** @param {Step[]} steps */
function codeSteps(steps) {
  return steps.map(([kind, name, at]) => ({ kind: word(kind), name: word(name), ...placeAt(at) }));
}

/**
 * @param {number} asset
 * @param {number} place
 */
function assetStep(asset, place) {
  return { kind: "asset", name: nameAt(asset), ...placeAt(place) };
}

/**
 * @param {Sku} sku
 * @param {number} asset one that ships
 */
function rowIn(sku, asset) {
  return /** @type {number} */ (sku.rows.get(nameAt(asset)));
}

/**
 * @param {Sku} sku
 * @param {Reasons} reasons
 * @param {number} asset
 */
function shortestChain(sku, { parent, place }, asset) {
  const way = [];
  for (let at = asset; at >= 0; at = parent[rowIn(sku, at)]) {
    way.push(assetStep(at, place[rowIn(sku, at)]));
  }
  return [...codeSteps(sku.roots[sku.root[rowIn(sku, asset)]]), ...way.reverse()];
}

/** @type {WeakMap<Reasons, Map<number, Edge[]>>} */
const edgesByTarget = new WeakMap();

/**
 * @param {Reasons} reasons
 * @param {number} asset
 * @returns {Edge[]}
 */
function edgesInto(reasons, asset) {
  if (!edgesByTarget.has(reasons)) {
    const index = new Map();
    for (const edge of reasons.edges) {
      if (!index.get(edge[1])?.push(edge)) index.set(edge[1], [edge]);
    }
    edgesByTarget.set(reasons, index);
  }
  return edgesByTarget.get(reasons)?.get(asset) || [];
}

/**
 * A chain from each holder that leads to the asset, the nearest first.
 * @param {Reasons} reasons
 * @param {number} asset
 */
function everyChain(reasons, asset) {
  const onward = new Map([[asset, { depth: 0, next: -1, place: -1 }]]);
  for (const [next, { depth }] of onward) {
    for (const [from, , place] of edgesInto(reasons, next)) {
      if (!onward.has(from)) onward.set(from, { depth: depth + 1, next, place });
    }
  }
  const depthOf = (/** @type {number} */ at) => onward.get(at)?.depth ?? Infinity;
  const starts = reasons.holders.map((holder) => ({
    holder, root: holder.roots.reduce((best, at) => depthOf(at) < depthOf(best) ? at : best, -1),
  })).filter(({ root }) => root >= 0).sort((a, b) => depthOf(a.root) - depthOf(b.root));
  return starts.map(({ holder, root }) => {
    const steps = [...codeSteps(holder.steps), assetStep(root, -1)];
    for (let at = onward.get(root); at?.depth; at = onward.get(at.next)) {
      steps.push(assetStep(at.next, at.place));
    }
    return { chain: steps, advice: word(holder.advice) || null };
  });
}

/**
 * The single changes that would each take the asset out, from the root down.
 * @param {Sku} sku
 * @param {Reasons} reasons
 * @param {number} asset
 */
function dropsOf(sku, reasons, asset) {
  /** @type {Drop[]} */
  const drops = [];
  for (let to = asset; to >= 0; to = reasons.dominator[rowIn(sku, to)]) {
    const row = rowIn(sku, to);
    const from = reasons.dominator[row];
    // A sheet cannot be made to do without one of its pieces.
    if (from < 0 || !reasons.hangs[row] || shipping.assets[to].sheet === nameAt(from)) continue;
    drops.push({
      kind: "reference", name: nameAt(to), from: nameAt(from),
      places: edgesInto(reasons, to).filter((edge) => edge[0] === from)
        .map((edge) => placeAt(edge[2])),
      frees: { bytes: sku.retained[row], assets: reasons.frees[row] },
    });
  }
  const holder = reasons.holders[reasons.holder[rowIn(sku, asset)]];
  if (holder) {
    const [root] = codeSteps(holder.steps.slice(-1));
    drops.push({
      kind: root.kind, name: root.name, from: null, places: root.kind === "id" ? [] : [root],
      frees: { bytes: holder.frees[0], assets: holder.frees[1] },
    });
  }
  return drops.reverse();
}

/**
 * @param {Sku} sku
 * @param {Reasons} reasons
 * @param {number} asset
 * @returns {Why}
 */
function explain(sku, reasons, asset) {
  const name = nameAt(asset);
  const row = sku.rows.get(name) ?? -1;
  const ships = row >= 0;
  /** @param {0 | 1} side */
  const cooking = (side) => [...new Set(reasons.ingredients.filter((pair) => pair[side] === asset)
    .map((pair) => pair[1 - side]))].sort((a, b) => a - b);
  const assetCount = (/** @type {ChainStep[]} */ steps) =>
    sum(steps, ({ kind }) => Number(kind === "asset"));
  const chains = (ships ? [asset] : cooking(1)).map((at) => shortestChain(sku, reasons, at))
    .sort((a, b) => assetCount(a) - assetCount(b));
  return {
    name,
    ships,
    ingredients: cooking(0).map(nameAt),
    cooked_into: cooking(1).map(nameAt),
    chain: chains[0] || [],
    roots: ships ? everyChain(reasons, asset) : [],
    stored: sku.stored[row] || 0,
    retained: { bytes: sku.retained[row] || 0, assets: reasons.frees[row] || 0 },
    drops: ships ? dropsOf(sku, reasons, asset) : [],
    barred_by: word(reasons.bars.find(([barred]) => barred === asset)?.[1] ?? -1) || null,
    references: reasons.referrers.filter(([target]) => !ships && target === asset)
      .map(([, kind, from, place]) => ({ kind: word(kind), from: word(from), ...placeAt(place) })),
    pieces: piecesOf(name).map((piece) => piece.name).filter((at) => !ships && sku.rows.has(at)),
    read: reasons.read.includes(asset),
    unscanned: reasons.unscanned.filter((other) => !ships && other !== asset).map(nameAt),
  };
}

/**
 * The references that any SKU knows of, to and from an asset.
 * @param {Reasons[]} skus
 * @param {number} asset
 * @returns {References}
 */
function referencesIn(skus, asset) {
  /** @type {References} */
  const found = { needs: [], needed_by: [] };
  const name = nameAt(asset);
  /** @type {(from: string, to: string, place: number, isWeak: number) => void} */
  const add = (from, to, place, isWeak) => {
    if (from === to || (from !== name && to !== name) || !catalog.byName.has(from)) return;
    (from === name ? found.needs : found.needed_by).push({ name: from === name ? to : from,
      kind: isWeak ? "weak" : "strong", exists: true, ...placeAt(place) });
  };
  for (const { edges, referrers } of skus) {
    for (const [from, to, place] of edges) add(nameAt(from), nameAt(to), place, 0);
    for (const [to, , from, place, isWeak] of referrers) add(word(from), nameAt(to), place, isWeak);
  }
  return found;
}
