/** Talking to the server. */

import { byId, pause } from "./dom.js";
import { randomId, recall, remember } from "./memory.js";

const PATIENCE_MS = 5000;
const RETRY_MS = 700;
const POLL_MS = 400;
// Loading a compiled engine from the cache takes about this many polls, and needs no notice.
const QUIET_POLLS = 6;

export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 if the server did not answer
   * @param {boolean} needsGame whether a record was refused for not naming its game */
  constructor(message, status, needsGame = false) {
    super(message);
    this.status = status;
    this.needsGame = needsGame;
  }
}

/** The server refuses half of a surrogate pair, such as cutting a text can leave.
 * @param {string} _key @param {unknown} value */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

/** The secret that stands for this browser's library. Safari clears local storage after a week
 * away, so a new one is made only once the server has found none in its cookie. */
export async function visitor() {
  if (!recall("visitor", "")) {
    const kept = await jsonOf(await send("app/links/recover", {}, { signal: AbortSignal.timeout(PATIENCE_MS * 6) }));
    // Another request, or another tab, may have settled it meanwhile.
    if (!recall("visitor", "")) {
      remember("visitor", kept?.secret ?? randomId(32));
      remember("former", kept?.former ?? []);
    }
  }
  return recall("visitor", "");
}

/** GET a path, or POST to it if there is a body.
 * @param {string} path @param {object} [body] @param {RequestInit} [more] */
export async function request(path, body, more = {}) {
  return send(path, body, more, await visitor());
}

/** @param {string} path @param {object | undefined} body @param {RequestInit} more @param {string} [secret] */
async function send(path, body, more, secret) {
  const headers = { "Content-Type": "application/json", ...(secret && { "X-Visitor": secret }) };
  const post = body && { method: "POST", body: JSON.stringify(body, wellFormed) };
  const response = await fetch(`api/${path}`, { headers, ...post, ...more }).catch(() => {
    throw new Refusal("The server is not answering. Is Linkboard still running?", 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  // A proxy answers like this while the server behind it is down.
  const status = answer || response.status < 500 ? response.status : 0;
  throw new Refusal(answer?.detail ?? `The server failed (${response.status}).`, status, answer?.needs_game);
}

/** @param {string} path @param {object} [body] @param {RequestInit} [more] @returns {Promise<any>} */
export async function call(path, body, more) {
  return jsonOf(await request(path, body, more));
}

/** @param {Response} response */
async function jsonOf(response) {
  if (response.status === 204) return null;
  return response.json().catch(() => {
    throw new Refusal("The server's answer was cut off.", 0);
  });
}

/** @param {string} path */
export function remove(path) {
  return call(path, undefined, { method: "DELETE" });
}

/** Like `call`, but again and again until it is answered. The request must be safe to repeat.
 * @param {string} path @param {object} [body] */
export async function insist(path, body) {
  for (let tries = 1; ; tries++) {
    try {
      return await call(path, body, { signal: AbortSignal.timeout(PATIENCE_MS * Math.min(tries, 6)) });
    } catch (error) {
      if (!(error instanceof Refusal) || error.status) throw error;
      await pause(RETRY_MS);
    }
  }
}

/** Asking starts the compile. @param {string} name @returns {Promise<boolean>} */
export async function engineIsReady(name) {
  return (await call(`app/catalog/${name}/engine`, {}).catch(() => ({ ready: false }))).ready;
}

/** Wait for a game's engine, and say why if that takes long.
 * @param {string} name @param {AbortSignal} [signal] says that it is no longer wanted */
export async function waitForEngine(name, signal) {
  const notice = byId("compiling");
  notice.textContent = "Compiling the engine for this computer. That happens once, in under a minute.";
  for (let polls = 0; !(await engineIsReady(name)) && !signal?.aborted; polls++) {
    notice.hidden = polls < QUIET_POLLS;
    await pause(POLL_MS);
  }
  notice.hidden = true;
}

/** Start a game, and go to it. @param {object} settings */
export async function startGame(settings) {
  const id = randomId();
  await call("app/games", { id, ...settings });
  location.assign(`play.html?game=${id}`);
}
