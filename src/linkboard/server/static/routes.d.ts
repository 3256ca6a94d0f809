// What each route takes and gives. Nothing here changes when a route does: it is all derived from
// the two files that tools/api_types.py generates from the server's models.

import type { paths as Replies } from "api/replies";
import type { paths as Requests } from "api/requests";

type Method = "get" | "post" | "put" | "patch" | "delete";

type RoutesAt<Path extends keyof Requests> = {
  [M in Method]: Requests[Path][M] extends object ? `${Uppercase<M>} ${Path}` : never;
}[Method];

/** A method and a path that the server has, such as "GET /api/app/games/{id}". */
export type Route = { [Path in keyof Requests]: RoutesAt<Path> }[keyof Requests];

/** The route's entry in one of the generated files. */
type Operation<Paths, R> = R extends `${infer M} ${infer Path extends string & keyof Paths}`
  ? Paths[Path][Lowercase<M> & keyof Paths[Path]]
  : never;

type Json<Value> = { content: { "application/json": Value } };

/** The values for the names in braces in a route's path, and for its query string. */
export type AddressParts<R> =
  Operation<Requests, R> extends { parameters: infer All extends { path?: {}; query?: {} } }
    ? Pick<All, "path" | "query">
    : never;

/** The JSON that a route takes. */
export type Body<R> =
  Operation<Requests, R> extends { requestBody: Json<infer Value> } ? Value : undefined;

/** Everything that goes with a route in a request. */
export type Parts<R> = AddressParts<R> &
  (Body<R> extends undefined ? { body?: undefined } : { body: Body<R> }) & { signal?: AbortSignal };

/** A last argument, which may be left out if none of its fields is required. */
export type Rest<Fields> = {} extends Fields ? [parts?: Fields] : [parts: Fields];

/** The JSON that a route gives, or null if it gives none. */
export type Reply<R> =
  Operation<Replies, R> extends { responses: { 200: Json<infer Value> } } ? Value : null;
