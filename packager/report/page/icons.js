// Line drawings on a grid of 16 by 16, and the small pictures of assets.
"use strict";

/** @type {Record<string, string>} */
const ICONS = {
  add: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.5 3.5L13 4.5",
  left: "M10 3L5 8l5 5",
  right: "M6 3l5 5-5 5",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  play: "M5 3l8 5-8 5z",
  pause: "M5 3v10M11 3v10",
  stop: "M4 4h8v8H4z",
  search: "M11 7a4 4 0 11-8 0 4 4 0 018 0zM10 10l3.5 3.5",
  filter: "M2 3h12L9.5 8.5V13l-3-1.5v-3z",
  folder: "M1.5 3.5h4.5l1.5 1.5h7v8h-13z",
  file: "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3",
  sound: "M2 7v2M4.4 5v6M6.8 2.5v11M9.2 5.5v5M11.6 4v8M14 7v2",
  grid: "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
  list: "M2.5 4h11M2.5 8h11M2.5 12h11",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  edit: "M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8zM9.3 4.2l2.5 2.5",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  download: "M8 2v8M5 7l3 3 3-3M3 13.5h10",
  upload: "M8 10V2M5 5l3-3 3 3M3 13.5h10",
  tag: "M2.5 2.5h5l6 6-5 5-6-6zM5.5 5.5h.1",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h.1",
  sun: "M10.5 8a2.5 2.5 0 11-5 0 2.5 2.5 0 015 0zM8 1.5v1M8 13.5v1M1.5 8h1" +
    "M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  moon: "M13.5 9.5A5.7 5.7 0 116.5 2.5a5 5 0 007 7z",
};

/** @param {string} name */
function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const drawing = document.createElementNS(space, "svg");
  drawing.append(having(document.createElementNS(space, "path"), { d: ICONS[name] }));
  return having(drawing,
    { "class": `icon ${name}-icon`, viewBox: "0 0 16 16", "aria-hidden": true });
}

const LEAST_SHARP_SCALE = 1.4;
const MOST_PIECES_SHOWN_WHOLE = 100;

/** @param {string} url */
function pictureAt(url) {
  // The inspector's requests go first.
  const image = having(make("img", ""),
    { alt: "", draggable: false, fetchpriority: "low", src: url });
  image.addEventListener("load", () => {
    // Smoothing would blur pixel art.
    const { naturalWidth, naturalHeight, width, height } = image;
    const scale = Math.min(width / naturalWidth, height / naturalHeight);
    image.classList.toggle("pixels", scale >= LEAST_SHARP_SCALE);
  });
  return image;
}

/**
 * Four pieces stand for a sheet that has too many to make out.
 * @param {string} sheet
 */
function sampledPieces(sheet) {
  const pieces = piecesOf(sheet).filter(({ stamp }) => stamp);
  if (pieces.length <= MOST_PIECES_SHOWN_WHOLE) return null;
  return [1, 3, 5, 7].map((eighth) => pieces[Math.floor(pieces.length * eighth / 8)]);
}

/**
 * The asset's picture, or else its extension.
 * @param {string} name
 */
function thumbnail(name) {
  const asset = catalog.byName.get(name);
  const frame = having(make("span", "thumbnail"), { "aria-hidden": true });
  const showExtension = () => {
    const drawing = name.endsWith("/") ? "folder" : asset && mediumOf(asset) === "sound" ? "sound"
      : "file";
    frame.className = `thumbnail ${drawing}-kind`;
    frame.replaceChildren(icon(drawing), make("i", "", /\.(\w{1,6})$/.exec(name)?.[1] || ""));
  };
  if (!asset?.stamp) {
    showExtension();
    return frame;
  }
  const sample = sampledPieces(name);
  frame.classList.add("chequered", sample ? "sample" : "whole");
  frame.append(...(sample || [asset]).map((shown) => pictureAt(source.thumbnailUrl(shown))));
  frame.addEventListener("error", showExtension, true);
  return frame;
}
