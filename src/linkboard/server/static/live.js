/** Keeping up with a game, though messages may be lost, doubled or late. */

import { addressOf, insist } from "./api.js";
import { complain, pause } from "./dom.js";

/** @import {LiveMessage, Page} from "api/replies" */

/**
 * @typedef {object} LiveListener
 * @property {(page: Page) => void} page
 * @property {(players: boolean[]) => void} present Is told whether each player has the page open.
 * @property {(why: string) => void} gone
 */

const RECONNECT_MS = 1000;
// The server speaks at least every three seconds.
const SILENCE_MS = 8000;
// The socket has this long to bring the news of this page's own request, before it is asked for.
const GRACE_MS = 150;
/** The server closes the socket with this code if there is no such game. */
const GONE = 4404;

export class Live {
  /** The latest revision that has been shown. */
  revision = -1;
  /** @type {WebSocket | null} */
  #socket = null;
  #reconnectTimer = 0;
  #overlays = "";
  #token = "";
  /** This ends the wait in `hearOf`. */
  #wake = () => {};
  #id;
  #listener;

  /**
   * @param {string} id
   * @param {LiveListener} listener
   */
  constructor(id, listener) {
    this.#id = id;
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => {
      if (!this.#socket) return;
      // A player whose page is hidden counts as away, and so is sent notifications.
      if (this.#token) this.#connect();
      // A sleeping phone's clocks stand still, so even the same revision is news.
      if (!document.hidden) this.refresh({ evenIfSame: true });
    });
  }

  /**
   * Start following the game, or start again with other overlays.
   * @param {string[]} overlays
   * @param {string} token A player's token shows that player as present.
   */
  follow(overlays, token) {
    this.#overlays = overlays.join(",");
    this.#token = token;
    this.#connect();
    return this.refresh({ evenIfSame: true });
  }

  /** Ask for the page, without waiting for the socket to bring it. */
  async refresh({ evenIfSame = false } = {}) {
    const overlays = this.#overlays;
    const parts = { path: { id: this.#id }, query: { overlays } };
    const page = await insist("GET /api/app/games/{id}", parts).catch(complain);
    if (page && overlays === this.#overlays) this.#take(page, { evenIfSame });
  }

  /**
   * Wait for the news of a request.
   * @param {number} revision The revision at which the request was made.
   */
  async hearOf(revision) {
    if (this.revision > revision) return;
    const nextPage = new Promise((resolve) => {
      this.#wake = () => resolve(null);
    });
    await Promise.race([pause(GRACE_MS), nextPage]);
    if (this.revision === revision) await this.refresh();
  }

  /** @param {Page} page */
  #take(page, { evenIfSame = false } = {}) {
    if (page.revision < this.revision) return;
    if (page.revision === this.revision && !evenIfSame) return;
    this.revision = page.revision;
    this.#listener.page(page);
    this.#wake();
  }

  /** @param {number} milliseconds */
  #reconnectAfter(milliseconds) {
    clearTimeout(this.#reconnectTimer);
    this.#reconnectTimer = setTimeout(() => {
      this.#connect();
      this.refresh({ evenIfSame: true });
    }, milliseconds);
  }

  #disconnect() {
    if (!this.#socket) return;
    this.#socket.onopen = null;
    this.#socket.onclose = null;
    this.#socket.onmessage = null;
    this.#socket.close();
  }

  #connect() {
    this.#disconnect();
    const page = addressOf("GET /api/app/games/{id}", { path: { id: this.#id } });
    const address = new URL(`${page}/live?overlays=${this.#overlays}`, location.href);
    const socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#reconnectAfter(SILENCE_MS);
    socket.onopen = () => {
      if (this.#token && !document.hidden) socket.send(this.#token);
    };
    socket.onclose = (event) => this.#onClose(event);
    socket.onmessage = ({ data }) => this.#onMessage(JSON.parse(data));
  }

  /** @param {CloseEvent} event */
  #onClose({ code, reason }) {
    if (code === GONE) {
      clearTimeout(this.#reconnectTimer);
      this.#listener.gone(reason);
    } else {
      this.#reconnectAfter(RECONNECT_MS);
    }
  }

  /** @param {LiveMessage} message */
  #onMessage(message) {
    this.#reconnectAfter(SILENCE_MS);
    if ("table" in message) {
      this.#take(message);
      return;
    }
    this.#listener.present(message.present);
    const hasMissedAPage = message.revision > this.revision;
    if (hasMissedAPage) this.refresh();
  }
}
