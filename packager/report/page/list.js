// A list of any length, of which only the rows in view exist.
"use strict";

const ROW_HEIGHT = 40;
const TALLEST_ELEMENT = 8e6; // browsers cut off taller ones, so longer lists scroll faster
let listsMade = 0;

/**
 * One tab stop. The arrow, Page, Home and End keys move in it, and Enter opens a row.
 * @template T
 * @param {string} label
 * @param {T[]} items
 * @param {(item: T) => Content[]} cellsOf
 * @param {(item: T) => Changes} changesFor what opening the item does
 */
function virtualList(label, items, cellsOf, changesFor) {
  const id = `list-${listsMade++}`;
  const fullHeight = items.length * ROW_HEIGHT;
  const height = Math.min(fullHeight, TALLEST_ELEMENT);
  const track = make("div", "track");
  const list = having(make("div", "list", track),
    { role: "listbox", tabindex: 0, "aria-label": label });
  track.style.height = `${height}px`;
  let active = 0;

  function speed() {
    if (height === fullHeight) return 1;
    return (fullHeight - list.clientHeight) / (height - list.clientHeight);
  }

  /** @param {number} index */
  function makeRow(index) {
    return having(make("div", "row", ...cellsOf(items[index])), {
      id: `${id}-${index}`, role: "option", "aria-selected": index === active,
      "aria-posinset": index + 1, "aria-setsize": items.length,
    });
  }

  function draw() {
    const top = list.scrollTop * speed();
    const first = Math.floor(top / ROW_HEIGHT);
    const end = Math.min(items.length, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 4);
    const rows = [];
    for (let index = Math.max(0, first - 3); index < end; index++) {
      const row = makeRow(index);
      row.style.top = `${index * ROW_HEIGHT - top + list.scrollTop}px`;
      row.addEventListener("click", () => open(index));
      rows.push(row);
    }
    track.replaceChildren(...rows);
    list.setAttribute("aria-activedescendant", `${id}-${active}`);
  }

  /** @param {number} index */
  function moveTo(index) {
    active = Math.max(0, Math.min(items.length - 1, index));
    const top = active * ROW_HEIGHT;
    const least = (top + ROW_HEIGHT - list.clientHeight) / speed();
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), top / speed());
    draw();
  }

  /** @param {number} index */
  function open(index) {
    moveTo(index);
    go(changesFor(items[index]));
  }

  list.addEventListener("keydown", (event) => {
    const page = Math.floor(list.clientHeight / ROW_HEIGHT);
    /** @type {Record<string, number>} */
    const moves = {
      ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity,
    };
    if (event.key in moves) moveTo(active + moves[event.key]);
    else if (event.key === "Enter" && items.length) open(active);
    else return;
    event.preventDefault();
  });
  list.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(list);
  return list;
}

/** @param {number} asset */
function selecting(asset) {
  return { asset: report.names[asset] };
}
