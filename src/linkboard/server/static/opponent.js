/** The engine at a table: its steps, and its hints. */

import { Refusal, call, waitForEngine } from "./api.js";
import { complain, pause } from "./dom.js";

/** @import {Live} from "./live.js" */

const RETRY_MS = 1500;
// An instant reply is hard to follow.
const PACE_MS = 300;

export class Opponent {
  /** Ends the engine's work for a position that is no longer on the board. */
  #thinking = new AbortController();
  /** @type {Promise<void> | null} */
  #ready = null;
  #id;
  #live;
  #action;

  /** @param {string} id @param {Live} live @param {() => object} action our token, and the revision */
  constructor(id, live, action) {
    this.#id = id;
    this.#live = live;
    this.#action = action;
  }

  /** Take up a new revision. @param {Page} page */
  follow({ table, position }) {
    this.#thinking.abort();
    this.#thinking = new AbortController();
    this.#ready ??= waitForEngine(position.name);
    if (table.mover === table.engine?.player) this.#askForStep(this.#thinking.signal);
  }

  /** The engine's choice for us, unless the game moves on first. @returns {Promise<string | null>} */
  async hint() {
    const { signal } = this.#thinking;
    const answer = await call(`app/games/${this.#id}/hint`, this.#action(), { signal }).catch((error) => signal.aborted || complain(error));
    return signal.aborted ? null : (answer?.step ?? null);
  }

  /** Keep asking until the game moves on, so that a restarted server carries on too.
   * @param {AbortSignal} signal */
  async #askForStep(signal) {
    await Promise.all([this.#ready, pause(PACE_MS)]);
    while (!signal.aborted) {
      await call(`app/games/${this.#id}/engine`, this.#action(), { signal }).catch((error) => {
        if (error instanceof Refusal && ![0, 409].includes(error.status)) complain(error);
        return pause(RETRY_MS);
      });
      if (!signal.aborted) await this.#live.refresh();
    }
  }
}
