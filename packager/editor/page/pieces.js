// Finding and marking the pieces of a sheet in its picture.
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

/** @param {Point} point */
function pixelAt({ x, y }) {
  return { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 };
}

/**
 * @param {Piece[]} pieces
 * @param {Point} point
 */
function pieceAt(pieces, point) {
  const pixel = pixelAt(point);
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
