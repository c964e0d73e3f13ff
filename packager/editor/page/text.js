// A file as text, with its lines numbered. Markup is shown, never run.
"use strict";

/** @param {Preview} preview */
async function textPreview({ asset, memory, signal }) {
  const { text, is_cut: isCut, is_binary: isBinary } =
    await server.get("text", { name: asset.name });
  if (isBinary) return [make("p", "empty", "This is no picture, sound, map or text.")];
  if (!text) return [make("p", "empty", "This file is empty.")];
  /** @type {string[]} */
  const lines = text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
  const numbers = make("pre", "numbers quiet", lines.map((_, index) => index + 1).join("\n"));
  const page = having(make("div", "text-page", having(numbers, { "aria-hidden": true }),
    make("pre", "text", lines.join("\n"))), { tabindex: 0, "aria-label": "Text" });
  page.addEventListener("scroll", () => memory.top = page.scrollTop);
  whenLaidOut(page, signal, () => page.scrollTop = memory.top || 0);
  return [page, make("div", "hints quiet",
    isCut ? "The file is long, so only its start is shown." : counted(lines.length, "line"))];
}
