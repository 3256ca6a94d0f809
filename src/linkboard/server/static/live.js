/** Keeping up with a game, though messages may be lost, doubled or late. */

import { insist } from "./api.js";
import { byId, complain, pause } from "./dom.js";

const RECONNECT_MS = 1000;
// The server speaks at least every three seconds.
const SILENCE_MS = 8000;
// The socket has this long to bring the news of our own request, before we ask for it.
const GRACE_MS = 150;
const GONE = 4404;

export class Live {
  revision = -1;
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #overlays = "";
  #token = "";
  /** Ends the wait for the next page. */
  #wake = () => {};
  #id;
  #listener;

  /** @param {string} id
   * @param {{page(page: Page): void, present(players: boolean[]): void, gone(why: string): void}} listener */
  constructor(id, listener) {
    this.#id = id;
    this.#listener = listener;
    // A sleeping phone's clocks stand still, so even the same revision is news.
    document.addEventListener("visibilitychange", () => document.hidden || !this.#socket || this.refresh(true));
  }

  /** Start, or start again with other overlays.
   * @param {string[]} overlays @param {string} token shows its player as present */
  follow(overlays, token) {
    [this.#overlays, this.#token] = [overlays.join(","), token];
    this.#connect();
    return this.refresh(true);
  }

  /** Ask for the page, and do not wait to be told. @param {boolean} evenIfSame */
  async refresh(evenIfSame = false) {
    const overlays = this.#overlays;
    const page = await insist(`app/games/${this.#id}?overlays=${overlays}`).catch(complain);
    if (page && overlays === this.#overlays) this.#take(page, evenIfSame);
  }

  /** Wait for the news of a request. @param {number} revision the one that it was made at */
  async hearOf(revision) {
    if (this.revision > revision) return;
    await Promise.race([pause(GRACE_MS), new Promise((resolve) => (this.#wake = () => resolve(null)))]);
    if (this.revision === revision) await this.refresh();
  }

  /** @param {Page} page @param {boolean} evenIfSame */
  #take(page, evenIfSame) {
    if (page.revision < this.revision + (evenIfSame ? 0 : 1)) return;
    this.revision = page.revision;
    this.#listener.page(page);
    this.#wake();
  }

  /** @param {number} milliseconds */
  #reconnectAfter(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      byId("offline").hidden = false;
      this.#connect();
      this.refresh(true);
    }, milliseconds);
  }

  #connect() {
    if (this.#socket) this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    const address = new URL(`api/app/games/${this.#id}/live?overlays=${this.#overlays}`, location.href);
    this.#socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.#reconnectAfter(SILENCE_MS);
    this.#socket.onopen = () => this.#token && this.#socket?.send(this.#token);
    this.#socket.onclose = ({ code, reason }) => {
      if (code !== GONE) return this.#reconnectAfter(RECONNECT_MS);
      clearTimeout(this.#timer);
      this.#listener.gone(reason);
    };
    this.#socket.onmessage = ({ data }) => {
      byId("offline").hidden = true;
      this.#reconnectAfter(SILENCE_MS);
      const message = JSON.parse(data);
      if (message.table) return this.#take(message, false);
      this.#listener.present(message.present);
      if (message.revision > this.revision) this.refresh();
    };
  }
}
