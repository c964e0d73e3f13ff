// A list or grid of any length, of which only the items in view exist.
"use strict";

const ROW_HEIGHT = 36;
const MOST_ROWS_IN_SECTION = 6;
const TALLEST_ELEMENT = 8e6; // browsers cut off taller ones, so longer lists scroll faster
let rowsMade = 0;

/**
 * @template T
 * @typedef {object} ListOptions
 * @property {string} label
 * @property {(item: T) => HTMLElement} makeRow
 * @property {(item: T, event: MouseEvent) => void} onClick
 * @property {(item: T) => void} onEnter
 * @property {(item: T, event: KeyboardEvent) => void} [onMove]
 * @property {(item: T) => boolean} [isSelected] by default, the active one is
 * @property {Table<T>} [table] how it is copied and saved
 */

/**
 * One tab stop. The arrow, Page, Home and End keys move in it.
 * @template T
 */
class List {
  /** @param {ListOptions<T>} options */
  constructor(options) {
    this.options = options;
    /** @type {T[]} */
    this.items = [];
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();
    this.active = 0;
    /** With a width, the items flow into as many columns as fit. */
    this.cell = { width: 0, height: ROW_HEIGHT };
    this.columns = 1;
    /** The first item in view; its fraction is how much of its row is scrolled away. */
    this.first = 0;
    /** The scrollTop that `first` stands for. */
    this.laidOutAt = 0;
    this.track = make("div", "track");
    this.element = having(make("div", "list", this.track),
      { role: "listbox", tabindex: 0, "aria-label": options.label });
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("scroll", () => this.onScroll());
    this.element.addEventListener("click", (event) => {
      const index = this.indexAt(event);
      if (index < 0) return;
      this.active = index;
      options.onClick(this.items[index], event);
      this.draw();
    });
    new ResizeObserver(() => this.layOut()).observe(this.element);
  }

  /**
   * @param {T[]} items
   * @param {{first: number, active: number}} place
   */
  show(items, { first, active }) {
    this.items = items;
    this.first = Math.max(0, first);
    this.active = Math.max(0, Math.min(items.length - 1, active));
    this.rows.clear();
    this.track.replaceChildren();
    this.layOut();
    if (!this.element.isConnected) this.draw();
  }

  /** @param {Event} event */
  indexAt({ target }) {
    return [...this.rows].find(([, row]) => row.contains(/** @type {Node} */ (target)))?.[0] ?? -1;
  }

  fullHeight() {
    return Math.ceil(this.items.length / this.columns) * this.cell.height;
  }

  speed() {
    const view = this.element.clientHeight;
    return Math.max(1, (this.fullHeight() - view) / (TALLEST_ELEMENT - view));
  }

  layOut() {
    const { width, height } = this.cell;
    this.columns = width ? Math.max(1, Math.floor(this.track.clientWidth / width)) : 1;
    this.track.style.height = `${Math.min(this.fullHeight(), TALLEST_ELEMENT)}px`;
    if (!this.element.clientHeight) return;
    const row = Math.floor(this.first / this.columns) + this.first % 1;
    this.element.scrollTop = row * height / this.speed();
    this.laidOutAt = this.element.scrollTop;
    this.draw();
  }

  onScroll() {
    const { scrollTop, clientHeight } = this.element;
    if (!clientHeight || scrollTop === this.laidOutAt) return;
    const row = scrollTop * this.speed() / this.cell.height;
    this.first = Math.floor(row) * this.columns + row % 1;
    this.laidOutAt = scrollTop;
    this.draw();
  }

  draw() {
    const { scrollTop } = this.element;
    // A list that is not in the page yet gets the rows that the inspector has room for.
    const clientHeight = this.element.clientHeight || MOST_ROWS_IN_SECTION * ROW_HEIGHT;
    const top = scrollTop * this.speed();
    const from = Math.max(0, Math.floor(top / this.cell.height) - 1) * this.columns;
    const end = Math.min(this.items.length,
      (Math.ceil((top + clientHeight) / this.cell.height) + 1) * this.columns);
    for (const [index, row] of this.rows) {
      if (index >= from && index < end) continue;
      // This cancels the requests, which would delay those for the pictures in view.
      for (const image of row.querySelectorAll("img")) image.removeAttribute("src");
      row.remove();
      this.rows.delete(index);
    }
    for (let index = end - 1; index >= from; index--) this.drawRow(index, scrollTop - top);
    having(this.element, { "aria-activedescendant": this.rows.get(this.active)?.id || "" });
  }

  /**
   * @param {number} index
   * @param {number} shift
   */
  drawRow(index, shift) {
    const item = this.items[index];
    let row = this.rows.get(index);
    if (!row) {
      row = this.options.makeRow(item);
      if (!row.hasAttribute("role")) {
        having(row, { role: "option", "aria-posinset": index + 1,
          "aria-setsize": this.items.length });
      }
      row.id = `row-${rowsMade++}`;
      this.track.insertBefore(row, this.rows.get(index + 1) || null);
      this.rows.set(index, row);
    }
    having(row, { "aria-selected": this.options.isSelected?.(item) ?? index === this.active });
    row.classList.toggle("active", index === this.active);
    Object.assign(row.style, {
      top: `${Math.floor(index / this.columns) * this.cell.height + shift}px`,
      left: `${100 * (index % this.columns) / this.columns}%`,
      width: `${100 / this.columns}%`,
      height: `${this.cell.height}px`,
    });
  }

  /** @param {number} index */
  moveTo(index) {
    this.active = Math.max(0, Math.min(this.items.length - 1, index));
    const top = Math.floor(this.active / this.columns) * this.cell.height;
    const least = (top + this.cell.height - this.element.clientHeight) / this.speed();
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, least), top / this.speed());
    this.onScroll();
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!this.items.length || event.altKey) return;
    const page = Math.max(1, Math.floor(this.element.clientHeight / this.cell.height));
    /** @type {Record<string, number>} */
    const moves = {
      ArrowDown: this.columns, ArrowUp: -this.columns, End: Infinity, Home: -Infinity,
      PageDown: page * this.columns, PageUp: -page * this.columns,
      ...this.cell.width ? { ArrowRight: 1, ArrowLeft: -1 } : {},
    };
    if (event.key in moves) {
      this.moveTo(this.active + moves[event.key]);
      this.options.onMove?.(this.items[this.active], event);
    } else if (event.key === "Enter") {
      this.options.onEnter(this.items[this.active]);
    } else if (event.key === "c" && (event.ctrlKey || event.metaKey) && this.options.table) {
      copyList(this);
    } else {
      return;
    }
    event.preventDefault();
  }
}

/** @type {Map<string, {first: number, active: number}>} the last list of each name at an address */
const listPlaces = new Map();

/**
 * A list whose rows are links. When it is made again, as after Back, it is where it was left.
 * @template T
 * @param {string} label
 * @param {T[]} items
 * @param {(item: T) => Content[]} cellsOf
 * @param {(item: T) => Changes} changesFor what opening the item does
 * @param {Table<T>} table
 * @param {string} owner what the list is about, if the address does not say
 */
function simpleList(label, items, cellsOf, changesFor, table, owner = "") {
  const open = (/** @type {T} */ item) => go(changesFor(item));
  const list = new List({
    label, table, onClick: open, onEnter: open,
    makeRow: (item) => make("div", "row", ...cellsOf(item)),
  });
  const key = `${label}/${owner || viewKey()}`;
  const place = listPlaces.get(key) || { first: 0, active: 0 };
  listPlaces.set(key, place);
  for (const type of ["scroll", "click", "keydown"]) {
    list.element.addEventListener(type,
      () => Object.assign(place, { first: list.first, active: list.active }));
  }
  list.show(items, place);
  return list;
}

/**
 * A titled list for the inspector, which says when it has more rows than it shows.
 * @param {string} label
 * @param {string[]} names
 * @param {(name: string, index: number) => string} noteOf
 */
function assetList(label, names, noteOf = () => "") {
  if (!names.length) return null;
  const list = simpleList(label, names.map((name, index) => [name, noteOf(name, index)]),
    ([name, note]) => [thumbnail(name), nameLabel(name), make("small", "remark quiet", note)],
    ([name]) => catalog.byName.has(name) ? { asset: name } : {},
    { headings: ["Name", "Note"], rowOf: (row) => row }, field("asset"));
  const hidden = names.length - MOST_ROWS_IN_SECTION;
  /** @param {number} rows */
  const fit = (rows) => {
    list.element.style.height = `${Math.min(names.length, rows) * ROW_HEIGHT}px`;
  };
  fit(MOST_ROWS_IN_SECTION + 0.5);
  return make("div", "related",
    make("div", "line", make("h4", "spread", `${label} (${wholeNumbers.format(names.length)})`),
      exportButtons(list)),
    list.element,
    hidden > 0 ? make("p", "more quiet", `Scroll for ${wholeNumbers.format(hidden)} more`) : null);
}
