/** The review of a game: how it stood, and the mistakes that decided it. */

import { request } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { inform } from "./dialogs.js";
import { byId, make, sentenceOf, unbroken, updateChildren } from "./dom.js";
import { graphOf } from "./graph.js";
import { onPress, setUsable } from "./presses.js";
import { scoreBadge } from "./scores.js";
import { areSameSteps, gameNameOf, turnText } from "./specs.js";
import { Tree, endOf } from "./tree.js";

/** @import {Mistake, ReviewLine, SavedReview, Standing} from "api/replies" */
/** @import {Topic} from "./coach.js" */
/** @import {Turn} from "./tree.js" */

/**
 * @typedef {object} ReportListener
 * @property {(turn: Turn) => void} go
 * @property {(topic: Topic) => void} explain Is told what the review says of the turn on the board.
 * @property {() => Promise<string>} keep Gives the id of the analysis, once the library has it.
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
 * A mistake's line: what was played, what it cost, and what was better.
 * @param {Mistake} mistake
 * @param {Standing[]} standings
 */
function verdictOn({ turn, played, better, value, better_value, proven, unsettled }, standings) {
  // A mistake is `proven` only if both its scores are, and the standings know of each alone.
  const before = standings.find(({ turns }) => turns === turn - 1);
  const after = standings.find(({ turns }) => turns === turn);
  const wasWon = Boolean(before?.proven) && better_value === 1;
  return [
    make("strong", {}, unbroken(`${turnText(played)}?`, played.length)),
    " ",
    scoreBadge({ value: better_value, proven: proven || wasWon, unsettled }),
    " → ",
    scoreBadge({ value, proven: proven || Boolean(after?.proven), unsettled }),
    " Better was ",
    unbroken(`${turnText(better)}.`, better.length),
  ];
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
  #turn = this.#tree.root;
  /** @type {AbortController | null} */
  #running = null;
  /**
   * The mistakes in that line, in the order of play.
   * @type {Mistake[]}
   */
  #mistakes = [];
  /** Why the review stopped, if it failed. */
  #failure = "";
  /** What each player is called in the position on the board. */
  #names = ["", ""];
  #listener;

  /** @param {ReportListener} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("review").onclick = () => this.run();
    byId("next-mistake").onclick = () => {
      const next = this.#mistakes.find(({ turn }) => turn > this.#selected) ?? this.#mistakes[0];
      listener.go(this.#line[next.turn]);
    };
    onPress(byId("retry"), () => this.#retry());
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
    this.#failure = "";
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
      this.#failure = sentenceOf(error);
    }
    this.#running = null;
    this.show();
  }

  /** Draw the report again, after a change to the review or to the tree. */
  show() {
    const { review } = this;
    this.#line = review ? this.#tree.lineAlong(review.steps) : [];
    const mistakes = review?.mistakes.filter(({ turn }) => turn < this.#line.length) ?? [];
    this.#mistakes = mistakes.sort((one, other) => one.turn - other.turn);
    byId("review-note").textContent = this.#remark();
    const chips = mistakes.map((mistake) => this.#chipFor(mistake));
    updateChildren(byId("mistakes"), chips);
    this.#listener.mark(mistakes.map(({ turn }) => this.#line[turn]));
    this.#showButton();
    this.#showSelected();
  }

  /** @param {Turn} turn */
  select(turn) {
    this.#turn = turn;
    this.#showSelected();
  }

  /** @param {string[]} names */
  name(names) {
    if (areSameSteps(names, this.#names)) return;
    this.#names = names;
    this.#showSelected();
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
    const { review } = this;
    // A review that an earlier release saved does not say why, so it can be made again.
    const isWhole = review?.is_done && review.mistakes.every(({ why }) => why);
    const isCurrent = isWhole && areSameSteps(review.steps, mainLine);
    const button = byId("review");
    setUsable("review", !this.#running && !isCurrent && end !== this.#tree.root);
    if (this.#running) button.textContent = "Reviewing…";
    else if (isCurrent) button.textContent = "Reviewed";
    else if (this.review) button.textContent = "Review again";
    else button.textContent = "Review";
    byId("next-mistake").hidden = !isCurrent || !this.#mistakes.length;
  }

  #remark() {
    if (!this.review) return "A review draws how the game stood, and finds where it turned.";
    const isFlawless = this.review.is_done && !this.review.mistakes.length;
    return isFlawless ? "No turn stands out as a mistake." : this.#failure;
  }

  /** The place in the reviewed line of the turn on the board, or -1 if it is in another line. */
  get #selected() {
    return this.#line.indexOf(this.#turn);
  }

  /**
   * A mistake keeps its button, so that a click on it is not lost as the review goes on.
   * @param {Mistake} mistake
   */
  #chipFor({ turn }) {
    const chips = [...byId("mistakes").querySelectorAll("button")];
    const ariaLabel = `The mistake at move ${turn}`;
    const onclick = () => this.#listener.go(this.#line[turn]);
    return (
      chips.find(({ value }) => value === String(turn)) ??
      make("button", { value: String(turn), ariaLabel, onclick }, `${turn}?`)
    );
  }

  #showSelected() {
    const selected = this.#selected;
    for (const chip of byId("mistakes").querySelectorAll("button")) {
      chip.ariaCurrent = chip.value === String(selected) ? "true" : null;
    }
    const mistake = this.#mistakes.find(({ turn }) => turn === selected);
    const standing = this.review?.standings.find(({ turns }) => turns === selected);
    byId("remedies").hidden = !mistake && !(this.review?.is_done && this.#mistakes.length);
    byId("ask-why").hidden = !mistake;
    byId("retry").textContent = mistake ? "Try again" : "Retry the mistakes";
    const verdict = mistake ? verdictOn(mistake, this.review?.standings ?? []) : [];
    byId("verdict").replaceChildren(...verdict);
    this.#listener.explain({ turn: this.#turn, mistake, note: standing?.note ?? "" });

    byId("graph").hidden = !this.review;
    if (!this.review) return;
    const turnCount = this.#line.length - 1;
    const standings = this.review.standings.filter(({ turns }) => turns <= turnCount);
    const frame = byId("graph");
    // The frame has no size while a position is being set up.
    const aspect = frame.clientWidth / frame.clientHeight || 1;
    const shown = { ...this.review, standings };
    frame.replaceChildren(graphOf(shown, turnCount, selected, this.#names, aspect));
  }

  /** Open a player's mistakes as puzzles. Away from a mistake, ask whose, if both have some. */
  async #retry() {
    const selected = this.#mistakes.find(({ turn }) => turn === this.#selected);
    const id = await this.#listener.keep();
    const firsts = [0, 1].flatMap(
      (seat) => this.#mistakes.find(({ player }) => player === seat) ?? [],
    );
    const links = (selected ? [selected] : firsts).map(({ turn, player }) => {
      const href = `retry.html?kept=${id}&turn=${turn}`;
      return make("a", { className: "button", href }, this.#names[player]);
    });
    if (links.length === 1) location.assign(links[0].href);
    else await inform("Whose mistakes?", [make("div", { className: "buttons" }, ...links)]);
  }
}
