/** The game page's sounds, and their switch. They are made here, so there is nothing to load. */

import { inputById } from "./dom.js";
import { recall, remember } from "./memory.js";

/** Each sound is its notes' pitches in hertz, and the seconds that a note lasts. */
const SOUNDS = {
  step: { pitches: [330], seconds: 0.07 },
  notice: { pitches: [660, 880], seconds: 0.12 },
  end: { pitches: [523, 659, 784], seconds: 0.18 },
};
// A note fades from the first of these gains to the second, since such a fade cannot reach 0.
const LOUD = 0.3;
const SILENT = 0.001;

const soundsSwitch = inputById("sounds");
/** @type {AudioContext | null} */
let audio = null;

/** @param {keyof SOUNDS} name */
export function sound(name) {
  if (!soundsSwitch.checked || !audio) return;
  const { pitches, seconds } = SOUNDS[name];
  for (const [at, frequency] of pitches.entries()) {
    const start = audio.currentTime + at * seconds;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(LOUD, start).exponentialRampToValueAtTime(SILENT, start + seconds);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + seconds);
  }
}

function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
}

// A browser lets a page make sound only after a press or a key.
addEventListener("pointerup", wakeAudio, { capture: true });
addEventListener("keydown", wakeAudio, { capture: true });

soundsSwitch.checked = recall("sounds", true);
soundsSwitch.onchange = () => {
  remember("sounds", soundsSwitch.checked);
  sound("step");
};
