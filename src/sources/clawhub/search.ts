import * as z from "zod/mini";
import { toId } from "../../model/identifier.ts";
import { readAnswer, wellFormed } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askClawhub, timeOf } from "./client.ts";

const SearchAnswer = z.object({ results: z.array(z.unknown()) });
const Row = z.object({
  // The answer mixes in another directory's skills, which ClawHub does not hold.
  source: z.optional(z.literal("clawhub")),
  slug: z.string(),
  ownerHandle: z.string(),
  displayName: z.nullish(z.string()),
  summary: z.nullish(z.string()),
  version: z.nullish(z.string()),
  updatedAt: z.nullish(z.number()),
  native: z.nullish(z.object({ skill: z.nullish(z.object({ categories: z.nullish(z.array(z.string())) })) })),
});

export interface SkillHit {
  id: string;
  name: string;
  description: string | null;
  version: string | null;
  updatedAt: string | null;
  categories: string[];
}

/** The skills that fit some words, best first. With `exact`, every owner's skill of that slug. */
export async function searchSkills(
  upstream: Upstream,
  words: string,
  { limit = 25, exact = false }: { limit?: number; exact?: boolean } = {},
): Promise<SkillHit[]> {
  const response = await askClawhub(upstream, "/search", { q: words, limit, mode: exact ? "exact" : undefined });
  const { results } = await readAnswer(upstream, response, SearchAnswer);
  return wellFormed(results, Row).flatMap(hitOf);
}

function hitOf(row: z.infer<typeof Row>): SkillHit[] {
  const id = toId("clawhub", `${row.ownerHandle}/${row.slug}`);
  if (!id) return [];
  const { summary: description = null, version = null } = row;
  const categories = row.native?.skill?.categories ?? [];
  return [
    { id, name: row.displayName ?? row.slug, description, version, updatedAt: timeOf(row.updatedAt), categories },
  ];
}
