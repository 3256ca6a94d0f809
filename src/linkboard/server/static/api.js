/**
 * Talking to the server. A request names its route as the server's schema does, so that `tsc`
 * checks the route, what is sent to it, and every use of its reply:
 *
 *     const { tokens } = await call("POST /api/app/games/{id}/seat", { path: { id }, body: {} });
 */

import { withCompileNotice } from "./compiling.js";
import { checkConnection } from "./connection.js";
import { pause } from "./dom.js";
import { randomId, recall, remember } from "./memory.js";

/** @import {RecordRefusal} from "api/replies" */
/** @import {AddressParts, Body, Parts, Reply, Rest, Route} from "./routes.js" */

/**
 * The parts of a request, once `tsc` has checked them against their route.
 * @typedef {object} AnyParts
 * @property {Record<string, string | number>} [path]
 * @property {Record<string, string | number | boolean>} [query]
 * @property {unknown} [body]
 * @property {AbortSignal} [signal]
 */

/** The status of a `Refusal` when the server did not answer. */
export const NO_ANSWER = 0;
/** The status of a request that was made for an earlier revision. */
export const CONFLICT = 409;
/** The status of an illegal step or a malformed request. */
export const INVALID = 422;
const NO_CONTENT = 204;
const FIRST_SERVER_ERROR = 500;

const PATIENCE_MS = 5000;
const MOST_PATIENCE_MS = 30_000;
const RETRY_MS = 700;
const SECRET_LENGTH = 32;

/** A request that failed. Its message is for the player to read. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {boolean} needsGame Whether a record was refused for not naming its game.
   */
  constructor(message, status, needsGame = false) {
    super(message);
    this.status = status;
    this.needsGame = needsGame;
  }
}

/**
 * Whether an error is a refusal with this status.
 * @param {unknown} error
 * @param {number} status
 */
export function hasStatus(error, status) {
  return error instanceof Refusal && error.status === status;
}

/**
 * Replace any half of a surrogate pair, which cutting a text can leave and the server refuses.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

/**
 * The address is relative, because a proxy may serve the app under a path of its own.
 * @param {Route} route
 * @param {AnyParts} parts
 */
function filledIn(route, { path = {}, query = {} }) {
  const [, template] = route.split(" /");
  const address = template.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(path[name]));
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) search.set(name, String(value));
  return search.toString() ? `${address}?${search}` : address;
}

/** @param {Response} response */
async function refusalIn(response) {
  /** @type {Partial<RecordRefusal> | null} */
  const answer = await response.json().catch(() => null);
  // A proxy answers with an error and no JSON while the server behind it is down.
  const isServerDown = !answer && response.status >= FIRST_SERVER_ERROR;
  const message = answer?.detail ?? `The server failed (${response.status}).`;
  return new Refusal(message, isServerDown ? NO_ANSWER : response.status, answer?.needs_game);
}

/**
 * @param {Route} route
 * @param {AnyParts} parts
 * @param {string} [secret]
 */
async function send(route, parts, secret) {
  const [method] = route.split(" ");
  const headers = new Headers({ "Content-Type": "application/json" });
  if (secret) headers.set("X-Visitor", secret);
  const body = JSON.stringify(parts.body, wellFormed);
  const options = { method, headers, body, signal: parts.signal };
  const sent = withCompileNotice(fetch(filledIn(route, parts), options));
  const response = await sent.catch(() => null);
  if (response?.ok) return response;
  const refusal = response
    ? await refusalIn(response)
    : new Refusal("The server is not answering.", NO_ANSWER);
  if (refusal.status === NO_ANSWER && !parts.signal?.aborted) checkConnection();
  throw refusal;
}

/**
 * @template {Route} R
 * @param {R} route
 * @param {AnyParts} parts
 * @param {string} [secret]
 * @returns {Promise<Reply<R>>}
 */
async function sendForJson(route, parts, secret) {
  const response = await send(route, parts, secret);
  if (response.status === NO_CONTENT) return /** @type {Reply<R>} */ (null);
  return response.json().catch(() => {
    throw new Refusal("The server's answer was cut off.", NO_ANSWER);
  });
}

/**
 * The secret that stands for this browser's library. Safari clears local storage after a week away,
 * so a new secret is made only once the server has found none in its cookie.
 */
export async function visitor() {
  if (!recall("visitor", "")) {
    const signal = AbortSignal.timeout(MOST_PATIENCE_MS);
    const kept = await sendForJson("POST /api/app/links/recover", { signal });
    // Another request, or another tab, may have settled it meanwhile.
    if (!recall("visitor", "")) {
      remember("visitor", kept?.secret ?? randomId(SECRET_LENGTH));
      remember("former", kept?.former ?? []);
    }
  }
  return recall("visitor", "");
}

/**
 * The address of a route, for a link or an image.
 * @template {Route} R
 * @param {R} route
 * @param {Rest<AddressParts<R>>} rest
 */
export function addressOf(route, ...rest) {
  const [parts = {}] = /** @type {AnyParts[]} */ (rest);
  return filledIn(route, parts);
}

/**
 * Make a request, and give its response unread. This is for files and streams.
 * @template {Route} R
 * @param {R} route
 * @param {Rest<Parts<R>>} rest
 */
export async function request(route, ...rest) {
  const [parts = {}] = /** @type {AnyParts[]} */ (rest);
  return send(route, parts, await visitor());
}

/**
 * Make a request, and give its reply. If that fails, a `Refusal` is thrown.
 * @template {Route} R
 * @param {R} route
 * @param {Rest<Parts<R>>} rest
 * @returns {Promise<Reply<R>>}
 */
export async function call(route, ...rest) {
  const [parts = {}] = /** @type {AnyParts[]} */ (rest);
  return sendForJson(route, parts, await visitor());
}

/**
 * Like `call`, but ask again and again until the server answers. The request must be safe to
 * repeat.
 * @template {Route} R
 * @param {R} route
 * @param {Rest<Parts<R> & {signal?: undefined}>} rest
 * @returns {Promise<Reply<R>>}
 */
export async function insist(route, ...rest) {
  const [parts = {}] = /** @type {AnyParts[]} */ (rest);
  for (let tries = 1; ; tries++) {
    const signal = AbortSignal.timeout(Math.min(PATIENCE_MS * tries, MOST_PATIENCE_MS));
    try {
      return await sendForJson(route, { ...parts, signal }, await visitor());
    } catch (error) {
      if (!hasStatus(error, NO_ANSWER)) throw error;
      await pause(RETRY_MS);
    }
  }
}

/**
 * Start a game, and go to its page. This never ends unless it fails or is cancelled, so whatever
 * waits for it cannot start a second game while the page is being left.
 * @param {Omit<Body<"POST /api/app/games">, "id">} settings
 * @param {AbortSignal} [signal] Says that the game is no longer wanted.
 */
export async function startGame(settings, signal) {
  const id = randomId();
  const remove = () =>
    call("DELETE /api/app/library/game/{id}", { path: { id } }).catch(() => null);
  let isLeaving = false;
  signal?.addEventListener("abort", () => {
    // On a slow line, there is still time to cancel while the game's page is on its way.
    if (isLeaving) window.stop();
    // The server may have made the game already, and the visitor may leave before it answers.
    remove();
  });
  await insist("POST /api/app/games", { body: { id, ...settings } });
  if (signal?.aborted) {
    await remove();
    return;
  }
  isLeaving = true;
  location.assign(`play.html?game=${id}`);
  await new Promise(() => {});
}
