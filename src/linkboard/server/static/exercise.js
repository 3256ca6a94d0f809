/** What lessons and puzzles share: a position to play on, and a list of pages with ticks. */

import { insist } from "./api.js";
import { inform } from "./dialogs.js";
import {
  byId,
  clearComplaint,
  complain,
  followCurrentItem,
  make,
  parameter,
  passFocusToBoard,
  pause,
  showHeading,
} from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";
import { holdBack, onPress, setUsable } from "./presses.js";
import { cellOf } from "./specs.js";
import { Stage } from "./stage.js";
import { USUAL_START } from "./tree.js";

/** @import {Where} from "api/replies" */
/** @import {Mark} from "./marks.js" */

const REPLY_MS = 550;

export const gameName = parameter("game") ?? "mirador";
const nameInAddress = encodeURIComponent(gameName);
const addressOfNewGame = `./#${nameInAddress}`;

/**
 * Say something that is neither praise nor blame.
 * @param {string} text
 */
export function remark(text) {
  byId("remark").textContent = text;
}

function copyOfIndex() {
  const links = [...byId("index").children].map((link) => link.cloneNode(true));
  return make("nav", { className: "index" }, ...links);
}

export class Exercise {
  /**
   * The position on the board.
   * @type {Where}
   */
  where = { game: gameName, start: USUAL_START, steps: [] };
  /** The number of this page, from 0. */
  number = 0;
  /** @type {Mark[]} */
  marks = [];
  /** How many steps set up the page's own position. */
  #givenSteps = 0;
  /** @type {number | null} */
  #learner = null;
  /** Whether the board takes no steps, because the page is done or shows why a step was wrong. */
  #isHalted = false;
  #kind;
  #attempt;

  /**
   * @param {"learn" | "puzzles"} kind
   * @param {(step: string | null) => Promise<void>} attempt Judges a step. With null, the learner
   *   asks to be shown one.
   */
  constructor(kind, attempt) {
    this.#kind = kind;
    this.#attempt = attempt;
    this.stage = new Stage({ play: (step) => this.#take(step), redraw: () => this.#redraw() });
    const { sequence } = this.stage;
    onPress(byId("reveal"), () => sequence.length || sequence.add(() => this.#take(null)));
    // On a small screen, the text may leave no room for the list beside it.
    onPress(byId("show-index"), () => inform("All pages", [copyOfIndex()]));
    byId("restart").onclick = () => location.reload();
    byId("play").setAttribute("href", addressOfNewGame);
    const otherKind = kind === "learn" ? "puzzles" : "learn";
    byId("other").setAttribute("href", `${otherKind}.html?game=${nameInAddress}`);
  }

  /** The steps since the page's start. */
  get played() {
    return this.where.steps.slice(this.#givenSteps);
  }

  /**
   * List the pages, and pick the one in the address, or else the first that is not done.
   * @param {string[]} labels
   */
  async list(labels) {
    const { games } = await about;
    const title = games.find(({ name }) => name === gameName)?.title ?? gameName;
    if (!labels.length) throw new Error(`${title} has none of these yet.`);
    const done = await this.#addTicks([]);
    const asked = Number(parameter("page")) - 1;
    const firstNotDone = labels.findIndex((_, at) => !done.includes(at));
    this.number = labels[asked] ? asked : Math.max(0, firstNotDone);
    history.replaceState(null, "", this.#addressOf(this.number));

    const links = labels.map((label, at) => {
      const link = make("a", { href: this.#addressOf(at) }, label);
      link.className = done.includes(at) ? "done" : "";
      link.ariaCurrent = at === this.number ? "page" : null;
      return link;
    });
    byId("index").replaceChildren(...links);
    followCurrentItem(byId("middle"));
    if (this.number === labels.length - 1) {
      byId("next").setAttribute("href", addressOfNewGame);
      byId("next").textContent = "Play a game";
    } else {
      byId("next").setAttribute("href", this.#addressOf(this.number + 1));
    }

    const noun = this.#kind === "learn" ? "Lesson, page" : "Puzzle";
    const setting = `${noun} ${this.number + 1} of ${labels.length}`;
    showHeading(title, setting);
    document.title = `${title} · ${setting} · Linkboard`;
  }

  /**
   * Show the page's own position.
   * @param {Where} where
   */
  async begin(where) {
    this.where = where;
    this.#givenSteps = where.steps.length;
    const position = await this.show(where.steps);
    document.body.dataset.attempts = "0";
    return position;
  }

  /**
   * Show the position after some steps. An illegal step is refused, with the reason.
   * @param {string[]} steps
   */
  async show(steps) {
    const body = { ...this.where, steps, overlays: this.stage.overlays.chosen };
    const position = await insist("POST /api/app/position", { body });
    this.where.steps = steps;
    this.#learner ??= position.player_to_move;
    const isLearnersTurn = !position.outcome && position.player_to_move === this.#learner;
    this.stage.show(position, { enabled: isLearnersTurn && !this.#isHalted });
    const playedCells = this.played.map(cellOf);
    this.stage.board.mark(this.marks.filter(({ step }) => !playedCells.includes(cellOf(step))));
    return position;
  }

  /**
   * Play steps one by one, with pauses that let the eye follow.
   * @param {string[]} steps
   */
  async reply(steps) {
    for (const step of steps) {
      await pause(REPLY_MS);
      await this.show([...this.where.steps, step]);
    }
  }

  /**
   * Play out why a step was wrong, and offer to go back to before it.
   * @param {string[]} before
   * @param {string[]} refutation
   */
  async refute(before, refutation) {
    this.#halt();
    let isInterrupted = false;
    byId("retry").hidden = false;
    onPress(byId("retry"), () => {
      isInterrupted = true;
      return this.stage.sequence.add(() => this.#goBackTo(before));
    });
    for (const step of refutation) {
      if (isInterrupted) return;
      await this.reply([step]);
    }
  }

  /**
   * End the page.
   * @param {string} praise
   * @param {{earnsTick: boolean}} result
   */
  finish(praise, { earnsTick }) {
    this.#halt();
    byId("praise").textContent = praise;
    byId("next").classList.add("primary");
    byId("next").focus({ preventScroll: true });
    if (!earnsTick) return;
    this.#addTicks([this.number]);
    byId("index").children[this.number].className = "done";
  }

  /**
   * Add ticks to the library, and give all that it has. The browser keeps each until the server has
   * it, so none is lost with the connection.
   * @param {number[]} earned
   */
  async #addTicks(earned) {
    const key = `${this.#kind}:${gameName}`;
    const unsent = () => recall(key, /** @type {number[]} */ ([]));
    const numbers = [...unsent(), ...earned];
    remember(key, numbers);
    const parts = { path: { name: gameName, kind: this.#kind }, body: { numbers } };
    const kept = await insist("POST /api/app/catalog/{name}/ticks/{kind}", parts).catch(complain);
    if (!kept) return numbers;
    const stillUnsent = unsent().filter((number) => !numbers.includes(number));
    remember(key, stillUnsent);
    return kept.numbers;
  }

  /** @param {number} number */
  #addressOf(number) {
    return `${this.#kind}.html?game=${nameInAddress}&page=${number + 1}`;
  }

  /** @param {string | null} step */
  async #take(step) {
    if (this.#isHalted || !this.stage.position) return;
    clearComplaint();
    remark("");
    byId("praise").textContent = "";
    await this.#attempt(step).catch(complain);
    document.body.dataset.attempts = String(Number(document.body.dataset.attempts) + 1);
  }

  #redraw() {
    this.stage.sequence.add(() => this.show(this.where.steps)).catch(complain);
  }

  #halt() {
    this.#isHalted = true;
    setUsable("reveal", false);
    this.stage.disable();
  }

  /**
   * Take steps again after a refutation, from an earlier position.
   * @param {string[]} steps
   */
  async #goBackTo(steps) {
    this.#isHalted = false;
    setUsable("reveal", true);
    passFocusToBoard(byId("retry"));
    byId("retry").hidden = true;
    holdBack(byId("next"));
    clearComplaint();
    remark("");
    await this.show(steps);
  }
}
