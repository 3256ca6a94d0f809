/** A game's options, as a form in a player's words. */

import { make } from "./dom.js";

const LONGEST_MENU = 40;

/** @param {GameOption} option @returns {string[]} the values for a menu; none if it must be typed */
function valuesOf({ bounds, choices }) {
  if (!bounds || bounds[1] - bounds[0] > LONGEST_MENU) return choices;
  return Array.from({ length: bounds[1] - bounds[0] + 1 }, (_, at) => String(bounds[0] + at));
}

/** An option at its default has an empty value, so that it cannot contradict another.
 * @param {GameOption} option @param {Record<string, string>} labels */
function fieldFor(option, labels) {
  const [name, values] = [`option:${option.name}`, valuesOf(option)];
  const items = (values.length && !option.default ? ["", ...values] : values).map((value) => {
    const isDefault = value === (option.default ?? "");
    return make("option", { value: isDefault ? "" : value, selected: isDefault }, labels[`${option.name}=${value}`] ?? (value || "None"));
  });
  const control = items.length ? make("select", { name }, ...items) : make("input", { name, type: "text", placeholder: option.default ?? "", spellcheck: false, autocomplete: "off" });
  return make("label", { className: "field" }, labels[option.name] ?? option.help, control);
}

/** A game and its options, as the server reads them. @param {string} name @param {Record<string, string>} settings */
export function specOf(name, settings) {
  const given = Object.entries(settings).filter(([, value]) => value);
  return `${name}:${given.map((pair) => pair.join("=")).join(",")}`;
}

export class Options {
  /** @type {GameInfo | null} */
  game = null;
  #element;
  #labels;
  /** @type {HTMLElement[]} */
  #fields = [];

  /** @param {HTMLElement} element @param {About["labels"]} labels */
  constructor(element, labels) {
    this.#element = element;
    this.#labels = labels;
  }

  /** Offer a game's options, at their defaults. @param {GameInfo | null} game */
  offer(game) {
    this.game = game;
    this.#fields = game?.options.map((option) => fieldFor(option, this.#labels[game.name])) ?? [];
    this.#element.replaceChildren(...this.#fields);
  }

  /** @param {string} name @returns {HTMLInputElement | null} */
  control(name) {
    return this.#fields.find((field) => field.querySelector(`[name="option:${name}"]`))?.querySelector("input, select") ?? null;
  }

  /** Those that are not at their defaults are not empty. */
  get settings() {
    return Object.fromEntries(this.game?.options.map(({ name }) => [name, this.control(name)?.value.trim() ?? ""]) ?? []);
  }

  /** @param {Record<string, string>} settings */
  set settings(settings) {
    for (const option of this.game?.options ?? []) {
      const [control, value] = [this.control(option.name), settings[option.name] ?? ""];
      if (control) control.value = value === option.default ? "" : value;
    }
  }

  get spec() {
    return this.game && specOf(this.game.name, this.settings);
  }
}
