/** The game page's sounds, and their switch. They are made here, so there is nothing to load. */

import { input } from "./dom.js";
import { recall, remember } from "./memory.js";

/** Each is its pitches in hertz, and the seconds that a note lasts. */
const SOUNDS = {
  step: { pitches: [330], seconds: 0.07 },
  notice: { pitches: [660, 880], seconds: 0.12 },
  end: { pitches: [523, 659, 784], seconds: 0.18 },
};

/** @type {AudioContext | null} */
let audio = null;

/** @param {keyof SOUNDS} name */
export function sound(name) {
  if (!input("sounds").checked || !audio) return;
  const { pitches, seconds } = SOUNDS[name];
  for (const [at, frequency] of pitches.entries()) {
    const [start, note, volume] = [audio.currentTime + at * seconds, new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + seconds);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + seconds);
  }
}

// A browser lets a page make sound only from a press or a key.
for (const kind of ["pointerup", "keydown"]) addEventListener(kind, () => (audio ??= new AudioContext()).resume(), { capture: true });

input("sounds").checked = recall("sounds", true);
input("sounds").onchange = () => {
  remember("sounds", input("sounds").checked);
  sound("step");
};
