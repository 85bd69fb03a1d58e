import { unusualPathOf, withoutPath } from "../../model/pasted/names.ts";
import { readPasted } from "../../model/pasted/read-pasted.ts";
import type { Result, UnknownResult } from "../../model/result.ts";
import { Problem } from "../api/problem.ts";
import { type LookupOptions, lookUp } from "../lookup/lookup.ts";
import { MINUTE, SECOND } from "../runtime/time.ts";
import { pathWith, scanPath } from "./links.ts";
import type { PageContext, ResponseOptions } from "./respond.ts";

/** About as many as an address has room for. */
const MOST_NAMES = 200;
/** A page then stops reloading, so that a forgotten tab does not use up its owner's day. */
const FOLLOWS_FOR = 3 * MINUTE;

export interface Named {
  names: string[];
  /** Entries that named nothing public. */
  skipped: number;
}

/** All that a page may keep of what was typed or pasted. An endpoint keeps its path only if that is public already. */
export async function namesIn(c: PageContext, texts: string[]): Promise<Named> {
  const pasted = texts.map(readPasted);
  const names = [...new Set(pasted.flatMap((each) => each.names))];
  if (names.length > MOST_NAMES) throw new Problem(400, `One page takes up to ${MOST_NAMES} names.`);
  const doubtful = names.filter(unusualPathOf);
  const known = new Set(doubtful.length > 0 ? (await lookUpKnown(c, doubtful)).map(idOf) : []);
  return {
    names: [...new Set(names.map((name) => (known.has(name) ? name : withoutPath(name))))],
    skipped: pasted.reduce((sum, { skipped }) => sum + skipped, 0),
  };
}

/** The page for what was named: one artefact's, a stack's, or the one that says that nothing was. */
export function pathOfNamed({ names, skipped }: Named): string {
  const [name] = names;
  if (name === undefined) return "/registry?skipped=1";
  return names.length + skipped === 1 ? scanPath(name) : pathWith("/watch", { id: names, skipped: skipped || null });
}

/** What is known of these names. It scans nothing new, since crawlers and link previews follow links too. */
export function lookUpKnown(
  c: PageContext,
  names: string[],
  options?: Pick<LookupOptions, "watching" | "units">,
): Promise<Result[]> {
  const { registry, meter, origin } = c.var;
  return lookUp(registry, meter, queriesOf(names), { origin, polling: true, readOnly: true, ...options });
}

/** The API's lookup, under its limits: what is unknown is queued. */
export function lookUpAndQueue(c: PageContext, names: string[]): Promise<Result[]> {
  const { registry, meter, origin } = c.var;
  return lookUp(registry, meter, queriesOf(names), { origin });
}

/** After `lookUpKnown`: nobody has asked for a scan yet. After `lookUpAndQueue`: this client may ask for no more. */
export function lacksScan(result: Result): result is UnknownResult {
  return result.status === "unknown" && result.reason === "scan-limit";
}

export function isQueued(result: Result): boolean {
  return result.status === "unknown" && result.queued;
}

export function idOf(result: Result): string | undefined {
  return result.status === "unknown" ? result.id : result.report?.id;
}

/**
 * The header that makes a browser load this page again, or nothing once it has done so long enough. A reload adds an
 * entry to the browser's history unless it is of the same address, or comes within a second.
 */
export function refreshHeader(c: PageContext, seconds: number): ResponseOptions["headers"] {
  const since = Number(c.req.query("since"));
  if (!since) return { Refresh: `1; url=${pathWith(c.req.path, { ...c.req.queries(), since: Date.now() })}` };
  return Math.abs(Date.now() - since) < FOLLOWS_FOR + seconds * SECOND ? { Refresh: `${seconds}` } : undefined;
}

function queriesOf(names: string[]): { q: string }[] {
  return names.map((q) => ({ q }));
}
