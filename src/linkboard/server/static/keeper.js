/** Saving an analysis to the library as it changes. */

import { CONFLICT, hasStatus, insist } from "./api.js";
import { byId, complain, pause } from "./dom.js";
import { randomId, recall, remember } from "./memory.js";

/** @import {Opened} from "api/replies" */
/** @import {Body} from "./routes.js" */

/** @typedef {Body<"POST /api/app/records/kept/{id}">} Revision */

/**
 * An analysis that the server does not have yet.
 * @typedef {object} Unsaved
 * @property {string} id
 * @property {Revision[]} bodies The revision that was on its way, if any, and then the latest.
 */

// Changes that come within this time are saved together.
const QUIET_MS = 400;

/**
 * The keepers that have changes which are not saved yet.
 * @type {Set<Keeper>}
 */
const behind = new Set();

function recallUnsaved() {
  return recall("unsaved", /** @type {Unsaved[]} */ ([]));
}

/**
 * Send a revision. This gives false if another tab has changed the analysis.
 * @param {string} id
 * @param {Revision} body
 */
async function tryToStore(id, body) {
  try {
    await insist("POST /api/app/records/kept/{id}", { path: { id }, body });
    return true;
  } catch (error) {
    if (hasStatus(error, CONFLICT)) return false;
    throw error;
  }
}

/**
 * Send an analysis's revisions. If the latest conflicts, it is saved as a copy.
 * @param {Unsaved} analysis
 */
async function send({ id, bodies }) {
  let isSaved = false;
  for (const body of bodies) isSaved = await tryToStore(id, body);
  const latest = bodies[bodies.length - 1];
  if (!isSaved) await tryToStore(randomId(), { ...latest, revision: 1 });
}

/**
 * Save what an earlier page was left too soon to save. Whatever the server refuses waits for the
 * next visit.
 */
export async function sendUnsaved() {
  const refusals = [];
  for (const analysis of recallUnsaved()) {
    try {
      await send(analysis);
      // Another tab may have changed the list meanwhile, so it is read again.
      const sent = JSON.stringify(analysis);
      const others = recallUnsaved().filter((other) => JSON.stringify(other) !== sent);
      remember("unsaved", others);
    } catch (refusal) {
      refusals.push(refusal);
    }
  }
  if (refusals.length) throw refusals[0];
}

/** Wait until this page has nothing on its way to the library. */
export async function allSaved() {
  while ([...behind].some((keeper) => !keeper.isRefused)) await pause(QUIET_MS);
}

export class Keeper {
  /** Whether there is a change that has not been sent. */
  #isStale = false;
  #isSaving = false;
  #isOnShow = true;
  /**
   * The revision that has been sent and not yet answered.
   * @type {Revision | null}
   */
  #onItsWay = null;
  #id;
  #revision;
  #content;

  /**
   * @param {Pick<Opened, "id" | "revision">} kept
   * @param {() => Omit<Revision, "revision">} content Gives what to store, when the time comes.
   */
  constructor({ id, revision }, content) {
    this.#id = id ?? randomId();
    this.#revision = revision;
    this.#content = content;
    byId("kept").textContent = id ? "Saved" : "";
  }

  /** The page has gone on to another analysis. The saving of this one still finishes. */
  retire() {
    const last = this.#content();
    this.#content = () => last;
    this.#isOnShow = false;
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

  /** The id of the analysis, once the library has all of it. */
  async savedId() {
    await allSaved();
    if (this.isRefused) throw new Error("This needs the analysis to be saved, and it is not.");
    return this.#id;
  }

  /** Whether the server has refused the analysis, so that only this browser would have it. */
  get isRefused() {
    return behind.has(this) && !this.#isSaving;
  }

  /** @returns {Unsaved} */
  get unsaved() {
    const next = this.#nextRevision();
    return { id: this.#id, bodies: this.#onItsWay ? [this.#onItsWay, next] : [next] };
  }

  /** @returns {Revision} */
  #nextRevision() {
    const lastSent = this.#onItsWay?.revision ?? this.#revision;
    return { ...this.#content(), revision: lastSent + 1 };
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
    this.#onItsWay = this.#nextRevision();
    try {
      if (await tryToStore(this.#id, this.#onItsWay)) this.#revision++;
      else this.#becomeCopy();
    } finally {
      this.#onItsWay = null;
    }
  }

  /**
   * Another tab has changed the analysis. Neither version may be lost, so this one gets a new id.
   */
  #becomeCopy() {
    this.#id = randomId();
    this.#revision = 0;
    this.#isStale = true;
  }
}

addEventListener("beforeunload", (event) => {
  if ([...behind].some((keeper) => keeper.isRefused)) event.preventDefault();
});
addEventListener("pagehide", () => {
  const waiting = [...behind].map((keeper) => keeper.unsaved);
  if (waiting.length) remember("unsaved", [...recallUnsaved(), ...waiting]);
});
