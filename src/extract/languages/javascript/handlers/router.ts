import { effectKey } from "../../../../model/effect.ts";
import type { Occurrence } from "../../../effects/occurrence.ts";
import type { Handler } from "./find-handlers.ts";
import type { SharedHandlerState } from "./run.ts";
import { type CalledTool, type HandlerTrace, traceHandler } from "./trace.ts";

const NO_SUCH_TOOL = "#no such tool";
const STEPS_FOR_BLANK = 400_000;

export interface RoutedTrace extends HandlerTrace {
  /** Whether the tool's name made a difference to the way taken. */
  isOwn: boolean;
}

/** A function that answers for every tool. What it does for a name that no tool has shows what is not any tool's own. */
export class Router {
  private readonly following: SharedHandlerState;
  /** A program with several commands makes the function once for each, and each may know other tools. */
  private copies: Handler[];
  private readonly names: ReadonlySet<string>;
  private readonly blanks = new Map<Handler, HandlerTrace>();

  constructor(following: SharedHandlerState, copies: Handler[], names: ReadonlySet<string>) {
    this.following = following;
    this.copies = copies;
    this.names = names;
  }

  /** Undefined if the tool's code was not found. */
  trace(tool: CalledTool, steps: number): RoutedTrace | undefined {
    let first: RoutedTrace | undefined;
    for (const [index, copy] of this.copies.entries()) {
      const trace = this.traceCopy(copy, tool, steps);
      if (index === 0) first = trace;
      if (trace?.isOwn) this.copies = [copy, ...this.copies.toSpliced(index, 1)];
      if (trace?.isOwn || trace?.ranOut) return trace;
    }
    return first;
  }

  private traceCopy(handler: Handler, tool: CalledTool, steps: number): RoutedTrace | undefined {
    const { following, names } = this;
    if (names.size === 1) return { ...traceHandler(following, handler, tool, steps), isOwn: true };
    const blank =
      this.blanks.get(handler) ??
      traceHandler(following, handler, { name: NO_SUCH_TOOL, parameters: [] }, STEPS_FOR_BLANK);
    this.blanks.set(handler, blank);
    const { literals, functions, occurrences, refusals } = blank;
    // With the name lost on the way, every tool's code is run for each of them.
    const casesIn = (chosen: Set<string>): number => [...chosen].filter((literal) => names.has(literal)).length;
    if (refusals.size === 0 && casesIn(literals) > names.size / 2) return undefined;
    const trace = traceHandler(following, handler, tool, steps);
    const passes = !trace.ranOut && [...refusals].some((refusal) => !trace.refusals.has(refusal));
    if (refusals.size > 0 && !passes && !trace.ranOut && casesIn(trace.literals) >= Math.max(casesIn(literals), 2))
      return undefined;
    const common = new Set(occurrences.map(keyOf));
    const isOwn =
      trace.literals.has(tool.name) ||
      passes ||
      [...trace.functions].some((node) => !functions.has(node)) ||
      trace.occurrences.some((occurrence) => !common.has(keyOf(occurrence)));
    if (isOwn) return { ...trace, isOwn };
    if (trace.ranOut) return { ...trace, occurrences: [], isOwn };
    // One request or command that is told the tool's name serves them all. Several are the code of other tools.
    const places = new Set(
      occurrences
        .filter(({ kind, internal }) => kind !== "secret-read" && !internal)
        .map(({ path, location }) => `${path} ${location}`),
    );
    return places.size > 1 || (places.size === 0 && trace.isComplete)
      ? undefined
      : { ...trace, isComplete: false, isOwn };
  }
}

function keyOf(occurrence: Occurrence): string {
  return `${effectKey({ ...occurrence, fromInput: false, controlled: false })} ${occurrence.location} ${occurrence.path}`;
}
