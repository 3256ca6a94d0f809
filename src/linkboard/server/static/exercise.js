/** What lessons and puzzles share: a position to play on, and a list of pages with ticks. */

import { insist } from "./api.js";
import { byId, complain, input, make, parameter, pause } from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";
import { Stage } from "./stage.js";

const REPLY_MS = 550;

export const gameName = encodeURIComponent(parameter("game") ?? "mirador");

/** Say something that is neither praise nor blame. @param {string} text */
export function remark(text) {
  byId("remark").textContent = text;
}

export class Exercise {
  /** @type {Where} */
  where = { game: gameName, start: {}, steps: [] };
  number = 0;
  /** @type {Mark[]} */
  marks = [];
  /** @type {string[]} the steps that set the page's position up */
  #first = [];
  /** @type {number | null} */
  #learner = null;
  /** Whether the board takes no steps: the page is done, or shows why a step was wrong. */
  #isHalted = false;
  #kind;

  /** @param {"learn" | "puzzles"} kind @param {(step: string | null) => Promise<void>} attempt null asks to be shown */
  constructor(kind, attempt) {
    this.#kind = kind;
    /** @param {string | null} step */
    const take = async (step) => {
      if (this.#isHalted || !this.stage.position) return;
      complain(null);
      remark("");
      byId("praise").textContent = "";
      await attempt(step).catch(complain);
      document.body.dataset.attempts = String(Number(document.body.dataset.attempts) + 1);
    };
    const redraw = () => this.stage.sequence.add(() => this.show(this.where.steps)).catch(complain);
    this.stage = new Stage({ play: take, redraw });
    byId("reveal").onclick = () => this.stage.sequence.length || this.stage.sequence.add(() => take(null));
    byId("restart").onclick = () => location.reload();
    byId("play").setAttribute("href", `./#${gameName}`);
    byId("other").setAttribute("href", `${kind === "learn" ? "puzzles" : "learn"}.html?game=${gameName}`);
  }

  /** The steps since the page's start. */
  get played() {
    return this.where.steps.slice(this.#first.length);
  }

  get #done() {
    return recall(`${this.#kind}:${gameName}`, /** @type {number[]} */ ([]));
  }

  /** List the pages, and pick the one in the address, or else the first that is not done.
   * @param {string[]} labels */
  async list(labels) {
    const info = (await about).games.find(({ name }) => name === gameName);
    if (!labels.length) throw new Error(`${info?.title} has none of these yet.`);
    const asked = Number(parameter("page")) - 1;
    this.number = labels[asked] ? asked : Math.max(0, labels.findIndex((_, at) => !this.#done.includes(at)));
    /** @param {number} at */
    const address = (at) => `${this.#kind}.html?game=${gameName}&page=${at + 1}`;
    history.replaceState(null, "", address(this.number));
    const links = labels.map((label, at) => {
      const className = this.#done.includes(at) ? "done" : "";
      return make("a", { href: address(at), className, ariaCurrent: at === this.number ? "page" : null }, label);
    });
    byId("index").replaceChildren(...links);
    const isLast = this.number === labels.length - 1;
    Object.assign(byId("next"), isLast ? { href: `./#${gameName}`, textContent: "Play a game" } : { href: address(this.number + 1) });
    byId("title").textContent = `${info?.title}`;
    byId("setting").textContent = `${this.#kind === "learn" ? "Lesson, page" : "Puzzle"} ${this.number + 1} of ${labels.length}`;
    document.title = `${info?.title} · ${byId("setting").textContent} · Linkboard`;
  }

  /** @param {Where} where */
  async begin(where) {
    [this.where, this.#first] = [where, where.steps];
    const position = await this.show(where.steps);
    document.body.dataset.attempts = "0";
    return position;
  }

  /** Show the position after some steps. An illegal one is refused, with the reason.
   * @param {string[]} steps @returns {Promise<Position>} */
  async show(steps) {
    /** @type {Position} */
    const position = await insist("app/position", { ...this.where, steps, overlays: this.stage.overlays.chosen });
    this.where.steps = steps;
    this.#learner ??= position.player_to_move;
    this.stage.show(position, !this.#isHalted && !position.outcome && position.player_to_move === this.#learner);
    this.stage.board.mark(this.marks.filter(({ step }) => !this.played.some((own) => own.split("+")[0] === step.split("+")[0])));
    return position;
  }

  /** Play steps on, with pauses that let the eye follow. @param {string[]} steps */
  async reply(steps) {
    for (const step of steps) {
      await pause(REPLY_MS);
      await this.show([...this.where.steps, step]);
    }
  }

  /** @param {boolean} isHalted */
  #halt(isHalted) {
    this.#isHalted = input("reveal").disabled = isHalted;
    if (isHalted) this.stage.disable();
  }

  /** Play out why a step was wrong, and offer to go back to before it.
   * @param {string[]} before @param {string[]} refutation */
  async refute(before, refutation) {
    this.#halt(true);
    const button = Object.assign(byId("restart"), { className: "primary", textContent: "Try again" });
    let isWanted = true;
    const goBack = async () => {
      this.#halt(false);
      Object.assign(button, { className: "", textContent: "Start again", onclick: () => location.reload() });
      complain(null);
      remark("");
      await this.show(before);
    };
    button.onclick = () => {
      [isWanted, button.onclick] = [false, null];
      this.stage.sequence.add(goBack).catch(complain);
    };
    for (const step of refutation) if (isWanted) await this.reply([step]);
  }

  /** @param {string} praise @param {boolean} earned whether it gets its tick */
  finish(praise, earned) {
    this.#halt(true);
    byId("praise").textContent = praise;
    byId("next").classList.add("primary");
    byId("next").focus({ preventScroll: true });
    if (!earned) return;
    remember(`${this.#kind}:${gameName}`, [...new Set([...this.#done, this.number])]);
    byId("index").children[this.number].className = "done";
  }
}
