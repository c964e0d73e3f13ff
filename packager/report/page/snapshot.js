// The report's source: what keapack wrote into the page (see ../report.c).
"use strict";

/**
 * @typedef {object} OwnData
 * @property {string} project
 * @property {[asset: number, width: number, height: number][]} pictures one for each thumbnail
 * @property {number} withoutThumbnail pictures that there was no room for
 * @property {{sku: Sku, reasons: Reasons}[]} skus
 * @property {Findings[]} audit
 *
 * @typedef {Columns & OwnData} Snapshot
 */

/** @type {Snapshot["skus"]} */
let explainedSkus = [];

/** @type {Map<string, {width: number, height: number, small: string, large: string}>} */
const embeddedPictures = new Map();

/** @returns {Promise<Snapshot>} */
function inflateSnapshot() {
  const binary = atob(byId("data").textContent || "");
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const inflater = new (/** @type {any} */ (window).DecompressionStream)("deflate");
  const stream = /** @type {ReadableStream} */ (new Response(bytes).body);
  return new Response(stream.pipeThrough(inflater)).json();
}

async function loadSnapshot() {
  if (!byId("end")) throw new Error("This report is cut off. Get the whole file again.");
  const data = await inflateSnapshot().catch((error) => {
    throw new Error(`This report is damaged, or the browser is too old. (${error})`);
  });
  const assets = assetsIn(data);
  const lines = (byId("thumbnails").textContent || "").split("\n");
  data.pictures.forEach(([asset, width, height], at) => {
    const [small, large = small] = lines[at].split(" ");
    embeddedPictures.set(assets[asset].name, { width, height, small, large });
    assets[asset].stamp = "embedded";
  });
  explainedSkus = data.skus;
  const skus = data.skus.map(({ sku }) => sku);
  catalog = makeCatalog(assets, 0);
  setShipping({ assets, skus, audit: data.audit, words: data.words });
  project.name = data.project;
  project.skus = skus.map(({ name }) => name);
  if (data.withoutThumbnail) {
    project.note = `No thumbnail for ${counted(data.withoutThumbnail, "picture")}, ` +
      "to keep this page small.";
  }
}

/** @param {string} name */
function indexOfAsset(name) {
  return shipping.assets.findIndex((asset) => asset.name === name);
}

/** @type {Source} */
const source = {
  home: "sizes",
  load: loadSnapshot,
  wantShipping() {},
  why: async (name) => explainedSkus.map(({ sku, reasons }) => ({
    name: sku.name, state: "packed", note: null, why: explain(sku, reasons, indexOfAsset(name)),
  })),
  references: async (name) =>
    referencesIn(explainedSkus.map(({ reasons }) => reasons), indexOfAsset(name)),
  thumbnailUrl: ({ name }) => `data:image/png;base64,${embeddedPictures.get(name)?.small}`,
  pictureUrl: ({ name }) => `data:image/png;base64,${embeddedPictures.get(name)?.large}`,
  dimensions: async ({ name }) => embeddedPictures.get(name) || null,
};
