/** The lab's list of studies, kept up to date while one runs. */

import { addressOf, call } from "./api.js";
import { agreesTo } from "./dialogs.js";
import { byId, clearComplaint, complain, make, sentenceOf, updateChildren } from "./dom.js";
import { onPress } from "./presses.js";

/** @import {Study} from "api/replies" */
/** @import {AddressParts} from "./routes.js" */

/** @typedef {AddressParts<"GET /api/app/lab/studies/{id}/{name}">["path"]["name"]} FileName */

/**
 * A study's row, and the point from which its pace is measured.
 * @typedef {object} Listing
 * @property {Study["state"]} state
 * @property {HTMLElement} row
 * @property {number} since The time, in milliseconds.
 * @property {number} playedBefore How many games had been played by then.
 */

const POLL_MS = 1000;
const MINUTE_MS = 60_000;

/** @type {Map<string, Listing>} */
const listings = new Map();

/**
 * A button that does something, and then reads the studies again. A refusal shows in its own row.
 * @param {string} label
 * @param {() => Promise<unknown>} act
 */
function buttonFor(label, act) {
  const button = make("button", {}, label);
  /** @param {unknown} error */
  const complainInRow = (error) => {
    const problem = button.closest("li")?.querySelector(".problem");
    problem?.replaceChildren(sentenceOf(error));
    problem?.scrollIntoView({ block: "nearest" });
  };
  onPress(button, () => act().then(refreshStudies), complainInRow);
  return button;
}

/** @param {string} id */
async function deleteStudy(id) {
  const agrees = await agreesTo({
    question: "Delete this study?",
    consequence: "Its games and its report go for good.",
    yes: "Delete",
  });
  if (agrees) await call("DELETE /api/app/lab/studies/{id}", { path: { id } });
}

/**
 * @param {string} id
 * @param {FileName} name
 */
function addressOfFile(id, name) {
  return addressOf("GET /api/app/lab/studies/{id}/{name}", { path: { id, name } });
}

/** @param {Study} study */
function mainControlOf({ id, state }) {
  const path = { id };
  if (state === "running") {
    return buttonFor("Pause", () => call("POST /api/app/lab/studies/{id}/pause", { path }));
  }
  if (state === "stopped") {
    return buttonFor("Go on", () => call("POST /api/app/lab/studies/{id}/resume", { path }));
  }
  const href = addressOfFile(id, "report.html");
  return make("a", { href, className: "button primary" }, "Read the report");
}

/** @param {Study} study */
function downloadsOf({ id, state, has_summary }) {
  /**
   * @param {FileName} name
   * @param {string} label
   */
  const link = (name, label) => make("a", { href: addressOfFile(id, name), download: name }, label);
  const links = make("div", { className: "links" }, "Download:", link("report.html", "The report"));
  if (has_summary) {
    links.append(link("summary.png", "A picture"), link("summary.md", "Markdown for a forum"));
  }
  links.classList.toggle("absent", state !== "done");
  return links;
}

/** @param {Study} study */
function headingOf({ subjects, order }) {
  const titles = subjects.map((subject) => {
    const [title] = subject.split(" · ");
    return title;
  });
  const levels = order.player ? `level ${order.top_level}` : `up to level ${order.top_level}`;
  return `${[...new Set(titles)].join(", ")} · ${levels}`;
}

/** @param {Study} study */
function rowOf(study) {
  const { id, order, subjects, state, problem } = study;
  const deleteButton = buttonFor("Delete", () => deleteStudy(id));
  return make(
    "li",
    { className: `sheet study ${state}` },
    make("strong", {}, headingOf(study)),
    ...subjects.map((subject) => make("span", { className: "quiet small" }, subject)),
    make("progress", { max: order.total, ariaLabel: "Games played" }),
    make("span", { className: "count small" }),
    make("div", { className: "row" }, mainControlOf(study), deleteButton),
    downloadsOf(study),
    make("span", { className: "problem", role: "alert" }, sentenceOf(problem)),
  );
}

/**
 * @param {Study} study
 * @param {Listing} listing
 */
function progressText({ state, played, order }, { since, playedBefore }) {
  const total = `${order.total.toLocaleString()} games`;
  if (state === "done") return total;
  const count = `${played.toLocaleString()} of ${total}`;
  if (state !== "running" || played === playedBefore) return count;
  const msPerGame = (Date.now() - since) / (played - playedBefore);
  const minutesLeft = Math.ceil((msPerGame * (order.total - played)) / MINUTE_MS);
  return `${count}, about ${Math.max(1, minutesLeft)} min left`;
}

/**
 * A study's row. It is made anew only when the state changes, so that its buttons keep the focus.
 * @param {Study} study
 */
function updatedRow(study) {
  const { id, state, played } = study;
  let listing = listings.get(id);
  if (listing?.state !== state) {
    listing = { state, row: rowOf(study), since: Date.now(), playedBefore: played };
    listings.set(id, listing);
  }
  // The time that a study takes to start says nothing of its pace.
  if (!played) listing.since = Date.now();
  listing.row.querySelector("progress")?.setAttribute("value", String(played));
  listing.row.querySelector(".count")?.replaceChildren(progressText(study, listing));
  return listing.row;
}

export async function refreshStudies() {
  const studies = await call("GET /api/app/lab/studies");
  updateChildren(byId("studies"), studies.map(updatedRow));
  clearComplaint();
}

/** Show the studies, and read them again for as long as one is running. */
export async function watchStudies() {
  await refreshStudies();
  setInterval(() => {
    if (byId("studies").querySelector(".running")) refreshStudies().catch(complain);
  }, POLL_MS);
}
