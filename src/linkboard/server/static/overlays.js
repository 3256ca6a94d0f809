/** The switches for a game's overlays, and the legend of what is drawn. */

import { byId, make, shape } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import {Position} from "api/replies" */

/**
 * @param {string} sample The SVG elements of a mark.
 * @param {string} meaning
 */
function legendLine(sample, meaning) {
  const picture = shape("svg", {
    viewBox: "-24 -24 48 48",
    "text-anchor": "middle",
    "stroke-linecap": "round",
    "aria-hidden": "true",
  });
  // The markup is from the server's renderer, which escapes any text.
  picture.innerHTML = sample;
  return make("li", {}, picture, meaning);
}

export class Overlays {
  /** The overlays that are switched on. The list is shared by all games. */
  chosen = recall("overlays", /** @type {string[]} */ ([]));
  /** The name of the game whose switches are on the page. */
  #game = "";
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Position} position */
  show({ name, overlays, key }) {
    if (name !== this.#game) {
      this.#game = name;
      const switches = Object.entries(overlays).map(([overlay, label]) =>
        this.#switchFor(overlay, label),
      );
      byId("overlays").replaceChildren(...switches);
    }
    byId("legend").replaceChildren(...key.map(([sample, meaning]) => legendLine(sample, meaning)));
  }

  /**
   * @param {string} overlay
   * @param {string} label
   */
  #switchFor(overlay, label) {
    const box = make("input", {
      type: "checkbox",
      value: overlay,
      checked: this.chosen.includes(overlay),
    });
    box.onchange = () => {
      this.chosen = this.chosen.filter((other) => other !== overlay);
      if (box.checked) this.chosen.push(overlay);
      remember("overlays", this.chosen);
      this.#onChange();
    };
    return make("label", {}, box, label);
  }
}
