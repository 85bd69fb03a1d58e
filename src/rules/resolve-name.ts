// What a name means. The registry, a local scan and a snapshot each find out what they hold, and decide here.
import { ambiguousResult, type NoRecord, unknownResult } from "../model/no-record.ts";
import type { Listing } from "../model/origin.ts";
import type { Query } from "../model/query.ts";
import type { Result } from "../model/result.ts";
import { someOf } from "../model/text.ts";
import { brandBySlug, brandNote } from "./brands/brands.ts";

export type NameQuery = Extract<Query, { type: "name" }>;

/** An artefact that a name could stand for. */
export interface Candidate {
  id: string;
  slug?: string;
  /** `listed` is an endpoint that is known to exist and has no record. `failed` is a check that did not finish. */
  status: "found" | "listed" | "absent" | "unchecked" | "failed";
}

/** An answer, or the candidates that give it: one, unless none was found. */
export type Choice<Each> = { result: NoRecord } | { chosen: Each[]; note?: string };

/** What to look for, most likely first. A brand's slug is reserved for its own server. */
export function lookupsFor({ name, packages }: NameQuery): { ids: string[]; slug?: string } {
  const brand = brandBySlug(name);
  return brand ? { ids: [brand.server] } : { ids: packages, slug: name };
}

/** A bare name may be a package of several registries, from different people. Candidates come most likely first. */
export function chooseByName<Each extends Candidate>(
  source: Result["source"],
  { name }: NameQuery,
  candidates: Each[],
): Choice<Each> {
  const brand = brandBySlug(name);
  if (brand) return { chosen: candidates, note: brandNote(brand) };
  const fits = candidates.filter(({ status }) => status === "found" || status === "listed");
  const [fit] = fits;
  if (!fit) return { chosen: candidates };
  if (fits.length > 1 || fit.status === "listed") {
    const message = "That name alone does not say which artefact is meant. Give an identifier.";
    return { result: ambiguousResult(source, message, fits) };
  }
  // A record of the less likely package must not pass silently for the likelier one.
  const rivals = candidates.filter(({ status }, at) => status === "failed" || (status === "unchecked" && at === 0));
  const others = rivals.map(({ id }) => id).join(" or ");
  return { chosen: fits, note: others ? `The name could also be ${others}, which has not been checked.` : undefined };
}

/** For the name of an MCP Registry entry, given what it lists. A deleted one gives no record. */
export function chooseByListing<Each extends Omit<Candidate, "status">>(
  source: Result["source"],
  status: Listing["status"] | undefined,
  listed: Each[],
): Choice<Each> {
  const named = someOf(listed.map(({ id }) => id));
  if (status === "deleted") {
    const deleted = "That MCP Registry entry was deleted, by its publisher, or by moderators as malware or spam.";
    return {
      result: unknownResult(source, "not-found", listed.length > 0 ? `${deleted} It named ${named}.` : deleted),
    };
  }
  if (listed.length === 0) {
    return { result: unknownResult(source, "not-found", "The MCP Registry lists nothing readable under that name.") };
  }
  if (listed.length > 1) {
    return { result: ambiguousResult(source, "That MCP Registry entry names several artefacts. Give one.", listed) };
  }
  return {
    chosen: listed,
    note: `That MCP Registry entry ${status === "deprecated" ? "is deprecated. It " : ""}names ${named}.`,
  };
}
