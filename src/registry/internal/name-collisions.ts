import { and, eq, gt, lt, ne, or } from "drizzle-orm";
import { upstreamNameOf } from "../../model/internal.ts";
import { readUpstreams, type Upstreams } from "../../sources/upstreams.ts";
import { delist } from "../crawl/operator-actions.ts";
import { internalReleases, records } from "../db/schema.ts";
import type { Registry } from "../registry.ts";
import { chunksOf } from "../runtime/chunks.ts";

const DELISTED_AT_ONCE = 100;

/** Whether a scan of this would tell an upstream the name of an internal server. */
export async function isInternalName({ db }: Registry, id: string): Promise<boolean> {
  const name = id.startsWith("github:") ? upstreamNameOf(id) : id;
  const [row] = await db
    .select({ id: internalReleases.id })
    .from(internalReleases)
    .where(or(eq(internalReleases.id, name), eq(internalReleases.upstreamName, name)))
    .limit(1);
  return row !== undefined;
}

/**
 * Upstreams that know nothing, and are never contacted. A scan through them ends in the very words and steps of a
 * name that does not exist, so a caller without a token cannot tell the two apart.
 */
export function emptyUpstreams({ config }: Registry): Upstreams {
  const upstreams = readUpstreams(config.settings, () => fetch);
  for (const upstream of Object.values(upstreams)) {
    // With a token, GitHub would be asked in GraphQL, where "no such thing" is no plain 404.
    upstream.token = undefined;
    upstream.fetch = async () => {
      if (upstream.name === "remote") throw new TypeError("The host could not be reached.");
      return Response.json({}, { status: upstream.name === "osv" ? 200 : 404 });
    };
  }
  return upstreams;
}

/** A public record under an internal name would go on being rechecked, and could be taken for the company's own. */
export async function delistNameCollisions(registry: Registry, id: string): Promise<string[]> {
  const name = upstreamNameOf(id);
  const inRepository = id.startsWith("github:")
    ? and(gt(records.id, `${name}/`), lt(records.id, `${name}0`))
    : undefined;
  const found = await registry.db
    .select({ id: records.id })
    .from(records)
    .where(and(or(eq(records.id, id), eq(records.id, name), inRepository), ne(records.visibility, "delisted")));
  const targets = found.map((row) => ({ id: row.id, version: null }));
  for (const some of chunksOf(targets, DELISTED_AT_ONCE)) await delist(registry, some);
  return found.map((row) => row.id);
}
