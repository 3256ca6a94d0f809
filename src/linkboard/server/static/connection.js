/** Finding out that the server is away, and saying so on any page until it is back. */

import { pause } from "./dom.js";
import { makeNotice, showNotice } from "./notices.js";

const PATIENCE_MS = 4000;
const RETRY_MS = 1000;

const notice = makeNotice("offline", "No connection to the server. Trying again…");
/** @type {Promise<void> | null} */
let checking = null;

export function isAway() {
  return !notice.hidden;
}

async function answers() {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  // Any route would do that does no work.
  const response = await fetch("api/app/compiling", { signal }).catch(() => null);
  return Boolean(response?.ok);
}

/** @param {boolean} away */
function show(away) {
  showNotice(notice, away);
  document.body.classList.toggle("away", away);
}

async function askUntilAnswered() {
  while (!(await answers())) {
    show(true);
    await pause(RETRY_MS);
  }
  show(false);
  checking = null;
}

/** Call this when a request has failed or is slow. It ends once the server answers. */
export function checkConnection() {
  checking ??= askUntilAnswered();
  return checking;
}

addEventListener("offline", checkConnection);
