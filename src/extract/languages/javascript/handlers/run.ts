import type { Unplaced } from "../../../effects/occurrence.ts";
import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { entryUnder } from "../../../engines/javascript/evaluate/operators.ts";
import type { Scope } from "../../../engines/javascript/evaluate/scope.ts";
import type { Tracer } from "../../../engines/javascript/evaluate/tracer.ts";
import {
  type Closure,
  type Invocation,
  isPrimitive,
  isTraced,
  ObjectValue,
  type Option,
  optionsOf,
  type Pattern,
  UNKNOWN,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { isNode, type Member, type Statement } from "../../../engines/javascript/syntax/nodes.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { Calls, harmless } from "./calls.ts";
import { branchOn, chooseOn, testInput } from "./checks.ts";
import { EffectLog, siteOf } from "./effect-log.ts";
import { callExternal } from "./external-calls.ts";
import type { Initialisers } from "./initialisers.ts";
import { Input, type Inputs } from "./input.ts";
import { noteVariable } from "./secrets.ts";
import { isEnvironment } from "./sources.ts";
import { State } from "./state.ts";
import { Summaries } from "./summaries.ts";
import type { SharedSummaries } from "./summary.ts";
import { callTag } from "./tagged-templates.ts";
import { textOf } from "./texts.ts";
import { resolvedAmong } from "./unfollowed.ts";
import type { Unset } from "./unset.ts";

/** What the calls of all of a server's handlers share. */
export interface SharedHandlerState {
  evaluation: Evaluation;
  methods: ReadonlyMap<string, Closure[]>;
  summaries: SharedSummaries;
  initialisers: Initialisers;
}

/** One call of one handler, and all that was seen on the way. */
export class Run implements Tracer {
  readonly evaluation: Evaluation;
  readonly inputs: Inputs;
  readonly state: State;
  /** The classes' methods by name, for a call on an object that is not known. */
  readonly methods: ReadonlyMap<string, Closure[]>;
  readonly summaries: Summaries;
  readonly calls = new Calls(this);
  readonly effects: EffectLog;
  /** What was put into a URL's query, a form or a set of headers, by key. */
  readonly added = new Map<Unknown, [key: Value, value: Value][]>();
  /** The input that was put into each document from outside. */
  readonly stored = new Map<Unknown, Value[]>();
  /** What came back from outside. It is not the caller's input, whatever was sent for it. */
  readonly answers = new WeakSet<Unknown>();
  /** The strings that a branch was chosen by, or that were found in a table. */
  readonly keys = new Set<string>();
  /** What each `AsyncLocalStorage` holds. */
  readonly stores = new Map<Value, Value>();
  readonly refusals = new Set<Statement>();
  /** What was empty where something in it was called. */
  readonly unset = new Set<Unset>();
  /** The input that variables held before they were given another value. */
  readonly replaced: Unknown[] = [];
  /** The input that the branches at hand have seen to be a number or a boolean. */
  readonly numbers: Value[] = [];
  inputReads = 0;
  isComplete = true;
  /** Whether a call was not resolved that looked harmless. If nothing else was found, the work may be in there. */
  hasLooseEnds = false;

  constructor({ evaluation, methods, summaries }: SharedHandlerState, inputs: Inputs) {
    this.evaluation = evaluation;
    this.inputs = inputs;
    this.methods = methods;
    this.summaries = new Summaries(this, summaries);
    this.effects = new EffectLog(evaluation);
    this.state = new State(evaluation);
  }

  /** Where the running function starts, for what has no position of its own. */
  get here(): Site | undefined {
    const callee = this.evaluation.stack.at(-1)?.callee;
    return callee && siteOf(callee);
  }

  note(effect: Unplaced | undefined, site: Site | undefined): void {
    if (effect && site) this.effects.note(effect, site);
  }

  enter(callee: Closure, invocation: Invocation, run: () => Value): Value {
    return this.calls.enter(callee, invocation, run);
  }

  callExternal(callee: Unknown, invocation: Invocation): Value {
    return callExternal(this, callee, invocation);
  }

  callTag(tag: Value, parts: Value[], site: Site): Value {
    return callTag(this, tag, parts, site);
  }

  readVariable(name: string, value: Value, scope: Scope): Value {
    this.noteUse(value);
    return this.numbers.includes(value) ? harmless(this, value) : this.state.widen(value, name, scope);
  }

  readMember(node: Member, object: Value, key: Value, value: Value, scope: Scope): Value {
    if (isEnvironment(object) && !isPrimitive(key)) noteVariable(this, textOf(this, key), this.here);
    this.noteUse(value);
    if (isNode(node.key) && typeof key === "string" && value !== undefined && object instanceof ObjectValue)
      this.keys.add(key);
    if (object instanceof ObjectValue && !object.unkeyed && isTraced(key))
      return entryUnder(key, object.slots?.keys() ?? [], value);
    return isNode(node.key) ? value : this.state.widen(value, String(key), scope, object ?? UNKNOWN);
  }

  test(value: Value, against: Pattern | readonly Value[]): Value {
    return testInput(value, against);
  }

  branch<Result>(test: Value, truth: boolean, run: () => Result, leaves: (result: Result) => boolean): Result {
    return branchOn(this, test, truth, run, leaves);
  }

  choose(test: Value, truth: boolean, run: () => Value): Value {
    return chooseOn(this, test, truth, run);
  }

  refused(statement: Statement): void {
    this.refusals.add(statement);
  }

  resolvedAmong(options: Option[]): Option[] {
    return resolvedAmong(this, options);
  }

  ownAmong(items: Value[]): Value[] {
    const isOld = (item: Value): boolean => item instanceof ObjectValue && !this.state.isNew(item);
    return items.every(isOld) ? items : items.filter((item) => !isOld(item));
  }

  willChange(holder: ObjectValue | Unknown): void {
    this.state.willChange(holder);
  }

  willAssign(holder: Scope, name: string): void {
    const earlier = holder.variables?.get(name);
    if (earlier instanceof Unknown && earlier.traced) this.replaced.push(earlier);
    this.state.willAssign(holder, name);
  }

  private noteUse(value: Value): void {
    if (isPrimitive(value) || value instanceof ObjectValue) return;
    if (isTraced(value)) this.inputReads++;
    for (const option of optionsOf(value)) {
      if (option instanceof Input) this.inputs.used.add(option.parameter ?? "");
      else if (option instanceof Unknown && option.name && isEnvironment(option.parent))
        noteVariable(this, [option.name], this.here);
    }
  }
}
