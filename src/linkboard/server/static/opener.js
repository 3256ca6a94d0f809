/** Records coming into the analysis page: by paste, by drop, or through the Open dialog. */

import { Refusal, call } from "./api.js";
import { byId, complain, dialog, input, make } from "./dom.js";
import { Options } from "./options.js";

const MOST_BYTES = 1_500_000;

/** @param {Blob} file @returns {Promise<string>} */
async function base64Of(file) {
  if (file.size > MOST_BYTES) throw new Error("A file opened here is at most 1.5 MB.");
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

export class Opener {
  #dialog = dialog("opener");
  #options;
  #listener;

  /** @param {About} about
   * @param {{opened(opened: Opened, next: (() => void) | null): void, blank(spec: string): void}} listener `next` opens the file's next game */
  constructor({ games, labels }, listener) {
    this.#options = new Options(byId("options"), labels);
    this.#listener = listener;
    byId("game").append(make("option", { value: "" }, "As the file says"), ...games.map(({ name, title }) => make("option", { value: name }, title)));
    byId("game").onchange = () => this.#options.offer(games.find(({ name }) => name === input("game").value) ?? null);
    byId("open").onclick = () => this.show();
    byId("opener-cancel").onclick = () => this.#dialog.close();
    // The dialog holds one thing to open: whichever was given last.
    byId("pasted").oninput = () => (input("file").value = "");
    byId("file").onchange = () => input("file").files?.length && this.#take("", input("file").files);
    byId("opener-form").onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    this.#listenEverywhere();
  }

  /** Show the dialog, with nothing left in it from the last time. */
  show() {
    this.#reset();
    this.#dialog.showModal();
  }

  #reset() {
    /** @type {HTMLFormElement} */ (byId("opener-form")).reset();
    this.#options.offer(null);
    complain(null, "opener-problem");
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
    // The byte-order mark says that this is UTF-8, whatever a pasted SGF calls itself.
    this.#read(text.trim() ? new Blob(["\ufeff", text]) : (input("file").files?.[0] ?? null), this.#options.spec, 0);
  }

  /** @param {Blob | null} file @param {string | null} game @param {number} index */
  async #read(file, game, index) {
    try {
      if (file) {
        const opened = await call("app/records/read", { content: await base64Of(file), game, index });
        this.#listener.opened(opened, opened.has_more ? () => this.#read(file, game, index + 1) : null);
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
