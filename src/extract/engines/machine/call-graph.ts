import { append } from "../../text/groups.ts";
import { countBelow } from "../../text/lines.ts";
import type { Span } from "./syntax.ts";

const FURTHEST_CALLER = 4;
const TELLING = /(?:tool|regist)\w*$/i;

/** An outermost function or declaration, or the rest of a file, as a scan of its names sees it. */
export interface Unit extends Span {
  file: string;
  /** What other code calls it. */
  key: string;
  /** The keys that it mentions, and beside them the line of each. */
  mentions: string[];
  mentionLines: number[];
  /** Lines that look as if they define or register a tool or a server. */
  leads: number[];
  /** Those among them that must be accounted for before the list is called complete. */
  sites: number[];
}

export function emptyUnit(file: string, key: string, span: Span): Unit {
  return { file, key, ...span, mentions: [], mentionLines: [], leads: [], sites: [] };
}

/** Who may call whom, judged by names alone. It errs towards too many edges, so what it calls dead is dead. */
export class CallGraph {
  /** The units that the roots can reach, each with its rank: callers come before callees. */
  readonly live: Map<Unit, number>;
  private readonly byKey = new Map<string, Unit[]>();
  private readonly byFile = new Map<string, Unit[]>();
  private readonly hotLines = new Map<string, number[]>();
  private readonly helperCalls = new Map<string, number[]>();

  constructor(units: readonly Unit[], roots: readonly Unit[]) {
    for (const unit of units) {
      append(this.byKey, unit.key, unit);
      append(this.byFile, unit.file, unit);
    }
    this.live = this.rankFrom(roots);
    const leading = keysLeadingToTools([...this.live.keys()]);
    const helpers = new Set(units.filter(({ sites }) => sites.length > 0).map(({ key }) => key));
    for (const { file, leads, mentions, mentionLines } of this.live.keys()) {
      for (const line of mentionLines.filter((_, position) => helpers.has(mentions[position] ?? "")))
        append(this.helperCalls, file, line);
      const calls = mentionLines.filter((_, position) => leading.has(mentions[position] ?? ""));
      for (const line of [...leads, ...calls]) append(this.hotLines, file, line);
    }
    for (const lines of this.hotLines.values()) lines.sort((left, right) => left - right);
  }

  /** Whether these lines may lead to a tool. */
  matters(file: string, { line, endLine }: Span): boolean {
    const lines = this.hotLines.get(file) ?? [];
    return countBelow(lines, endLine + 1) > countBelow(lines, line);
  }

  /** Those of these lines that mention a function which itself registers a tool. */
  registeringLines(file: string, { line, endLine }: Span): number[] {
    return (this.helperCalls.get(file) ?? []).filter((each) => line <= each && each <= endLine);
  }

  /** The rank of the narrowest unit around a line. Undefined if that is dead. */
  rankAt(file: string, line: number): number | undefined {
    const around = this.byFile.get(file)?.findLast((unit) => unit.line <= line && line <= unit.endLine);
    return around && this.live.get(around);
  }

  private rankFrom(roots: readonly Unit[]): Map<Unit, number> {
    const seen = new Set<Unit>();
    const seenKeys = new Set<string>();
    const finished: Unit[] = [];
    const pending = roots.map((unit) => ({ unit, isDone: false })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { unit, isDone } = next;
      if (isDone) finished.push(unit);
      if (seen.has(unit)) continue;
      seen.add(unit);
      pending.push({ unit, isDone: true });
      for (const key of new Set(unit.mentions)) {
        const callees = (this.byKey.get(key) ?? []).filter((callee) => !seen.has(callee));
        // A common name is followed once, or the walk would be quadratic.
        if (callees.length > 8 && seenKeys.has(key)) continue;
        seenKeys.add(key);
        for (const callee of callees) pending.push({ unit: callee, isDone: false });
      }
    }
    return new Map(finished.reverse().map((unit, rank) => [unit, rank]));
  }
}

/** The units with leads, and their nearer callers. Further out, or through a common name, all would seem to lead. */
function keysLeadingToTools(units: Unit[]): Set<string> {
  const callers = new Map<string, string[]>();
  const namesakes = new Map<string, Unit[]>();
  for (const unit of units) {
    append(namesakes, unit.key, unit);
    for (const key of new Set(unit.mentions)) append(callers, key, unit.key);
  }
  const hasRareFlowEnd = (key: string): boolean =>
    TELLING.test(key) || ((namesakes.get(key)?.length ?? 0) <= 2 && (callers.get(key)?.length ?? 0) <= 12);
  const distances = new Map(units.filter(({ leads }) => leads.length > 0).map(({ key }) => [key, 0]));
  const seen = new Set(distances.keys());
  for (const [key, distance] of distances) {
    if (distance > 0 && !hasRareFlowEnd(key)) distances.delete(key);
    else if (distance < FURTHEST_CALLER) {
      for (const caller of (callers.get(key) ?? []).filter((caller) => !seen.has(caller))) {
        seen.add(caller);
        distances.set(caller, distance + 1);
      }
    }
  }
  return new Set(distances.keys());
}

/** Once the graph is made, the mentions are only a weight on memory. */
export function forgetMentions(units: readonly Unit[]): void {
  for (const unit of units) Object.assign(unit, { mentions: [], mentionLines: [] });
}
