/** Talking to the server, and remembering which seats this browser holds. */

/**
 * @typedef {{name: string, help: string, default: string | null, choices: string[],
 *   bounds: [number, number] | null}} Option
 * @typedef {{name: string, title: string, designer: string, summary: string,
 *   colors: [string, string], options: Option[]}} GameInfo
 * @typedef {{step: string, x: number, y: number, legal: boolean}} Spot
 * @typedef {{svg: string, preview: string, spots: Spot[], reach: number}} Picture
 * @typedef {Picture & {id: string, name: string, title: string, steps: string[],
 *   revision: number, status: string, note: string, player_to_move: number | null,
 *   player_colors: string[] | null, outcome: {player: number | null} | null,
 *   engine: {player: number, level: number} | null,
 *   turns: {text: string, color: string | null}[],
 *   buttons: {step: string, label: string}[]}} Page
 */

export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 if the server did not answer */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * GET a path, or POST to it if there is a body.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, post).catch(() => {
    throw new Refusal("The server is not answering. Is Linkboard still running?", 0);
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Refusal(answer?.detail ?? response.statusText, response.status);
  return answer;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} id @param {string[]} tokens */
export function rememberSeats(id, tokens) {
  localStorage.setItem(`linkboard:seats:${id}`, JSON.stringify(tokens));
}

/** @param {string} id @returns {string[]} each player's token; none for an onlooker */
export function seatsIn(id) {
  return JSON.parse(localStorage.getItem(`linkboard:seats:${id}`) ?? "[]");
}

/** @param {string} name @returns {Promise<boolean>} Asking starts the compile. */
export async function engineIsReady(name) {
  return (await call(`app/catalog/${name}/engine`, {})).ready;
}
