/** Records coming into the analysis page: by paste, by drop, or through the Open dialog. */

import { Refusal, call } from "./api.js";
import { byId, complain, dialog, input, make } from "./dom.js";
import { Options } from "./options.js";

const MOST_BYTES = 5_000_000;
const DRAFT = "linkboard:draft";

/** @param {Blob} file @returns {Promise<string>} */
async function base64Of(file) {
  if (file.size > MOST_BYTES) throw new Error("A file opened here is at most 5 MB.");
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/** What was typed and has not yet opened whole. Each tab has its own, which outlasts a reload.
 * @returns {{text: string, game: string, settings: Record<string, string>, problem: string} | null} */
function recallDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(DRAFT) ?? "null");
  } catch {
    return null;
  }
}

export class Opener {
  #dialog = dialog("opener");
  #options;
  #listener;
  #games;
  #draft = recallDraft();

  /** @param {About} about
   * @param {{opened(opened: Opened, next: (() => void) | null, isTyped: boolean): void, blank(spec: string): void}} listener `next` opens the file's next game */
  constructor({ games, labels }, listener) {
    this.#options = new Options(byId("options"), labels);
    this.#listener = listener;
    this.#games = games;
    byId("game").append(make("option", { value: "" }, "As the file says"), ...games.map(({ name, title }) => make("option", { value: name }, title)));
    byId("game").onchange = () => this.#offerOptions();
    byId("open").onclick = () => this.show();
    byId("opener-cancel").onclick = () => this.#dialog.close();
    // The dialog holds one thing to open: whichever was given last.
    byId("pasted").oninput = () => {
      input("file").value = "";
      this.#keepTyped();
    };
    byId("file").onchange = () => input("file").files?.length && this.#take("", input("file").files);
    byId("opener-form").onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    this.#listenEverywhere();
  }

  /** Show the dialog. Nothing is left in it from the last time, but text that did not open whole. */
  show() {
    this.#reset();
    if (this.#draft) {
      input("pasted").value = this.#draft.text;
      input("game").value = this.#draft.game;
      this.#offerOptions();
      this.#options.settings = this.#draft.settings;
      complain(this.#draft.problem, "opener-problem");
    }
    this.#dialog.showModal();
  }

  #offerOptions() {
    this.#options.offer(this.#games.find(({ name }) => name === input("game").value) ?? null);
  }

  #reset() {
    /** @type {HTMLFormElement} */ (byId("opener-form")).reset();
    this.#options.offer(null);
    complain(null, "opener-problem");
  }

  #keepTyped() {
    const text = input("pasted").value;
    this.#setDraft(text.trim() ? { text, game: input("game").value, settings: this.#options.settings, problem: "" } : null);
  }

  /** @param {ReturnType<typeof recallDraft>} draft */
  #setDraft(draft) {
    this.#draft = draft;
    try {
      sessionStorage.setItem(DRAFT, JSON.stringify(draft));
    } catch {
      // Where storage is refused or full, the draft lasts as long as the page.
    }
  }

  /** A text is let go of once all of its games have opened whole. @param {string} text @param {Opened} opened */
  #settleDraft(text, opened) {
    if (this.#draft?.text !== text) return;
    const problem = this.#draft.problem || opened.passed_over[0] || opened.problem || "";
    this.#setDraft(problem || opened.has_more ? { ...this.#draft, problem } : null);
  }

  #listenEverywhere() {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (event.dataTransfer?.files.length) this.#take("", event.dataTransfer.files);
    });
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text");
      if (text && !document.activeElement?.matches("input[type=text], textarea")) this.#take(text, null);
    });
  }

  /** @param {string} text @param {FileList | null} files */
  #take(text, files) {
    if (byId("open").closest("[hidden]")) return;
    if (!this.#dialog.open) this.#reset();
    input("pasted").value = text;
    if (!files) input("file").value = "";
    else if (files !== input("file").files) input("file").files = files;
    this.#submit();
  }

  #submit() {
    const text = input("pasted").value;
    if (text.trim()) this.#keepTyped();
    this.#read(text.trim() ? text : (input("file").files?.[0] ?? null), this.#options.spec, 0);
  }

  /** @param {string | Blob | null} source @param {string | null} game @param {number} index */
  async #read(source, game, index) {
    try {
      if (source) {
        // The byte-order mark says that typed text is UTF-8, whatever a pasted SGF calls itself.
        const file = typeof source === "string" ? new Blob(["\ufeff", source]) : source;
        /** @type {Opened} */
        const opened = await call("app/records/read", { content: await base64Of(file), game, index });
        if (typeof source === "string") this.#settleDraft(source, opened);
        this.#listener.opened(opened, opened.has_more ? () => this.#read(source, game, opened.index + 1) : null, typeof source === "string");
      } else if (game) this.#listener.blank((await call("app/position", { game })).game);
      else throw new Error("Paste a record, choose a file, or pick a game.");
      this.#dialog.close();
    } catch (error) {
      if (!this.#dialog.open) this.#dialog.showModal();
      complain(error, "opener-problem");
      if (error instanceof Refusal && error.needsGame) byId("game").focus();
    }
  }
}
