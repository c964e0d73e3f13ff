// Fetches a sound's samples, and plays its range and loop as a game would.
"use strict";

const WAV_HEADER_SIZE = 44;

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
