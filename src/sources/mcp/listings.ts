import * as z from "zod/mini";
import { needsByArtefact } from "../../model/listed-needs.ts";
import { Listing } from "../../model/origin.ts";
import { artefactsOf, repositoryOf } from "../../model/server-json.ts";
import { PAGE_SIZE } from "../discovery.ts";
import { request } from "../http.ts";
import { getAnswer, queryString, readAnswerIfAny, wellFormed } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";

const OFFICIAL = "io.modelcontextprotocol.registry/official";
const LISTING_NAME = /^[a-z0-9][a-z0-9.-]{0,199}\/[a-z0-9][\w.-]{0,199}$/i;

const Row = z.object({
  server: z.looseObject({ name: z.string().check(z.regex(LISTING_NAME)) }),
  _meta: z.object({ [OFFICIAL]: z.object({ status: Listing.shape.status, isLatest: z.optional(z.boolean()) }) }),
});
const Page = z.object({
  servers: z.nullable(z.array(z.unknown())),
  metadata: z.optional(z.object({ nextCursor: z.nullish(z.string()) })),
});

export interface ListingPage {
  listings: Listing[];
  /** How many rows could not be read. */
  malformed: number;
  nextCursor: string | null;
}

/** The latest version of one MCP Registry name, even if it is deleted. Null when there is none. */
export async function fetchListing(upstream: Upstream, name: string): Promise<Listing | null> {
  if (!LISTING_NAME.test(name)) return null;
  const path = `/v0.1/servers/${encodeURIComponent(name)}/versions/latest?include_deleted=true`;
  const row = await readAnswerIfAny(upstream, await request(upstream, path, { expect: [404] }), Row);
  return row && listingOf(row);
}

/** One page of the latest versions, in order of name. `search` matches any part of a name. */
export async function fetchListingPage(
  upstream: Upstream,
  filter: { cursor?: string; updated_since?: string; search?: string },
): Promise<ListingPage> {
  const query = queryString({ version: "latest", limit: PAGE_SIZE, ...filter });
  const { servers, metadata } = await getAnswer(upstream, `/v0.1/servers?${query}`, Page);
  const rows = wellFormed(servers ?? [], Row);
  return {
    listings: rows.filter((row) => row._meta[OFFICIAL].isLatest !== false).map(listingOf),
    malformed: (servers?.length ?? 0) - rows.length,
    nextCursor: metadata?.nextCursor || null,
  };
}

function listingOf({ server, _meta }: z.infer<typeof Row>): Listing {
  const { status } = _meta[OFFICIAL];
  const listing = { name: server.name, status, repository: repositoryOf(server), artefacts: artefactsOf(server) };
  const needs = needsByArtefact(server, "listing");
  return Object.keys(needs).length > 0 ? { ...listing, needs } : listing;
}
