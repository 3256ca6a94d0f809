/** Records coming into the analysis page, by paste, drop or file, and going out. */

import { call, request } from "./api.js";
import { answerTo, byId, complain, dialog, input, make } from "./dom.js";
import { about } from "./frame.js";
import { Tree } from "./tree.js";

/** @import {Turn} from "./tree.js" */

const MOST_BYTES = 1_500_000;

/** @param {Blob} file @returns {Promise<string>} */
async function base64Of(file) {
  if (file.size > MOST_BYTES) throw new Error("A file opened here is at most 1.5 MB.");
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {(opened: Opened, next: (() => void) | null) => void} onOpened
 * @param {(tree: Tree) => void} onBlank */
export function listenForRecords(onOpened, onBlank) {
  const opener = dialog("opener");
  /** @type {Blob | null} a file that was refused, kept for when its game has been named */
  let pending = null;

  /** @param {Blob | null} file @param {number} index */
  async function read(file, index = 0) {
    const game = input("spec").value.trim() || null;
    try {
      if (file) {
        const opened = await call("app/records/read", { content: await base64Of(file), game, index });
        onOpened(opened, opened.has_more ? () => read(file, index + 1) : null);
      } else if (game) onBlank(Tree.blank((await call("app/position", { game })).game));
      else throw new Error("Paste a record, choose a file, or name a game.");
      [pending, input("pasted").value, input("file").value] = [null, "", ""];
      complain(null, "opener-problem");
      opener.close();
    } catch (error) {
      pending = file;
      if (!opener.open) opener.showModal();
      complain(error, "opener-problem");
    }
  }

  byId("opener-form").onsubmit = (event) => {
    event.preventDefault();
    const text = input("pasted").value;
    read(text.trim() ? new Blob([text]) : (input("file").files?.[0] ?? pending));
  };
  byId("file").onchange = () => read(input("file").files?.[0] ?? null);
  byId("open").onclick = () => opener.showModal();
  byId("opener-cancel").onclick = () => opener.close();
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files.length) read(event.dataTransfer.files[0]);
  });
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (!text || document.activeElement?.matches("input[type=text], textarea")) return;
    input("pasted").value = text;
    read(new Blob([text]));
  });
  about.then(({ games }) => byId("names").append(...games.map(({ name }) => make("option", { value: name }))));
}

/** Ask which kind of file, and download it.
 * @param {Tree} tree @param {Turn} turn @param {string[]} overlays */
export async function download(tree, turn, overlays) {
  const suffix = await answerTo(dialog("exporter"));
  if (!suffix) return;
  const flat = tree.flatten(["svg", "png"].includes(suffix) ? turn : undefined);
  const response = await request("app/records/file", { tree: flat, suffix, overlays, numbers: input("numbers").checked });
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: `${tree.about.game.split(":")[0]}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
