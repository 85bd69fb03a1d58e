import type { Context, MiddlewareHandler, Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { LARGEST_PUBLICATION } from "../../model/internal.ts";
import type { Env } from "../env.ts";
import { Meter } from "../limit/meter.ts";
import { openRegistry, type Registry } from "../registry.ts";
import { Problem } from "./problem.ts";

/** Room for 100 queries of the longest kind. */
const LARGEST_BODY = 512 * 1024;

export interface App {
  Bindings: Env;
  /** `origin` is this registry's own address. */
  Variables: { registry: Registry; meter: Meter; origin: string; isApi?: true };
}

export function setVariables(c: Context<App>, next: Next): Promise<void> {
  const registry = openRegistry(c.env);
  const { url, raw } = c.req;
  c.set("registry", registry);
  c.set("meter", new Meter(registry, raw));
  // The runtime has normalised the URL, so it need not be parsed again.
  c.set("origin", url.slice(0, url.indexOf("/", "https://".length)));
  return next();
}

/** Charges the one unit that any request costs. A route that looks up more servers charges the rest. */
export async function rateLimit(c: Context<App>, next: Next): Promise<void> {
  await c.get("meter").prepay();
  await next();
}

const [usualBody, publicationBody] = [bodyUpTo(LARGEST_BODY), bodyUpTo(LARGEST_PUBLICATION)];

export const limitBody: MiddlewareHandler<App> = (c, next) =>
  (c.req.path === "/v1/operator/publish" ? publicationBody : usualBody)(c, next);

function bodyUpTo(maxSize: number): MiddlewareHandler<App> {
  return bodyLimit({
    maxSize,
    onError() {
      throw new Problem(413, `The body is over ${maxSize / 1024} KB.`);
    },
  });
}
