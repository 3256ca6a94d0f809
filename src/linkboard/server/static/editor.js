/** Setting up a position by hand. */

import { call } from "./api.js";
import { byId, capitalized, complain, make } from "./dom.js";

/** @import {Stage} from "./stage.js" */

const form = /** @type {HTMLFormElement} */ (byId("editor"));

/** @param {string} id @param {string} legend @param {string[]} values @param {string} chosen */
function offerChoice(id, legend, values, chosen) {
  const labels = values.map((value) => make("label", {}, make("input", { type: "radio", name: id, value, checked: value === chosen }), capitalized(value)));
  byId(id).replaceChildren(make("legend", {}, legend), ...labels);
}

export class Editor {
  /** @type {Record<string, string>} */
  #stones;
  #game;
  #colors;
  #stage;
  #queue = Promise.resolve();

  /** @param {Stage} stage @param {Position} from @param {(start: Start | null) => void} onDone */
  constructor(stage, from, onDone) {
    this.#stage = stage;
    this.#game = from.game;
    this.#colors = from.colors;
    this.#stones = from.stone_colors;
    offerChoice("brushes", "Place", [...from.colors, "erase"], from.colors[0]);
    offerChoice("movers", "To move", from.colors, from.player_colors?.[from.player_to_move ?? 0] ?? from.colors[0]);
    /** @param {Start | null} start */
    const finish = (start) => {
      form.hidden = true;
      document.body.classList.remove("editing");
      onDone(start);
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#queue.then(() => finish(this.#startWith(this.#stones, this.#chosen("movers"))));
    };
    form.onchange = () => this.redraw();
    byId("editor-cancel").onclick = () => finish(null);
    byId("editor-clear").onclick = () => this.#change(() => ({}));
    form.hidden = false;
    document.body.classList.add("editing");
    byId("status").textContent = "Set up a position";
    this.redraw();
  }

  /** @param {string} name */
  #chosen(name) {
    return String(new FormData(form).get(name));
  }

  /** @param {Record<string, string>} stones @param {string} to_move */
  #startWith(stones, to_move) {
    const sides = this.#colors.map((color) => [color, Object.keys(stones).filter((cell) => stones[cell] === color)]);
    return { setup: Object.fromEntries(sides), to_move };
  }

  /** Only a position that the server accepts is kept.
   * @param {(stones: Record<string, string>) => Record<string, string>} edit */
  #change(edit) {
    this.#queue = this.#queue.then(async () => {
      const [stones, brush] = [edit(this.#stones), this.#chosen("brushes")];
      const start = this.#startWith(stones, brush === "erase" ? this.#colors[0] : brush);
      /** @type {Position | void} */
      const position = await call("app/position", { game: this.#game, start, overlays: this.#stage.overlays }).catch(complain);
      if (!position || form.hidden) return;
      this.#stones = stones;
      complain(null);
      const erasing = brush === "erase" && { spots: position.stones, preview: "" };
      this.#stage.show({ ...position, buttons: [], note: position.outcome ? position.status : "", ...erasing }, true);
    });
  }

  redraw() {
    this.#change((stones) => stones);
  }

  /** @param {string} cell */
  paint(cell) {
    const brush = this.#chosen("brushes");
    this.#change(({ [cell]: old, ...others }) => (brush === "erase" || old === brush ? others : { ...others, [cell]: brush }));
  }
}
