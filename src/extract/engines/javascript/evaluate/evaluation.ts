import type { Gap } from "../../../../model/gap.ts";
import type { Project } from "../project/resolve.ts";
import type { Branch, Call, ClassNode, Expression, Span, Statement } from "../syntax/nodes.ts";
import type { Site, Source } from "../syntax/source.ts";
import type { Exits } from "./exits.ts";
import type { Scope } from "./scope.ts";
import type { Tracer } from "./tracer.ts";
import { type Closure, holdsTool, type Invocation, List, ObjectValue, type Unknown, type Value } from "./values.ts";

const MOST_PROBLEMS = 100;
const MOST_ITEMS = 20_000;
/** An object costs this many steps, so that the budget of steps bounds the heap as well. */
const OBJECT_COST = 8;
const CHARACTERS_PARSED_PER_STEP = 50;

/** What the evaluator tells the reader of tools. The evaluator itself knows nothing of MCP. */
export interface Observer {
  /** A call of something outside the code. True if the functions among its arguments are not to be run. */
  calledOutside(callee: Unknown, invocation: Invocation): boolean;
  called(invocation: Invocation): void;
  /** A write to a property of something outside the code. */
  assignedOutside(object: Unknown, key: Value, value: Value): void;
  /** A decorator, before it is applied. True if there is no need to apply it. */
  decorated(name: string, args: Value[], key: Value, site: Site): boolean;
  createdObject(objectValue: ObjectValue, site: Site | undefined): void;
  /** A class that was recognised as a bundled library's, whose code is not the server's own. */
  passedOver(span: Span, source: Source): void;
  createdFunction(closure: Closure): void;
  declared(name: Value, value: Value, site: Site): void;
  /** A value that a filter turned away for certain. */
  rejected(value: Value): void;
  skipped(branch: Branch, scope: Scope): void;
  /** Runs code that is guarded by a comparison with these strings. */
  guarded<Result>(literals: string[], site: Site, run: () => Result): Result;
  /** Whether a function is worth following at any cost. */
  matters(closure: Closure): boolean;
  /** Whether the text of some code suggests that it serves tools. */
  isMarked(span: Span, source: Source): boolean;
}

/** Thrown when the steps allowed are used up. */
export class OutOfSteps extends Error {}

/** Thrown to end one call that leads nowhere. */
export class CallAborted extends Error {}

export interface ActiveCall {
  callee: Closure;
  invocation: Invocation;
  doubt: number;
}

/**
 * The state of one abstract run of a program. Nothing is executed: statements are folded over `Value`s, both ways
 * wherever a condition is not known, with no access to anything but the files of the project.
 */
export abstract class Evaluation {
  readonly project: Project;
  observer: Observer;
  tracer: Tracer | undefined;
  readonly modules = new Map<string, ObjectValue>();
  readonly sources: Source[] = [];
  readonly globals = new Map<string, Value>();
  readonly stack: ActiveCall[] = [];
  /** The steps that each function has cost since anything was last learnt about tools. */
  readonly waste = new Map<Span, number>();
  readonly costlyCalls = new Map<Closure, { invocation: Invocation; result: Value }>();
  /** Packages that were imported and are not in the project, with the file that first imported each. */
  readonly outside = new Map<string, Source>();
  /** Code that should have been read and was not. */
  readonly problems: Gap[] = [];
  /** Imports whose specifier is not known. */
  readonly blindImports: Site[] = [];
  /** Imports of files that are not there, by specifier. */
  readonly missing = new Map<string, Site>();
  /** What was read from a module's exports. */
  readonly imported = new Set<Value>();
  /** By the names of the program's own events. */
  readonly listeners = new Map<string, Closure[]>();
  /** What `axios.defaults.baseURL` and its like were set to, by library. */
  readonly baseUrls = new Map<string, Value>();
  loadedBytes = 0;
  steps = 0;
  limit = 0;
  /** Takes the place of `limit` while a traced call loads a module, which is no work of that call's. */
  limitOfLoading = 0;
  shortOfStepsAt = 0;
  /** The step at which the running call is given up on. */
  deadline = Infinity;
  /** Counts whatever was learnt about tools, to tell useful work from waste. */
  progress = 0;
  advancedAt = 0;
  /** How many unknown conditions enclose the running code. */
  doubt = 0;
  /** The time at which the innermost of those conditions was met. */
  branchedAt = 0;
  /** The same, but counting a `return` that may have been taken, which the function's own variables can ignore. */
  doubtedAt = 0;
  readonly dataFiles = new Set<string>();
  private clock = 0;

  constructor(project: Project, observer: Observer) {
    this.project = project;
    this.observer = observer;
  }

  // A program nests, so its parts call back into the whole. They do so here, and `Interpreter` supplies the rest.
  abstract evaluate(node: Expression, scope: Scope): Value;
  abstract evaluateCall(node: Call, scope: Scope): Value;
  abstract defineClass(node: ClassNode, outer: Scope): Value;
  abstract callClosure(callee: Closure, invocation: Invocation): Value;
  abstract hoist(body: Statement[], scope: Scope): void;
  abstract runStatements(body: Statement[], scope: Scope): Exits;
  abstract runBlock(body: Statement[], outer: Scope): Exits;
  abstract runAsync(body: Value, invocation: Invocation): Value;
  abstract globalValue(name: string): Value;
  abstract builtinMember(object: Value, name: string): Value;
  abstract memberOfSchema(schema: Unknown | undefined, name: string | undefined): Value;
  abstract callModelled(callee: Unknown, invocation: Invocation): { value: Value } | undefined;
  abstract noteListener(callee: Unknown, invocation: Invocation): void;
  abstract nodeModule(specifier: string): { value: Value } | undefined;
  abstract filesFitting(specifier: string, from: Source): string[];

  /** With steps running short, a costly helper is no longer forgiven for being called between useful calls. */
  get isShortOfSteps(): boolean {
    return this.steps > this.shortOfStepsAt;
  }

  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps > this.limit) throw new OutOfSteps();
    if (this.steps > this.deadline) throw new CallAborted();
  }

  /** Undefined, with the problem noted, if that part of the file cannot be parsed. */
  parse<Parsed>(source: Source, { start, end }: Span, parse: () => Parsed): Parsed | undefined {
    this.spend(Math.floor((end - start) / CHARACTERS_PARSED_PER_STEP));
    try {
      return parse();
    } catch (error) {
      this.noteProblem({
        kind: error instanceof RangeError ? "too-involved" : "unparsed",
        location: source.locate(start),
      });
      return undefined;
    }
  }

  noteProblem(gap: Gap): void {
    if (this.problems.length < MOST_PROBLEMS) this.problems.push(gap);
  }

  now(): number {
    return ++this.clock;
  }

  /** The birth time for a new object. */
  allocate(): number {
    this.spend(OBJECT_COST);
    return this.now();
  }

  objectValue(properties: Record<string, Value> = {}): ObjectValue {
    const objectValue = new ObjectValue(this.allocate());
    for (const [key, value] of Object.entries(properties)) objectValue.define(key, value);
    return objectValue;
  }

  list(items: Value[], loose = false): List {
    this.spend(items.length >> 2);
    if (items.length > MOST_ITEMS) throw new RangeError("a list is too long");
    const list = new List(this.allocate());
    list.items = items;
    list.loose = loose;
    return list;
  }

  /** Whether a change to an object is certain to happen, given that the object exists. */
  isSure(objectValue: ObjectValue): boolean {
    return objectValue.birth > this.doubtedAt;
  }

  /** Runs code that the real program may or may not run. */
  maybe<Result>(run: () => Result): Result {
    return this.under(this.now(), this.doubt + 1, run);
  }

  maybeIf<Result>(inDoubt: boolean, run: () => Result): Result {
    return inDoubt ? this.maybe(run) : run();
  }

  /** Runs code whose effects are the same whenever it runs, such as the top level of a module. */
  surely<Result>(run: () => Result): Result {
    const { deadline, limit, steps, tracer } = this;
    if (tracer) this.limit = Math.max(limit, this.limitOfLoading);
    this.deadline = Infinity;
    // Loading a module happens once for the whole program, and so is no part of the call that is traced.
    this.tracer = undefined;
    try {
      return this.under(0, 0, run);
    } finally {
      this.tracer = tracer;
      if (tracer) this.limit = Math.min(limit + this.steps - steps, this.limit);
      this.deadline = deadline + this.steps - steps;
      this.advancedAt = Math.min(this.advancedAt + this.steps - steps, this.steps);
    }
  }

  /** Notes that something was learnt about tools, which earns the running call all the time it needs. */
  advance(): void {
    this.progress++;
    this.advancedAt = this.steps;
    if (this.waste.size > 0 && !this.isShortOfSteps) this.waste.clear();
    this.deadline = Infinity;
  }

  /** Going through tools is worth the running call's time, though nothing new is learnt. */
  noteVisit(list: Value): void {
    if (this.isShortOfSteps || !holdsTool(list)) return;
    this.progress++;
    this.deadline = Infinity;
  }

  /** A data file may be what the tools are made from, so reading one for the first time is progress. */
  noteRead(path: string): void {
    if (!this.dataFiles.has(path)) this.advance();
    this.dataFiles.add(path);
  }

  private under<Result>(time: number, doubt: number, run: () => Result): Result {
    const { branchedAt, doubtedAt, doubt: outerDoubt } = this;
    this.branchedAt = time;
    this.doubtedAt = time;
    this.doubt = doubt;
    try {
      return run();
    } finally {
      this.branchedAt = branchedAt;
      this.doubtedAt = doubtedAt;
      this.doubt = outerDoubt;
    }
  }
}
