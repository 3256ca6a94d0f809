/** What lessons, puzzles and retries share: a position to play on, and a list of pages with ticks. */

import { insist } from "./api.js";
import { inform } from "./dialogs.js";
import {
  byId,
  clearComplaint,
  complain,
  followCurrentItem,
  make,
  passFocusToBoard,
  pause,
  showHeading,
} from "./dom.js";
import { holdBack, onPress, setUsable } from "./presses.js";
import { cellOf } from "./specs.js";
import { Stage } from "./stage.js";
import { USUAL_START } from "./tree.js";

/** @import {Where} from "api/replies" */
/** @import {Mark} from "./marks.js" */

/** @typedef {{label: string, href: string}} Link */

/**
 * Some pages to work through.
 * @typedef {object} Course
 * @property {string} title
 * @property {string} noun What a page is called, before its number.
 * @property {(Link & {isDone: boolean})[]} pages
 * @property {number} number The page that is open, from 0.
 * @property {() => unknown} tick Notes that it is done.
 * @property {Link} other A place that the menu offers.
 * @property {Link} ending Where the last page leads.
 */

const REPLY_MS = 550;

/**
 * Say something that is neither praise nor blame.
 * @param {string} text
 */
export function remark(text) {
  byId("remark").textContent = text;
}

/**
 * @param {string} id
 * @param {Link} link
 */
function showLink(id, { label, href }) {
  byId(id).textContent = label;
  byId(id).setAttribute("href", href);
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
  where = { game: "", start: USUAL_START, steps: [] };
  /** @type {Mark[]} */
  marks = [];
  /** How many steps set up the page's own position. */
  #givenSteps = 0;
  /** @type {number | null} */
  #learner = null;
  /** Whether the board takes no steps, because the page is done or shows why a step was wrong. */
  #isHalted = false;
  /** @type {Course | null} */
  #course = null;
  #attempt;

  /**
   * @param {(step: string | null) => Promise<void>} attempt Judges a step. With null, the learner
   *   asks to be shown one.
   */
  constructor(attempt) {
    this.#attempt = attempt;
    this.stage = new Stage({ play: (step) => this.#take(step), redraw: () => this.#redraw() });
    const { sequence } = this.stage;
    onPress(byId("reveal"), () => sequence.length || sequence.add(() => this.#take(null)));
    // On a small screen, the text may leave no room for the list beside it.
    onPress(byId("show-index"), () => inform("All pages", [copyOfIndex()]));
    byId("restart").onclick = () => location.reload();
  }

  /** The steps since the page's start. */
  get played() {
    return this.where.steps.slice(this.#givenSteps);
  }

  /**
   * List a course's pages, with their ticks, and take up the one that it has picked.
   * @param {Course} course
   */
  list(course) {
    const { title, noun, pages, number, other, ending } = course;
    this.#course = course;
    history.replaceState(null, "", pages[number].href);
    const links = pages.map(({ label, href, isDone }, at) => {
      const link = make("a", { href, className: isDone ? "done" : "" }, label);
      link.ariaCurrent = at === number ? "page" : null;
      return link;
    });
    byId("index").replaceChildren(...links);
    followCurrentItem(byId("middle"));
    const nextPage = pages[number + 1];
    showLink("next", nextPage ? { label: "Next", href: nextPage.href } : ending);
    showLink("other", other);
    showLink("ending", ending);

    const setting = `${noun} ${number + 1} of ${pages.length}`;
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
    if (!earnsTick || !this.#course) return;
    this.#course.tick();
    byId("index").children[this.#course.number].className = "done";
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
