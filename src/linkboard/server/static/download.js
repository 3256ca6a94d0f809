/** Saving what the server sends as a file, and an analysis in particular. */

import { request } from "./api.js";
import { answerTo } from "./dialogs.js";
import { byId, dialogById, inputById, make } from "./dom.js";
import { makeNotice, showNotice } from "./notices.js";
import { gameNameOf } from "./specs.js";

/** @import {SavedReview} from "api/replies" */
/** @import {AddressParts} from "./routes.js" */
/** @import {Tree, Turn} from "./tree.js" */

/** @typedef {AddressParts<"POST /api/app/records/file/{suffix}">["path"]["suffix"]} Suffix */

// The browser has long since read the file by this time.
const FILE_KEPT_MS = 60_000;

const notice = makeNotice("preparing", "Preparing your file…");
let filesOnTheirWay = 0;

/**
 * Save the file that has been asked for, and say meanwhile that it is coming.
 * @param {string} name Its name, unless the server gives it one.
 * @param {Promise<Response>} sent
 */
export async function saveAs(name, sent) {
  filesOnTheirWay++;
  showNotice(notice, true);
  try {
    const response = await sent;
    const disposition = response.headers.get("Content-Disposition") ?? "";
    const given = /filename="(?<name>.*)"/.exec(disposition)?.groups?.name;
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: given ?? name }).click();
    setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
  } finally {
    filesOnTheirWay--;
    showNotice(notice, filesOnTheirWay > 0);
  }
}

/**
 * Ask which kind of file is wanted, and download it.
 * @param {Tree} tree
 * @param {Turn} turn The turn that a still picture shows.
 * @param {string[]} overlays
 * @param {SavedReview | null} review A web page shows it, if it is of the main line.
 */
export async function download(tree, turn, overlays, review) {
  const name = gameNameOf(tree.about.game);
  // SGF has a form for none of the other games.
  byId("as-sgf").hidden = name !== "hex";
  const suffix = /** @type {Suffix | ""} */ (await answerTo(dialogById("exporter")));
  if (!suffix) return;
  const isStillPicture = suffix === "svg" || suffix === "png";
  const body = {
    tree: isStillPicture ? tree.flatten(turn) : tree.flatten(),
    overlays,
    numbers: inputById("numbers").checked,
    review,
  };
  const sent = request("POST /api/app/records/file/{suffix}", { path: { suffix }, body });
  await saveAs(`${name}.${suffix}`, sent);
}
