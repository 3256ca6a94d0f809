/** What lessons and puzzles share: a position to play on, and a list of pages with ticks. */

import { insist } from "./api.js";
import { byId, complain, make, parameter, pause } from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";
import { Stage } from "./stage.js";

const REPLY_MS = 550;

export const gameName = encodeURIComponent(parameter("game") ?? "mirador");

export class Exercise {
  /** @type {Where} */
  where = { game: gameName, start: {}, steps: [] };
  number = 0;
  /** @type {(step: string) => boolean} */
  needsButton = () => true;
  #isBusy = true;
  #isDone = false;
  #kind;

  /** @param {"learn" | "puzzles"} kind @param {(step: string | null) => Promise<void>} attempt null asks to be shown */
  constructor(kind, attempt) {
    this.#kind = kind;
    /** @param {string | null} step */
    const take = async (step) => {
      if (this.#isBusy || this.#isDone) return;
      this.#isBusy = true;
      complain(null);
      await attempt(step).catch(complain);
      this.#isBusy = false;
      document.body.dataset.attempts = String(Number(document.body.dataset.attempts) + 1);
    };
    this.stage = new Stage({ play: take, redraw: () => this.show(this.where.steps) });
    byId("reveal").onclick = () => take(null);
    byId("restart").onclick = () => location.reload();
    byId("play").setAttribute("href", `./#${gameName}`);
    const [other, label] = kind === "learn" ? ["puzzles", "Puzzles"] : ["learn", "Lesson"];
    Object.assign(byId("other"), { href: `${other}.html?game=${gameName}`, textContent: label });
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
    byId("title").textContent = `${info?.title} · ${this.#kind === "learn" ? "Lesson" : "Puzzle"} ${this.number + 1} of ${labels.length}`;
    document.title = `${byId("title").textContent} · Linkboard`;
  }

  /** @param {Where} where */
  async begin(where) {
    this.where = where;
    const position = await this.show(where.steps);
    [this.#isBusy, document.body.dataset.attempts] = [false, "0"];
    return position;
  }

  /** The position after some steps. An illegal one is refused, with the reason.
   * @param {string[]} steps @returns {Promise<Position>} */
  look(steps) {
    return insist("app/position", { ...this.where, steps, overlays: this.stage.overlays });
  }

  /** @param {string[]} steps */
  async show(steps) {
    const position = await this.look(steps);
    this.where.steps = steps;
    const buttons = position.buttons.filter(({ step }) => this.needsButton(step));
    this.stage.show({ ...position, buttons }, !this.#isDone && !position.outcome);
    return position;
  }

  /** Play a step after a pause that lets the eye follow. @param {string} step */
  async reply(step) {
    await pause(REPLY_MS);
    return this.show([...this.where.steps, step]);
  }

  /** @param {string} praise @param {boolean} earned whether it gets its tick */
  finish(praise, earned) {
    this.#isDone = true;
    if (this.stage.position) this.stage.show(this.stage.position, false);
    Object.assign(byId("praise"), { hidden: false, textContent: praise });
    byId("reveal").hidden = true;
    byId("next").classList.add("primary");
    byId("next").focus({ preventScroll: true });
    if (!earned) return;
    remember(`${this.#kind}:${gameName}`, [...new Set([...this.#done, this.number])]);
    byId("index").children[this.number].className = "done";
  }
}
