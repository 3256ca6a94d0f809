/** The game page's list of moves, and looking back through it while the game goes on. */

import { insist } from "./api.js";
import {
  byId,
  chip,
  clamped,
  complain,
  followCurrentItem,
  make,
  scrollWithin,
  unbroken,
} from "./dom.js";
import { listenForSteps } from "./steps.js";

/** @import {Page} from "api/replies" */
/** @import {Stage} from "./stage.js" */

export class History {
  /**
   * How many turns are on the board, or null if all of them are.
   * @type {number | null}
   */
  #turnsShown = null;
  /** @type {Page | null} */
  #page = null;
  #stage;
  #showPresent;

  /**
   * @param {Stage} stage
   * @param {(page: Page) => void} showPresent Puts the game as it stands on the board.
   */
  constructor(stage, showPresent) {
    this.#stage = stage;
    this.#showPresent = showPresent;
    followCurrentItem(byId("moves"));
    listenForSteps({
      first: () => this.#go(0),
      back: () => this.#goBy(-1),
      forward: () => this.#goBy(1),
      last: () => this.goToPresent(),
    });
  }

  /**
   * List a new page's moves. Someone who is looking back stays where they are.
   * @param {Page} page
   */
  show(page) {
    this.#page = page;
    const items = page.position.turns.map(([text, color, stepCount], at) => {
      const onclick = () => this.#go(at + 1);
      const label = [chip(color), unbroken(text, stepCount)];
      return make("li", {}, make("button", { tabIndex: -1, onclick }, ...label));
    });
    byId("moves").replaceChildren(...items);
    this.#go(this.#turnsShown ?? Infinity);
  }

  goToPresent() {
    this.#go(Infinity);
  }

  /** @param {number} offset */
  #goBy(offset) {
    if (this.#page) this.#go((this.#turnsShown ?? this.#page.position.turns.length) + offset);
  }

  /** @param {number} wanted How many turns to show. */
  #go(wanted) {
    if (!this.#page) return;
    const turnCount = this.#page.position.turns.length;
    const shown = clamped(wanted, 0, turnCount);
    const isLookingBack = shown < turnCount;
    this.#turnsShown = isLookingBack ? shown : null;
    const list = byId("moves");
    const current = list.children[shown - 1];
    for (const item of list.children) item.ariaCurrent = item === current ? "true" : null;
    byId("last").hidden = !isLookingBack;
    document.body.classList.toggle("looking-back", isLookingBack);
    if (isLookingBack) this.#showPast(this.#page, shown).catch(complain);
    else this.#showPresent(this.#page);
    scrollWithin(list, current);
  }

  /**
   * @param {Page} page
   * @param {number} shown How many turns to show.
   */
  async #showPast(page, shown) {
    const { game, steps, turns } = page.position;
    let stepCount = 0;
    for (const [, , stepsInTurn] of turns.slice(0, shown)) stepCount += stepsInTurn;
    this.#stage.disable();
    const body = {
      game,
      start: page.table.start,
      steps: steps.slice(0, stepCount),
      overlays: this.#stage.overlays.chosen,
    };
    const past = await insist("POST /api/app/position", { body });
    if (page !== this.#page || shown !== this.#turnsShown) return;
    this.#stage.show(past, { enabled: false });
    const where = shown ? `move ${shown} of ${turns.length}` : "the start";
    byId("note").textContent = `You are looking at ${where}. ${past.note}`;
  }
}
