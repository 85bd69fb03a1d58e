import { messageOf, plainText } from "../../model/text.ts";
import { matchingKeywords } from "../../rules/fitness/relevance.ts";
import type { Forge } from "../forge.ts";
import type { Criteria } from "../settings-schema.ts";
import { clawhubScout } from "./clawhub.ts";
import { githubScout } from "./github.ts";
import { registryScout } from "./registry.ts";
import type { Scout, SearchHit } from "./scout.ts";

export interface SourceReport {
  source: string;
  status: "answered" | "failed" | "off";
  found: number;
  message?: string;
}

export interface SourcedSearchHit extends SearchHit {
  sources: string[];
}

interface Answer {
  report: SourceReport;
  batches: SearchHit[][];
}

/** Asks every source at once. A lead that several give is listed once. */
export async function gatherSearchHits(
  forge: Forge,
  criteria: Criteria,
): Promise<{ leads: SourcedSearchHit[]; sources: SourceReport[] }> {
  const answers = await Promise.all(
    scoutsOf(forge).map((scout) =>
      "search" in scout ? ask(scout, criteria, forge.settings.max_candidates) : { report: scout, batches: [] },
    ),
  );
  const merged = new Map<string, SourcedSearchHit>();
  for (const { lead, source } of inTurns(answers)) {
    const known = merged.get(lead.id);
    const sources = [...new Set([...(known?.sources ?? []), source])];
    merged.set(lead.id, { id: lead.id, description: known?.description ?? lead.description, sources });
  }
  return { leads: [...merged.values()], sources: answers.map(({ report }) => report) };
}

/** A lead that mentions what was named comes before any that does not. The registry has read its leads' tools, so its order stands. */
export function likeliestFirst(leads: SourcedSearchHit[], { keywords, names = [] }: Criteria): SourcedSearchHit[] {
  const countIn = (lead: SourcedSearchHit, words: string[]): number =>
    lead.sources.includes("registry") ? words.length : mentionedBy(lead, words).length;
  return leads
    .map((lead) => ({ lead, named: countIn(lead, names), matches: countIn(lead, keywords) }))
    .sort((left, right) => right.named - left.named || right.matches - left.matches)
    .map(({ lead }) => lead);
}

export function mentionedBy({ id, description = "" }: SearchHit, keywords: string[]): string[] {
  return matchingKeywords(`${id} ${description}`, keywords);
}

function scoutsOf({ registry, upstreams, settings, now }: Forge): (Scout | SourceReport)[] {
  const { github, clawhub } = settings.sources;
  const off = (source: string, message: string): SourceReport => ({ source, status: "off", found: 0, message });
  const why = (enabled: boolean): string => (enabled ? "not in POLICYLAYER_UPSTREAMS" : "disabled in the settings");
  return [
    registry ? registryScout(registry) : off("registry", "none is configured"),
    github.enabled && upstreams.github
      ? githubScout(upstreams.github, github, now())
      : off("github", why(github.enabled)),
    clawhub.enabled && upstreams.clawhub
      ? clawhubScout(upstreams.clawhub, clawhub, now())
      : off("clawhub", why(clawhub.enabled)),
  ];
}

async function ask(scout: Scout, criteria: Criteria, limit: number): Promise<Answer> {
  const batches: SearchHit[][] = [];
  let message: string | undefined;
  try {
    for await (const batch of scout.search(criteria, limit)) batches.push(batch);
  } catch (error) {
    message = plainText(messageOf(error), 300);
  }
  const found = new Set(batches.flat().map(({ id }) => id)).size;
  return { batches, report: { source: scout.name, status: message ? "failed" : "answered", found, message } };
}

/** The best of every search, then the second best of each, so that no one source fills the list. */
function inTurns(answers: Answer[]): { lead: SearchHit; source: string }[] {
  return answers
    .flatMap(({ report: { source }, batches }) =>
      batches.flatMap((batch) => batch.map((lead, rank) => ({ lead, source, rank }))),
    )
    .sort((left, right) => left.rank - right.rank);
}
