import type { Target } from "../../../model/identifier.ts";
import { unknownResult } from "../../../model/no-record.ts";
import type { Query } from "../../../model/query.ts";
import {
  type Candidate,
  chooseByListing,
  chooseByName,
  lookupsFor,
  type NameQuery,
} from "../../../rules/resolve-name.ts";
import { fetchListing } from "../../../sources/mcp/listings.ts";
import type { Upstream, Upstreams } from "../../../sources/upstreams.ts";
import { problemOf } from "../../report-error.ts";
import { bestOf, type Checked, withNote } from "../checked.ts";

export type ScanTarget = (target: Target) => Promise<Checked>;

type ScanId = (id: string) => Promise<Checked>;

/** Works out what a query means without a registry's index, by trying what it could be. */
export async function resolveLocally(query: Query, scanTarget: ScanTarget, { mcp }: Upstreams): Promise<Checked> {
  if (query.type === "target") return scanTarget(query.target);
  const scanId: ScanId = (id) => scanTarget({ id, version: query.version });
  return query.type === "listing" ? scanListed(query.name, scanId, mcp) : scanNamed(query, scanId);
}

async function scanListed(name: string, scanId: ScanId, mcp?: Upstream): Promise<Checked> {
  if (!mcp) return unknownResult("local", "upstream-off", "Not checked: the mcp upstream is off.");
  try {
    const listing = await fetchListing(mcp, name);
    const ids = listing?.artefacts.length ? listing.artefacts : [listing?.repository ?? []].flat();
    const choice = chooseByListing(
      "local",
      listing?.status,
      ids.map((id) => ({ id })),
    );
    if ("result" in choice) return choice.result;
    return withNote(bestOf("local", await Promise.all(choice.chosen.map(({ id }) => scanId(id)))), choice.note);
  } catch (error) {
    return { status: "failed", error: problemOf(error) };
  }
}

async function scanNamed(query: NameQuery, scanId: ScanId): Promise<Checked> {
  const candidates: (Candidate & { result: Checked })[] = [];
  for (const id of lookupsFor(query).ids) {
    const result = await scanId(id);
    candidates.push({ id: result.status === "found" ? result.report.id : id, status: statusOf(result), result });
  }
  const choice = chooseByName("local", query, candidates);
  return "result" in choice
    ? choice.result
    : withNote(
        bestOf(
          "local",
          choice.chosen.map(({ result }) => result),
        ),
        choice.note,
      );
}

function statusOf(result: Checked): Candidate["status"] {
  if (result.status === "found" || result.status === "failed") return result.status;
  return result.status === "unknown" && result.reason === "upstream-off" ? "unchecked" : "absent";
}
