/** The lab's list of studies, kept up to date while one runs. */

import { call, remove } from "./api.js";
import { agreesTo } from "./dialogs.js";
import { byId, complain, make, sentenceOf } from "./dom.js";

const POLL_MS = 1000;
/** @type {Map<string, {state: string, row: HTMLElement, since: number, from: number}>} */
const rows = new Map();

/** @param {Study} study @param {string} label @param {string} action */
function button({ id }, label, action) {
  const act = async () => {
    if (action) await call(`app/lab/studies/${id}/${action}`, {});
    else if (await agreesTo("Delete this study?", "Its games and its report go for good.", "Delete")) await remove(`app/lab/studies/${id}`);
    await refresh();
  };
  return make("button", { onclick: () => act().catch(complain) }, label);
}

/** @param {Study} study */
function rowOf(study) {
  const { id, order, subjects, state, problem } = study;
  const titles = subjects.map((subject) => subject.split(" · ")[0]);
  const link = (/** @type {string} */ name, /** @type {string} */ label) => make("a", { href: `api/app/lab/studies/${id}/${name}`, download: name }, label);
  const action = {
    running: button(study, "Pause", "pause"),
    stopped: button(study, "Go on", "resume"),
    done: make("a", { href: `api/app/lab/studies/${id}/report.html`, className: "button primary" }, "Read the report"),
  }[state];
  const forForum = study.has_summary ? [link("summary.png", "A picture"), link("summary.md", "Markdown for a forum")] : [];
  const facts = [
    make("strong", {}, `${titles.join(", ")} · ${order.player ? "" : "up to "}level ${order.top_level}`),
    ...subjects.map((subject) => make("span", { className: "quiet small" }, subject)),
    make("progress", { max: order.total, ariaLabel: "Games played" }),
    make("span", { className: "count small" }),
    make("div", { className: "row" }, action, button(study, "Delete", "")),
    make("div", { className: `links ${state === "done" ? "" : "absent"}` }, "Download:", link("report.html", "The report"), ...forForum),
    make("span", { className: "problem" }, sentenceOf(problem)),
  ];
  return make("li", { className: `sheet study ${state}` }, ...facts);
}

/** A row is rebuilt only when its state changes, so that its buttons keep the focus. @param {Study} study */
function updated(study) {
  const { id, state, played, order } = study;
  let known = rows.get(id);
  if (known?.state !== state) rows.set(id, (known = { state, row: rowOf(study), since: Date.now(), from: played }));
  if (!played) known.since = Date.now();
  const minutes = Math.ceil((((Date.now() - known.since) / (played - known.from)) * (order.total - played)) / 60000);
  const left = state === "running" && Number.isFinite(minutes) ? `, about ${Math.max(1, minutes)} min left` : "";
  const count = state === "done" ? "" : `${played.toLocaleString()} of `;
  known.row.querySelector("progress")?.setAttribute("value", String(played));
  known.row.querySelector(".count")?.replaceChildren(`${count}${order.total.toLocaleString()} games${left}`);
  return known.row;
}

async function refresh() {
  /** @type {Study[]} */
  const studies = await call("app/lab/studies");
  const [list, wanted] = [byId("studies"), studies.map(updated)];
  if (wanted.length !== list.children.length || wanted.some((row, at) => row !== list.children[at])) list.replaceChildren(...wanted);
  complain(null);
}

/** Show the studies. Gives a function that reads them again. */
export async function watchStudies() {
  await refresh();
  setInterval(() => byId("studies").querySelector(".running") && refresh().catch(complain), POLL_MS);
  return refresh;
}
