import { type Context, Hono } from "hono";
import { parseVersion } from "../../model/identifier.ts";
import type { FoundResult } from "../../model/result.ts";
import { foundResult, type Recorded } from "../lookup/found.ts";
import { compareVersions } from "../records/compare.ts";
import { readEvents } from "../records/events.ts";
import { findRecord, readVersions } from "../records/read-record.ts";
import type { App } from "./middleware.ts";
import { Problem } from "./problem.ts";
import { readParameters } from "./request.ts";
import { CompareParameters, EventParameters, RecordParameters, ToolParameters, VersionParameters } from "./schemas.ts";

export const recordRoutes = new Hono<App>()
  .get("/:slug", async (c) => {
    const { version, tools } = readParameters(c, RecordParameters);
    return c.json(await readResult(c, version, tools === "all"));
  })
  .get("/:slug/tools", async (c) => {
    const { version, cursor = 0, limit } = readParameters(c, ToolParameters);
    const { tools } = (await readResult(c, version, true)).report;
    const end = cursor + limit;
    return c.json({
      tools: tools.slice(cursor, end),
      total: tools.length,
      nextCursor: end < tools.length ? `${end}` : null,
    });
  })
  .get("/:slug/versions", async (c) => {
    const { cursor, limit } = readParameters(c, VersionParameters);
    const state = await openRecord(c);
    return c.json(await readVersions(c.var.registry, state.target.id, { after: cursor, limit }));
  })
  .get("/:slug/diff", async (c) => {
    const { from, to } = readParameters(c, CompareParameters);
    const [before, after] = [await readResult(c, from, true), await readResult(c, to, true)];
    return c.json(await compareVersions(c.var.registry, before.report, after.report));
  })
  .get("/:slug/events", async (c) => {
    const query = readParameters(c, EventParameters);
    const state = await openRecord(c);
    return c.json(await readEvents(c.var.registry, { ...query, ids: [state.target.id] }));
  });

async function readResult(c: Context<App>, version: string | undefined, allTools: boolean): Promise<FoundResult> {
  const { registry, origin } = c.var;
  const state = await openRecord(c, version, allTools);
  return foundResult(registry, state, { origin, allTools }, Date.now());
}

async function openRecord(c: Context<App>, version?: string, allTools?: boolean): Promise<Recorded> {
  const pin = version === undefined ? null : parseVersion(version);
  const state = await findRecord(c.var.registry, c.req.param("slug") ?? "", { version: pin, allTools });
  if (!state) throw new Problem(404, "There is no such record. /v1/lookup queues a scan of what is not known yet.");
  return state;
}
