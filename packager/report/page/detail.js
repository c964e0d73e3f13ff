// The panel about one asset: what it weighs, why it ships, what it needs and what needs it.
"use strict";

const LONGEST_CHAIN = 40;

/**
 * A name that wraps after its slashes.
 * @param {string} name
 */
function wrapping(name) {
  return make("span", "", ...name.split(/(?<=\/)/).flatMap((piece) => [piece, make("wbr", "")]));
}

/**
 * The file's own name and the line. Its whole path shows on hovering.
 * @param {string} place
 */
function placeLabel(place) {
  return having(make("small", "quiet", place.slice(place.lastIndexOf("/") + 1)), { title: place });
}

/** @param {number} asset */
function assetLink(asset) {
  return link(selecting(asset), "", wrapping(report.names[asset]));
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
function part(title, ...content) {
  return make("section", "", make("h3", "", title), ...content);
}

/**
 * @param {Sku} sku
 * @param {number} asset
 */
function chain(sku, asset) {
  /**
   * @param {string} className
   * @param {Content} name
   * @param {number} place
   */
  const step = (className, name, place) =>
    make("li", className, make("span", "step", name), placeLabel(word(place)));
  const way = [];
  for (let at = asset; at >= 0; at = sku.parent[sku.rowOf[at]]) way.push(at);
  const skipped = way.length - LONGEST_CHAIN;
  return make("ol", "chain",
    ...sku.roots[sku.root[sku.rowOf[asset]]].map((code) => step("code", stepText(code), code[2])),
    skipped > 0 ? step("quiet", counted(skipped, "more asset"), -1) : null,
    ...way.slice(0, LONGEST_CHAIN).reverse().map((at) =>
      step("", at === asset ? wrapping(report.names[at]) : assetLink(at),
        sku.place[sku.rowOf[at]])));
}

/**
 * @param {Sku} sku
 * @param {string} title
 * @param {number[]} assets
 */
function relatives(sku, title, assets) {
  if (!assets.length) return null;
  return part(`${title} (${wholeNumbers.format(assets.length)})`,
    virtualList(title, assets, (asset) => [
      thumbnail(asset),
      nameLabel(report.names[asset]),
      sku.rowOf[asset] < 0 ? make("span", "size quiet", "left out")
        : sizeLabel(sku.stored[sku.rowOf[asset]]),
    ], selecting));
}

/** @param {[label: string, bytes: number][]} sizes */
function figures(sizes) {
  return make("dl", "figures", ...sizes.map(([label, bytes]) =>
    make("div", "", make("dt", "quiet", label), make("dd", "", sizeLabel(bytes)))));
}

/**
 * @param {Sku} sku
 * @param {number} asset
 */
function whereStored(sku, asset) {
  const row = sku.rowOf[asset];
  if (sku.file[row] < 0) return make("p", "quiet", "A base pack holds it, so it adds nothing.");
  if (sku.twin[row] >= 0) {
    return make("p", "quiet", "Stored once, and counted, as ", assetLink(sku.twin[row]), ".");
  }
  return sku.files.length > 1 ? make("p", "quiet", `In ${sku.files[sku.file[row]].path}.`) : null;
}

/**
 * @param {Sku} sku
 * @param {number} page
 */
function pageShare(sku, page) {
  if (page < 0) return null;
  const [name, width, height, stored] = sku.pages[page];
  return make("p", "quiet", `That is its share of the atlas page ${name} (${width} × ${height}, `,
    sizeLabel(stored), ").");
}

/**
 * @param {Sku} sku
 * @param {number} asset
 */
function shippedParts(sku, asset) {
  const row = sku.rowOf[asset];
  return [
    figures([["In the pack", sku.stored[row]], ["Unpacked", sku.size[row]],
      ["Cut frees", sku.retained[row]]]),
    pageShare(sku, sku.page[row]),
    whereStored(sku, asset),
    part(`Why ${sku.name} ships it`, chain(sku, asset)),
    relatives(sku, "Needs", sku.needs[row]),
    relatives(sku, "Needed by", referrers(sku, sku.needs, asset)),
    relatives(sku, "May ask for", sku.weak[row]),
  ];
}

/**
 * @param {Sku} sku
 * @param {number} asset
 */
function cookingParts(sku, asset) {
  /** @param {0 | 1} side */
  const others = (side) =>
    sku.ingredients.filter((pair) => pair[side] === asset).map((pair) => pair[1 - side]);
  return [relatives(sku, "Cooked from", others(0)), relatives(sku, "Cooked into", others(1))];
}

/**
 * @param {Sku} sku
 * @param {number} asset
 */
function leftOutParts(sku, asset) {
  const bar = sku.bars.find(([barred]) => barred === asset);
  const reason = sku.ingredients.some(([, ingredient]) => ingredient === asset)
    ? "It is an ingredient of what ships." : "Nothing that ships needs it.";
  return [
    report.sources[asset] ? figures([["Source", report.sources[asset]]]) : null,
    part(`Why ${sku.name} leaves it out`, make("p", "",
      bar ? `It is barred by ${word(bar[1])}.` : reason)),
  ];
}

/** @param {string} term */
function searchLink(term) {
  return link({ view: "assets", q: /\s/.test(term) ? `"${term}"` : term }, "chip",
    term.replace(/^type:/, ""));
}

/** @param {string} name */
function detailPanel(name) {
  const sku = currentSku();
  const asset = report.names.findIndex(
    (first, at) => first === name || word(report.newNames[at]) === name);
  const top = make("div", "top", make("h2", "", wrapping(name)),
    having(link({ asset: null }, "close", "×"), { "aria-label": "Close", title: "Close (Esc)" }));
  if (asset < 0) return make("div", "", top, make("p", "", "This report has no such asset."));

  const picture = thumbnails.get(asset);
  const type = word(report.types[asset]);
  const shipping = report.skus.map((other) => {
    const ships = other.rowOf[asset] >= 0;
    return having(link({ sku: other.name }, ships ? "chip ships" : "chip out", other.name),
      { "aria-label": `${other.name}: ${ships ? "ships" : "left out"}` });
  });
  return make("div", "", top,
    picture ? make("figure", "", thumbnail(asset),
      make("figcaption", "quiet", `${picture.width} × ${picture.height}`)) : null,
    make("p", "chips", type && searchLink(`type:${type}`),
      ...tagsOf(asset).map(searchLink)),
    make("p", "chips", ...shipping),
    report.newNames[asset] < 0 ? null
      : make("p", "quiet", `Its name in a pack is ${word(report.newNames[asset])}.`),
    ...(sku.rowOf[asset] < 0 ? leftOutParts : shippedParts)(sku, asset),
    ...cookingParts(sku, asset),
    relatives(sku, "Asked for weakly by", referrers(sku, sku.weak, asset)));
}
