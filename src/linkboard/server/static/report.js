/** The review of a game: how it stood, and the mistakes that decided it. */

import { request, waitForEngine } from "./api.js";
import { byId, input, make, sentenceOf } from "./dom.js";
import { graphOf } from "./graph.js";
import { scoreBadge } from "./lines.js";
import { Tree, endOf } from "./tree.js";

/** @import {Turn} from "./tree.js" */

/** @param {Response} response @returns {AsyncGenerator<any>} */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; reader && !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** A review belongs to the line that it was made of, wherever in the tree that now is. */
export class Report {
  /** @type {Review | null} */
  review = null;
  #tree = Tree.blank("");
  /** @type {Turn[]} the reviewed line from the start, as far as the tree still has it */
  #line = [];
  #selected = -1;
  /** @type {AbortController | null} */
  #running = null;
  /** @type {WeakMap<Mistake, HTMLElement>} */
  #rows = new WeakMap();
  #listener;

  /** @param {{go(turn: Turn): void, showBetter(from: Turn, steps: string[]): void, retry(from: Turn, player: number): void,
   *   mark(mistakes: Turn[]): void, changed(): void}} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("review").onclick = () => this.run();
    byId("graph").onclick = (event) => {
      const { left, width } = byId("graph").getBoundingClientRect();
      listener.go(this.#line[Math.round(((event.clientX - left) / width) * (this.#line.length - 1))]);
    };
  }

  /** @param {Tree} tree @param {Review | null} review as it was stored */
  open(tree, review) {
    this.#running?.abort();
    [this.#tree, this.review, this.#running] = [tree, review, null];
    byId("review-note").textContent = "";
    this.show();
  }

  /** Review the main line. */
  async run() {
    const where = this.#tree.where(endOf(this.#tree.root));
    this.open(this.#tree, { steps: where.steps, standings: [], mistakes: [], is_done: false });
    const [review, { signal }] = [/** @type {Review} */ (this.review), (this.#running = new AbortController())];
    this.show();
    try {
      await waitForEngine(where.game.split(":")[0]);
      for await (const item of linesOf(await request("app/review", where, { signal }))) {
        if (signal.aborted) return;
        this.#note(review, item);
      }
      if (!review.is_done) throw new Error("The review was cut off.");
    } catch (error) {
      if (signal.aborted) return;
      byId("review-note").textContent = sentenceOf(error);
    }
    this.#running = null;
    this.show();
  }

  /** @param {Review} review @param {any} item one line of the server's answer */
  #note(review, item) {
    if (item.detail) throw new Error(item.detail);
    if (item.done) review.is_done = true;
    else if ("turn" in item) review.mistakes.push(item);
    // A harder look may change a standing that has already come.
    else review.standings = [...review.standings.filter(({ turns }) => turns !== item.turns), item].sort((a, b) => a.turns - b.turns);
    this.show();
    this.#listener.changed();
  }

  /** Draw it again, after a change to it or to the tree. */
  show() {
    const [review, end] = [this.review, endOf(this.#tree.root)];
    this.#line = review ? this.#tree.lineOf(review.steps) : [];
    const mistakes = review?.mistakes.filter(({ turn }) => turn < this.#line.length) ?? [];
    const isCurrent = Boolean(review?.is_done) && String(review?.steps) === String(this.#tree.where(end).steps);
    const label = this.#running ? "Reviewing…" : isCurrent ? "Reviewed" : review ? "Review it again" : "Review the game";
    Object.assign(input("review"), { disabled: Boolean(this.#running) || isCurrent || !end.parent, textContent: label });
    const [list, rows] = [byId("mistakes"), mistakes.map((slip) => this.#rows.get(slip) ?? this.#rowFor(slip))];
    for (const row of [...list.children]) if (!rows.some((wanted) => wanted === row)) row.remove();
    list.append(...rows.filter((row) => !row.isConnected));
    if (review?.is_done) byId("review-note").textContent = review.mistakes.length ? "" : "No turn stands out as a mistake.";
    this.#listener.mark(mistakes.map(({ turn }) => this.#line[turn]));
    this.#draw();
  }

  /** @param {Turn} turn */
  select(turn) {
    this.#selected = this.#line.indexOf(turn);
    this.#draw();
  }

  #draw() {
    const [review, length] = [this.review, this.#line.length - 1];
    byId("graph").hidden = !review;
    if (!review) return;
    const standings = review.standings.filter(({ turns }) => turns <= length);
    byId("graph").replaceChildren(graphOf({ ...review, standings }, length, this.#selected, this.#tree.names));
  }

  /** @param {Mistake} slip */
  #rowFor(slip) {
    const text = (/** @type {string[]} */ steps) => steps.filter((step) => step !== "end" || steps.length === 1).join(",");
    const isProven = Boolean(this.review?.standings.some(({ turns, proven }) => proven && turns === slip.turn));
    const before = () => this.#line[slip.turn - 1];
    const played = make("button", { className: "line", onclick: () => this.#listener.go(this.#line[slip.turn]) });
    played.append(make("strong", {}, `${slip.turn}. ${text(slip.played)}?`), ` ${this.#tree.names[slip.player]}`);
    const change = [scoreBadge(slip.better_value, slip.proven), "→", scoreBadge(slip.value, slip.proven || isProven)];
    const better = make("button", { onclick: () => this.#listener.showBetter(before(), slip.better) }, `Better was ${text(slip.better)}`);
    const retry = make("button", { onclick: () => this.#listener.retry(before(), slip.player) }, "Try again");
    const row = make("li", {}, played, ...change, make("div", { className: "links" }, better, retry));
    this.#rows.set(slip, row);
    return row;
  }
}
