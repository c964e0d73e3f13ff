// Selecting a sheet's pieces over its picture, by mouse and by keyboard.
"use strict";

const OUTLINE_COLOUR = "rgba(12, 14, 17, 0.55)";
const LEAST_OUTLINED = 6;
const LEAST_NUMBERED = 22;

/**
 * What follows the "#" in its name.
 * @param {Piece} piece
 * @param {Previewed} sheet
 */
function pieceLabel(piece, sheet) {
  return piece.name.slice(sheet.name.length + 1);
}

/**
 * @param {Piece[]} pieces
 * @param {Point} point
 */
function pieceAt(pieces, { x, y }) {
  const pixel = { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 };
  return pieces.find((piece) => boxesMeet(piece, pixel));
}

/**
 * The nearest piece in a direction, preferring one that is straight ahead.
 * @param {Piece[]} pieces
 * @param {Piece} from
 * @param {number[]} step
 */
function pieceBeside(pieces, from, [stepX, stepY]) {
  let [best, least] = [from, Infinity];
  for (const piece of pieces) {
    const x = piece.x + piece.width / 2 - from.x - from.width / 2;
    const y = piece.y + piece.height / 2 - from.y - from.height / 2;
    const [ahead, aside] = [x * stepX + y * stepY, Math.abs(x * stepY + y * stepX)];
    if (ahead > 0 && ahead + 3 * aside < least) [best, least] = [piece, ahead + 3 * aside];
  }
  return best;
}

/**
 * Outlines and numbers the pieces. A dot marks one that has more tags than its sheet.
 * @param {Brush} brush
 * @param {Previewed} sheet
 * @param {Set<string>} chosen
 * @param {boolean} hasGrid without it, only the chosen ones are marked
 */
function drawPieces({ context, scale, visible }, sheet, chosen, hasGrid = true) {
  const inherited = catalog.byName.get(sheet.name)?.tags.join();
  for (const piece of sheet.sheet?.pieces || []) {
    if (!boxesMeet(piece, visible)) continue;
    const [x, y, width, height] = onScreen(piece, scale);
    const side = Math.min(piece.width, piece.height) * scale;
    if (hasGrid && side >= LEAST_OUTLINED) {
      Object.assign(context, { strokeStyle: OUTLINE_COLOUR, lineWidth: 1 });
      context.strokeRect(x + 0.5, y + 0.5, width, height);
    }
    if (chosen.has(piece.name)) {
      Object.assign(context, { fillStyle: MARK_WASH, strokeStyle: MARK_COLOUR, lineWidth: 2 });
      context.fillRect(x, y, width, height);
      if (side >= LEAST_OUTLINED) context.strokeRect(x + 1, y + 1, width - 2, height - 2);
    }
    if (!hasGrid) continue;
    if (side >= LEAST_NUMBERED) drawCaption(context, pieceLabel(piece, sheet), x + 1, y + 1, width);
    if (side >= 2 * LEAST_OUTLINED && catalog.byName.get(piece.name)?.tags.join() !== inherited) {
      context.beginPath();
      context.arc(x + width - 6, y + height - 6, 1.5, 0, 2 * Math.PI);
      strokeEdged(context, POINT_COLOUR, 3);
    }
  }
}

/**
 * @param {Workbench} bench
 * @returns {PictureTool}
 */
function cellsTool({ preview, view, readout, signal }) {
  const { asset, memory } = preview;
  const { pieces } = /** @type {Sheet} */ (asset.sheet);
  const byName = new Map(pieces.map((piece) => [piece.name, piece]));
  const chosen = () => [...selection.names].flatMap((name) => byName.get(name) || []);
  const player = selectionPlayer(memory, signal);
  const tally = having(make("span", "cell-count quiet"), { role: "status" });
  memory.animates = memory.animates ?? asset.type === "spritesheet";
  let cursor = byName.get(memory.cursor) || chosen()[0];
  let anchor = cursor;
  /** @type {{box: Box, pieces: Set<Piece>} | null} */
  let sweep = null;
  /** @type {Piece | undefined} */
  let hovered;

  /** @param {Piece | undefined} piece */
  function describe(piece) {
    readout.textContent = piece
      ? [`#${pieceLabel(piece, asset)}`, ...catalog.byName.get(piece.name)?.tags || []].join("  ")
      : "";
  }

  /** @param {Iterable<Piece>} wanted with none, the sheet itself is selected */
  function commit(wanted) {
    const names = [...wanted].map(({ name }) => name);
    memory.cursor = cursor?.name;
    choose(names.length ? names : [asset.name], memory.cursor);
    view.repaint();
  }

  /** @param {Box} box */
  const within = (box) => pieces.filter((piece) => boxesMeet(piece, box));

  /**
   * @param {Piece[]} kept
   * @param {Piece[]} changed are added, or taken away if the first is there already
   */
  function toggled(kept, changed) {
    const result = new Set(kept);
    const isRemoving = result.has(changed[0]);
    for (const piece of changed) result[isRemoving ? "delete" : "add"](piece);
    return result;
  }

  /** @param {PointerEvent} event */
  function press(event) {
    const start = view.pointAt(event);
    const kept = event.ctrlKey || event.metaKey ? chosen() : [];
    const hit = pieceAt(pieces, start);
    cursor = hit || cursor;
    if (event.shiftKey && hit && anchor) {
      const [from, to] = [pieces.indexOf(anchor), pieces.indexOf(hit)];
      const run = pieces.slice(Math.min(from, to), Math.max(from, to) + 1);
      event.preventDefault();
      return commit([...kept, ...from > to ? run.reverse() : run]);
    }
    anchor = cursor;
    return followDrag(event, (move) => {
      const box = boxAround([start, view.pointAt(move)].map(({ x, y }) =>
        ({ x, y, width: 0.001, height: 0.001 })));
      sweep = { box, pieces: toggled(kept, within(box)) };
      view.repaint();
    }, () => {
      commit(sweep?.pieces || []);
      sweep = null;
    });
  }

  /** @param {KeyboardEvent} event */
  function key({ key: name, shiftKey, ctrlKey, metaKey }) {
    const isAdding = ctrlKey || metaKey;
    const ends = { Home: pieces[0], End: pieces[pieces.length - 1] };
    const next = name === "Home" || name === "End" ? ends[name]
      : ARROW_STEPS[name] && (cursor ? pieceBeside(pieces, cursor, ARROW_STEPS[name]) : pieces[0]);
    if (next) {
      cursor = next;
      anchor = shiftKey && anchor || cursor;
      if (!isAdding) commit(anchor === cursor ? [cursor] : within(boxAround([anchor, cursor])));
      view.reveal(cursor);
      describe(cursor);
    } else if (name === " ") {
      cursor = cursor || pieces[0];
      commit(toggled(chosen(), [cursor]));
    } else if (name.toLowerCase() === "a" && isAdding) commit(pieces);
    else if (name === "Enter" && cursor) openViewer(cursor.name);
    else return false;
    return true;
  }

  /** @param {Brush} brush */
  function draw(brush) {
    const { context, scale } = brush;
    const shown = sweep ? [...sweep.pieces] : chosen();
    drawPieces(brush, asset, new Set(shown.map(({ name }) => name)), !memory.hidesGrid);
    for (const box of [sweep?.box || hovered, document.activeElement === view.stage && cursor]) {
      if (!box) continue;
      context.beginPath();
      context.rect(...onScreen(box, scale));
      strokeEdged(context, "#fff", 1);
    }
    tally.textContent = (shown.length ? `${wholeNumbers.format(shown.length)} of ` : "") +
      counted(pieces.length, asset.sheet?.cell ? "cell" : "frame");
    if (!sweep) player.show(memory.animates ? shown : []);
  }

  return {
    controls: [tally, button("All", () => commit(pieces), "small"),
      button("None", () => commit([]), "small"), make("span", "spread"),
      captioned("Grid", tickBox("grid", !memory.hidesGrid, (isOn) => {
        memory.hidesGrid = !isOn;
        view.repaint();
      })),
      captioned("Animate selection", tickBox("animate", memory.animates, (isOn) => {
        memory.animates = isOn;
        view.repaint();
      }))],
    inset: player.element,
    hint: "Click or drag to select, or use the arrow keys. Ctrl adds, and Shift extends.",
    draw, press, key,
    hover: (point) => describe(hovered = point ? pieceAt(pieces, point) : undefined),
    open: () => hovered && openViewer(hovered.name),
    menu(event) {
      event.preventDefault();
      if (hovered && !selection.names.has(hovered.name)) commit([cursor = anchor = hovered]);
      showMenu(menuFor({ assets: selectedAssets(), folder: null }), event.clientX, event.clientY);
    },
  };
}
