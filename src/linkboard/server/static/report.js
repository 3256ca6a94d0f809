/** The review of a game: how it stood, and the mistakes that decided it. */

import { request } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { buttonById, byId, make, sentenceOf } from "./dom.js";
import { graphOf } from "./graph.js";
import { scoreBadge } from "./scores.js";
import { areSameSteps, gameNameOf } from "./specs.js";
import { Tree, endOf, pathTo } from "./tree.js";

/** @import {Mistake, ReviewLine, SavedReview} from "api/replies" */
/** @import {Turn} from "./tree.js" */

/**
 * @typedef {object} ReportListener
 * @property {(turn: Turn) => void} go
 * @property {(from: Turn, steps: string[]) => void} showBetter
 * @property {(from: Turn, player: number) => void} retry Starts a game from before a mistake.
 * @property {(mistakes: Turn[]) => void} mark
 * @property {() => void} changed Is told that the review has more to save.
 */

/**
 * The lines of a review, as they arrive.
 * @param {Response} response
 * @returns {AsyncGenerator<ReviewLine>}
 */
async function* linesOf(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (true) {
    const chunk = await reader.read();
    if (chunk.done) return;
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * A turn's steps as text. The step `end` is written only if it is the whole turn.
 * @param {string[]} steps
 */
function turnText(steps) {
  const written = steps.length === 1 ? steps : steps.filter((step) => step !== "end");
  return written.join(",");
}

/** A review belongs to the line that it was made of, wherever in the tree that line now is. */
export class Report {
  /** @type {SavedReview | null} */
  review = null;
  #tree = Tree.blank("");
  /**
   * The reviewed line from the root, as far as the tree still has it.
   * @type {Turn[]}
   */
  #line = [];
  /** The place in that line of the turn on the board, or -1 if it is in another line. */
  #selected = -1;
  /** @type {AbortController | null} */
  #running = null;
  /** @type {WeakMap<Mistake, HTMLElement>} */
  #rows = new WeakMap();
  #listener;

  /** @param {ReportListener} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("review").onclick = () => this.run();
    byId("graph").onclick = (event) => {
      const { left, width } = byId("graph").getBoundingClientRect();
      const shareOfGame = (event.clientX - left) / width;
      listener.go(this.#line[Math.round(shareOfGame * (this.#line.length - 1))]);
    };
  }

  /**
   * Take up a tree, with any review that was stored with it.
   * @param {Tree} tree
   * @param {SavedReview | null} review
   */
  open(tree, review) {
    this.#running?.abort();
    this.#running = null;
    this.#tree = tree;
    this.review = review;
    byId("review-note").textContent = "";
    this.show();
  }

  /** Review the main line. */
  async run() {
    const where = this.#tree.where(endOf(this.#tree.root));
    /** @type {SavedReview} */
    const review = { steps: where.steps, standings: [], mistakes: [], is_done: false };
    this.open(this.#tree, review);
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.show();
    try {
      await waitForEngine(gameNameOf(where.game));
      const response = await request("POST /api/app/review", { body: where, signal });
      for await (const line of linesOf(response)) {
        if (signal.aborted) return;
        this.#note(review, line);
      }
      if (!review.is_done) throw new Error("The review was cut off.");
    } catch (error) {
      if (signal.aborted) return;
      byId("review-note").textContent = sentenceOf(error);
    }
    this.#running = null;
    this.show();
  }

  /** Draw the report again, after a change to the review or to the tree. */
  show() {
    const { review } = this;
    this.#line = review ? [this.#tree.root, ...pathTo(this.#tree.furthestAlong(review.steps))] : [];
    const mistakes = review?.mistakes.filter(({ turn }) => turn < this.#line.length) ?? [];
    this.#showButton();
    this.#showMistakes(mistakes);
    if (review?.is_done)
      byId("review-note").textContent = review.mistakes.length
        ? ""
        : "No turn stands out as a mistake.";
    this.#listener.mark(mistakes.map(({ turn }) => this.#line[turn]));
    this.#drawGraph();
  }

  /** @param {Turn} turn */
  select(turn) {
    this.#selected = this.#line.indexOf(turn);
    this.#drawGraph();
  }

  /**
   * @param {SavedReview} review
   * @param {ReviewLine} line
   */
  #note(review, line) {
    if ("detail" in line) throw new Error(line.detail);
    if ("done" in line) {
      review.is_done = true;
    } else if ("turn" in line) {
      review.mistakes.push(line);
    } else {
      // A deeper search may replace a standing that has already come.
      const others = review.standings.filter(({ turns }) => turns !== line.turns);
      review.standings = [...others, line].sort((one, other) => one.turns - other.turns);
    }
    this.show();
    this.#listener.changed();
  }

  #showButton() {
    const end = endOf(this.#tree.root);
    const mainLine = this.#tree.where(end).steps;
    const isCurrent = this.review?.is_done && areSameSteps(this.review.steps, mainLine);
    const button = buttonById("review");
    button.disabled = Boolean(this.#running || isCurrent) || end === this.#tree.root;
    if (this.#running) button.textContent = "Reviewing…";
    else if (isCurrent) button.textContent = "Reviewed";
    else if (this.review) button.textContent = "Review it again";
    else button.textContent = "Review the game";
  }

  /**
   * A row that is in the list already stays there, so that a click on it is not lost.
   * @param {Mistake[]} mistakes
   */
  #showMistakes(mistakes) {
    const list = byId("mistakes");
    /** @type {Element[]} */
    const rows = mistakes.map((mistake) => this.#rows.get(mistake) ?? this.#rowFor(mistake));
    for (const row of [...list.children]) {
      if (!rows.includes(row)) row.remove();
    }
    list.append(...rows.filter((row) => !row.isConnected));
  }

  #drawGraph() {
    byId("graph").hidden = !this.review;
    if (!this.review) return;
    const turnCount = this.#line.length - 1;
    const standings = this.review.standings.filter(({ turns }) => turns <= turnCount);
    const graph = graphOf(
      { ...this.review, standings },
      turnCount,
      this.#selected,
      this.#tree.names,
    );
    byId("graph").replaceChildren(graph);
  }

  /** @param {Mistake} mistake */
  #rowFor(mistake) {
    const { turn, player, played, better, proven, unsettled } = mistake;
    const before = () => this.#line[turn - 1];

    const goThere = make("button", { className: "line" });
    goThere.append(
      make("strong", {}, `${turn}. ${turnText(played)}?`),
      ` ${this.#tree.names[player]}`,
    );
    goThere.onclick = () => this.#listener.go(this.#line[turn]);
    const showBetter = make("button", {}, `Better was ${turnText(better)}`);
    showBetter.onclick = () => this.#listener.showBetter(before(), better);
    const retry = make("button", {}, "Try again");
    retry.onclick = () => this.#listener.retry(before(), player);

    const standing = this.review?.standings.find(({ turns }) => turns === turn);
    const row = make(
      "li",
      {},
      goThere,
      scoreBadge({ value: mistake.better_value, proven, unsettled }),
      "→",
      scoreBadge({ value: mistake.value, proven: proven || Boolean(standing?.proven), unsettled }),
      make("div", { className: "links" }, showBetter, retry),
    );
    this.#rows.set(mistake, row);
    return row;
  }
}
