// Selecting a sheet's pieces over its picture, by mouse and by keyboard.
"use strict";

/**
 * @typedef {object} CellPicker
 * @property {Piece[]} pieces
 * @property {Piece} [cursor] where the arrow keys start from
 * @property {Piece} [anchor] where Shift extends from
 * @property {Piece} [hovered]
 * @property {{box: Box, pieces: Set<Piece>}} [sweep] a drag that has not ended
 * @property {() => Piece[]} chosen
 * @property {(wanted: Iterable<Piece>) => void} commit with none, the sheet itself is selected
 */

/**
 * @param {Piece[]} kept
 * @param {Piece[]} changed are added, or taken away if the first is there already
 */
function toggledPieces(kept, changed) {
  const result = new Set(kept);
  const isRemoving = result.has(changed[0]);
  for (const piece of changed) result[isRemoving ? "delete" : "add"](piece);
  return result;
}

/**
 * @param {CellPicker} picker
 * @param {CanvasStage} view
 * @param {PointerEvent} event
 */
function pickByPointer(picker, view, event) {
  const { pieces, anchor, commit } = picker;
  const start = view.pointAt(event);
  const kept = event.ctrlKey || event.metaKey ? picker.chosen() : [];
  const hit = pieceAt(pieces, start);
  picker.cursor = hit || picker.cursor;
  if (event.shiftKey && hit && anchor) {
    const [from, to] = [pieces.indexOf(anchor), pieces.indexOf(hit)];
    const run = pieces.slice(Math.min(from, to), Math.max(from, to) + 1);
    event.preventDefault();
    commit([...kept, ...from > to ? run.reverse() : run]);
    return;
  }
  picker.anchor = picker.cursor;
  followDrag(event, (move) => {
    const box = boxAround([start, view.pointAt(move)].map(pixelAt));
    picker.sweep =
      { box, pieces: toggledPieces(kept, pieces.filter((piece) => boxesMeet(piece, box))) };
    view.repaint();
  }, () => {
    commit(picker.sweep?.pieces || []);
    picker.sweep = undefined;
  });
}

/**
 * Returns whether it took the key.
 * @param {CellPicker} picker
 * @param {KeyboardEvent} event
 */
function pickByKey(picker, { key, shiftKey, ctrlKey, metaKey }) {
  const { pieces, cursor, commit } = picker;
  const isAdding = ctrlKey || metaKey;
  const next = key === "Home" ? pieces[0] : key === "End" ? pieces[pieces.length - 1]
    : ARROW_STEPS[key] && (cursor ? pieceBeside(pieces, cursor, ARROW_STEPS[key]) : pieces[0]);
  if (next) {
    const anchor = picker.anchor = shiftKey && picker.anchor || next;
    const box = boxAround([anchor, picker.cursor = next]);
    if (isAdding) return true;
    commit(anchor === next ? [next] : pieces.filter((piece) => boxesMeet(piece, box)));
  } else if (key === " ") {
    commit(toggledPieces(picker.chosen(), [picker.cursor = cursor || pieces[0]]));
  } else if (key.toLowerCase() === "a" && isAdding) {
    commit(pieces);
  } else if (key === "Enter" && cursor) {
    openViewer(cursor.name);
  } else {
    return false;
  }
  return true;
}

/**
 * @param {Preview} preview
 * @param {() => void} repaint
 */
function cellPicker({ asset, memory }, repaint) {
  const { pieces } = /** @type {Sheet} */ (asset.sheet);
  const byName = new Map(pieces.map((piece) => [piece.name, piece]));
  const cursor = byName.get(memory.cursor || selection.lead);
  /** @type {CellPicker} */
  const picker = {
    pieces, cursor, anchor: cursor,
    chosen: () => [...selection.names].flatMap((name) => byName.get(name) || []),
    commit(wanted) {
      const names = [...wanted].map(({ name }) => name);
      memory.cursor = picker.cursor?.name;
      choose(names.length ? names : [asset.name], memory.cursor);
      repaint();
    },
  };
  return picker;
}

/**
 * @param {Workbench} bench
 * @returns {PictureTool}
 */
function cellsTool({ preview, view, readout, signal }) {
  const { asset, memory } = preview;
  const picker = cellPicker(preview, view.repaint);
  const player = selectionPlayer(memory, signal);
  const tally = having(make("span", "cell-count quiet"), { role: "status" });

  /** @type {(text: string, key: string, usual: boolean) => HTMLElement} */
  const setting = (text, key, usual) =>
    captioned(text, tickBox(key, memory[key] = memory[key] ?? usual, (isOn) => {
      memory[key] = isOn;
      view.repaint();
    }));

  /** @param {Piece | undefined} piece */
  function describe(piece) {
    readout.textContent = piece
      ? [`#${pieceLabel(piece, asset)}`, ...catalog.byName.get(piece.name)?.tags || []].join("  ")
      : "";
  }

  /** @param {Brush} brush */
  function draw(brush) {
    const { pieces, sweep, hovered, cursor } = picker;
    const shown = sweep ? [...sweep.pieces] : picker.chosen();
    drawPieces(brush, asset, new Set(shown.map(({ name }) => name)), memory.hasGrid);
    brush.context.beginPath();
    for (const box of [sweep?.box || hovered, document.activeElement === view.stage && cursor]) {
      if (box) brush.context.rect(...onScreen(box, brush.scale));
    }
    strokeEdged(brush.context, "#fff", 1);
    const text = (shown.length ? `${wholeNumbers.format(shown.length)} of ` : "") +
      counted(pieces.length, asset.sheet?.cell ? "cell" : "frame");
    if (tally.textContent !== text) tally.textContent = text;
    if (!sweep) player.show(memory.animates ? shown : []);
  }

  return {
    controls: [tally, button("All", () => picker.commit(picker.pieces), "small"),
      button("None", () => picker.commit([]), "small"), make("span", "spread"),
      setting("Grid", "hasGrid", true),
      setting("Animate selection", "animates", asset.type === "spritesheet")],
    inset: player.element,
    hint: "Click or drag to select, or use the arrow keys. Ctrl adds, and Shift extends.",
    draw,
    press: (event) => pickByPointer(picker, view, event),
    key(event) {
      if (!pickByKey(picker, event)) return false;
      if (picker.cursor) view.reveal(picker.cursor);
      describe(picker.cursor);
      return true;
    },
    hover: (point) => describe(picker.hovered = point ? pieceAt(picker.pieces, point) : undefined),
    open: () => picker.hovered && openViewer(picker.hovered.name),
    menu(event) {
      const { hovered } = picker;
      event.preventDefault();
      if (hovered && !selection.names.has(hovered.name)) picker.commit([hovered]);
      showMenu(menuFor({ assets: selectedAssets(), folder: null }), event.clientX, event.clientY);
    },
  };
}
