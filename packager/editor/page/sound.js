// A sound: its whole source as a waveform, on which its range is shown, played and changed.
"use strict";

const WAV_HEADER_SIZE = 44;
const FEWEST_FRAMES_IN_VIEW = 32;
const GRIP_REACH = 8;

/** @param {Previewed} asset */
async function fetchSamples({ name, stamp }) {
  const response = await fetch(server.url("sound", { name, whole: 1, stamp })).catch(() => {
    throw new Refusal(0, []);
  });
  if (!response.ok) throw new Refusal(response.status, (await response.json()).messages);
  return new Int16Array(await response.arrayBuffer(), WAV_HEADER_SIZE);
}

/**
 * The range alone, as a game would have it.
 * @param {Wave} wave
 */
function audioBufferOf({ samples, sound: { channels, rate }, range }) {
  const length = range.to - range.from;
  const buffer = new AudioBuffer({ length, numberOfChannels: channels, sampleRate: rate });
  for (let channel = 0; channel < channels; channel++) {
    const values = buffer.getChannelData(channel);
    for (let frame = 0; frame < length; frame++) {
      values[frame] = samples[(range.from + frame) * channels + channel] / 32768;
    }
  }
  return buffer;
}

/**
 * @param {Wave} wave
 * @param {AbortSignal} signal
 * @param {(frame: number, isPlaying: boolean) => void} show
 */
function soundPlayer(wave, signal, show) {
  const { rate } = wave.sound;
  /** @type {AudioContext | undefined} */
  let audio;
  /** @type {AudioBufferSourceNode | null} */
  let voice = null;
  let position = wave.range.from;

  /** @param {number} frame */
  function stopAt(frame) {
    voice?.stop();
    voice = null;
    show(position = clamped(frame, wave.range.from, wave.range.to), false);
  }

  function play() {
    const { range, loop } = wave;
    const clock = audio = audio || new AudioContext();
    const from = position < (loop || range).to ? position : range.from;
    const [started, secondsTo] = [clock.currentTime, (frame = 0) => (frame - range.from) / rate];
    const mine = voice = new AudioBufferSourceNode(clock, { buffer: audioBufferOf(wave),
      ...loop && { loop: true, loopStart: secondsTo(loop.from), loopEnd: secondsTo(loop.to) } });
    mine.connect(clock.destination);
    mine.addEventListener("ended", () => voice === mine && stopAt(range.from));
    mine.start(0, secondsTo(from));
    (function follow() {
      if (voice !== mine) return;
      const frame = from + Math.round((clock.currentTime - started) * rate);
      position = loop && frame >= loop.to ? loop.from + (frame - loop.from) % (loop.to - loop.from)
        : Math.min(frame, range.to);
      show(position, true);
      requestAnimationFrame(follow);
    })();
  }

  signal.addEventListener("abort", () => {
    voice = null;
    audio?.close();
  });
  return {
    stopAt,
    toggle: () => voice ? stopAt(position) : attempt(async () => play()),
    refresh: () => show(position, Boolean(voice)),
    position: () => position,
  };
}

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
  return { inputs, recordRange, element: make("div", "controls line samples",
    captioned("From", inputs[0]), captioned("To", inputs[1]),
    captioned(isMarked ? "Loop, as the file marks" : "Loop", loops),
    sound.next ? make("span", "quiet", "Then ", assetLink(sound.next)) : null) };
}

/**
 * @param {Preview} preview
 * @param {Sound} sound
 */
async function soundPreview({ asset, memory, signal }, sound) {
  const { rate, source_frames: all, first_frame: first } = sound;
  if (!all) return [make("p", "empty", "This sound has no samples.")];
  const shipped = { from: first, to: first + sound.frames };
  /** @type {Wave} */
  const wave = { sound, samples: await fetchSamples(asset), range: shipped,
    view: memory.view = memory.view?.to <= all ? memory.view : { from: 0, to: all },
    loop: sound.end === "loops" ? { from: first + sound.loop_start, to: first + sound.loop_end }
      : null };
  const { view } = wave;
  const [canvas, playhead, clock] = [make("canvas", ""), make("div", "playhead"),
    make("span", "clock mono")];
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

  /** @param {MouseEvent} event */
  function frameAt({ clientX }) {
    const { left, width } = canvas.getBoundingClientRect();
    const frame = view.from + (clientX - left) / width * (view.to - view.from);
    return clamped(Math.round(frame), 0, all);
  }

  /** @param {PointerEvent} event a click moves the playhead; a drag moves an end of the range */
  function press(event) {
    const start = frameAt(event);
    const reach = GRIP_REACH * (view.to - view.from) / lanes.clientWidth;
    const fixed = Math.abs(start - shipped.from) <= reach ? shipped.to
      : Math.abs(start - shipped.to) <= reach ? shipped.from : start;
    lanes.focus();
    player.stopAt(start);
    followDrag(event, (move) => {
      const [from, to] = [fixed, frameAt(move)].sort((a, b) => a - b);
      if (from === to || (wave.range === shipped && Math.abs(move.x - event.x) < 4)) return;
      wave.range = { from, to };
      [fields.inputs[0].valueAsNumber, fields.inputs[1].valueAsNumber] = [from, to];
      paint();
    }, async () => {
      if (wave.range === shipped || await fields.recordRange(wave.range)) return;
      wave.range = shipped;
      [fields.inputs[0].valueAsNumber, fields.inputs[1].valueAsNumber] = [first, shipped.to];
      paint();
    });
  }

  /** @param {number} factor */
  const zoomBy = (factor) =>
    moveWaveView(wave, factor, clamped(player.position(), view.from, view.to));
  /** @param {number} shift */
  const seek = (shift) =>
    player.stopAt(Math.round(player.position() + shift * (view.to - view.from)));
  /** @type {Record<string, () => unknown>} */
  const actions = {
    " ": player.toggle, "Home": () => player.stopAt(0), "ArrowLeft": () => seek(-0.05),
    "ArrowRight": () => seek(0.05), "+": () => zoomBy(2), "=": () => zoomBy(2),
    "-": () => zoomBy(0.5), "0": () => zoomBy(1 / all),
  };
  /** @param {string} key */
  const act = (key) => {
    actions[key]();
    paint();
  };
  lanes.addEventListener("pointerdown", (event) => event.button === 0 && press(event));
  lanes.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event.key);
  });
  lanes.addEventListener("wheel", (event) => {
    event.preventDefault();
    moveWaveView(wave, 2 ** (-clamped(event.deltaY, -100, 100) / 200), frameAt(event),
      event.deltaX / lanes.clientWidth);
    paint();
  }, { passive: false });
  const theme = new MutationObserver(paint);
  theme.observe(document.documentElement, { attributeFilter: ["class"] });
  signal.addEventListener("abort", () => theme.disconnect());
  whenLaidOut(lanes, signal, paint);
  return [
    make("div", "toolbar", toggle, clock, make("span", "spread"), fields.element,
      make("div", "line", iconButton("minus", "Zoom out (-)", () => act("-")),
        iconButton("add", "Zoom in (+)", () => act("+")),
        iconButton("fit", "Fit (0)", () => act("0")))),
    make("div", "wave-room", lanes),
    make("div", "hints",
      make("span", "quiet clipped", "Space plays. Click to move, and drag to set the range."),
      make("span", "readout clipped", `${wholeNumbers.format(rate)} Hz, ` +
        `${counted(sound.channels, "channel")}, ${counted(sound.frames, "sample")}`))];
}
