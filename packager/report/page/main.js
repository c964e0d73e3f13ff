// Shows what the address says, and looks after the page's frame and the keyboard.
"use strict";

addView("assets", "Assets", () => []);
addView("sizes", "Sizes", sizesView);
addView("compare", "Compare", compareView);
addView("audit", "Audit", auditView);

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const searchBox = having(make("input", ""), {
  id: "search", type: "search", placeholder: "Search: name, *.png, type:sound, key=value",
  "aria-label": "Search assets", "aria-keyshortcuts": "/", autocomplete: "off", spellcheck: false,
});

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 * @param {Content[]} content
 */
function region(tag, id, ...content) {
  return having(make(tag, "", ...content), { id });
}

function makeFrame() {
  const filter = iconButton("filter", "Types and tags",
    (event) => showMenuUnder(searchSuggestions(), event.currentTarget));
  return [
    make("header", "", region("h1", "project"),
      having(make("nav", "tabs"), { id: "views", "aria-label": "Views" }),
      make("div", "searcher", icon("search"), searchBox, filter),
      region("div", "tools", ...hooks.toolbar), region("div", "settings")),
    having(region("div", "banner"), { role: "alert" }),
    region("div", "wrong-sku"),
    make("div", "panes",
      make("main", "",
        region("div", "content",
          region("div", "browser", tree.element,
            make("section", "listing", browser.toolbar, browser.notes, browser.list.element)),
          having(region("div", "view"), { tabindex: -1 })),
        having(region("div", "viewer"), { tabindex: -1, hidden: "", "aria-label": "Preview" })),
      makeInspector()),
    make("footer", "", region("div", "summary"), region("div", "status")),
    having(region("div", "toasts"), { role: "status" }),
  ];
}

function currentView() {
  return hooks.views.has(field("view")) ? field("view") : source.home;
}

/** The part of the address that a view depends on. */
function viewKey() {
  return addressKey(["asset", "open", "theme"]);
}

function isDark() {
  return field("theme") ? field("theme") === "dark" : darkSystem.matches;
}

function focusView() {
  const pane = byId(currentView() === "assets" ? "browser" : "view");
  /** @type {HTMLElement | null} */ (pane.querySelector("[role=listbox]"))?.focus();
}

function renderHeader() {
  const sku = currentSkuName();
  document.documentElement.className = isDark() ? "dark" : "";
  document.title = [selection.lead, project.name].filter(Boolean).join(" · ");
  byId("project").textContent = project.name || "keapack";
  if (searchBox.value !== field("q")) searchBox.value = field("q");
  redraw(byId("views"), [currentView()], () => choices(currentView(),
    Object.fromEntries([...hooks.views].map(([name, { label }]) => [name, label])),
    (view) => ({ view, open: null })));
  redraw(byId("settings"), [sku, project.skus, isDark()], () => [
    project.skus.length ? labelled("SKU", having(skuPicker("sku", sku, "SKU"), { id: "sku" }))
      : null,
    having(iconButton(isDark() ? "sun" : "moon", "Light or dark",
      () => stay({ theme: isDark() ? "light" : "dark" })), { id: "theme" })]);
  const wrong = [field("sku"), field("with")].find((name) => name && !project.skus.includes(name));
  redraw(byId("wrong-sku"), [wrong, project.skus], () => wrong ? [make("p", "notice warning",
    `There is no SKU called “${wrong}”. Choose one of: `, ...project.skus.map((name) =>
      link(wrong === sku ? { sku: name } : { with: name }, "chip", name)))] : []);
}

function renderView() {
  const view = currentView();
  const isBrowsing = view === "assets";
  const data = [catalog.revision, project.plans, shippingsLoaded];
  byId("browser").hidden = !isBrowsing;
  byId("view").hidden = isBrowsing;
  redraw(byId("view"), [view, viewKey(), data], () => hooks.views.get(view)?.build() || []);
  if (document.activeElement === byId("view")) focusView();
  if (isBrowsing) renderBrowser();
  redraw(byId("summary"), [view, browser.place, browser.data, selection.names.size], () => [
    ...isBrowsing ? browserSummary() : [],
    selection.names.size < 2 ? null
      : make("b", "", `${wholeNumbers.format(selection.names.size)} selected`),
    project.note ? make("span", "", project.note) : null]);
}

function render() {
  followAddress();
  renderHeader();
  renderInspector();
  renderView();
  renderViewer();
}

/** @param {KeyboardEvent} event */
function isTyping({ target }) {
  return target instanceof Element &&
    target.matches("textarea, select, input:not([type=checkbox], [type=range])");
}

/** F6 goes round the page's panes. */
function focusNextPane() {
  const view = viewerName() ? [byId("viewer")] : [...byId("content").querySelectorAll(".list")];
  const panes = /** @type {HTMLElement[]} */ ([searchBox, ...view, byId("inspector")])
    .filter((pane) => pane.offsetParent);
  const at = panes.findIndex((pane) => pane.contains(document.activeElement));
  panes[(at + 1) % panes.length].focus();
}

function enterResults() {
  focusView();
  const item = browser.list.items[browser.list.active];
  if (currentView() === "assets" && item && !isFolder(item)) choose([item.name]);
}

function stepOut() {
  if (viewerName()) return closeViewer();
  if (byId("inspector").contains(document.activeElement)) focusView();
  return choose([]);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.key === "F6") {
    focusNextPane();
  } else if (event.target === searchBox && ["ArrowDown", "Enter"].includes(event.key)) {
    enterResults();
  } else if (isTyping(event)) {
    if (event.key !== "Escape" || (event.target === searchBox && searchBox.value)) return;
    if (viewerName()) byId("viewer").focus();
    else focusView();
  } else if (event.key === "/" && !event.ctrlKey && !event.metaKey) {
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Escape") {
    stepOut();
  } else if (!runShortcut(event, currentTarget())) {
    return;
  }
  event.preventDefault();
}

async function start() {
  try {
    await source.load();
  } catch (error) {
    byId("loading").textContent = errorText(error);
    return;
  }
  document.body.replaceChildren(...makeFrame());
  searchBox.addEventListener("input", () => searchFor(searchBox.value));
  byId("viewer").addEventListener("keydown", onViewerKey);
  document.addEventListener("keydown", onKey);
  darkSystem.addEventListener("change", render);
  window.addEventListener("hashchange", readAddress);
  announceChange();
  if (!viewerName()) focusView();
}

document.addEventListener("DOMContentLoaded", start);
