// The inspector's section on which SKUs ship an asset, and why. It says what `keapack why` says.
"use strict";

/**
 * @typedef {{kind: string, name: string} & Place} ChainStep
 * @typedef {{bytes: number, assets: number}} Share
 * @typedef {{kind: string, name: string, from: string | null, places: Place[], frees: Share}} Drop
 * @typedef {{kind: string, from: string} & Place} Referrer
 *
 * @typedef {object} Why As docs/json.md describes it.
 * @property {string} name
 * @property {boolean} ships
 * @property {string[]} ingredients
 * @property {string[]} cooked_into
 * @property {ChainStep[]} chain
 * @property {{chain: ChainStep[], advice: string | null}[]} roots
 * @property {number} stored
 * @property {Share} retained
 * @property {Drop[]} drops
 * @property {string | null} barred_by
 * @property {Referrer[]} references
 * @property {string[]} pieces
 * @property {boolean} read
 * @property {string[]} unscanned
 *
 * @typedef {{name: string, state: string, note: string | null, why: Why | null}} Verdict of a SKU
 */

const LONGEST_CHAIN = 40;
const FIRST_SHOWN = 8;

const WEAK_MEANING = "A weak reference does not make an asset ship. The game may ask for the " +
  "asset, and must cope if it is not there.";
const HOLE_MEANING = "A hole is an asset that something needs, and that this SKU omits on " +
  "purpose. The game will not find it.";

/** @param {{kind: string, name: string}} step */
function stepText({ kind, name }) {
  return ["keep", "supports"].includes(kind) ? `${kind} ${name}`.trim() : name;
}

/** @param {ChainStep[]} steps */
function chain(steps) {
  const half = LONGEST_CHAIN / 2;
  const rows = steps.length > LONGEST_CHAIN ? [...steps.slice(0, half), null, ...steps.slice(-half)]
    : steps;
  return make("ol", "chain", ...rows.map((step) => {
    if (!step) return make("li", "quiet", counted(steps.length - LONGEST_CHAIN, "more step"));
    const isLink = step.kind === "asset" && step.name !== selection.lead;
    return make("li", step.kind === "asset" ? "" : "code",
      make("span", "step", isLink ? assetLink(step.name) : wrapping(stepText(step))),
      placeLabel(step));
  }));
}

/**
 * The first few items, and a button for the others.
 * @template T
 * @param {string} className
 * @param {T[]} items
 * @param {(item: T) => Content[]} contentOf
 */
function shortList(className, items, contentOf) {
  const list = make("ul", className);
  /** @param {number} from */
  function extend(from) {
    const end = from ? from + 500 : FIRST_SHOWN;
    list.append(...items.slice(from, end).map((item) => make("li", "", ...contentOf(item))));
    if (end >= items.length) return;
    const more = button(`${wholeNumbers.format(items.length - end)} more`, () => {
      more.remove();
      extend(end);
    }, "small");
    list.append(more);
  }
  extend(0);
  return items.length ? list : null;
}

/** @param {Why} why */
function absenceReason({ barred_by: bar, pieces, cooked_into: cookedInto, read, references }) {
  const kinds = references.map(({ kind }) => kind);
  if (bar) return `It is barred by ${bar}.`;
  if (pieces.length === 1) return "1 of its pieces ships.";
  if (pieces.length) return `${wholeNumbers.format(pieces.length)} of its pieces ship.`;
  if (cookedInto.length) return "It is an ingredient.";
  if (read) return "It is only read, to make what ships.";
  if (!kinds.length) return "Nothing that ships needs it.";
  if (kinds[0] === "dead") return "Only assets that do not ship refer to it.";
  return kinds.includes("dead") ? "Only weak references, and assets that do not ship, lead to it."
    : "Only weak references lead to it.";
}

/** @param {Referrer} referrer */
function referrerLine(referrer) {
  const isAsset = catalog.byName.has(referrer.from);
  const who = isAsset ? assetLink(referrer.from) : make("span", "mono", referrer.from);
  /** @type {Record<string, Content[]>} */
  const lines = {
    hole: ["A hole: ", who, " needs it"],
    weak: isAsset ? [who, " asks for it weakly"] : ["Code asks for it weakly, as ", who],
    dead: [who, " names it, but does not ship"],
  };
  return [make("span", "what", ...lines[referrer.kind]), placeLabel(referrer)];
}

/** @param {Why} why */
function absenceParts(why) {
  const kinds = new Set(why.references.map(({ kind }) => kind));
  return [
    make("p", "reason", absenceReason(why)),
    why.pieces.length ? make("p", "hint", "They are cut from this file, so keep it.") : null,
    shortList("referrers", why.references, referrerLine),
    kinds.has("hole") ? make("p", "hint", HOLE_MEANING) : null,
    kinds.has("weak") ? make("p", "hint", WEAK_MEANING) : null,
    assetList("Pieces that ship", [...why.pieces].sort(naturalOrder)),
    assetList("May name it, but cannot be scanned", why.unscanned),
    why.chain.length ? chain(why.chain) : null,
  ];
}

/**
 * @param {Drop} drop
 * @param {boolean} hasSizes
 */
function dropLine({ kind, name, from, places, frees }, hasSizes) {
  const what = from ? ["Every reference from ", assetLink(from), " to ", assetLink(name)]
    : [kind === "id" ? "Every use of " : "", make("span", "mono", stepText({ kind, name }))];
  return [make("span", "what", ...what), ...places.slice(0, 3).map(placeLabel),
    make("small", "frees", `frees ${hasSizes ? `${sizeText(frees.bytes)} in ` : ""}` +
      counted(frees.assets, "asset"))];
}

/** @param {Why["roots"]} roots */
function holdersPart(roots) {
  if (roots.length < 2) return null;
  return make("div", "", make("h4", "", `Held by ${roots.length} roots`),
    shortList("holders", roots, ({ chain: steps }) => {
      const root = steps[steps.findIndex(({ kind }) => kind === "asset") - 1];
      return [make("details", "",
        make("summary", "mono", icon("right"), stepText(root)), chain(steps))];
    }));
}

/**
 * Which of the SKU's files has the bytes, if its sizes are at hand.
 * @param {Sku | undefined} sku
 * @param {string} name
 */
function whereStored(sku, name) {
  const row = sku?.rows.get(name);
  if (!sku || row === undefined || !isPacked(sku)) return null;
  if (sku.file[row] < 0) return make("p", "stored hint", "A base pack holds it.");
  const page = sku.pages[sku.page[row]];
  return make("p", "stored hint",
    sku.files.length > 1 ? `In ${sku.files[sku.file[row]].path}. ` : "",
    page && `That is its share of the atlas page ${page[0]} (${page[1]} × ${page[2]}, ` +
      `${sizeText(page[3])}). `,
    ...sku.twin[row] < 0 ? []
      : ["Stored once, and counted, as ", assetLink(nameAt(sku.twin[row])), "."]);
}

/**
 * @param {Why} why
 * @param {Verdict} verdict
 */
function presenceParts(why, { name, state }) {
  const sku = shipping.skus.find((each) => each.name === name);
  const unpacked = sku && isPacked(sku) ? shippedValue(sku, "size", why.name) : -1;
  const hasSizes = state === "packed";
  const advice = new Set(why.roots.flatMap((root) => root.advice || []));
  /** @type {[string, number][]} */
  const sizes = [["In the pack", why.stored], ["Unpacked", unpacked],
    ["Cut frees", why.retained.bytes]];
  return [
    hasSizes ? figures(sizes.filter(([, bytes]) => bytes >= 0)
      .map(([label, bytes]) => [label, sizeLabel(bytes)])) : null,
    hasSizes ? whereStored(sku, why.name) : null,
    make("div", "way", chain(why.chain)),
    ...[...advice].map((text) => make("p", "hint", text)),
    holdersPart(why.roots),
    why.drops.length ? make("div", "", make("h4", "", "It goes if you drop any one of these"),
      shortList("drops", why.drops, (drop) => dropLine(drop, hasSizes)))
      : make("p", "reason", "No one reference holds it: several ways lead to it."),
  ];
}

/** @param {Verdict} verdict */
function verdictParts(verdict) {
  const { name, state, note, why } = verdict;
  if (!why) return [make("p", "quiet", `What ${name} ships is not known: ${note}.`)];
  const verb = state === "packed" ? ["ships it", "leaves it out"]
    : ["would ship it", "would leave it out"];
  return [
    make("h4", "verdict", why.pieces.length && !why.barred_by ? `In ${name}`
      : `Why ${name} ${verb[why.ships ? 0 : 1]}`),
    ...why.ships ? presenceParts(why, verdict) : absenceParts(why),
    assetList("Cooked from", why.ingredients),
    assetList("Cooked into", [...why.cooked_into].sort(naturalOrder)),
    state === "packed" ? null : make("p", "hint", `${name} has not been packed as it is now.`),
  ];
}

/** @param {Verdict} verdict */
function verdictChip({ name, why }) {
  const [className, text] = !why ? ["unknown", "not known"] : why.ships ? ["ships", "ships"]
    : why.pieces.length ? ["partly", "pieces ship"] : ["out", "left out"];
  return having(link({ sku: name }, `chip ${className}`, name), {
    "aria-label": `${name}: ${text}`, title: text, "aria-current": name === currentSkuName(),
  });
}

/** @param {Asset[]} assets */
function shippingSummary(assets) {
  source.wantShipping();
  const rows = shipping.skus.map((sku) => {
    const count = sum(assets, ({ name }) => Number(sku.rows.has(name)));
    return make("p", "line", make("span", "spread", sku.name),
      make("span", "quiet", `ships ${wholeNumbers.format(count)}`),
      isPacked(sku) ? sizeLabel(sum(assets, ({ name }) => packedBytes(sku, name))) : null);
  });
  return rows.length ? make("div", "stack tally", ...rows) : null;
}

/** @param {Asset[]} assets */
async function shippingSection(assets) {
  if (assets.length > 1) return shippingSummary(assets);
  const verdicts = await source.why(assets[0].name);
  const current = verdicts.find(({ name }) => name === currentSkuName());
  return verdicts.length ? make("div", "stack", make("p", "chips", ...verdicts.map(verdictChip)),
    ...current ? verdictParts(current) : []) : null;
}

addInspectorSection({
  title: "Shipping",
  order: 60,
  key: () => [currentSkuName(), project.plans, shippingsLoaded],
  build: shippingSection,
});
