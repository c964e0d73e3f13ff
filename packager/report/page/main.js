// Shows what the address says, and looks after the header and the keyboard.
"use strict";

/** @type {Record<string, () => HTMLElement[]>} */
const VIEWS = { sizes: sizesView, assets: assetsView, audit: auditView };

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const skuMenu = /** @type {HTMLSelectElement} */ (byId("sku"));
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<HTMLElement, string>} */
const drawnFor = new Map();

/** @param {HTMLElement} pane */
function listIn(pane) {
  return /** @type {HTMLElement | null} */ (pane.querySelector(".list"));
}

/**
 * Leaves the pane alone, with its scrolling, while `key` stays the same. Otherwise the focus goes
 * back to the link of the same text, or else to what `fallback` finds.
 * @param {HTMLElement} pane
 * @param {string} key
 * @param {() => HTMLElement[]} build
 * @param {(pane: HTMLElement) => HTMLElement | null} fallback
 */
function redraw(pane, key, build, fallback) {
  if (drawnFor.get(pane) === key) return;
  drawnFor.set(pane, key);
  const focused = document.activeElement;
  const hadFocus = pane.contains(focused);
  pane.replaceChildren(...build());
  pane.scrollTop = 0;
  if (!focused || !hadFocus) return;
  const same = [...pane.querySelectorAll("a")].find((a) => a.textContent === focused.textContent);
  const target = same || fallback(pane);
  if (target) target.focus({ preventScroll: true });
}

function isDark() {
  return field("theme") ? field("theme") === "dark" : darkSystem.matches;
}

function render() {
  const view = Object.keys(VIEWS).find((name) => name === field("view")) || "sizes";
  const asset = field("asset");
  const sku = currentSku().name;
  document.documentElement.className = isDark() ? "dark" : "";
  document.title = `${asset || sku} · ${report.project}`;
  byId("theme").textContent = isDark() ? "Light" : "Dark";
  skuMenu.value = sku;
  if (searchBox.value !== field("q")) searchBox.value = field("q");

  const tabs = { sizes: "Sizes", assets: "Assets", audit: "Audit" };
  redraw(byId("views"), view, () => choices(view, tabs, (name) => ({ view: name })), listIn);
  redraw(byId("view"), addressKey(["asset", "theme"]), VIEWS[view], listIn);
  redraw(byId("detail"), `${sku}/${asset}`, () => asset ? [detailPanel(asset)] : [],
    (pane) => asset ? pane : listIn(byId("view")));
  byId("detail").hidden = !asset;
  refreshLinks();
}

/**
 * The address, whatever the order of its fields, without some of them.
 * @param {string[]} ignored
 */
function addressKey(ignored) {
  const fields = address();
  for (const name of ignored) fields.delete(name);
  fields.sort();
  return String(fields);
}

// One search is one step of history, however many keys it took.
function onSearch() {
  const next = addressWith({ view: "assets", q: searchBox.value });
  if (field("view") === "assets" && field("q")) location.replace(next);
  else location.hash = next;
  render();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target === searchBox;
  const list = listIn(byId("view"));
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "/" && !isTyping) {
    searchBox.focus();
    searchBox.select();
  } else if (isTyping && list && (event.key === "ArrowDown" || event.key === "Enter")) {
    list.focus();
  } else if (event.key === "Escape" && field("asset")) {
    go({ asset: null });
  } else {
    return;
  }
  event.preventDefault();
}

function start() {
  byId("project").textContent = report.project;
  for (const { name } of report.skus) skuMenu.append(new Option(name, name));
  skuMenu.addEventListener("change", () => go({ sku: skuMenu.value }));
  byId("theme").addEventListener("click", () => go({ theme: isDark() ? "light" : "dark" }));
  searchBox.addEventListener("input", onSearch);
  document.addEventListener("keydown", onKey);
  darkSystem.addEventListener("change", render);
  window.addEventListener("hashchange", render);
  render();
}

loadReport().then(start).catch((error) => {
  byId("view").replaceChildren(make("p", "empty",
    `This report cannot be shown. It may be cut off, or the browser too old. (${error})`));
});
