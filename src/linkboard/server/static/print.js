/** Pages for the printer. The server makes a PDF, which prints the same from any browser. */

import { request } from "./api.js";
import { choose } from "./dialogs.js";
import { make, radio } from "./dom.js";
import { saveAs } from "./download.js";
import { recall, remember } from "./memory.js";
import { gameNameOf } from "./specs.js";
import { Tree } from "./tree.js";

/** @import {SavedReview} from "api/replies" */

/** @typedef {import("api/replies").Printing["paper"]} Paper */

/**
 * Something that can be printed, and how to ask for its PDF.
 * @typedef {{label: string, pdf: (paper: Paper) => Promise<Response>}} Printable
 */

/** @type {Record<Paper, string>} */
const PAPERS = { a4: "A4", letter: "Letter" };
const LETTER_COUNTRIES = /-(US|CA|MX|PH)$/;

/**
 * @param {string} legend
 * @param {Record<string, string>} labels The radio buttons' labels, by their values.
 * @param {string} chosen
 */
function choiceOf(legend, labels, chosen) {
  const radios = Object.entries(labels).map(([value, label]) =>
    radio({ name: legend, value, checked: value === chosen }, label),
  );
  return make("fieldset", { className: "choice" }, make("legend", {}, legend), ...radios);
}

/** @param {HTMLElement} choice */
function valueOf(choice) {
  return [...choice.querySelectorAll("input")].find(({ checked }) => checked)?.value ?? "";
}

/**
 * Ask what to print and on what paper, and download it.
 * @param {string} name The name of the file, without its suffix.
 * @param {Printable[]} choices The last is ticked to begin with.
 */
export async function offerPrint(name, choices) {
  const labels = Object.fromEntries(choices.map(({ label }, at) => [at, label]));
  const what = choiceOf("What to print", labels, String(choices.length - 1));
  const usualPaper = LETTER_COUNTRIES.test(navigator.language) ? "letter" : "a4";
  const size = choiceOf("Paper", PAPERS, recall("paper", usualPaper));
  const parts = ["You get a PDF in black and white.", what, size];
  const answer = await choose("Print", parts, { "": "Cancel", yes: "Get the PDF" });
  if (!answer) return;
  const chosen = choices[Number(valueOf(what))];
  const paper = /** @type {Paper} */ (valueOf(size));
  remember("paper", paper);
  await saveAs(`${name}.pdf`, chosen.pdf(paper));
}

/**
 * @param {string} label
 * @param {Tree} tree
 * @param {string[]} overlays
 * @param {SavedReview | null} review Its notes are printed, if it is of the main line.
 * @returns {Printable}
 */
export function printableRecord(label, tree, overlays = [], review = null) {
  const flat = tree.flatten();
  return {
    label,
    pdf: (paper) =>
      request("POST /api/app/records/file/{suffix}", {
        path: { suffix: "pdf" },
        body: { tree: flat, overlays, paper, review },
      }),
  };
}

/**
 * Offer to print a game's empty board, or one of some others.
 * @param {string} spec
 * @param {Printable[]} others
 */
export function offerBoard(spec, others = []) {
  const empty = printableRecord("The empty board, with its rules", Tree.blank(spec));
  return offerPrint(gameNameOf(spec), [empty, ...others]);
}
