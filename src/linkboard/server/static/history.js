/** The game page's list of moves, and looking back through it while the game goes on. */

import { insist } from "./api.js";
import { byId, chip, complain, make, scrollWithin } from "./dom.js";
import { listenForSteps } from "./steps.js";

/** @import {Stage} from "./stage.js" */

export class History {
  /** @type {number | null} how many turns are on the board, if not all */
  #turns = null;
  /** @type {Page | null} */
  #page = null;
  #stage;
  #showPresent;

  /** @param {Stage} stage @param {(page: Page) => void} showPresent puts the game as it stands on the board */
  constructor(stage, showPresent) {
    this.#stage = stage;
    this.#showPresent = showPresent;
    const by = (/** @type {number} */ turns) => this.go((this.#turns ?? this.#page?.position.turns.length ?? 0) + turns);
    listenForSteps({ first: () => this.go(0), back: () => by(-1), forward: () => by(1), last: () => this.go(Infinity) });
  }

  /** Whoever is looking back stays where they are. @param {Page} page */
  show(page) {
    this.#page = page;
    const items = page.position.turns.map(([text, color], at) => make("li", {}, make("button", { tabIndex: -1, onclick: () => this.go(at + 1) }, chip(color), text)));
    byId("moves").replaceChildren(...items);
    this.go(this.#turns ?? Infinity);
  }

  /** @param {number} wanted how many turns to show */
  go(wanted) {
    if (!this.#page) return;
    const [list, all] = [byId("moves"), this.#page.position.turns.length];
    const turns = Math.max(0, Math.min(all, wanted));
    this.#turns = turns < all ? turns : null;
    [...list.children].forEach((item, at) => (item.ariaCurrent = at + 1 === turns ? "true" : null));
    byId("last").classList.toggle("primary", turns < all);
    document.body.classList.toggle("looking-back", turns < all);
    if (turns < all) this.#showPast(this.#page, turns).catch(complain);
    else this.#showPresent(this.#page);
    scrollWithin(list, list.children[turns - 1]);
  }

  /** @param {Page} page @param {number} turns */
  async #showPast(page, turns) {
    const { game, steps, turns: all } = page.position;
    const count = all.slice(0, turns).reduce((sum, turn) => sum + turn[2], 0);
    this.#stage.disable();
    const past = await insist("app/position", { game, start: page.table.start, steps: steps.slice(0, count), overlays: this.#stage.overlays.chosen });
    if (page !== this.#page || turns !== this.#turns) return;
    this.#stage.show(past, false);
    byId("note").textContent = `You are looking at ${turns ? `move ${turns} of ${all.length}` : "the start"}. Press ›| to return. ${past.note}`;
  }
}
