/** Saving an analysis to the library as it changes. */

import { insist } from "./api.js";
import { byId, complain, pause } from "./dom.js";
import { randomId } from "./memory.js";

/** @import {Tree} from "./tree.js" */

const QUIET_MS = 400;
let unsaved = 0;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

export class Keeper {
  #isStale = false;
  #isSaving = false;
  #tree;
  #title;
  #id;
  #revision;

  /** @param {Tree} tree @param {string} title @param {string | null} id @param {number} revision */
  constructor(tree, title, id, revision) {
    this.#tree = tree;
    this.#title = title;
    this.#id = id ?? randomId();
    this.#revision = revision;
    byId("kept").textContent = id ? "Saved" : "";
  }

  /** Note a change. It is saved shortly, one request at a time. */
  async changed() {
    this.#isStale = true;
    if (this.#isSaving) return;
    this.#isSaving = true;
    unsaved++;
    byId("kept").textContent = "Saving…";
    try {
      while (this.#isStale) await this.#save();
      byId("kept").textContent = "Saved";
    } catch (error) {
      byId("kept").textContent = "Not saved";
      complain(error);
    }
    this.#isSaving = false;
    unsaved--;
  }

  async #save() {
    await pause(QUIET_MS);
    this.#isStale = false;
    try {
      await insist(`app/records/kept/${this.#id}`, { tree: this.#tree.flatten(), title: this.#title, revision: this.#revision + 1 });
      this.#revision++;
      history.replaceState(null, "", `analysis.html?kept=${this.#id}`);
    } catch (error) {
      if (/** @type {{status?: number}} */ (error).status !== 409) throw error;
      // Another tab has changed it. Neither version may be lost, so ours goes on as a copy.
      [this.#id, this.#revision, this.#isStale] = [randomId(), 0, true];
    }
  }
}
