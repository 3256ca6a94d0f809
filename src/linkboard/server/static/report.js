/** The review of a game: a graph of how it stood, and the mistakes that decided it. */

import { request, waitForEngine } from "./api.js";
import { byId, make, shape } from "./dom.js";
import { scoreBadge } from "./lines.js";

const [WIDTH, HEIGHT, EDGE] = [340, 84, 6];

/** @param {Response} response @returns {AsyncGenerator<any>} */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; reader && !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

export class Report {
  /** @type {Standing[]} from the start of the game */
  #standings = [];
  /** @type {Mistake[]} */
  #mistakes = [];
  #names = ["", ""];
  #length = 1;
  #selected = -1;
  #current = new AbortController();
  #listener;

  /** @param {{go(turns: number): void, showBetter(slip: Mistake): void, retry(slip: Mistake): void}} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("graph").onclick = (event) => {
      const { left, width } = byId("graph").getBoundingClientRect();
      listener.go(Math.round(((event.clientX - left) / width) * this.#length));
    };
  }

  /** Drop a review that no longer fits the main line. */
  clear() {
    this.#current.abort();
    [this.#standings, this.#mistakes] = [[], []];
    [byId("graph").hidden, byId("review").hidden] = [true, false];
    byId("review-note").textContent = "";
    byId("mistakes").replaceChildren();
  }

  /** @param {Where} where @param {string[]} names */
  async run(where, names) {
    this.clear();
    const { signal } = (this.#current = new AbortController());
    [this.#names, byId("review").hidden] = [names, true];
    const note = byId("review-note");
    note.textContent = "Reviewing, from the last move back…";
    try {
      await waitForEngine(where.game.split(":")[0]);
      for await (const item of linesOf(await request("app/review", where, { signal }))) {
        if (signal.aborted) return;
        if (item.detail) throw new Error(item.detail);
        if (item.done) return void (note.textContent = this.#mistakes.length ? "" : "No turn stands out as a mistake.");
        if ("turn" in item) this.#addMistake(item);
        else this.#standings.unshift(item);
        this.#draw();
      }
      throw new Error("The review was cut off.");
    } catch (error) {
      if (signal.aborted) return;
      note.textContent = /** @type {Error} */ (error).message;
      byId("review").hidden = false;
    }
  }

  /** @param {number} turns along the main line, or -1 */
  select(turns) {
    this.#selected = turns;
    if (this.#standings.length) this.#draw();
  }

  /** @param {Mistake} slip */
  #addMistake(slip) {
    this.#mistakes.push(slip);
    /** @param {string[]} steps */
    const text = (steps) => steps.filter((step) => step !== "end" || steps.length === 1).join(",");
    const played = make("button", { className: "line", onclick: () => this.#listener.go(slip.turn) });
    played.append(make("strong", {}, `${slip.turn}. ${text(slip.played)}?`), ` ${this.#names[slip.player]}`);
    const change = [scoreBadge(slip.better_value, slip.proven), "→", scoreBadge(slip.value, slip.proven)];
    const better = make("button", { onclick: () => this.#listener.showBetter(slip) }, `Better was ${text(slip.better)}`);
    const retry = make("button", { onclick: () => this.#listener.retry(slip) }, "Try again from here");
    byId("mistakes").append(make("li", {}, played, ...change, make("div", { className: "links" }, better, retry)));
  }

  #draw() {
    this.#length = Math.max(1, this.#standings.at(-1)?.turns ?? 1);
    /** @param {Standing} standing */
    const place = ({ turns, value }) => [EDGE + (turns / this.#length) * (WIDTH - 2 * EDGE), EDGE + (1 - value) * (HEIGHT - 2 * EDGE)];
    const points = this.#standings.map(place);
    const area = [[points[0][0], HEIGHT / 2], ...points, [WIDTH - EDGE, HEIGHT / 2]];
    const marks = this.#standings.flatMap((standing) => {
      const [x, y] = place(standing);
      return [
        standing.turns === this.#selected && shape("line", { class: "cursor", x1: x, x2: x, y1: 0, y2: HEIGHT }),
        standing.proven && shape("rect", { class: "proof", x: x - 2, y: y - 2, width: 4, height: 4 }),
        this.#mistakes.some(({ turn }) => turn === standing.turns) && shape("circle", { class: "slip", cx: x, cy: y, r: 4.5 }),
      ].filter((mark) => mark !== false);
    });
    const label = `${this.#names[0]}'s chances after each turn. Squares are proven, and rings are mistakes.`;
    const parts = [
      shape("title", {}, label),
      shape("line", { class: "even", x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
      shape("polygon", { points: area.join(" ") }),
      shape("polyline", { points: points.join(" ") }),
      ...this.#names.map((name, player) => shape("text", { x: EDGE, y: player ? HEIGHT - 5 : 12 }, name)),
    ];
    byId("graph").hidden = false;
    byId("graph").replaceChildren(shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" }, ...parts, ...marks));
  }
}
