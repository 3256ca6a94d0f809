/** Pages for the printer. The server makes a PDF, which prints the same from any browser. */

import { request } from "./api.js";
import { choose } from "./dialogs.js";
import { make } from "./dom.js";
import { saveAs } from "./download.js";
import { recall, remember } from "./memory.js";
import { Tree } from "./tree.js";

/** @typedef {{label: string, path: string, body: object}} Printable */

const PAPERS = { a4: "A4", letter: "Letter" };

/** @param {string} legend @param {[string, string][]} entries each one's value and label @param {string} chosen */
function radios(legend, entries, chosen) {
  const labels = entries.map(([value, label]) => make("label", {}, make("input", { type: "radio", name: legend, value, checked: value === chosen }), label));
  return make("fieldset", { className: "choice" }, make("legend", {}, legend), ...labels);
}

/** @param {HTMLElement} fieldset */
function valueOf(fieldset) {
  return [...fieldset.querySelectorAll("input")].find(({ checked }) => checked)?.value ?? "";
}

/** Ask what to print and on what paper, and download it. The last choice is the likeliest.
 * @param {string} name the file's @param {Printable[]} choices */
export async function offerPrint(name, choices) {
  const usual = /-(US|CA|MX|PH)$/.test(navigator.language) ? "letter" : "a4";
  const what = radios("What to print", choices.map(({ label }, at) => [String(at), label]), String(choices.length - 1));
  const size = radios("Paper", Object.entries(PAPERS), recall("paper", usual));
  if (!(await choose("Print", ["You get a PDF in black and white.", what, size], { "": "Cancel", yes: "Get the PDF" }))) return;
  const [{ path, body }, paper] = [choices[Number(valueOf(what))], valueOf(size)];
  remember("paper", paper);
  await saveAs(`${name}.pdf`, await request(path, { ...body, paper }));
}

/** Offer a game's empty board, and any others. @param {string} game its spec @param {...Printable} others */
export function offerBoard(game, ...others) {
  const empty = { label: "The empty board, with its rules", path: "app/records/file/pdf", body: { tree: Tree.blank(game).flatten() } };
  return offerPrint(game.split(":")[0], [empty, ...others]);
}
