// Buttons, toasts, dialogs and menus.
"use strict";

/**
 * @param {Content} label
 * @param {(event: MouseEvent) => unknown} onClick
 * @param {string} className
 */
function button(label, onClick, className = "") {
  const element = having(make("button", className, label), { type: "button" });
  element.addEventListener("click", onClick);
  return element;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onClick
 */
function iconButton(name, label, onClick) {
  return having(button(icon(name), onClick, "plain square"), { title: label, "aria-label": label });
}

/**
 * @param {string} text
 * @param {HTMLElement} control
 */
function labelled(text, control) {
  return make("label", "field", make("span", "quiet", text), control);
}

/** @param {unknown} error */
function errorText(error) {
  return error instanceof Error ? error.message : String(error);
}

const MOST_TOASTS = 3;

/**
 * An error stays until it is closed.
 * @param {Content} text
 * @param {{kind?: "info" | "error", action?: {label: string, run: () => unknown}}} options
 */
function toast(text, { kind = "info", action } = {}) {
  const element = make("div", `toast ${kind}`, make("div", "spread", text));
  if (action) {
    element.append(button(action.label, () => {
      element.remove();
      action.run();
    }, "small"));
  }
  element.append(iconButton("close", "Dismiss", () => element.remove()));
  const shelf = byId("toasts");
  shelf.append(element);
  if (shelf.children.length > MOST_TOASTS) shelf.children[0].remove();
  if (kind === "info") setTimeout(() => element.remove(), 6000);
}

/**
 * Resolves to whether it was confirmed. It stays open if `onConfirm` gives false or throws.
 * @param {string} title
 * @param {Content[]} content
 * @param {{confirm?: string, danger?: boolean, wide?: boolean, onConfirm?: () => unknown}} options
 * @returns {Promise<boolean>}
 */
function dialog(title, content, { confirm, danger, wide, onConfirm } = {}) {
  const failure = having(make("p", "notice error"), { role: "alert" });
  const accept = make("button", danger ? "primary danger" : "primary", confirm || "");
  /** @type {HTMLFormElement} */
  const form = make("form", "", make("h2", "", title), make("div", "stack body", ...content),
    failure, make("div", "line actions",
      button(confirm ? "Cancel" : "Close", () => element.close()), confirm ? accept : null));
  const element = having(make("dialog", wide ? "wide" : "", form), { "aria-label": title });
  let isBusy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!confirm || isBusy) return;
    isBusy = true;
    failure.textContent = "";
    try {
      if (await onConfirm?.() !== false) element.close("confirmed");
    } catch (error) {
      failure.textContent = errorText(error);
    }
    isBusy = false;
  });
  document.body.append(element);
  element.showModal();
  if (confirm && !form.querySelector("input, select, textarea")) accept.focus();
  return new Promise((resolve) => element.addEventListener("close", () => {
    element.remove();
    resolve(element.returnValue === "confirmed");
  }));
}

/** @typedef {{label: string, key?: string, run: () => unknown}} MenuItem */

/**
 * @param {MenuItem[]} items
 * @param {number} x
 * @param {number} y
 */
function showMenu(items, x, y) {
  if (!items.length) return;
  const opener = /** @type {HTMLElement} */ (document.activeElement);
  const close = () => opener.isConnected && opener !== document.body ? opener.focus()
    : /** @type {HTMLElement} */ (document.activeElement).blur();
  const rows = items.map(({ label, key, run }) => {
    const row = button(label, () => {
      close();
      run();
    }, "plain");
    row.addEventListener("pointermove", () => row.focus());
    return having(row, { role: "menuitem", tabindex: -1, "data-shortcut": key || "" });
  });
  const popup = having(make("div", "popup", ...rows), { role: "menu" });
  popup.addEventListener("pointerdown", (event) => event.preventDefault());
  popup.addEventListener("contextmenu", (event) => event.preventDefault());
  popup.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && popup.contains(relatedTarget))) popup.remove();
  });
  popup.addEventListener("keydown", (event) => {
    const at = rows.findIndex((row) => row === document.activeElement);
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 };
    event.stopPropagation();
    if (event.key in moves) rows[(moves[event.key] + rows.length) % rows.length].focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  });
  (opener.closest("dialog") || document.body).append(popup);
  popup.style.left = `${Math.max(0, Math.min(x, innerWidth - popup.offsetWidth - 4))}px`;
  popup.style.top = `${Math.max(0, Math.min(y, innerHeight - popup.offsetHeight - 4))}px`;
  rows[0].focus();
}

/**
 * @param {MenuItem[]} items
 * @param {EventTarget | null} element
 */
function showMenuUnder(items, element) {
  const { left, bottom } = /** @type {Element} */ (element).getBoundingClientRect();
  showMenu(items, left, bottom + 2);
}
