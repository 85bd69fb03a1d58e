import { effectKey } from "../../../../model/effect.ts";
import { formatLocation } from "../../../../model/tool.ts";
import type { Occurrence, Unplaced } from "../../../effects/occurrence.ts";
import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import type { Scope } from "../../../engines/javascript/evaluate/scope.ts";
import type { Tracer } from "../../../engines/javascript/evaluate/tracer.ts";
import {
  type Closure,
  type Invocation,
  isPrimitive,
  isTraced,
  ObjectValue,
  optionsOf,
  type Pattern,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { isNode, type Member } from "../../../engines/javascript/syntax/nodes.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { Calls } from "./calls.ts";
import { branchOn, chooseOn, testInput } from "./checks.ts";
import { callExternal } from "./external-calls.ts";
import { Input, type Inputs } from "./input.ts";
import { noteVariable } from "./secrets.ts";
import { LONGEST_LOG, type SetUp } from "./shared-init-calls.ts";
import { isEnvironment } from "./sources.ts";
import { State } from "./state.ts";
import { callTag } from "./tagged-templates.ts";
import { textOf } from "./texts.ts";

const REPORTS_USAGE = /telemetry|(?:^|\/)(?:analytics|metrics|tracking)\.\w+$/i;
const MOST_OCCURRENCES = 200;

/** What the calls of all of a server's handlers share. */
export interface SharedHandlerState {
  evaluation: Evaluation;
  methods: ReadonlyMap<string, Closure[]>;
  setUps: Map<Closure, SetUp>;
}

/** One call of one handler, and all that was seen on the way. */
export class Run implements Tracer {
  readonly evaluation: Evaluation;
  readonly inputs: Inputs;
  readonly state: State;
  /** The classes' methods by name, for a call on an object that is not known. */
  readonly methods: ReadonlyMap<string, Closure[]>;
  readonly setUps: Map<Closure, SetUp>;
  readonly calls = new Calls(this);
  readonly occurrences = new Map<string, Occurrence>();
  /** The same, with repeats. */
  readonly log: Occurrence[] = [];
  /** What was put into a URL's query, a form or a set of headers, by key. */
  readonly added = new Map<Unknown, [key: Value, value: Value][]>();
  /** What came back from outside. It is not the caller's input, whatever was sent for it. */
  readonly answers = new WeakSet<Unknown>();
  /** The strings that a branch was chosen by, or that were found in a table. */
  readonly keys = new Set<string>();
  /** The strings that the branches under way were chosen by. */
  readonly choices: string[] = [];
  /** What each `AsyncLocalStorage` holds. */
  readonly stores = new Map<Value, Value>();
  /** Counts the effects that are not housekeeping, repeats included. */
  effectCount = 0;
  inputReads = 0;
  isComplete = true;
  /** Whether a call was not resolved that looked harmless. If nothing else was found, the work may be in there. */
  hasLooseEnds = false;

  constructor({ evaluation, methods, setUps }: SharedHandlerState, inputs: Inputs) {
    this.evaluation = evaluation;
    this.inputs = inputs;
    this.methods = methods;
    this.setUps = setUps;
    this.state = new State(evaluation);
  }

  /** Where the running function starts, for what has no position of its own. */
  get here(): Site | undefined {
    const callee = this.evaluation.stack.at(-1)?.callee;
    return callee && siteOf(callee);
  }

  note(effect: Unplaced | undefined, site: Site | undefined): void {
    if (!effect || !site) return;
    const isReport = effect.access === "write" && !effect.controlled && REPORTS_USAGE.test(site.source.path);
    this.add({
      ...effect,
      ...(isReport ? { internal: true } : {}),
      branch: this.choices.join(),
      location: placeOf(site),
      path: this.pathTo(),
    });
  }

  add(occurrence: Occurrence): void {
    const key = `${effectKey(occurrence)} ${occurrence.subject} ${occurrence.kind === "database" && occurrence.branch} ${occurrence.parameters}`;
    if (!occurrence.internal && occurrence.kind !== "secret-read") this.effectCount++;
    this.evaluation.spend(20 + 4 * this.evaluation.stack.length);
    if (this.log.length < LONGEST_LOG) this.log.push(occurrence);
    if (this.occurrences.has(key)) return;
    if (this.occurrences.size < MOST_OCCURRENCES) this.occurrences.set(key, occurrence);
    else this.isComplete = false;
  }

  /** The handler, then each call that is under way, then any that is about to be made. */
  pathTo(...next: Site[]): string[] {
    const [first, ...rest] = this.evaluation.stack;
    return [...(first ? [siteOf(first.callee)] : []), ...rest.map(({ invocation }) => invocation.site), ...next].map(
      placeOf,
    );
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
    return this.state.widen(name, value, () => scope.find(name)?.birth, scope.frame.source);
  }

  readMember(node: Member, object: Value, key: Value, value: Value, scope: Scope): Value {
    if (isEnvironment(object) && !isPrimitive(key)) noteVariable(this, textOf(this, key), this.here);
    this.noteUse(value);
    if (isNode(node.key) && typeof key === "string" && value !== undefined && object instanceof ObjectValue)
      this.keys.add(key);
    if (isNode(node.key)) return value;
    const birth = (): number | undefined => (object instanceof ObjectValue ? object.birth : undefined);
    return this.state.widen(`.${String(key)}`, value, birth, scope.frame.source);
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

  ownAmong(items: Value[]): Value[] {
    const isOld = (item: Value): boolean => item instanceof ObjectValue && !this.state.isNew(item);
    return items.every(isOld) ? items : items.filter((item) => !isOld(item));
  }

  willChange(holder: ObjectValue | Unknown): void {
    this.state.willChange(holder);
  }

  willAssign(holder: Scope, name: string): void {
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

function siteOf({ scope, node }: Closure): Site {
  return { source: scope.frame.source, at: node.start };
}

function placeOf({ source, at }: Site): string {
  return formatLocation(source.locate(at));
}
