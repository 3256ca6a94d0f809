/** An analysis going out as a file. */

import { request } from "./api.js";
import { answerTo } from "./dialogs.js";
import { dialog, input, make } from "./dom.js";

/** @import {Tree, Turn} from "./tree.js" */

/** @param {string} name @param {Response} response */
export async function saveAs(name, response) {
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Ask which kind of file, and download it.
 * @param {Tree} tree @param {Turn} turn @param {string[]} overlays */
export async function download(tree, turn, overlays) {
  const suffix = await answerTo(dialog("exporter"));
  if (!suffix) return;
  const flat = tree.flatten(["svg", "png"].includes(suffix) ? turn : undefined);
  const response = await request(`app/records/file/${suffix}`, { tree: flat, overlays, numbers: input("numbers").checked });
  await saveAs(`${tree.about.game.split(":")[0]}.${suffix}`, response);
}
