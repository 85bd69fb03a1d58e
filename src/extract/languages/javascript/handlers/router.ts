import { effectKey } from "../../../../model/effect.ts";
import type { ToolDefinition } from "../../../../model/tool.ts";
import type { Occurrence } from "../../../effects/occurrence.ts";
import type { Handler } from "./find-handlers.ts";
import type { SharedHandlerState } from "./run.ts";
import { type HandlerTrace, traceHandler } from "./trace.ts";

const NO_SUCH_TOOL = "#no such tool";
const STEPS_FOR_BLANK = 400_000;

/** A function that answers for every tool. What it does for a name that no tool has shows what is not any tool's own. */
export class Router {
  private readonly following: SharedHandlerState;
  private readonly handler: Handler;
  private readonly names: ReadonlySet<string>;
  private blank: HandlerTrace | undefined;

  constructor(following: SharedHandlerState, handler: Handler, names: ReadonlySet<string>) {
    this.following = following;
    this.handler = handler;
    this.names = names;
  }

  /** Undefined if the name made no difference to the way taken, so that the tool's own code was not found. */
  trace(tool: Pick<ToolDefinition, "name" | "parameters">, steps: number): HandlerTrace | undefined {
    const { following, handler, names } = this;
    const trace = traceHandler(following, handler, tool, steps);
    if (names.size === 1) return trace;
    this.blank ??= traceHandler(following, handler, { name: NO_SUCH_TOOL, parameters: [] }, STEPS_FOR_BLANK);
    const { literals, functions, occurrences } = this.blank;
    // With the name lost on the way, every tool's code is run for each of them.
    if ([...literals].filter((literal) => names.has(literal)).length > names.size / 2) return undefined;
    const common = new Set(occurrences.map(keyOf));
    const isOwn =
      trace.literals.has(tool.name) ||
      [...trace.functions].some((node) => !functions.has(node)) ||
      trace.occurrences.some((occurrence) => !common.has(keyOf(occurrence)));
    if (isOwn) return trace;
    if (trace.ranOut) return { ...trace, occurrences: [] };
    // One request or command that is told the tool's name serves them all. Several are the code of other tools.
    const places = new Set(
      occurrences
        .filter(({ kind, internal }) => kind !== "secret-read" && !internal)
        .map(({ path, location }) => `${path} ${location}`),
    );
    return places.size > 1 || (places.size === 0 && trace.isComplete) ? undefined : { ...trace, isComplete: false };
  }
}

function keyOf(occurrence: Occurrence): string {
  return `${effectKey({ ...occurrence, fromInput: false, controlled: false })} ${occurrence.location} ${occurrence.path}`;
}
