// The editor's source: the server that sent the page. It follows the project as that changes.
"use strict";

/**
 * @typedef {object} Message
 * @property {"error" | "warning"} severity
 * @property {string} text
 * @property {string | null} details
 * @property {string | null} fix
 * @property {string | null} file
 * @property {number | null} line
 * @property {string | null} asset the one that it leads to
 *
 * @typedef {object} Build
 * @property {string} sku
 * @property {"running" | "done" | "failed" | "cancelled"} phase
 * @property {string | null} step
 * @property {number} done
 * @property {number} total
 * @property {Message[]} messages
 * @property {any} result
 * @property {number} updates
 *
 * @typedef {object} ServerState
 * @property {number} serial
 * @property {string} project
 * @property {number} catalog its revision
 * @property {number} plans rises when what ships may have changed
 * @property {Message[]} messages
 * @property {boolean} is_broken the catalog is only as much as could be made
 * @property {string} kesa_version
 * @property {string} ket_version
 * @property {string[]} skus
 * @property {{id: number, label: string} | null} undo
 * @property {{id: number, label: string} | null} redo
 * @property {Build | null} build
 * @property {{request: number, upload: number}} limits
 */

const RETRY_DELAY = 1500;
const THUMBNAIL_SIDE = 256;

/** A request that failed. Its status is 0 if the server has gone. */
class Refusal extends Error {
  /**
   * @param {number} status
   * @param {Message[]} messages
   */
  constructor(status, messages) {
    super(messages.map(({ text, details, fix }) => [text, details, fix].filter(Boolean).join("\n"))
      .join("\n") || (status ? `The editor answered ${status}.` : "The editor has stopped."));
    this.status = status;
    this.messages = messages;
  }
}

/** @typedef {Record<string, string | number>} Query */

const server = {
  state: /** @type {ServerState} */ ({}),
  isGone: false,

  /**
   * @param {string} path
   * @param {Query} query
   */
  url(path, query = {}) {
    const pairs = Object.entries(query)
      .map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    return pairs.length ? `${path}?${pairs.join("&")}` : path;
  },

  /**
   * @param {string} path
   * @param {Query} [query]
   * @returns {Promise<any>}
   */
  get: (path, query) => fetchJson(server.url(path, query), {}),

  /**
   * Resolves once the page shows what the request changed.
   * @param {string} path
   * @param {object} body is sent as JSON, unless it is a file
   * @param {Query} [query]
   * @returns {Promise<any>}
   */
  async post(path, body, query) {
    const isFile = body instanceof Blob;
    const answer = await fetchJson(server.url(path, query), {
      method: "POST",
      headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
      body: isFile ? body : JSON.stringify(body),
    });
    await adoptState(await server.get("state"));
    return answer;
  },
};

/**
 * @param {string} url
 * @param {RequestInit} options
 */
async function fetchJson(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Refusal(0, []);
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer) throw new Refusal(response.status, answer?.messages || []);
  return answer;
}

/**
 * The assets after a change: those that it leaves alone, with its own put in at their places.
 * @param {Columns & {removed: string[], at: number[]}} change
 */
function mergedAssets(change) {
  const dropped = new Set([...change.removed, ...change.names]);
  const kept = catalog.assets.filter(({ name }) => !dropped.has(name));
  const fresh = assetsIn(change);
  let [nextKept, nextFresh] = [0, 0];
  return Array.from({ length: kept.length + fresh.length },
    (_, index) => change.at[nextFresh] === index ? fresh[nextFresh++] : kept[nextKept++]);
}

async function updateCatalog() {
  const change = await server.get("catalog",
    catalog.revision < 0 ? {} : { since: catalog.revision });
  catalog = makeCatalog(change.is_whole ? assetsIn(change) : mergedAssets(change), change.revision);
}

/** @type {Promise<unknown>} */
let lastAdoption = Promise.resolve();

/**
 * One state is taken at a time, since each change of the catalog builds on the one before.
 * @param {ServerState} state
 */
function adoptState(state) {
  const adoption = lastAdoption.then(async () => {
    if (state.serial <= server.state.serial && !server.isGone) return;
    if (state.catalog > catalog.revision) await updateCatalog();
    Object.assign(server, { state, isGone: false });
    Object.assign(project, { name: state.project, skus: state.skus, plans: state.plans });
    if (byId("content")) announceChange();
  });
  lastAdoption = adoption.catch(() => {});
  return adoption;
}

async function followServer() {
  for (;;) {
    try {
      const after = server.state.serial;
      await adoptState(await server.get("state", server.isGone ? {} : { after }));
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      else if (!server.isGone) {
        server.isGone = true;
        announceChange();
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
    }
  }
}

const shippingRequest = { plans: -1, isBusy: false };

async function fetchShipping() {
  if (shippingRequest.isBusy || shippingRequest.plans === project.plans) return;
  Object.assign(shippingRequest, { plans: project.plans, isBusy: true });
  try {
    const answer = await server.get("skus");
    await adoptState(await server.get("state"));
    // Its indices mean nothing in any other catalog.
    if (answer.revision === catalog.revision) setShipping({ ...answer, assets: catalog.assets });
    else shippingRequest.plans = -1;
  } catch (error) {
    const states = project.skus.map((name) => ({ name, note: errorText(error) }));
    setShipping({ assets: [], skus: [], audit: [], words: [], states });
  }
  shippingRequest.isBusy = false;
  render();
  if (shippingRequest.plans !== project.plans) fetchShipping();
}

/** @type {Source} */
const source = {
  home: "assets",
  async load() {
    await adoptState(await server.get("state"));
    followServer();
  },
  wantShipping: fetchShipping,
  why: async (name) => (await server.get("why", { name })).skus,
  references: (name) => server.get("references", { name }),
  thumbnailUrl: ({ name, stamp }) => server.url("thumbnail", { name, side: THUMBNAIL_SIDE, stamp }),
  pictureUrl: ({ name, stamp }) => server.url("picture", { name, stamp }),
  dimensions: async ({ name }) => (await server.get("asset", { name })).image,
};
