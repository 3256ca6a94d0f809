/** Saving an analysis to the library as it changes. */

import { Refusal, insist } from "./api.js";
import { byId, complain, pause } from "./dom.js";
import { randomId, recall, remember } from "./memory.js";

/** @typedef {{id: string, bodies: {revision: number}[]}} Unsaved the request on its way, if any, and the next */

const QUIET_MS = 400;
const CONFLICT = 409;
/** @type {Set<Keeper>} */
const behind = new Set();

function unsaved() {
  return recall("unsaved", /** @type {Unsaved[]} */ ([]));
}

/** @param {string} id @param {object} body @returns {Promise<boolean>} false if another tab has changed it */
async function isStored(id, body) {
  try {
    await insist(`app/records/kept/${id}`, body);
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.status === CONFLICT) return false;
    throw error;
  }
}

/** @param {Unsaved} analysis */
async function send({ id, bodies }) {
  let isSaved = false;
  for (const body of bodies) isSaved = await isStored(id, body);
  if (!isSaved) await isStored(randomId(), { ...bodies.at(-1), revision: 1 });
}

/** Save what an earlier page was left too soon to save. What the server refuses waits for the next visit. */
export async function sendUnsaved() {
  const refusals = [];
  for (const analysis of unsaved()) {
    try {
      await send(analysis);
      remember("unsaved", unsaved().filter((other) => JSON.stringify(other) !== JSON.stringify(analysis)));
    } catch (refusal) {
      refusals.push(refusal);
    }
  }
  if (refusals.length) throw refusals[0];
}

export class Keeper {
  #isStale = false;
  #isSaving = false;
  /** @type {{revision: number}[]} */
  #sent = [];
  #id;
  #revision;
  #content;
  #isOnShow = true;

  /** @param {Pick<Kept, "id" | "revision">} kept @param {() => object} content what to store, when the time comes */
  constructor({ id, revision }, content) {
    this.#id = id ?? randomId();
    this.#revision = revision;
    this.#content = content;
    byId("kept").textContent = id ? "Saved" : "";
  }

  /** The page has gone on to another analysis. This one's saving still finishes. */
  retire() {
    const last = this.#content();
    [this.#isOnShow, this.#content] = [false, () => last];
  }

  /** Note a change. It is saved shortly, one request at a time. */
  async changed() {
    this.#isStale = true;
    if (this.#isSaving) return;
    this.#isSaving = true;
    behind.add(this);
    this.#say("Saving…");
    try {
      while (this.#isStale) await this.#save();
      behind.delete(this);
      this.#say("Saved");
    } catch (error) {
      this.#say("Not saved");
      complain(error);
    }
    this.#isSaving = false;
  }

  /** Whether the server has refused it, so that only this browser would have it. */
  get isRefused() {
    return behind.has(this) && !this.#isSaving;
  }

  /** @returns {Unsaved} */
  get unsaved() {
    return { id: this.#id, bodies: [...this.#sent, { ...this.#content(), revision: this.#revision + this.#sent.length + 1 }] };
  }

  /** @param {string} state */
  #say(state) {
    if (!this.#isOnShow) return;
    byId("kept").textContent = state;
    history.replaceState(history.state, "", `analysis.html?kept=${this.#id}`);
  }

  async #save() {
    await pause(QUIET_MS);
    this.#isStale = false;
    this.#sent = this.unsaved.bodies;
    const isSaved = await isStored(this.#id, this.#sent[0]).finally(() => (this.#sent = []));
    if (isSaved) this.#revision++;
    // Another tab has changed it. Neither version may be lost, so ours goes on as a copy.
    else [this.#id, this.#revision, this.#isStale] = [randomId(), 0, true];
  }
}

addEventListener("beforeunload", (event) => [...behind].some((keeper) => keeper.isRefused) && event.preventDefault());
addEventListener("pagehide", () => {
  const waiting = [...behind].map((keeper) => keeper.unsaved);
  if (waiting.length) remember("unsaved", [...unsaved(), ...waiting]);
});
