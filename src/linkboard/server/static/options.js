/** A game's options, as a form in a player's words. */

import { make } from "./dom.js";
import { specOf } from "./specs.js";

/** @import {About, GameInfo, Option} from "api/replies" */

const LONGEST_MENU = 40;

/**
 * The items of a menu of the engine's levels.
 * @param {string[]} names
 */
export function levelChoices(names) {
  return names.map((name, at) => make("option", { value: String(at + 1) }, `${at + 1} · ${name}`));
}

/**
 * The values for an option's menu. There are none if the option must be typed.
 * @param {Option} option
 */
function valuesOf({ bounds, choices }) {
  if (!bounds) return choices;
  const [least, most] = bounds;
  if (most - least > LONGEST_MENU) return choices;
  return Array.from({ length: most - least + 1 }, (_, at) => String(least + at));
}

/**
 * An option at its default has an empty value, so that it cannot contradict another option.
 * @param {Option} option
 * @param {Record<string, string>} labels
 */
function controlFor(option, labels) {
  const name = `option:${option.name}`;
  const usual = option.default ?? "";
  const values = valuesOf(option);
  if (!values.length) {
    return make("input", {
      name,
      type: "text",
      placeholder: usual,
      spellcheck: false,
      autocomplete: "off",
    });
  }
  const offered = usual ? values : ["", ...values];
  const items = offered.map((value) => {
    const isDefault = value === usual;
    const label = labels[`${option.name}=${value}`] ?? (value || "None");
    return make("option", { value: isDefault ? "" : value, selected: isDefault }, label);
  });
  return make("select", { name }, ...items);
}

/**
 * A number's label is one word, for a heading such as "Target 3". Its help says what is counted.
 * @param {Option} option
 * @param {Record<string, string>} labels
 */
function captionOf(option, labels) {
  const isCount = option.bounds && option.default;
  return isCount ? option.help : (labels[option.name] ?? option.help);
}

export class Options {
  /** @type {GameInfo | null} */
  game = null;
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #controls = new Map();
  #element;
  #labels;

  /**
   * @param {HTMLElement} element
   * @param {About["labels"]} labels
   */
  constructor(element, labels) {
    this.#element = element;
    this.#labels = labels;
  }

  /**
   * Offer a game's options, at their defaults.
   * @param {GameInfo | null} game
   */
  offer(game) {
    this.game = game;
    this.#controls.clear();
    this.#element.replaceChildren();
    if (!game) return;
    const labels = this.#labels[game.name];
    for (const option of game.options) {
      const control = controlFor(option, labels);
      this.#controls.set(option.name, control);
      const caption = captionOf(option, labels);
      this.#element.append(make("label", { className: "field" }, caption, control));
    }
  }

  /**
   * An option's menu or text field, if the game has that option.
   * @param {string} name
   */
  control(name) {
    return this.#controls.get(name) ?? null;
  }

  /** Each option's value, which is empty if the option is at its default. */
  get settings() {
    /** @type {Record<string, string>} */
    const settings = {};
    for (const [name, control] of this.#controls) settings[name] = control.value.trim();
    return settings;
  }

  set settings(settings) {
    for (const option of this.game?.options ?? []) {
      const control = this.control(option.name);
      const value = settings[option.name] ?? "";
      if (!control) continue;
      control.value = value === option.default ? "" : value;
      // A menu may have lost a value since it was remembered, and would then show none.
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.value = "";
    }
  }

  /** The game with its options. This is empty if no game is on offer. */
  get spec() {
    return this.game ? specOf(this.game.name, this.settings) : "";
  }
}
