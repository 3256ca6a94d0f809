/** The library page. */

import { call } from "./api.js";
import { agreesTo, byId, complain, make, parameter } from "./dom.js";
import { about } from "./frame.js";

const page = Math.max(1, Math.floor(Number(parameter("page"))) || 1);
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Entry} entry */
function row({ kind, id, game, title, status, your_turn, updated }) {
  const href = kind === "game" ? `play.html?game=${id}` : `analysis.html?kept=${id}`;
  const badge = make("span", { className: "badge", hidden: !your_turn }, "Your turn");
  const heading = make("strong", {}, `${game} `, badge);
  const facts = make("span", { className: "quiet small" }, `${status} · ${dates.format(updated * 1000)}`);
  const remove = make("button", { ariaLabel: `Delete ${game}, ${title}` }, "Delete");
  remove.onclick = async () => {
    if (await agreesTo(`Delete this ${kind} from your library?`, "Delete")) {
      await call(`app/library/${id}`, undefined, { method: "DELETE" }).then(load, complain);
    }
  };
  return make("li", { className: "sheet" }, make("a", { href }, heading, make("span", {}, title), facts), remove);
}

async function load() {
  /** @type {{entries: Entry[], pages: number}} */
  const { entries, pages } = await call(`app/library?page=${page}`);
  const nothing = make("li", { className: "sheet" }, make("a", { href: "./" }, "Nothing here yet. Pick a game."));
  byId("entries").replaceChildren(...(entries.length ? entries.map(row) : [nothing]));
  byId("pages").replaceChildren(
    make("a", { href: `?page=${page - 1}`, hidden: page === 1 }, "Newer"),
    make("span", { className: "quiet", hidden: pages < 2 }, `Page ${page} of ${pages}`),
    make("a", { href: `?page=${page + 1}`, hidden: page >= pages }, "Older"),
  );
}

about.then(load).catch(complain);
