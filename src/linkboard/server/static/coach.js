/** The coach on the analysis page: its notes, a mistake's lines to step through, and threats. */

import { call } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { byId, inputById, make, sentenceOf } from "./dom.js";
import { onPress } from "./presses.js";
import { areSameSteps } from "./specs.js";

/** @import {Drawing, Mistake, Position, Where} from "api/replies" */
/** @import {Mark} from "./marks.js" */
/** @import {Turn} from "./tree.js" */

/**
 * The turn on the board, and what the review says of it.
 * @typedef {{turn: Turn, mistake: Mistake | undefined, note: string}} Topic
 */

/**
 * One of a mistake's lines, while it is being stepped through.
 * @typedef {object} Guide
 * @property {Topic} topic The mistake that it belongs to.
 * @property {string} label
 * @property {string[]} start The steps that lead to its first position.
 * @property {string[]} steps
 */

/**
 * @typedef {object} CoachListener
 * @property {(turn: Turn) => Where} where
 * @property {(turn: Turn) => Promise<void>} go
 * @property {(step: string) => Promise<void>} play
 * @property {(marks: Mark[]) => void} draw
 */

// On such a screen the notes would cover the review, so they wait to be asked for.
const SHORT_SCREEN = "(orientation: portrait) and (max-height: 44rem), (max-height: 30rem)";

/**
 * @param {Drawing} threat
 * @returns {Mark[]}
 */
function marksOf({ steps, stones }) {
  const label = (/** @type {number} */ at) => (steps.length > 1 ? String(at + 1) : "!");
  return [
    ...steps.map((step, at) => ({ step, weight: 1, label: label(at), tone: "threat" })),
    ...stones.map((step) => ({ step, weight: 1, tone: "used" })),
  ];
}

export class Coach {
  /** @type {Topic | null} */
  #topic = null;
  /** @type {Guide | null} */
  #guide = null;
  /**
   * This is null until the picture of the topic's turn is on the board.
   * @type {Position | null}
   */
  #position = null;
  /**
   * What the server says is threatened there, if it has been asked.
   * @type {Drawing | null}
   */
  #threat = null;
  /**
   * The engine's marks, which give way to a threat.
   * @type {Mark[]}
   */
  #heat = [];
  #asking = new AbortController();
  #listener;

  /** @param {CoachListener} listener */
  constructor(listener) {
    this.#listener = listener;
    inputById("coach-on").checked = !matchMedia(SHORT_SCREEN).matches;
    byId("coach-on").onchange = () => this.#show();
    byId("ask-why").onclick = () => this.#switchNotes(true);
    byId("threat-on").onchange = () => this.#position && this.follow(this.#position);
    onPress(byId("punishment"), () => this.#begin("Punishment"));
    onPress(byId("better"), () => this.#begin("Better line"));
    onPress(byId("close-coach"), () => this.#close());
  }

  /** The step that comes next in the line that is being followed, if any. */
  get nextStep() {
    return this.#guide?.steps[this.#stepsTaken];
  }

  /** @param {Topic} topic */
  explain(topic) {
    const hasMoved = topic.turn !== this.#topic?.turn;
    this.#topic = topic;
    if (hasMoved && this.#stepsTaken < 1) this.#guide = null;
    this.#show();
  }

  /** Forget the position. Any reply that is still to come for it is dropped. */
  stop() {
    this.#asking.abort();
    this.#position = null;
    this.#threat = null;
    byId("threat").textContent = "";
  }

  /**
   * Take up the topic's position, now that it is on the board, and ask for its threat if wanted.
   * @param {Position} position
   */
  async follow(position) {
    this.stop();
    this.#position = position;
    this.#draw();
    if (!this.#topic || !(inputById("threat-on").checked || this.#guide)) return;
    const body = this.#listener.where(this.#topic.turn);
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    try {
      await waitForEngine(position.name, signal);
      const { words, threat } = await call("POST /api/app/threat", { body, signal });
      if (signal.aborted) return;
      byId("threat").textContent = words;
      this.#threat = threat;
      this.#draw();
    } catch (error) {
      if (!signal.aborted) byId("threat").textContent = sentenceOf(error);
    }
  }

  /** @param {Mark[]} heat */
  drawUnlessBusy(heat) {
    this.#heat = heat;
    this.#draw();
  }

  /** How far into the line that is being followed the board is, or -1 if it is elsewhere. */
  get #stepsTaken() {
    if (!this.#guide || !this.#topic) return -1;
    const { start, steps } = this.#guide;
    const played = this.#listener.where(this.#topic.turn).steps;
    const isOnLine = areSameSteps(played, [...start, ...steps].slice(0, played.length));
    return isOnLine ? played.length - start.length : -1;
  }

  /** @param {boolean} isOn */
  #switchNotes(isOn) {
    inputById("coach-on").checked = isOn;
    this.#show();
  }

  /** @param {"Punishment" | "Better line"} label */
  async #begin(label) {
    const topic = this.#guide?.topic ?? this.#topic;
    if (!topic?.mistake || !topic.turn.parent) return;
    const { punishment, better, better_line } = topic.mistake;
    const isPunishment = label === "Punishment";
    const from = isPunishment ? topic.turn : topic.turn.parent;
    // A review that an earlier release saved has the better turn alone.
    const betterSteps = better_line.length ? better_line : better;
    const steps = isPunishment ? punishment : betterSteps;
    this.#guide = null;
    await this.#listener.go(from);
    this.#guide = { topic, label, start: this.#listener.where(from).steps, steps };
    await this.#listener.play(steps[0]);
  }

  /** Go back from a line to its mistake, or else put the notes away. */
  async #close() {
    const left = this.#guide;
    this.#guide = null;
    if (left) await this.#listener.go(left.topic.turn);
    else this.#switchNotes(false);
  }

  /** @param {Guide} guide */
  #lineInWords({ label, steps }) {
    const current = this.#stepsTaken - 1;
    const listed = steps.map((step, at) => make(at === current ? "mark" : "span", {}, step));
    return [`${label}:`, ...listed.flatMap((step) => [" ", step])];
  }

  #show() {
    const guide = this.#guide;
    const mistake = (guide?.topic ?? this.#topic)?.mistake;
    const isOn = inputById("coach-on").checked;
    const words = guide ? this.#lineInWords(guide) : [mistake?.why || (this.#topic?.note ?? "")];
    byId("why").hidden = !isOn;
    byId("why").replaceChildren(...words.filter(Boolean));
    byId("lines-to-follow").hidden = !isOn || !mistake;
    byId("punishment").hidden = !mistake?.punishment.length;
    byId("close-coach").textContent = guide ? "Leave line" : "Hide";
    this.#draw();
  }

  #draw() {
    const isExplained = inputById("coach-on").checked && !this.#guide;
    const allowed = isExplained ? this.#topic?.mistake?.threat : null;
    const threat = this.#position && (this.#threat ?? allowed);
    const marks = threat ? marksOf(threat) : [];
    this.#listener.draw(marks.length ? marks : this.#heat);
  }
}
