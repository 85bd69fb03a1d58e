import type { Context, Next } from "hono";
import { cors } from "hono/cors";
import type { App } from "./middleware.ts";

const COMMON = {
  "Access-Control-Allow-Origin": "*",
  "Access-Control-Expose-Headers": "*",
  "X-Content-Type-Options": "nosniff",
};

/** `Authorization` is left out, so a page elsewhere can read anything but can never call an operator route. */
const preflight = cors({
  allowMethods: ["GET", "POST"],
  allowHeaders: ["Content-Type", "Cache-Control"],
  maxAge: 86_400,
});

/** Opens reads to any origin, and gives the rate limit's fields. */
export function headersFor(c: Context<App>): Record<string, string> {
  // The Worker has its own short cache. Another in front of it would add to an answer's age and skip the limiter.
  return { ...COMMON, "Cache-Control": "no-store", ...c.get("meter").headers };
}

/** Adds those to every answer that lacks them, errors included. */
export async function apiHeaders(c: Context<App>, next: Next): Promise<Response | undefined> {
  if (c.req.method === "OPTIONS") return (await preflight(c, next)) ?? undefined;
  c.set("isApi", true);
  await next();
  const { headers } = c.res;
  if (headers.has("X-Content-Type-Options")) return;
  for (const [name, value] of Object.entries(headersFor(c))) if (!headers.has(name)) headers.set(name, value);
}
