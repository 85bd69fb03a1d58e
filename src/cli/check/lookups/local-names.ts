import type { Target } from "../../../model/identifier.ts";
import { listingNote } from "../../../model/listing-note.ts";
import type { Query } from "../../../model/query.ts";
import type { UnknownResult } from "../../../model/result.ts";
import { brandBySlug, brandNote } from "../../../rules/brands/brands.ts";
import { fetchListing } from "../../../sources/mcp/listings.ts";
import type { Upstream, Upstreams } from "../../../sources/upstreams.ts";
import { problemOf } from "../../report-error.ts";
import { ambiguousResult, type Checked, unknownResult, withNote } from "../checked.ts";

export type ScanTarget = (target: Target) => Promise<Checked>;

/** Works out what a query means without a registry's index, by trying what it could be. */
export async function resolveLocally(query: Query, scanTarget: ScanTarget, { mcp }: Upstreams): Promise<Checked> {
  if (query.type === "target") return scanTarget(query.target);
  const scanId = (id: string): Promise<Checked> => scanTarget({ id, version: query.version });
  if (query.type === "listing") return scanListed(query.name, scanId, mcp);
  const brand = brandBySlug(query.name);
  return brand ? withNote(await scanId(brand.server), brandNote(brand)) : scanPackages(query.packages, scanId);
}

async function scanListed(name: string, scanId: (id: string) => Promise<Checked>, mcp?: Upstream): Promise<Checked> {
  if (!mcp) return unknownResult("local", "upstream-off", "Not checked: the mcp upstream is off.");
  try {
    const listing = await fetchListing(mcp, name);
    const ids = listing?.artefacts.length ? listing.artefacts : [listing?.repository ?? []].flat();
    const [only] = ids;
    if (listing?.status === "deleted") return unknownResult("local", "not-found", listingNote("deleted", ids));
    if (!only) return unknownResult("local", "not-found", "The MCP Registry lists nothing readable under that name.");
    if (ids.length > 1) return ambiguousResult("local", "That MCP Registry entry names several artefacts.", ids);
    return withNote(await scanId(only), listingNote(listing?.status, ids));
  } catch (error) {
    return { status: "failed", error: problemOf(error) };
  }
}

/** A bare name may be a package of several registries, from different people. */
async function scanPackages(ids: string[], scanId: (id: string) => Promise<Checked>): Promise<Checked> {
  const results: Checked[] = [];
  for (const id of ids) results.push(await scanId(id));
  const found = results.filter((result) => result.status === "found");
  const foundIds = found.map(({ report }) => report.id);
  if (found.length > 1) return ambiguousResult("local", "That name fits several packages.", foundIds);
  const unchecked = ids.filter((_, index) => results[index]?.status === "failed").join(" or ");
  const note = `The name could also be ${unchecked}, which could not be checked.`;
  if (found[0]) return unchecked ? withNote(found[0], note) : found[0];
  const failed = results.find((result) => result.status === "failed");
  return failed ?? mostInformative(results.filter((result) => result.status === "unknown"));
}

function mostInformative(results: UnknownResult[]): UnknownResult {
  const telling = results.find(({ reason }) => reason !== "not-found" && reason !== "upstream-off");
  const reason = results.some((result) => result.reason === "not-found") ? "not-found" : "upstream-off";
  return telling ?? unknownResult("local", reason, results.map(({ message }) => message).join(" "));
}
