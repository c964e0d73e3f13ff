// The inspector's sections about what an asset is: its picture, its tags and its references.
"use strict";

const MOST_PICTURED = 12;
const MOST_CHIPS = 40;

/** @param {[label: string, value: Content][]} pairs */
function figures(pairs) {
  return make("dl", "figures", ...pairs.map(([label, value]) =>
    make("div", "", make("dt", "quiet", label), make("dd", "", value))));
}

/**
 * A link to a search for each term, with how many of the assets have it where not all do.
 * @param {Asset[]} assets
 * @param {(asset: Asset) => string[]} termsOf
 */
function termChips(assets, termsOf) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const term of assets.flatMap(termsOf)) counts.set(term, (counts.get(term) || 0) + 1);
  if (!counts.size) return null;
  const chips = [...counts].slice(0, MOST_CHIPS).map(([term, count]) => {
    const chip = searchLink(term);
    if (count < assets.length) chip.append(make("span", "quiet", ` ${wholeNumbers.format(count)}`));
    return chip;
  });
  return make("p", "chips", ...chips,
    counts.size > MOST_CHIPS ? `and ${counts.size - MOST_CHIPS} more` : null);
}

/** @param {Asset} asset */
function portrait(asset) {
  if (!asset.stamp) return null;
  const caption = make("figcaption", "");
  source.dimensions(asset).then((size) => {
    if (size) caption.textContent = `${size.width} × ${size.height}`;
  }, () => caption.remove());
  const image = pictureAt(source.pictureUrl(asset));
  const figure = make("figure", "", having(
    button(image, () => openViewer(asset.name), "portrait chequered"),
    { "aria-label": "Enlarge", title: "Enlarge (Enter)" }), caption);
  image.addEventListener("error", () => figure.replaceChildren(
    make("p", "notice warning", "Its picture cannot be decoded.")));
  return figure;
}

/** @param {Asset} asset */
function kinship({ name, sheet, newName }) {
  const { length } = piecesOf(name);
  return [
    sheet ? make("p", "quiet", "A piece of ", assetLink(sheet), ".") : null,
    length ? make("p", "quiet", "It is cut into ",
      link(entering(`${name}#`), "link", counted(length, "piece")), ".") : null,
    newName ? make("p", "quiet", `Its name in a pack is ${newName}.`) : null,
  ];
}

/** @param {Asset[]} assets */
function overview(assets) {
  const bytes = sum(assets, ({ size }) => size);
  return make("div", "stack",
    assets.length === 1 ? portrait(assets[0]) : make("div", "mosaic",
      ...assets.slice(0, MOST_PICTURED).map(({ name }) => thumbnail(name))),
    make("div", "line", make("div", "spread",
      termChips(assets, ({ type }) => type ? [`type:${type}`] : [])),
    bytes ? make("span", "quiet on-disk", sizeLabel(bytes), " on disk") : null),
    ...assets.length === 1 ? kinship(assets[0]) : []);
}

/** @param {Asset[]} assets */
async function referenceLists(assets) {
  if (assets.length > 1) return null;
  const { needs, needed_by: neededBy } = await source.references(assets[0].name);
  /**
   * @param {string} label
   * @param {Reference[]} references
   */
  const listOf = (label, references) => {
    const weak = new Set(references.map(({ name }) => name));
    for (const { name, kind } of references) if (kind !== "weak") weak.delete(name);
    return assetList(label, [...new Set(references.map(({ name }) => name))].sort(naturalOrder),
      (name) => [weak.has(name) ? "weak" : "", catalog.byName.has(name) ? "" : "missing"]
        .join(" ").trim());
  };
  if (!needs.length && !neededBy.length) return null;
  return make("div", "stack", listOf("Needs", needs), listOf("Needed by", neededBy),
    [...needs, ...neededBy].some(({ kind }) => kind === "weak") ? make("p", "hint", WEAK_MEANING)
      : null);
}

addInspectorSection({ title: "", order: 0, build: overview });
addInspectorSection({
  title: "Tags", order: 30, build: (assets) => termChips(assets, ({ tags }) => tags),
});
addInspectorSection({ title: "References", order: 70, build: referenceLists });
