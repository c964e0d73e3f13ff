// A sound: its whole source as a waveform, on which its range is shown, played and changed.
"use strict";

const FEWEST_FRAMES_IN_VIEW = 32;
const GRIP_REACH = 8;

/**
 * Keeps `pivot` where it is on the screen.
 * @param {Wave} wave
 * @param {number} factor
 * @param {number} pivot
 * @param {number} shift as a fraction of the view
 */
function moveWaveView({ view, sound: { source_frames: all } }, factor, pivot, shift = 0) {
  const before = view.to - view.from;
  const length = Math.min(all, Math.max(FEWEST_FRAMES_IN_VIEW, before / factor));
  view.from = clamped(pivot - (pivot - view.from) * length / before + shift * length, 0,
    all - length);
  view.to = view.from + length;
}

/**
 * The fields for its range and loop. A change is recorded at once.
 * @param {Previewed} asset
 * @param {Wave} wave
 */
function soundFields({ name, type }, { sound, range }) {
  const all = sound.source_frames;
  const inputs = [numberInput("range-from", range.from, { min: 0, max: all - 1 }),
    numberInput("range-to", range.to, { min: 1, max: all })];
  /** @param {string} text */
  const record = (text) => recordFields(`Set ${text} on ${name}`, [name],
    [...type === "sound" ? [] : ["type=sound"], text]);
  /** @param {Stretch} stretch */
  const recordRange = ({ from, to }) => record(to < all ? `range=${from},${to}` : `range=${from}`);
  const loops = tickBox("loop", sound.end === "loops", async (isOn) => {
    if (!await record(`loop=${isOn}`)) loops.checked = !isOn;
  });
  const isMarked = sound.end === "loops" && sound.loop_end - sound.loop_start < sound.frames;
  loops.disabled = isMarked;
  for (const input of inputs) {
    input.addEventListener("change", () => inputs.every((each) => each.reportValidity()) &&
      recordRange({ from: inputs[0].valueAsNumber, to: inputs[1].valueAsNumber }));
  }
  /** @param {Stretch} stretch */
  const showRange = ({ from, to }) =>
    [inputs[0].valueAsNumber, inputs[1].valueAsNumber] = [from, to];
  return { showRange, recordRange, element: make("div", "controls line samples",
    captioned("From", inputs[0]), captioned("To", inputs[1]),
    captioned(isMarked ? "Loop, as the file marks" : "Loop", loops),
    sound.next ? make("span", "quiet", "Then ", assetLink(sound.next)) : null) };
}

/**
 * @typedef {object} SoundDesk
 * @property {Wave} wave
 * @property {HTMLElement} lanes
 * @property {ReturnType<typeof soundPlayer>} player
 * @property {ReturnType<typeof soundFields>} fields
 * @property {() => void} paint
 */

/**
 * @param {SoundDesk} desk
 * @param {MouseEvent} event
 */
function frameUnder({ lanes, wave: { view, sound } }, { clientX }) {
  const x = clientX - lanes.getBoundingClientRect().left - lanes.clientLeft;
  return clamped(Math.round(view.from + x / lanes.clientWidth * (view.to - view.from)), 0,
    sound.source_frames);
}

/**
 * A click moves the playhead. A drag moves one end of the range, or marks a new one.
 * @param {SoundDesk} desk
 * @param {PointerEvent} event
 */
function pressWave(desk, event) {
  const { wave, lanes, player, fields } = desk;
  const { range: before, view } = wave;
  const start = frameUnder(desk, event);
  const reach = GRIP_REACH * (view.to - view.from) / lanes.clientWidth;
  const fixed = Math.abs(start - before.from) <= reach ? before.to
    : Math.abs(start - before.to) <= reach ? before.from : start;
  /** @param {Stretch} range */
  const show = (range) => {
    fields.showRange(wave.range = range);
    desk.paint();
  };
  lanes.focus();
  player.stopAt(start);
  followDrag(event, (move) => {
    const [from, to] = [fixed, frameUnder(desk, move)].sort((a, b) => a - b);
    const isDrag = wave.range !== before || Math.abs(move.x - event.x) >= GRIP_REACH / 2;
    if (from < to && isDrag) show({ from, to });
  }, async () => {
    if (wave.range !== before && !await fields.recordRange(wave.range)) show(before);
  });
}

/**
 * Gives the waveform its keys and its wheel, and returns the buttons that zoom it.
 * @param {SoundDesk} desk
 */
function waveControls(desk) {
  const { wave, lanes, player, paint } = desk;
  const { view } = wave;
  /** @param {number} factor */
  const zoom = (factor) => () => {
    moveWaveView(wave, factor, clamped(player.position(), view.from, view.to));
    paint();
  };
  /** @param {number} shift */
  const seek = (shift) => () =>
    player.stopAt(Math.round(player.position() + shift * (view.to - view.from)));
  /** @type {Record<string, () => unknown>} */
  const actions = {
    " ": player.toggle, "Home": () => player.stopAt(0), "ArrowLeft": seek(-0.05),
    "ArrowRight": seek(0.05), "+": zoom(2), "=": zoom(2), "-": zoom(0.5), "0": zoom(0),
  };
  lanes.addEventListener("pointerdown", (event) => event.button === 0 && pressWave(desk, event));
  lanes.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
  lanes.addEventListener("wheel", (event) => {
    event.preventDefault();
    moveWaveView(wave, 2 ** (-clamped(event.deltaY, -100, 100) / 200), frameUnder(desk, event),
      event.deltaX / lanes.clientWidth);
    paint();
  }, { passive: false });
  return make("div", "line", iconButton("minus", "Zoom out (-)", actions["-"]),
    iconButton("add", "Zoom in (+)", actions["+"]), iconButton("fit", "Fit (0)", actions["0"]));
}

/**
 * @param {Preview} preview
 * @param {Sound} sound
 */
async function soundPreview({ asset, memory, signal }, sound) {
  const { rate, source_frames: all, first_frame: first } = sound;
  if (!all) return [make("p", "empty", "This sound has no samples.")];
  const view = memory.view = memory.view?.to <= all ? memory.view : { from: 0, to: all };
  /** @type {Wave} */
  const wave = { sound, view, samples: await fetchSamples(asset),
    range: { from: first, to: first + sound.frames },
    loop: sound.end === "loops" ? { from: first + sound.loop_start, to: first + sound.loop_end }
      : null };
  const [canvas, playhead] = [make("canvas", ""), make("div", "playhead")];
  const clock = make("span", "clock mono spread");
  const lanes = having(make("div", "waveform card", canvas, playhead),
    { tabindex: 0, "aria-label": "Waveform" });
  const toggle = having(button("", () => player.toggle(), "primary square"),
    { "data-key": "play" });
  const fields = soundFields(asset, wave);
  const player = soundPlayer(wave, signal, (frame, isPlaying) => {
    playhead.style.left = `${100 * (frame - view.from) / (view.to - view.from)}%`;
    clock.textContent = `${clockText((frame - first) / rate)} / ${clockText(sound.frames / rate)}`;
    showPlaying(toggle, isPlaying);
  });

  function paint() {
    drawWave(canvas, wave, lanes.clientWidth, lanes.clientHeight);
    player.refresh();
  }

  const theme = new MutationObserver(paint);
  theme.observe(document.documentElement, { attributeFilter: ["class"] });
  signal.addEventListener("abort", () => theme.disconnect());
  whenLaidOut(lanes, signal, paint);
  return [
    make("div", "toolbar", toggle, clock, fields.element,
      waveControls({ wave, lanes, player, fields, paint })),
    make("div", "wave-room", lanes),
    make("div", "hints",
      make("span", "quiet clipped", "Space plays. Click to move, and drag to set the range."),
      make("span", "readout clipped", `${wholeNumbers.format(rate)} Hz, ` +
        `${counted(sound.channels, "channel")}, ${counted(sound.frames, "sample")}`))];
}
