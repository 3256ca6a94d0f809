/** The opening book's lines, or else the engine's, deepened for as long as the position stays. */

import { NO_ANSWER, call, hasStatus } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { checkConnection } from "./connection.js";
import { byId, capitalized, inputById, make, pause, sentenceOf } from "./dom.js";
import { bookMarksOf, heatOf, percent, scoreBadge } from "./scores.js";

/** @import {Analysis, BookMove, BookPage, Position, Where} from "api/replies" */
/** @import {Mark} from "./marks.js" */

/**
 * @typedef {object} LinesListener
 * @property {(marks: Mark[]) => void} heat Draws the heat map.
 * @property {(steps: string[]) => void} playOut
 */

/** A position is searched once for each of these times. */
const SECONDS = [0.15, 0.8, 3];
const LINES_SHOWN = 3;
const STEPS_SHOWN = 8;
// Someone who is stepping through a game wants no search of the positions that they pass.
const SETTLE_MS = 120;
const RETRY_MS = 1000;

/** @param {Analysis} found */
function effortOf({ proven, unsettled, depth, nodes }) {
  if (proven) return "proven";
  if (unsettled) return "unsettled";
  return depth ? `depth ${depth}` : `${nodes.toLocaleString()} nodes`;
}

/** @param {Position} position */
function moverOf({ player_colors, player_to_move }) {
  return player_colors ? capitalized(player_colors[player_to_move ?? 0]) : "the mover";
}

/** @param {BookMove} move */
function intervalOf({ low, high, proven }) {
  const title = "The book's interval: deeper study should leave the score within it";
  const text = proven ? "" : `${percent(low)}–${percent(high)}`;
  return make("span", { className: "interval quiet", title }, text);
}

/**
 * @param {Analysis} found
 * @param {Position} position
 */
function headingOf(found, position) {
  if (position.verdicts) {
    const [ifLost, ifWon] = position.verdicts;
    const [best] = found.lines;
    return best.value > 0 ? ifWon : ifLost;
  }
  return `For ${moverOf(position)} · ${effortOf(found)}`;
}

export class Lines {
  /** This ends the searches of the position that is being followed. */
  #following = new AbortController();
  /** @type {HTMLElement[]} */
  #items = [];
  /** Deeper lines wait while the mouse is on the list, so that no line changes under it. */
  #isPointedAt = false;
  #listener;

  /** @param {LinesListener} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("lines").onpointerenter = ({ pointerType }) => {
      this.#isPointedAt = pointerType === "mouse";
    };
    byId("lines").onpointerleave = () => {
      this.#isPointedAt = false;
      if (this.#items.length) byId("lines").replaceChildren(...this.#items);
    };
  }

  /** Forget the position. Any reply that is still to come for it is dropped. */
  stop() {
    this.#following.abort();
    this.#items = [];
    byId("lines").replaceChildren();
    byId("engine-about").textContent = "";
    byId("map-key").hidden = true;
    this.#listener.heat([]);
  }

  /**
   * Look a position up in the book. Out of the book, search it for longer each time, until it is
   * proven or `stop` is called.
   * @param {Where} where
   * @param {Position} position
   */
  async follow(where, position) {
    this.stop();
    this.#following = new AbortController();
    const { signal } = this.#following;
    await pause(SETTLE_MS);
    try {
      if (signal.aborted) return;
      const page = await call("POST /api/app/book", { body: where, signal });
      if (signal.aborted) return;
      byId("book-choice").hidden = !page.moves.length;
      if (page.moves.length && inputById("book-on").checked) this.#showBook(page, position);
      else await this.#search(where, position, signal);
    } catch (error) {
      if (signal.aborted) return;
      byId("lines").replaceChildren(make("li", { className: "quiet" }, sentenceOf(error)));
      if (!hasStatus(error, NO_ANSWER)) return;
      await Promise.all([checkConnection(), pause(RETRY_MS)]);
      if (!signal.aborted) this.follow(where, position);
    }
  }

  /**
   * @param {Where} where
   * @param {Position} position
   * @param {AbortSignal} signal
   */
  async #search(where, position, signal) {
    await waitForEngine(position.name, signal);
    for (const seconds of SECONDS) {
      if (signal.aborted) return;
      const body = { ...where, seconds, book: false };
      const found = await call("POST /api/app/analysis", { body, signal });
      if (signal.aborted) return;
      const items = found.lines
        .slice(0, LINES_SHOWN)
        .map((line) => this.#itemFor(line.steps, scoreBadge({ ...found, ...line })));
      this.#show(headingOf(found, position), items, heatOf(found));
      if (found.proven) return;
    }
  }

  /**
   * @param {BookPage} page
   * @param {Position} position
   */
  #showBook(page, position) {
    const items = page.moves
      .filter((move) => !move.image_of)
      .map((move) => this.#itemFor(move.line, scoreBadge(move), intervalOf(move)));
    const heading = `For ${moverOf(position)}${page.are_offers ? " · fairest first" : ""}`;
    const isStart = !position.steps.length;
    byId("map-key").hidden = !isStart;
    this.#show(heading, items, bookMarksOf(page, isStart));
  }

  /**
   * @param {string} heading
   * @param {HTMLElement[]} items
   * @param {Mark[]} marks
   */
  #show(heading, items, marks) {
    byId("engine-about").textContent = heading;
    const isHeld = this.#isPointedAt && this.#items.length > 0;
    this.#items = items;
    if (!isHeld) byId("lines").replaceChildren(...this.#items);
    this.#listener.heat(marks);
  }

  /**
   * @param {string[]} steps
   * @param {...HTMLElement} figures
   */
  #itemFor(steps, ...figures) {
    const [first, ...later] = steps.slice(0, STEPS_SHOWN);
    const playFirst = make("button", { className: "line" });
    playFirst.append(make("strong", {}, first), " ", later.join(" "));
    playFirst.onclick = () => this.#listener.playOut([first]);
    const playAll = make("button", { className: "run", ariaLabel: "Play out this line" });
    playAll.onclick = () => this.#listener.playOut(steps);
    return make("li", {}, ...figures, playFirst, playAll);
  }
}
