/** Small pictures for lists. One that fails leaves its place empty. */

import { addressOf, request } from "./api.js";
import { make } from "./dom.js";

/**
 * @param {string} id
 * @param {number} revision
 */
export function thumbnailOfGame(id, revision = 0) {
  const parts = { path: { id }, query: { revision } };
  const src = addressOf("GET /api/app/games/{id}/thumbnail.svg", parts);
  return make("img", { className: "thumbnail", loading: "lazy", alt: "", src });
}

/**
 * An analysis is private, and an image could not send the library's secret.
 * @param {string} id
 */
export function thumbnailOfAnalysis(id) {
  const frame = make("span", { className: "thumbnail", ariaHidden: "true" });
  const draw = async () => {
    const response = await request("GET /api/app/library/analysis/{id}/thumbnail", {
      path: { id },
    });
    // The markup is from the server's renderer, which escapes any text.
    frame.innerHTML = await response.text();
  };
  draw().catch(() => null);
  return frame;
}
