import { type Context, Hono } from "hono";
import { requireTokenIfClosed } from "./api/access.ts";
import { api, unmeteredApi } from "./api/api.ts";
import { apiHeaders } from "./api/headers.ts";
import { type App, limitBody, rateLimit, setVariables } from "./api/middleware.ts";
import { Problem, problemOf, problemResponse } from "./api/problem.ts";
import { mcp } from "./mcp/route.ts";
import { served } from "./served/routes.ts";
import { showError } from "./web/error.tsx";
import { pages, staticPages } from "./web/pages.tsx";

/** These answer programs: any origin may read them, and their errors are JSON. */
const API_PATHS = ["/v1/*", "/openapi.json", "/healthz", "/skill.md", "/.well-known/*", "/cli.tgz", "/cli/*"];

export const app: Hono<App> = new Hono<App>({ strict: false })
  .use(setVariables, requireTokenIfClosed)
  .on("ALL", API_PATHS, apiHeaders)
  .post("/mcp", apiHeaders)
  .on(["POST", "PUT", "PATCH"], "*", limitBody)
  // A route opts out of `rateLimit` by standing above it. These are free, need a token, or charge by the server.
  .route("/", unmeteredApi)
  .route("/", mcp)
  .route("/", staticPages)
  .use(rateLimit)
  .route("/", api)
  .route("/", served)
  .route("/", pages)
  .notFound(answerNoRoute)
  .onError((error, c) => (c.var.isApi || !c.var.meter ? problemResponse(problemOf(error)) : showError(error, c)));

/** A browser that strays gets a page. Anything else gets the API's answer. */
function answerNoRoute(c: Context<App>): Response | Promise<Response> {
  const takes = (method: string): boolean =>
    app.router.match(method, c.req.path)[0].some(([[, route]]) => route.method === method && !route.path.endsWith("*"));
  const allowed = ["GET", "POST"].filter(takes).join(", ");
  if (allowed) return problemResponse(new Problem(405, `This route takes ${allowed}.`, { Allow: allowed }));
  return !c.var.isApi && c.req.header("accept")?.includes("text/html")
    ? showError(new Problem(404, "Check the address, or search for what you were after."), c)
    : problemResponse(new Problem(404, "There is no such route. /openapi.json lists them."));
}
