import { Hono } from "hono";
import { InternalBatch } from "../../model/internal.ts";
import type { Result } from "../../model/result.ts";
import { lookUpInternal } from "../internal/read.ts";
import { internalServers } from "../internal/releases.ts";
import { requireReader } from "./access.ts";
import type { App } from "./middleware.ts";
import { readBody } from "./request.ts";

/** A caller matches its own entries against the list, and so sends no private name that is not known here already. */
export const internalRoutes = new Hono<App>()
  .use(requireReader)
  .get("/", async (c) => c.json({ servers: await internalServers(c.var.registry) }))
  .post("/lookup", async (c) => {
    const { targets } = await readBody(c, InternalBatch);
    const results: Result[] = [];
    for (const target of targets) results.push(await lookUpInternal(c.var.registry, target));
    return c.json({ results });
  });
