import { type HandlerFacts, mergeHandlerFacts } from "../../../../model/effect.ts";
import { handlerFacts, type Trace } from "../../../effects/handler-facts.ts";
import type { Occurrence } from "../../../effects/occurrence.ts";
import { OutOfSteps } from "../../../engines/machine/machine.ts";
import { type Closure, is, optionsOf, type Value } from "../../../engines/machine/values.ts";
import type { Candidate } from "../../language.ts";
import { Input } from "./input.ts";
import type { HandlerLanguage } from "./language.ts";
import { idOf } from "./object-ids.ts";
import { canRaise } from "./occurrences.ts";
import { Run } from "./run.ts";
import { Summaries } from "./summaries.ts";

const STEPS_FOR_ALL = 2_800_000;
const MOST_STEPS = 200_000;
/** Of the steps that are left. The first handlers are dear, since they work out what the others share. */
const LEAST_SHARE = 0.04;
const MOST_HANDLERS = 4;
const MOST_WRAPPED = 12;
/** No tool has this name, so what a shared handler does for it is not one tool's doing. */
const NO_TOOL = "\0";

/** A candidate whose handler is still to be followed. */
export interface Found extends Candidate {
  handlers?: Value[];
  /** Its name before any prefix, which is what a shared handler knows it by. */
  ownName?: string;
}

/** Gives each candidate the facts of its handler. This comes last, since it runs code that may register more. */
export function followHandlers(language: HandlerLanguage, found: readonly Found[]): Candidate[] {
  Object.assign(language.machine, { steps: 0, matters: () => false });
  const follower = new Follower(language, found);
  return found.map((each, position) => {
    const { handlers: _, ownName: __, ...candidate } = each;
    return { ...candidate, ...(candidate.handler ? {} : follower.factsOf(each, found.length - position)) };
  });
}

class Follower {
  private readonly summaries: Summaries;
  private readonly known = new Map<string, HandlerFacts>();
  private readonly baselines = new Map<string, string[]>();
  private readonly withHandlers: Set<string>;
  private readonly names: string[];
  private readonly language: HandlerLanguage;
  private shared: Closure[] | undefined;

  constructor(language: HandlerLanguage, found: readonly Found[]) {
    this.language = language;
    this.summaries = new Summaries(language.isQuiet);
    this.withHandlers = new Set(found.filter((each) => closuresOf(each).length > 0).map(({ name }) => name));
    this.names = [...new Set(found.map(({ name, ownName = name }) => ownName))];
  }

  factsOf(tool: Found, toolsLeft: number): HandlerFacts {
    const { machine } = this.language;
    const handlers = closuresOf(tool);
    const key = [tool.name, ...handlers.map(signatureOf)].join("\n");
    const known = this.known.get(key);
    if (known) return known;
    const steps = Math.min((STEPS_FOR_ALL - machine.steps) * Math.max(2 / toolsLeft, LEAST_SHARE), MOST_STEPS);
    if (steps <= 0 || (handlers.length === 0 && this.withHandlers.has(tool.name))) return {};
    const traces =
      handlers.length > 0
        ? handlers.slice(0, MOST_HANDLERS).map((handler) => this.trace(handler, tool, steps, false))
        : this.traceShared(tool, steps);
    const facts = mergeHandlerFacts([...traces.map(handlerFacts), ...(handlers.length > MOST_HANDLERS ? [{}] : [])]);
    this.known.set(key, facts);
    return facts;
  }

  private traceShared(tool: Found, steps: number): Trace[] {
    this.shared ??= this.attempt(() => this.language.sharedHandlers()) ?? [];
    const traces = this.shared.slice(0, MOST_HANDLERS).map((handler) => {
      const trace = this.trace(handler, tool, steps, true);
      const occurrences = trace.occurrences.filter((occurrence) => !this.isCommon(occurrence, handler, tool));
      return { ...trace, occurrences, isComplete: trace.isComplete && occurrences.length === trace.occurrences.length };
    });
    // Of several servers' handlers, those that do nothing for this name are another server's.
    const serving = traces.filter(({ occurrences }) => occurrences.some(({ kind }) => kind !== "secret-read"));
    return serving.length > 0 ? serving : traces;
  }

  /**
   * Where the name does not choose the code, every tool would seem to do what any of them does. That shows in what is also
   * done for a name that no tool has, and for another tool's: a last `else` is only for the first of those.
   */
  private isCommon(occurrence: Occurrence, handler: Closure, { name, ownName = name }: Found): boolean {
    const other = this.names.find((each) => each !== ownName);
    if (other === undefined || !canRaise(occurrence)) return false;
    return [NO_TOOL, other].every((each) => {
      const key = `${idOf(handler)} ${each}`;
      const places =
        this.baselines.get(key) ??
        this.trace(handler, { name: each, parameters: [] }, MOST_STEPS, true).occurrences.map(placeOf);
      this.baselines.set(key, places);
      return places.includes(placeOf(occurrence));
    });
  }

  private trace(handler: Closure, tool: Found, steps: number, isShared: boolean): Trace {
    const { language } = this;
    const { machine } = language;
    const input = new Input(machine, tool.parameters);
    const run = new Run(language, { name: tool.ownName ?? tool.name, input, isShared }, this.summaries);
    Object.assign(machine, { tracer: run, helperCallEnd: machine.steps + steps });
    const isDone = this.attempt(() => {
      // What is kept with a tool may be a function that makes its handler.
      machine.journal.discarding(() => {
        for (const made of optionsOf(run.callHandler(handler))) if (is(made, "closure")) run.callHandler(made);
      });
      return true;
    });
    Object.assign(machine, { tracer: undefined, helperCallEnd: Number.POSITIVE_INFINITY });
    this.summaries.endHandler();
    return isDone ? run.trace : { ...run.trace, isComplete: false };
  }

  private attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof OutOfSteps || error instanceof RangeError) return undefined;
      throw error;
    }
  }
}

function placeOf({ location, kind, access }: Occurrence): string {
  return `${location} ${kind} ${access}`;
}

function closuresOf({ handlers = [] }: Found): Closure[] {
  const closures = handlers.flatMap(optionsOf).filter((handler) => is(handler, "closure"));
  return [...new Map(closures.map((handler) => [signatureOf(handler), handler])).values()];
}

/** Code that registers tools may be run twice, and then makes each handler twice, of the same functions and texts. */
function signatureOf(handler: Closure): string {
  const closures = new Set([handler]);
  const words = new Set<string | number>();
  for (const { definition, scope, bound = [] } of closures) {
    words.add(idOf(definition));
    const held = [...bound, ...(scope.owner("%self")?.slots.values() ?? [])].flatMap(optionsOf);
    for (const value of held.flatMap((each) =>
      is(each, "struct") && bound.includes(each) ? [...each.slots.values()].slice(0, 20) : [each],
    )) {
      if (typeof value === "string") words.add(value.slice(0, 40));
      if (is(value, "closure") && closures.size < MOST_WRAPPED) closures.add(value);
    }
  }
  return [...words].join();
}
