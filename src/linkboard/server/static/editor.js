/** Setting up a position by hand. Meanwhile nothing of the game that was open is on the page. */

import { insist } from "./api.js";
import { byId, capitalized, clearComplaint, complain, formById, make, radio } from "./dom.js";
import { onPress } from "./presses.js";

/** @import {Position, Start} from "api/replies" */
/** @import {Stage} from "./stage.js" */

/**
 * The colour on each cell that has a stone.
 * @typedef {Record<string, string>} Stones
 */

/**
 * @typedef {object} Setup
 * @property {string} game
 * @property {string[]} colors
 * @property {Stones} stones
 * @property {string} mover
 * @property {Stones} [cleared] What Clear took away, for as long as the board is empty.
 */

const ERASE = "erase";
const form = formById("editor");

/**
 * @param {string} id
 * @param {string} legend
 * @param {string[]} values
 * @param {string} chosen
 */
function offerChoice(id, legend, values, chosen) {
  const radios = values.map((value) =>
    radio({ name: id, value, checked: value === chosen }, capitalized(value)),
  );
  byId(id).replaceChildren(make("legend", {}, legend), ...radios);
}

/** @param {"brushes" | "movers"} name */
function chosen(name) {
  return String(new FormData(form).get(name));
}

/** @param {Stones} stones */
function isEmpty(stones) {
  return Object.keys(stones).length === 0;
}

/**
 * Show the form for a set-up, or with null put it away. The set-up is kept with the page's place in
 * the history, so that Back and reload find it.
 * @param {Setup | null} setup
 */
function keep(setup) {
  history.replaceState({ ...history.state, setup }, "");
  form.hidden = !setup;
  byId("editor-clear").textContent = setup?.cleared ? "Undo" : "Clear";
  byId("editor-done").hidden = !setup;
  document.body.classList.toggle("setting-up", Boolean(setup));
}

/**
 * @param {Position} position
 * @returns {Setup}
 */
export function setupFrom({ game, colors, stone_colors, player_colors, player_to_move }) {
  const mover = player_colors?.[player_to_move ?? 0] ?? colors[0];
  return { game, colors, stones: stone_colors, mover };
}

export class Editor {
  #setup;
  #stage;
  #onDone;

  /**
   * @param {Stage} stage
   * @param {Setup} setup
   * @param {(game: string, start: Start | null) => void} onDone Gets no start if the user cancels.
   */
  constructor(stage, setup, onDone) {
    this.#stage = stage;
    this.#setup = setup;
    this.#onDone = onDone;
    offerChoice("brushes", "Place", [...setup.colors, ERASE], setup.colors[0]);
    offerChoice("movers", "To move", setup.colors, setup.mover);
    form.onsubmit = (event) => {
      event.preventDefault();
      stage.sequence.add(() => this.#accept()).catch(complain);
    };
    form.onchange = () => this.redraw();
    byId("editor-cancel").onclick = () => stage.sequence.add(() => this.#finish(null));
    const clearOrUndo = () => this.#change(this.#setup.cleared ?? {});
    onPress(byId("editor-clear"), () => stage.sequence.add(clearOrUndo));
    keep(setup);
    byId("status").textContent = "Set up a position";
    // The old game's buttons go out of use now, and not when the server has answered.
    if (stage.position) this.#show(stage.position);
    this.redraw();
  }

  redraw() {
    this.#stage.sequence.add(() => this.#change(this.#setup.stones));
  }

  /**
   * Put the brush's colour on a cell. If the cell has that colour already, it is emptied.
   * @param {string} cell
   */
  paint(cell) {
    const brush = chosen("brushes");
    const stones = { ...this.#setup.stones };
    const empties = brush === ERASE || stones[cell] === brush;
    delete stones[cell];
    if (!empties) stones[cell] = brush;
    return this.#change(stones);
  }

  async #accept() {
    const start = this.#startWith(this.#setup.stones, chosen("movers"));
    // The server refuses a position that cannot be played from.
    await insist("POST /api/app/position", { body: { game: this.#setup.game, start } });
    this.#finish(start);
  }

  /** @param {Start | null} start */
  #finish(start) {
    if (form.hidden) return;
    keep(null);
    this.#onDone(this.#setup.game, start);
  }

  /**
   * @param {Stones} stones
   * @param {string} mover
   * @returns {Start}
   */
  #startWith(stones, mover) {
    /** @type {Record<string, string[]>} */
    const setup = {};
    for (const color of this.#setup.colors) {
      setup[color] = Object.keys(stones).filter((cell) => stones[cell] === color);
    }
    return { setup, to_move: mover };
  }

  /**
   * Put these stones on the board, if the server accepts the position.
   * @param {Stones} stones
   */
  async #change(stones) {
    const { game, colors } = this.#setup;
    const brush = chosen("brushes");
    // The brush's colour is made the mover, so that the preview has that colour.
    const start = this.#startWith(stones, brush === ERASE ? colors[0] : brush);
    const body = { game, start, overlays: this.#stage.overlays.chosen };
    const position = await insist("POST /api/app/position", { body }).catch(complain);
    if (!position || form.hidden) return;
    const before = isEmpty(this.#setup.stones) ? this.#setup.cleared : this.#setup.stones;
    const cleared = isEmpty(stones) ? before : undefined;
    this.#setup = { game, colors, stones, mover: chosen("movers"), cleared };
    keep(this.#setup);
    clearComplaint();
    this.#show(position);
  }

  /** @param {Position} position */
  #show(position) {
    const shown = {
      ...position,
      buttons: position.buttons.map((action) => ({ ...action, offered: false })),
      moves: {},
      prompt: "",
      note: position.outcome ? position.status : "",
    };
    if (chosen("brushes") === ERASE) {
      shown.spots = position.stones;
      shown.preview = "";
    }
    this.#stage.show(shown, { enabled: true });
  }
}
