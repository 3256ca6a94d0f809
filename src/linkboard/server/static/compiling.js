/**
 * The notice of a wait for a compile, with its progress. There are three ways in:
 *
 * - `withCompileNotice(fetch(...))` goes around every request, in api.js. Any request may have to
 *   wait for a compile, and this shows the notice if it does.
 * - `await waitForEngine(name, signal)` comes before a request that needs the engine.
 * - `prepareEngine(name)` gives the compile a head start, and shows nothing.
 */

import { checkConnection } from "./connection.js";
import { make, pause } from "./dom.js";
import { recall } from "./memory.js";
import { makeNotice, showNotice } from "./notices.js";

/** @import {CompileProgress, CompileWait} from "api/replies" */

const POLL_MS = 400;
// A shorter wait needs no notice.
const QUIET_MS = 1200;

/**
 * The waits that have something to show, the oldest first.
 * @type {Map<object, CompileProgress>}
 */
const waits = new Map();
const sentence = make("span");
const bar = make("progress", { ariaLabel: "Estimated progress" });
// A screen reader would read out every second.
const clock = make("span", { className: "compile-clock", ariaHidden: "true" });
const meter = make("span", { className: "compile-meter" }, bar, clock);
const notice = makeNotice("compiling", sentence, meter);

function drawNotice() {
  const [progress] = waits.values();
  showNotice(notice, Boolean(progress));
  if (!progress) return;
  const text = `Compiling ${progress.words}, just once.`;
  if (sentence.textContent !== text) sentence.textContent = text;
  bar.value = progress.share;
  clock.textContent = `${Math.round(progress.seconds)} s`;
}

/**
 * @param {object} wait Any object that stands for one wait.
 * @param {CompileProgress | null | undefined} progress With none, the wait's notice goes away.
 */
function show(wait, progress) {
  if (progress) waits.set(wait, progress);
  else waits.delete(wait);
  drawNotice();
}

/**
 * This does not go through api.js, whose every request would start a poll of its own.
 * @param {string} path
 * @param {string} method
 * @returns {Promise<CompileWait | null>} Null if the server did not answer.
 */
async function ask(path, method) {
  const secret = recall("visitor", "");
  const headers = secret ? { "X-Visitor": secret } : undefined;
  try {
    const response = await fetch(`api/app/${path}`, { method, headers });
    if (response.ok) return await response.json();
  } catch {}
  await checkConnection();
  return null;
}

/**
 * Have the server compile a game's engine before all else, and say how far that is.
 * @param {string} name
 */
export function prepareEngine(name) {
  return ask(`compiling/${name}`, "POST");
}

/**
 * Wait until a game's engine is compiled.
 * @param {string} name
 * @param {AbortSignal} [signal] Says that the engine is no longer wanted.
 */
export async function waitForEngine(name, signal) {
  const wait = {};
  const began = performance.now();
  while (!signal?.aborted) {
    const answer = await prepareEngine(name);
    if (answer && !answer.progress) break;
    if (performance.now() - began > QUIET_MS) show(wait, answer?.progress);
    await pause(POLL_MS);
  }
  show(wait, null);
}

/**
 * The requests that have been unanswered for a while. One poll serves them all.
 * @type {Set<Promise<unknown>>}
 */
const slowRequests = new Set();
let isPolling = false;

async function pollForSlowRequests() {
  if (isPolling) return;
  isPolling = true;
  while (slowRequests.size) {
    const answer = await ask("compiling", "GET");
    show(slowRequests, slowRequests.size ? answer?.progress : null);
    // Most slow requests are searches, which need no notice.
    await pause(answer?.progress ? POLL_MS : QUIET_MS);
  }
  isPolling = false;
}

/**
 * The same answer, with a notice meanwhile if a compile holds it up.
 * @template T
 * @param {Promise<T>} request
 */
export async function withCompileNotice(request) {
  const timer = setTimeout(() => {
    checkConnection();
    slowRequests.add(request);
    pollForSlowRequests();
  }, QUIET_MS);
  try {
    return await request;
  } finally {
    clearTimeout(timer);
    slowRequests.delete(request);
    if (!slowRequests.size) show(slowRequests, null);
  }
}
