// Whole lists, for the clipboard and as CSV files.
"use strict";

/**
 * @template T
 * @typedef {object} Table
 * @property {string[]} headings
 * @property {(item: T) => (string | number)[]} rowOf
 * @property {() => T[]} [items] by default, all of the list's
 */

/**
 * @template T
 * @typedef {{options: {label: string, table?: Table<T>}, items: T[]}} Exportable such as a List
 */

/**
 * A spreadsheet would run text that starts like a formula, so that gets an apostrophe before it.
 * @param {string | number} value
 * @param {RegExp} special what calls for quotes
 */
function cellText(value, special) {
  if (typeof value === "number") return String(value);
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return special.test(text) ? `"${text.replace(/"/g, "\"\"")}"` : text;
}

/**
 * This works where the newer clipboard does not: in a report that is served without TLS.
 * @param {string} text
 * @param {string} what
 */
function copyText(text, what) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (isCopied) toast(`Copied ${what}.`);
  else toast("The browser did not allow copying.", { kind: "error" });
}

/**
 * @template T
 * @param {Exportable<T>} list
 */
function tableRows({ options: { table }, items }) {
  return table ? (table.items?.() || items).map(table.rowOf) : [];
}

/**
 * @template T
 * @param {Exportable<T>} list
 */
function copyList(list) {
  const lines = tableRows(list).map(
    (row) => row.map((value) => cellText(value, /[\t\r\n"]/)).join("\t") + "\n");
  copyText(lines.join(""), counted(lines.length, "row"));
}

/**
 * @template T
 * @param {Exportable<T>} list
 */
function saveList(list) {
  const lines = [list.options.table?.headings || [], ...tableRows(list)].map(
    (row) => row.map((value) => cellText(value, /./s)).join(",") + "\r\n");
  // Excel takes a file for UTF-8 only if it has the mark.
  const url = URL.createObjectURL(new Blob(["\uFEFF", lines.join("")], { type: "text/csv" }));
  having(make("a", ""), { href: url, download: `${list.options.label}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

/**
 * @template T
 * @param {Exportable<T>} list
 */
function exportButtons(list) {
  return make("span", "export", iconButton("copy", "Copy the list", () => copyList(list)),
    iconButton("download", "Save as CSV", () => saveList(list)));
}
