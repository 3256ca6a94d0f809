/** Keeping up with a game, though messages may be lost, doubled or late. */

import { insist } from "./api.js";
import { byId, complain } from "./dom.js";

const RECONNECT_MS = 1000;
// The server speaks at least every three seconds.
const SILENCE_MS = 8000;

export class Live {
  revision = -1;
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #overlays = "";
  #id;
  #onPage;

  /** @param {string} id @param {(page: Page) => void} onPage given each page that is news */
  constructor(id, onPage) {
    this.#id = id;
    this.#onPage = onPage;
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
  }

  /** Start, or start again with other overlays. @param {string[]} overlays */
  follow(overlays) {
    this.#overlays = overlays.join(",");
    this.#connect();
    return this.refresh(true);
  }

  /** Ask for the page, and do not wait to be told. @param {boolean} evenIfSame */
  async refresh(evenIfSame = false) {
    const overlays = this.#overlays;
    const page = await insist(`app/games/${this.#id}?overlays=${overlays}`).catch(complain);
    if (page && overlays === this.#overlays) this.#take(page, evenIfSame);
  }

  /** @param {Page} page @param {boolean} evenIfSame */
  #take(page, evenIfSame) {
    if (page.revision < this.revision + (evenIfSame ? 0 : 1)) return;
    this.revision = page.revision;
    this.#onPage(page);
  }

  /** @param {number} milliseconds */
  #reconnectAfter(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      byId("offline").hidden = false;
      this.#connect();
      this.refresh();
    }, milliseconds);
  }

  #connect() {
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    const address = new URL(`api/app/games/${this.#id}/live?overlays=${this.#overlays}`, location.href);
    this.#socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.#reconnectAfter(SILENCE_MS);
    this.#socket.onclose = () => this.#reconnectAfter(RECONNECT_MS);
    this.#socket.onmessage = ({ data }) => {
      byId("offline").hidden = true;
      this.#reconnectAfter(SILENCE_MS);
      const message = JSON.parse(data);
      if (message.table) this.#take(message, false);
      else if (message.revision > this.revision) this.refresh();
    };
  }
}
