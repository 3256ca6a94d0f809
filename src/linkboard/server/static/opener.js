/** Records coming into the analysis page: by paste, by drop, or through the Open dialog. */

import { Refusal, call } from "./api.js";
import { byId, clearComplaint, complain, dialogById, formById, inputById, make } from "./dom.js";
import { allSaved } from "./keeper.js";
import { tabMemory } from "./memory.js";
import { Options } from "./options.js";

/** @import {About, Opened} from "api/replies" */

/**
 * A record that the server has read.
 * @typedef {object} Upload
 * @property {Opened} opened
 * @property {(() => void) | null} openNext Opens the file's next game, if it has one.
 * @property {Opened | null} known The analysis that the library has of it already, if any.
 * @property {boolean} isTyped Whether it came as text, which the dialog still holds.
 */

/**
 * @typedef {object} OpenerListener
 * @property {(upload: Upload) => void} opened
 * @property {(spec: string) => void} blank Is told of a game that was picked with no record.
 */

/**
 * Text that was typed and has not yet opened whole, with the game that was picked for it.
 * @typedef {{text: string, game: string, settings: Record<string, string>, problem: string}} Draft
 */

const MOST_BYTES = 5_000_000;
// This says that typed text is UTF-8, whatever a pasted SGF calls itself.
const BYTE_ORDER_MARK = "\ufeff";

/** @param {Blob} file */
async function base64Of(file) {
  if (file.size > MOST_BYTES) throw new Error("A file opened here is at most 5 MB.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function recallDraft() {
  return tabMemory.recall("draft", /** @type {Draft | null} */ (null));
}

/** @param {Draft | null} draft */
function rememberDraft(draft) {
  tabMemory.remember("draft", draft);
}

/**
 * Forget the draft once all of its games have opened whole. Until then it keeps its first problem.
 * @param {string} text
 * @param {Opened} opened
 */
function settleDraft(text, opened) {
  const draft = recallDraft();
  if (draft?.text !== text) return;
  const problems = [draft.problem, ...opened.passed_over, opened.problem];
  const problem = problems.find((each) => each) ?? "";
  rememberDraft(problem || opened.has_more ? { ...draft, problem } : null);
}

export class Opener {
  #dialog = dialogById("opener");
  #textField = inputById("pasted");
  #fileField = inputById("file");
  #gameMenu = inputById("game");
  #isOpening = false;
  #options;
  #listener;
  #games;

  /**
   * @param {About} about
   * @param {OpenerListener} listener
   */
  constructor({ games, labels }, listener) {
    this.#options = new Options(byId("options"), labels);
    this.#listener = listener;
    this.#games = games;
    this.#gameMenu.append(make("option", { value: "" }, "As the file says"));
    this.#gameMenu.append(
      ...games.map(({ name, title }) => make("option", { value: name }, title)),
    );
    this.#gameMenu.onchange = () => this.#offerOptions();
    byId("open").onclick = () => this.show();
    byId("opener-cancel").onclick = () => this.#dialog.close();
    // The dialog holds one thing to open, which is whichever was given last.
    this.#textField.oninput = () => {
      this.#fileField.value = "";
      this.#keepTyped();
    };
    this.#fileField.onchange = () => {
      if (this.#fileField.files?.length) this.#take("", this.#fileField.files);
    };
    byId("opener-form").onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    this.#listenEverywhere();
  }

  /** Show the dialog. It is empty, unless there is text that did not open whole. */
  show() {
    this.#reset();
    const draft = recallDraft();
    if (draft) {
      this.#textField.value = draft.text;
      this.#gameMenu.value = draft.game;
      this.#offerOptions();
      this.#options.settings = draft.settings;
      complain(draft.problem, "opener-problem");
    }
    this.#dialog.showModal();
  }

  #offerOptions() {
    this.#options.offer(this.#games.find(({ name }) => name === this.#gameMenu.value) ?? null);
  }

  #reset() {
    formById("opener-form").reset();
    this.#options.offer(null);
    clearComplaint("opener-problem");
  }

  #keepTyped() {
    const text = this.#textField.value;
    const draft = {
      text,
      game: this.#gameMenu.value,
      settings: this.#options.settings,
      problem: "",
    };
    rememberDraft(text.trim() ? draft : null);
  }

  #listenEverywhere() {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (event.dataTransfer?.files.length) this.#take("", event.dataTransfer.files);
    });
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text");
      const isInAField = document.activeElement?.matches("input[type=text], textarea");
      if (text && !isInAField) this.#take(text, null);
    });
  }

  /**
   * Put a text or a file in the dialog, and open it.
   * @param {string} text
   * @param {FileList | null} files
   */
  #take(text, files) {
    const isSettingUp = !byId("editor").hidden;
    if (isSettingUp) return;
    if (!this.#dialog.open) this.#reset();
    this.#textField.value = text;
    if (!files) this.#fileField.value = "";
    else if (files !== this.#fileField.files) this.#fileField.files = files;
    this.#submit();
  }

  #submit() {
    const text = this.#textField.value;
    const file = this.#fileField.files?.[0];
    const game = this.#options.spec || null;
    if (text.trim()) {
      this.#keepTyped();
      this.#attempt(() => this.#read(text, game, 0));
    } else if (file) {
      this.#attempt(() => this.#read(file, game, 0));
    } else {
      this.#attempt(() => this.#openBlank(game));
    }
  }

  /**
   * Close the dialog if something opens, or else show the dialog with the reason.
   * @param {() => Promise<void>} open
   */
  async #attempt(open) {
    // A second press, or a second drop, would open the same record beside the first.
    if (this.#isOpening) return;
    this.#isOpening = true;
    try {
      await open();
      this.#dialog.close();
    } catch (error) {
      if (!this.#dialog.open) this.#dialog.showModal();
      complain(error, "opener-problem");
      if (error instanceof Refusal && error.needsGame) this.#gameMenu.focus();
    }
    this.#isOpening = false;
  }

  /**
   * @param {string | Blob} source
   * @param {string | null} game
   * @param {number} index Which of the source's games to open.
   */
  async #read(source, game, index) {
    const isTyped = typeof source === "string";
    const content = await base64Of(isTyped ? new Blob([BYTE_ORDER_MARK, source]) : source);
    const opened = await call("POST /api/app/records/read", { body: { content, game, index } });
    await allSaved();
    const path = { source: opened.source ?? "" };
    const known = await call("GET /api/app/records/of-source/{source}", { path });
    if (isTyped) settleDraft(source, opened);
    const openNext = () => this.#attempt(() => this.#read(source, game, opened.index + 1));
    this.#listener.opened({ opened, known, openNext: opened.has_more ? openNext : null, isTyped });
  }

  /** @param {string | null} game */
  async #openBlank(game) {
    if (!game) throw new Error("Paste a record, choose a file, or pick a game.");
    const position = await call("POST /api/app/position", { body: { game } });
    this.#listener.blank(position.game);
  }
}
