import type { Site, Source } from "../../../engines/javascript/syntax/source.ts";
import { innermostAt } from "./callers.ts";
import { holdsAny, marksOf, positionsOf } from "./marks.ts";
import { isLive, sourcesToSweep } from "./sweep.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

const MOST_CHECKED = 2000;
const NAME_THEN_PROSE = /\bname: ?(?=["'][\w.-]{1,128}["'],\s{0,80}(?:title|description):)/g;
const LONGEST_DEFINITION = 4000;

/** Registrations in code that is in use, which evaluation never came to. */
export function unreachedRegistrations(recorder: ToolRecorder): Site[] {
  return sourcesToSweep(recorder).flatMap((source) => {
    const { calls } = recorder.trailOf(source);
    return inUse(
      recorder,
      source,
      marksOf(source, "registration").filter((at) => !calls.has(at)),
    );
  });
}

/** Definitions that are written out in code that is in use, under a name that evaluation never saw. */
export function unreachedDefinitions(recorder: ToolRecorder, isSeen: (name: string) => boolean): Site[] {
  const sources = recorder.evaluation.sources.filter(
    ({ owner, text }) => owner.name === undefined && text.includes("inputSchema"),
  );
  return sources.flatMap((source) => {
    const starts = positionsOf(source.text, NAME_THEN_PROSE);
    const unseen = starts.filter((at, index) => {
      const text = source.text.slice(at, Math.min(starts[index + 1] ?? Infinity, at + LONGEST_DEFINITION));
      return text.includes("inputSchema:") && !isSeen(text.slice(1, text.indexOf(",") - 1));
    });
    return inUse(recorder, source, unseen);
  });
}

export function inUse(recorder: ToolRecorder, source: Source, positions: number[]): Site[] {
  const { libraries } = recorder.trailOf(source);
  const isInUse = (at: number): boolean => {
    if (libraries.some((span) => holdsAny(span, [at]))) return false;
    const around = innermostAt(recorder, { source, at });
    return !around || around.calls > 0 || isLive(recorder, around);
  };
  return positions.filter((at, index) => index >= MOST_CHECKED || isInUse(at)).map((at) => ({ source, at }));
}
