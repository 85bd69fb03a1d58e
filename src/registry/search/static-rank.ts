import type { Report } from "../../model/report.ts";
import { brandOfServer, brandSlugOf, openSourceOf } from "../../rules/brands/brands.ts";
import { ownsRepository } from "../../rules/search/profile.ts";

// A static rank leads a record's row id in the index, so that the best matches come first and a search can stop early.
// Lower is better: verified, unverified, suspect; within each, active before retired; then by use.

const UNVERIFIED = 32;
const RETIRED = 16;
const MOST_USE = 15;
/** Standings from here on are those of imitators and malware. */
export const FIRST_SUSPECT_RANK = 64;

/** A row id in the index is `staticRank * STATIC_RANK_STEP + records.seq`. */
export const STATIC_RANK_STEP = 2 ** 32;
export const FIRST_SUSPECT = FIRST_SUSPECT_RANK * STATIC_RANK_STEP;

export function staticRankOf(report: Report): number {
  const { identity, lifecycle } = report;
  const suspect = identity.confidence === "mismatch" || lifecycle === "malware";
  const trust = suspect ? FIRST_SUSPECT_RANK : identity.confidence === "verified" ? 0 : UNVERIFIED;
  return trust + (lifecycle === "active" ? 0 : RETIRED) + MOST_USE - useOf(report);
}

/** What a record's match is multiplied by. It decides between like matches, and never makes a poor one good. */
export function priorOf(rowId: number): number {
  const staticRank = Math.floor(rowId / STATIC_RANK_STEP);
  const use = (MOST_USE - (staticRank % RETIRED)) / MOST_USE;
  return (staticRank < UNVERIFIED ? 1 : 0.8) * (staticRank & RETIRED ? 0.6 : 1) * (0.8 + 0.2 * use);
}

/** Stars, in powers of two. A brand's own server is as well known as any, whatever a registry has yet to learn of it. */
function useOf(report: Report): number {
  const { id, hub, repository } = report;
  if (brandSlugOf(id)) return MOST_USE;
  const stars = hub?.stars ?? (ownsRepository(report) ? repository?.stars : 0) ?? 0;
  // An image repeats its repository, and the two must not fill the first places between them.
  const least = brandOfServer(id) ? MOST_USE - (id.startsWith("oci:") && openSourceOf(id) ? 10 : 2) : 0;
  return Math.max(least, Math.min(MOST_USE - 1, Math.floor(Math.log2(Math.max(stars, 0) + 1))));
}
