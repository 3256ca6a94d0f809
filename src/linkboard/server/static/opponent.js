/** The engine at a table: its steps, and its hints. */

import { CONFLICT, NO_ANSWER, call, hasStatus } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { complain, pause } from "./dom.js";

/** @import {Page} from "api/replies" */
/** @import {Live} from "./live.js" */

/**
 * Who makes a request, and which revision of the game they have seen.
 * @typedef {import("./routes.js").Body<"POST /api/app/games/{id}/engine">} Action
 */

const RETRY_MS = 1500;
// An instant reply is hard to follow.
const PACE_MS = 300;

export class Opponent {
  /** This ends the engine's work on a position that is no longer on the board. */
  #thinking = new AbortController();
  /** @type {Promise<void> | null} */
  #compiled = null;
  #id;
  #live;
  #action;

  /**
   * @param {string} id
   * @param {Live} live
   * @param {() => Action} action
   */
  constructor(id, live, action) {
    this.#id = id;
    this.#live = live;
    this.#action = action;
  }

  /**
   * Take up a new revision, and have the engine move if it is its turn.
   * @param {Page} page
   */
  follow({ table, position }) {
    this.#thinking.abort();
    this.#thinking = new AbortController();
    this.#compiled ??= waitForEngine(position.name);
    if (table.mover === table.engine?.player) this.#askForStep(this.#thinking.signal);
  }

  /** The engine's choice for the player and its idea, or null if the game moves on first. */
  async hint() {
    const { signal } = this.#thinking;
    try {
      const hint = await call("POST /api/app/games/{id}/hint", {
        path: { id: this.#id },
        body: this.#action(),
        signal,
      });
      return signal.aborted ? null : hint;
    } catch (error) {
      if (!signal.aborted) complain(error);
      return null;
    }
  }

  /**
   * Keep asking until the game moves on, so that the game also goes on after the server restarts.
   * @param {AbortSignal} signal
   */
  async #askForStep(signal) {
    await Promise.all([this.#compiled, pause(PACE_MS)]);
    while (!signal.aborted) {
      try {
        await call("POST /api/app/games/{id}/engine", {
          path: { id: this.#id },
          body: this.#action(),
          signal,
        });
      } catch (error) {
        if (!hasStatus(error, NO_ANSWER) && !hasStatus(error, CONFLICT)) complain(error);
        await pause(RETRY_MS);
      }
      if (!signal.aborted) await this.#live.refresh();
    }
  }
}
