/** Setting up a position by hand. Meanwhile nothing of the game that was open is on the page. */

import { insist } from "./api.js";
import { byId, capitalized, complain, make } from "./dom.js";

/** @import {Stage} from "./stage.js" */
/** @typedef {{game: string, colors: string[], stones: Record<string, string>, mover: string, cleared?: Record<string, string>}} Setup `cleared` is what Clear took away, while the board is empty */

const form = /** @type {HTMLFormElement} */ (byId("editor"));

/** @param {string} id @param {string} legend @param {string[]} values @param {string} chosen */
function offerChoice(id, legend, values, chosen) {
  const labels = values.map((value) => make("label", {}, make("input", { type: "radio", name: id, value, checked: value === chosen }), capitalized(value)));
  byId(id).replaceChildren(make("legend", {}, legend), ...labels);
}

/** @param {string} name */
function chosen(name) {
  return String(new FormData(form).get(name));
}

/** @param {Record<string, string>} stones */
function isEmpty(stones) {
  return !Object.keys(stones).length;
}

/** The set-up is kept with the page's place in the history, so that Back and reload find it.
 * @param {Setup | null} setup */
function keep(setup) {
  history.replaceState({ ...history.state, setup }, "");
  form.hidden = !setup;
  byId("editor-clear").textContent = setup?.cleared ? "Undo" : "Clear";
  for (const part of document.querySelectorAll(".studying")) part.toggleAttribute("hidden", Boolean(setup));
}

/** @param {Position} position @returns {Setup} */
export function setupFrom({ game, colors, stone_colors, player_colors, player_to_move }) {
  return { game, colors, stones: stone_colors, mover: player_colors?.[player_to_move ?? 0] ?? colors[0] };
}

export class Editor {
  #setup;
  #stage;

  /** @param {Stage} stage @param {Setup} setup @param {(game: string, start: Start | null) => void} onDone */
  constructor(stage, setup, onDone) {
    this.#stage = stage;
    this.#setup = setup;
    offerChoice("brushes", "Place", [...setup.colors, "erase"], setup.colors[0]);
    offerChoice("movers", "To move", setup.colors, setup.mover);
    /** @param {boolean} isWanted */
    const finish = async (isWanted) => {
      const start = isWanted ? this.#startWith(this.#setup.stones, chosen("movers")) : null;
      if (start) await insist("app/position", { game: setup.game, start });
      if (form.hidden) return;
      keep(null);
      onDone(setup.game, start);
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      stage.sequence.add(() => finish(true)).catch(complain);
    };
    form.onchange = () => this.redraw();
    byId("editor-cancel").onclick = () => stage.sequence.add(() => finish(false));
    byId("editor-clear").onclick = ({ detail }) => detail > 1 || stage.sequence.add(() => this.#change(this.#setup.cleared ?? {}));
    keep(setup);
    byId("status").textContent = "Set up a position";
    // The old game's buttons go out of use now, and not when the server has answered.
    if (stage.position) this.#show(stage.position);
    this.redraw();
  }

  /** @param {Record<string, string>} stones @param {string} to_move */
  #startWith(stones, to_move) {
    const sides = this.#setup.colors.map((color) => [color, Object.keys(stones).filter((cell) => stones[cell] === color)]);
    return { setup: Object.fromEntries(sides), to_move };
  }

  /** Only a position that the server accepts is kept. @param {Record<string, string>} stones */
  async #change(stones) {
    const [{ game, colors }, brush] = [this.#setup, chosen("brushes")];
    const start = this.#startWith(stones, brush === "erase" ? colors[0] : brush);
    /** @type {Position | void} */
    const position = await insist("app/position", { game, start, overlays: this.#stage.overlays.chosen }).catch(complain);
    if (!position || form.hidden) return;
    const before = isEmpty(this.#setup.stones) ? this.#setup.cleared : this.#setup.stones;
    keep((this.#setup = { game, colors, stones, mover: chosen("movers"), cleared: isEmpty(stones) ? before : undefined }));
    complain(null);
    this.#show(position);
  }

  /** @param {Position} position */
  #show(position) {
    const buttons = position.buttons.map((action) => ({ ...action, offered: false }));
    const erasing = chosen("brushes") === "erase" && { spots: position.stones, preview: "" };
    this.#stage.show({ ...position, buttons, prompt: "", note: position.outcome ? position.status : "", ...erasing }, true);
  }

  redraw() {
    this.#stage.sequence.add(() => this.#change(this.#setup.stones));
  }

  /** @param {string} cell */
  paint(cell) {
    const [brush, { [cell]: old, ...others }] = [chosen("brushes"), this.#setup.stones];
    return this.#change(brush === "erase" || old === brush ? others : { ...others, [cell]: brush });
  }
}
