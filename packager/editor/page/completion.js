// Text boxes that suggest tags, asset names and folders.
"use strict";

/**
 * @typedef {object} Suggestion
 * @property {string} text
 * @property {string} [note]
 * @property {boolean} [isAsset] it is shown with its thumbnail
 * @property {boolean} [isPartial] more is to be typed after it
 */
/** @typedef {(typed: string) => Suggestion[] | Promise<Suggestion[]>} Suggester */

const MOST_SUGGESTIONS = 8;
let suggestionListsMade = 0;

/**
 * @param {string} key keeps its focus through a redraw
 * @param {string} label
 * @param {string} value
 */
function textBox(key, label, value = "") {
  return having(make("input", ""), {
    "data-key": key, "aria-label": label, placeholder: label, value,
    type: "text", autocomplete: "off", spellcheck: false,
  });
}

/**
 * @param {string} key
 * @param {string} label
 * @param {string[][]} options each a value and its text
 * @param {string} current
 */
function dropDown(key, label, options, current) {
  const rows = options.map(([value, text]) => new Option(text, value, false, value === current));
  return having(make("select", "", ...rows), { "data-key": key, "aria-label": label });
}

/**
 * The first few that hold `typed`. Those that start with it come first.
 * @param {Iterable<string>} texts
 * @param {string} typed
 */
function bestCompletions(texts, typed) {
  const wanted = typed.trim().normalize().toLowerCase();
  const starting = [], holding = [];
  for (const text of texts) {
    const at = text.toLowerCase().indexOf(wanted);
    if (at === 0 && starting.push(text) === MOST_SUGGESTIONS) break;
    if (at > 0 && holding.length < MOST_SUGGESTIONS) holding.push(text);
  }
  return [...starting, ...holding].slice(0, MOST_SUGGESTIONS);
}

/** @type {Suggester} */
function suggestAssets(typed) {
  return bestCompletions(catalog.byName.keys(), typed).map((text) => ({ text, isAsset: true }));
}

/** The list that drops from a text box. */
class SuggestionList {
  /**
   * @param {HTMLInputElement} input
   * @param {Suggester} suggest
   */
  constructor(input, suggest) {
    this.input = input;
    this.suggest = suggest;
    /** @type {Suggestion[]} */
    this.offered = [];
    this.active = -1;
    this.asked = 0;
    const id = `suggestions-${suggestionListsMade++}`;
    this.element = having(make("div", "suggestions"), { id, role: "listbox" });
    having(input, { role: "combobox", "aria-autocomplete": "list", "aria-controls": id });
    this.show([]);
    input.addEventListener("input", () => this.open());
    input.addEventListener("click", () => this.open());
    input.addEventListener("blur", () => this.close());
    input.addEventListener("keydown", (event) => {
      if (event.isComposing || !this.handleKey(event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
    // The text box keeps the focus while a row is clicked.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  async open() {
    const ticket = ++this.asked;
    const offered = await attempt(async () => this.suggest(this.input.value));
    if (offered && ticket === this.asked) this.show(offered);
  }

  close() {
    this.asked++;
    this.show([]);
  }

  /** @param {Suggestion[]} offered */
  show(offered) {
    this.offered = offered;
    this.element.replaceChildren(...offered.map((suggestion, index) => {
      const row = make("div", "", suggestion.isAsset ? thumbnail(suggestion.text) : null,
        make("span", "text", suggestion.text), make("span", "quiet", suggestion.note ?? null));
      row.addEventListener("click", (event) => {
        event.preventDefault();
        this.take(suggestion, true);
      });
      return having(row, { role: "option", id: `${this.element.id}-${index}` });
    }));
    this.element.hidden = !offered.length;
    having(this.input, { "aria-expanded": offered.length > 0 });
    this.highlight(-1);
    if (offered.length) this.place();
  }

  /** It is fixed to the window, so that no scrolling panel cuts it off. */
  place() {
    const box = this.input.getBoundingClientRect(), { style } = this.element;
    style.minWidth = `${box.width}px`;
    const { offsetWidth, offsetHeight } = this.element;
    const fitsBelow = box.bottom + offsetHeight + 4 <= innerHeight;
    style.left = `${Math.max(0, Math.min(box.left, innerWidth - offsetWidth - 4))}px`;
    style.top = `${fitsBelow ? box.bottom + 2 : Math.max(0, box.top - offsetHeight - 2)}px`;
  }

  /** @param {number} active */
  highlight(active) {
    this.active = active;
    const rows = [...this.element.children];
    rows.forEach((row, index) => having(row, { "aria-selected": index === active }));
    having(this.input, { "aria-activedescendant": rows[active]?.id ?? "" });
  }

  /**
   * @param {Suggestion} suggestion
   * @param {boolean} isFinal
   */
  take(suggestion, isFinal) {
    this.input.value = suggestion.text;
    this.input.dispatchEvent(new Event("input"));
    if (suggestion.isPartial) return;
    this.close();
    if (isFinal) this.input.dispatchEvent(new Event("suggested"));
  }

  /**
   * Says whether the key was for the list.
   * @param {KeyboardEvent} event
   */
  handleKey({ key, shiftKey }) {
    const { active } = this, count = this.offered.length, chosen = this.offered[active];
    const first = this.offered[0], typed = this.input.value;
    if (key === "ArrowDown" && !count) this.open();
    else if (key === "ArrowDown") this.highlight((active + 1) % count);
    else if (key === "ArrowUp" && count) this.highlight((Math.max(active, 0) || count) - 1);
    else if (key === "Escape" && count) this.close();
    else if (key === "Enter" && chosen) this.take(chosen, true);
    else if (key === "Tab" && !shiftKey && chosen) this.take(chosen, false);
    else if (key === "Tab" && !shiftKey && first && typed && first.text !== typed)
      this.take(first, false);
    else {
      if (key === "Enter") this.close();
      return false;
    }
    return true;
  }
}

/**
 * The text box with its list. The box gets a "suggested" event when a whole suggestion is chosen.
 * @param {HTMLInputElement} input
 * @param {Suggester} suggest
 */
function completing(input, suggest) {
  return make("span", "completing", input, new SuggestionList(input, suggest).element);
}

/**
 * A text box with suggestions and a button. It empties when its text is taken.
 * @param {HTMLInputElement} input
 * @param {Suggester} suggest
 * @param {string} label of the button
 * @param {(text: string) => boolean | Promise<boolean>} take false gives the text back
 */
function entryForm(input, suggest, label, take) {
  const submit = having(make("button", "", label), { "data-key": `${input.dataset.key} submit` });
  const form = make("form", "entry", completing(input, suggest), submit);
  input.addEventListener("suggested", () => form.requestSubmit());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return input.focus();
    input.value = "";
    if (!await take(text) && !input.value) input.value = text;
  });
  return form;
}
