/**
 * Mistakes that `tsc` must catch. This file is never run. If the app's calls lost their types,
 * these lines would pass, and `tsc` would complain that an expected error is missing.
 */

import { addressOf, call, insist } from "../../src/linkboard/server/static/api.js";

const path = { id: "0123456789abcdef" };

// @ts-expect-error There is no such path.
call("GET /api/app/abut");
// @ts-expect-error The path has no such method.
call("POST /api/app/about");
// @ts-expect-error The value for the path is missing.
addressOf("GET /api/app/games/{id}");
// @ts-expect-error The path does not take that value.
call("POST /api/app/games/{id}/say/{word}", { path: { ...path, word: "yes" }, body: action() });
// @ts-expect-error The query has no such field.
call("GET /api/app/library", { query: { pages: 2 } });
// @ts-expect-error The body is missing.
call("POST /api/app/position");
// @ts-expect-error The route takes no body.
call("GET /api/app/about", { body: {} });
// @ts-expect-error The body lacks a field that has no default.
call("POST /api/app/position", { body: { steps: [] } });
// @ts-expect-error The body has no such field.
insist("POST /api/app/position", { body: { game: "hex", step: "a1" } });
// @ts-expect-error The field has another type, in a body that the route passes on unread.
call("POST /api/app/records/read", { body: { content: "", index: "first" } });

const page = await insist("GET /api/app/games/{id}", { path });
// @ts-expect-error The reply has no such field.
page.position.stone_colours;
// @ts-expect-error The field may be null.
page.table.offer.kind;

/** @param {import("api/replies").LiveMessage} message */
export function read(message) {
  // @ts-expect-error Only some of the socket's messages have this field.
  return message.present;
}

function action() {
  return { token: "", revision: 0 };
}
