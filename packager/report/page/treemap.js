// Groups as rectangles whose areas are their bytes, nested as deep as there is room.
"use strict";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const SMALLEST_TILE = 500; // square pixels; smaller groups share one tile
const LEADERS = 200; // but this many of the largest may be a fifth of that
const TILE_HEADING = 24;
const HUES = 6;

/**
 * The class that colours the group at this place in its level.
 * @param {Group} group
 * @param {number} rank
 */
function hueOf(group, rank) {
  return group.kind === "other" ? "hue-none" : `hue-${rank % HUES}`;
}

/**
 * @param {Group[]} groups largest first
 * @param {Box} box
 */
function withoutSpecks(groups, box) {
  const least = sum(groups, (group) => group.bytes) * SMALLEST_TILE / (box.width * box.height);
  const shown = groups.filter(
    (group, rank) => group.bytes > 0 && group.bytes >= (rank < LEADERS ? least / 5 : least));
  const rest = groups.slice(shown.length).filter((group) => group.bytes > 0);
  if (rest.length < 2) return [...shown, ...rest];
  const label = `${wholeNumbers.format(rest.length)} smaller`;
  return [...shown, otherBytes(label, sum(rest, (group) => group.bytes))];
}

/**
 * The squarified layout of Bruls, Huizing and van Wijk: fills a strip along the shorter side for as
 * long as that makes its tiles more square.
 * @param {number[]} weights
 * @param {Box} box
 */
function squarify(weights, box) {
  const scale = box.width * box.height / sum(weights, (weight) => weight);
  const areas = weights.map((weight) => weight * scale);
  /** @type {Box[]} */
  const boxes = [];
  let { x, y, width, height } = box;
  for (let first = 0, end = 0; first < areas.length; first = end) {
    const side = Math.min(width, height);
    let total = 0;
    for (let worst = Infinity; end < areas.length; total += areas[end++]) {
      const square = ((total + areas[end]) / side) ** 2;
      const ratio = Math.max(...[areas[first], areas[end]].map(
        (area) => Math.max(area / square, square / area)));
      if (ratio > worst) break;
      worst = ratio;
    }
    const depth = total / side;
    const isColumn = width > height;
    let along = 0;
    for (const area of areas.slice(first, end)) {
      boxes.push(isColumn ? { x, y: y + along, width: depth, height: area / depth }
        : { x: x + along, y, width: area / depth, height: depth });
      along += area / depth;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return boxes;
}

/**
 * @param {Group[]} groups
 * @param {Box} box
 */
function layOut(groups, box) {
  const shown = withoutSpecks(groups, box);
  return squarify(shown.map((group) => group.bytes), box)
    .map((place, rank) => ({ group: shown[rank], place }));
}

/**
 * @param {Group} group
 * @param {Box} box
 * @param {string} className
 */
function tile(group, box, className) {
  const element = group.kind === "other" ? make("div", className)
    : having(link(opening(group), className), { tabindex: -1 });
  element.title = `${group.label}\n${sizeText(group.bytes)}`;
  const hasLabel = box.width > 52 && box.height > 22;
  if (hasLabel) {
    const hasSize = box.height > 42 && box.width > (group.kind === "group" ? 130 : 68);
    element.append(make("span", "label", make("b", "", group.label),
      hasSize ? sizeLabel(group.bytes) : null));
  }
  if (group.kind === "asset" && shipping.assets[group.members[0]].stamp &&
      Math.min(box.width, box.height - (hasLabel ? 40 : 0)) > 20) {
    element.append(thumbnail(nameAt(group.members[0])));
  }
  Object.assign(element.style, {
    left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px`,
  });
  return element;
}

/**
 * The list beside it offers the same to the keyboard and to screen readers.
 * @param {Group[]} groups
 * @param {(group: Group) => Group[]} partsOf
 */
function treemap(groups, partsOf) {
  const map = having(make("div", "treemap"), { "aria-hidden": true });
  new ResizeObserver(() => {
    const whole = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
    map.replaceChildren();
    if (!whole.width || !whole.height) return;
    const queue = layOut(groups, whole).map(
      (part, rank) => ({ ...part, hue: hueOf(part.group, rank), depth: 0 }));
    for (const { group, place, hue, depth } of queue) {
      const isOpen = group.kind === "group" && place.width > 90 && place.height > 70;
      const look = `${depth ? "inner" : ""} ${isOpen ? "open" : ""} ${depth % 2 ? "odd" : ""}`;
      map.append(tile(group, place, `tile ${hue} ${look}`));
      if (!isOpen) continue;
      const inside = {
        x: place.x + 4, y: place.y + TILE_HEADING,
        width: place.width - 8, height: place.height - TILE_HEADING - 4,
      };
      queue.push(...layOut(partsOf(group), inside).map(
        (part) => ({ ...part, hue, depth: depth + 1 })));
    }
  }).observe(map);
  return map;
}
