import * as z from "zod/mini";
import type { Report } from "../../model/report.ts";
import { CommandFailure } from "../command.ts";
import { listNames, showName } from "../terminal/layout.ts";
import { warn } from "../terminal/output.ts";
import { stateFile } from "./state-file.ts";

const Occurrence = z.object({
  id: z.string(),
  version: z.nullable(z.string()),
  digest: z.string(),
  seenOn: z.string(),
  facts: z.record(z.string(), z.string()),
  /** Null when its tools were unknown. */
  tools: z.nullable(z.array(z.string())),
  flagged: z.array(z.string()),
});
type Occurrence = z.infer<typeof Occurrence>;

export interface SinceLastSeen {
  /** The day on which this machine last saw the record. */
  seenOn: string;
  /** A short phrase each, fit to print. */
  changes: string[];
}

/** Two clients may pin two versions of one server, and neither is a change from the other. */
const VERSIONS_KEPT = 4;
const NAMES_ROOM = 120;

const lastSeen = stateFile("last-seen.json", z.object({ records: z.array(Occurrence) }), { records: [] });

/**
 * What changed in each report since this machine last saw it (undefined if nothing did), and remembers them as seen.
 * A history that cannot be used is a warning: the check itself still ran.
 */
export async function sinceLastSeen(reports: readonly Report[]): Promise<(SinceLastSeen | undefined)[]> {
  const occurrences = reports.map(occurrenceOf);
  let differences: (SinceLastSeen | undefined)[] = [];
  try {
    const { records } = lastSeen.read();
    differences = occurrences.map((now) => compare(earlierOccurrence(records, now), now));
    const stored = new Set(records.map((record) => JSON.stringify(record)));
    if (occurrences.some((occurrence) => !stored.has(JSON.stringify(occurrence)))) {
      await lastSeen.update((data) => ({ records: occurrences.reduce(remember, data.records) }));
    }
  } catch (error) {
    if (!(error instanceof CommandFailure)) throw error;
    warn(`Changes since the last check are not tracked. ${error.message}`);
  }
  return reports.map((_, index) => differences[index]);
}

/** Whether this machine has checked anything before. */
export function hasHistory(): boolean {
  try {
    return lastSeen.read().records.length > 0;
  } catch (error) {
    if (error instanceof CommandFailure) return false;
    throw error;
  }
}

function occurrenceOf(report: Report): Occurrence {
  return {
    id: report.id,
    version: report.version,
    digest: report.digest,
    seenOn: new Date().toISOString().slice(0, 10),
    facts: {
      grade: report.riskGrade ?? "none",
      identity: report.identity.confidence,
      auth: report.posture.auth,
      lifecycle: report.lifecycle,
    },
    tools: report.surface.coverage === "unknown" ? null : (report.toolNames ?? report.tools.map(({ name }) => name)),
    flagged: report.flaggedToolNames,
  };
}

function earlierOccurrence(records: Occurrence[], now: Occurrence): Occurrence | undefined {
  const own = records.filter(({ id }) => id === now.id);
  return own.find(({ version }) => version === now.version) ?? own.at(-1);
}

function remember(records: Occurrence[], now: Occurrence): Occurrence[] {
  const own = records.filter(({ id, version }) => id === now.id && version !== now.version);
  return [...records.filter(({ id }) => id !== now.id), ...own.slice(1 - VERSIONS_KEPT), now];
}

function compare(before: Occurrence | undefined, now: Occurrence): SinceLastSeen | undefined {
  if (!before) return undefined;
  const facts = Object.entries(now.facts).filter(([name, value]) => (before.facts[name] ?? value) !== value);
  const changes = [
    ...releaseChange(before, now),
    ...facts.map(([name, value]) => `${name} ${showName(before.facts[name] ?? "")} → ${value}`),
    ...namesNotIn("newly flagged", now.flagged, before.flagged),
    ...(before.tools && now.tools ? namesNotIn("tools added", now.tools, before.tools) : []),
    ...(before.tools && now.tools ? namesNotIn("tools removed", before.tools, now.tools) : []),
  ];
  return changes.length > 0 ? { seenOn: before.seenOn, changes } : undefined;
}

function releaseChange(before: Occurrence, now: Occurrence): string[] {
  if (before.version !== now.version)
    return [`version ${showName(before.version ?? "none")} → ${showName(now.version ?? "none")}`];
  if (before.digest === now.digest) return [];
  return [now.version === null ? "its content changed" : "its content changed under the same version"];
}

/** One labelled phrase for the names that are not among the others, or none. */
export function namesNotIn(label: string, names: string[], except: string[]): string[] {
  const known = new Set(except);
  const fresh = names.filter((name) => !known.has(name));
  return fresh.length > 0 ? [`${label}: ${listNames(fresh, NAMES_ROOM)}`] : [];
}
