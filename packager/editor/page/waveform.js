// Draws a sound's samples, with the part that ships and the part that loops.
"use strict";

/**
 * @typedef {{from: number, to: number}} Stretch of sample frames; `to` is the first left out
 *
 * @typedef {object} Wave
 * @property {Int16Array} samples interleaved
 * @property {Sound} sound
 * @property {Stretch} view
 * @property {Stretch} range
 * @property {Stretch | null} loop
 */

const RULER_HEIGHT = 24;

/**
 * @param {number} seconds
 * @param {number} decimals
 */
function clockText(seconds, decimals = 3) {
  const rounded = Number(seconds.toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals);
  return `${Math.floor(rounded / 60)}:${rounded % 60 < 10 ? "0" : ""}${rest}`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Wave} wave
 * @param {number} width
 */
function drawRuler(context, { view, sound }, width) {
  const [from, length] = [view.from / sound.rate, (view.to - view.from) / sound.rate];
  const least = length * 90 / width;
  const power = Math.floor(Math.log10(least));
  const step = 10 ** power * ([1, 2, 5].find((each) => each * 10 ** power >= least) || 10);
  for (let tick = Math.ceil(from / step); tick * step < from + length; tick++) {
    const x = Math.round((tick * step - from) / length * width);
    context.fillRect(x, RULER_HEIGHT - 12, 1, 12);
    context.fillText(clockText(tick * step, Math.max(0, -power)), x + 4, RULER_HEIGHT - 7);
  }
}

/**
 * A bar for each column, from its lowest sample to its highest and on to the next column's first.
 * @param {CanvasRenderingContext2D} context
 * @param {Wave} wave
 * @param {number} channel
 * @param {Box} lane
 * @param {(frame: number) => string} colourAt
 */
function drawChannel(context, { samples, sound, view }, channel, lane, colourAt) {
  const perColumn = (view.to - view.from) / lane.width;
  const [middle, unit] = [lane.y + lane.height / 2, lane.height * 0.46 / 32768];
  for (let x = 0; x < lane.width; x++) {
    const first = Math.floor(view.from + x * perColumn);
    const last = Math.min(sound.source_frames - 1, Math.floor(view.from + (x + 1) * perColumn));
    let [low, high] = [32767, -32768];
    for (let frame = first; frame <= last; frame++) {
      const sample = samples[frame * sound.channels + channel];
      if (sample < low) low = sample;
      if (sample > high) high = sample;
    }
    context.fillStyle = colourAt(first);
    context.fillRect(x, middle - high * unit - 0.5, 1, (high - low) * unit + 1);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Wave} wave
 * @param {number} width
 * @param {number} height
 */
function drawWave(canvas, wave, width, height) {
  const { view, range, loop, sound } = wave;
  const context = freshContext(canvas, width, height);
  const style = getComputedStyle(canvas);
  const [accent, chosen, quiet, tight, line] = ["accent", "chosen", "quiet", "tight", "line"]
    .map((name) => style.getPropertyValue(`--${name}`));
  /** @param {Stretch} stretch */
  const ends = ({ from, to }) => [from, to].map((frame) =>
    clamped(Math.round((frame - view.from) / (view.to - view.from) * width), -9, width + 9));
  const [left, right] = ends(range);
  const laneHeight = (height - RULER_HEIGHT) / sound.channels;

  context.font = "11px system-ui, sans-serif";
  context.fillStyle = chosen;
  context.fillRect(left, RULER_HEIGHT, right - left, height);
  context.fillStyle = quiet;
  drawRuler(context, wave, width);
  for (let channel = 0; channel < sound.channels; channel++) {
    const lane = { x: 0, y: RULER_HEIGHT + channel * laneHeight, width, height: laneHeight };
    context.fillStyle = line;
    context.fillRect(0, Math.round(lane.y), width, 1);
    drawChannel(context, wave, channel, lane,
      (frame) => frame >= range.from && frame < range.to ? accent : `${quiet}70`);
  }
  context.fillStyle = accent;
  for (const [x, grip] of [[left, left], [right - 2, right - 8]]) {
    context.fillRect(x, RULER_HEIGHT, 2, height);
    context.fillRect(grip, height - 22, 8, 22);
  }
  if (!loop) return;
  const [start, end] = ends(loop);
  context.fillStyle = tight;
  context.fillRect(start, RULER_HEIGHT, end - start, 16);
  for (const x of [start, end - 1]) context.fillRect(x, RULER_HEIGHT, 1, height);
  context.fillStyle = style.getPropertyValue("--card");
  if (end - start > 40) context.fillText("Loop", Math.max(0, start) + 6, RULER_HEIGHT + 12);
}
