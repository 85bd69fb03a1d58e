import type { Effect } from "../../model/effect.ts";
import type { ToolDefinition } from "../../model/tool.ts";

/** Effects by `placeOf`. */
export type SharedEffects = ReadonlySet<string>;

const FEWEST_TOOLS = 4;
const LEAST_SHARE = 0.6;

/**
 * What most of a server's reading tools do from one place is the server's own upkeep: signing in, counting use,
 * keeping a history. Such a write is no one tool's work. A write to where the caller says is never excused so, nor anything worse.
 */
export function sharedEffectsOf(readers: readonly ToolDefinition[]): SharedEffects {
  const counts = new Map<string, number>();
  for (const { effects = [] } of readers) {
    for (const place of new Set(effects.filter(({ controlled }) => !controlled).map(placeOf)))
      counts.set(place, (counts.get(place) ?? 0) + 1);
  }
  const least = Math.max(FEWEST_TOOLS, readers.length * LEAST_SHARE);
  return new Set([...counts].filter(([, count]) => count >= least).map(([place]) => place));
}

export function placeOf({ kind, target, access, controlled, location }: Effect): string {
  return [kind, target, access, controlled, location].join(" ");
}
