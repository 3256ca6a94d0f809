/** The switches for a game's overlays, and the legend of what is drawn. */

import { byId, make, shape } from "./dom.js";
import { recall, remember } from "./memory.js";

export class Overlays {
  /** @type {string[]} Those that are on, for every game. */
  chosen = recall("overlays", /** @type {string[]} */ ([]));
  #game = "";
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Position} position */
  show({ name, overlays, key }) {
    if (name !== this.#game) byId("overlays").replaceChildren(...Object.entries(overlays).map((pair) => this.#switchFor(...pair)));
    this.#game = name;
    const lines = key.map(([sample, meaning]) => {
      const picture = shape("svg", { viewBox: "-24 -24 48 48", "text-anchor": "middle", "stroke-linecap": "round", "aria-hidden": "true" });
      // The markup is from the server's renderer, which escapes any text.
      picture.innerHTML = sample;
      return make("li", {}, picture, meaning);
    });
    byId("legend").replaceChildren(...lines);
  }

  /** @param {string} value @param {string} label */
  #switchFor(value, label) {
    const box = make("input", { type: "checkbox", value, checked: this.chosen.includes(value) });
    box.onchange = () => {
      this.chosen = [...this.chosen.filter((name) => name !== value), ...(box.checked ? [value] : [])];
      remember("overlays", this.chosen);
      this.#onChange();
    };
    return make("label", {}, box, label);
  }
}
