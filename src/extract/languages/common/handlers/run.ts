import type { Trace } from "../../../effects/handler-facts.ts";
import { accessOfName } from "../../../effects/occurrence.ts";
import { readOnlyEffect } from "../../../effects/queries.ts";
import { secretEffect } from "../../../effects/secrets.ts";
import type { Flow } from "../../../engines/machine/execute.ts";
import { invokeModelled } from "../../../engines/machine/invoke.ts";
import { storedMember } from "../../../engines/machine/members.ts";
import type { Scope } from "../../../engines/machine/scope.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import type { Tracer } from "../../../engines/machine/tracer.ts";
import {
  type Call,
  type Closure,
  derived,
  either,
  is,
  mapOptions,
  optionsOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { mayAct } from "./action-verbs.ts";
import { callBack, wrappedBy } from "./callbacks.ts";
import { choiceIn, testsExpiry, testsTemporary } from "./decisions.ts";
import { ExternalCall, type Table } from "./external-call.ts";
import { type CalledTool, type HandlerLanguage, MOST_METHODS } from "./language.ts";
import { OwnCalls } from "./own-calls.ts";
import { settingsIn } from "./settings.ts";
import { type Summaries, workedOut } from "./summaries.ts";
import { turnsOver, widen } from "./widen.ts";

const MOST_LIKELY_METHODS = 3;
/** Calls whose result is not made of their arguments: what is looked up, an error, a context, a connection. */
const CARRIES_NOTHING =
  /^%(?!printf|slice)|^(?:get|pop|getattr|next|partial|Errorf|Wrapf?|WithValue|Start|Extract|Open)$|^connect|_(?:engine|pool)$|Client$/;

/** One handler being followed. */
export class Run implements Tracer {
  readonly turnsOver = turnsOver;
  private readonly own: OwnCalls;
  private readonly language: HandlerLanguage;
  private readonly tool: CalledTool;

  constructor(language: HandlerLanguage, tool: CalledTool, summaries: Summaries) {
    this.language = language;
    this.tool = tool;
    this.own = new OwnCalls(tool, summaries);
  }

  get trace(): Trace {
    const { occurrences, missed, unknownCalls, uses, verbs } = this.own;
    const { all } = occurrences;
    const guarded = !verbs.isUnguarded && all.find(({ kind, controlled }) => kind === "database" && controlled);
    const isWorkUnseen = unknownCalls > 0 && all.every(({ kind }) => kind === "secret-read");
    return {
      occurrences: guarded ? [...all, { ...readOnlyEffect(), location: guarded.location }] : all,
      isComplete: missed === 0 && !occurrences.isFull && !isWorkUnseen,
      uses: uses.seen,
    };
  }

  /** Calls a function as the SDK would call the tool's handler. */
  callHandler(handler: Closure): Value {
    const { scope, definition } = handler;
    const { args, named = new Map() } = this.language.argumentsFor(handler, this.tool);
    const result = this.own.call(handler, { args, named, at: { file: scope.file, line: definition.line }, scope });
    this.own.uses.noteReturned(result);
    return result;
  }

  evaluated(expression: Expression, value: Value): Value {
    this.own.uses.noteRead(value);
    // Modules that import each other saw a name before it was defined.
    const isEarly = is(value, "foreign") && !value.call && is(value.of, "module");
    const result = widen((isEarly && storedMember(value.of ?? null, value.name)) || value);
    this.own.checks.noteOutcome(expression, result);
    return result;
  }

  call(callee: Value, call: Call): Value {
    if (is(callee, "closure")) return this.callOwn(callee, call);
    const wrapped = wrappedBy(callee);
    if (wrapped.length > 0) return either(wrapped.map((closure) => this.callOwn(closure, call)));
    if (is(callee, "foreign") || is(callee, "native")) return this.callExternal(callee, call);
    // A function that is only set once the server runs may do anything with the input.
    if (callee === null && !this.own.checks.isGuarded(call) && this.tool.input.isIn(...call.args)) this.own.missed++;
    return invokeModelled(this.language.machine, callee, call);
  }

  member(object: Value, name: string, found: Value): Value {
    return this.language.member?.(object, name, found) ?? found;
  }

  cleaningUp(work: () => Flow): Flow {
    this.own.occurrences.cleanUps++;
    try {
      return work();
    } finally {
      this.own.occurrences.cleanUps--;
    }
  }

  unset(name: string, scope: Scope): Value[] {
    return this.language.unset?.(name, scope) ?? [];
  }

  trusts(test: Expression, scope: Scope): boolean {
    return this.own.trusts(test, scope);
  }

  compared(test: Expression, left: Value, right: Value): void {
    this.own.checks.compared(test, left, right);
  }

  lookedUp(expression: Expression, part: Value, whole: Value): void {
    this.own.checks.lookedUp(expression, part, whole);
  }

  branch(test: Expression, holds: boolean, scope: Scope, side: () => Flow): Flow {
    const { occurrences } = this.own;
    const { choices, expiries, temporaries } = occurrences;
    if (holds && testsTemporary(test, scope)) occurrences.temporaries++;
    if (holds && testsExpiry(test)) occurrences.expiries++;
    const depth = choices.length;
    if (holds) choices.push(...choiceIn(test, scope));
    try {
      return this.own.checks.branch(test, holds, scope, () => this.own.verbs.branch(test, holds, side));
    } finally {
      choices.length = depth;
      Object.assign(occurrences, { expiries, temporaries });
    }
  }

  private callOwn(closure: Closure, call: Call): Value {
    const { typed } = this.language;
    const offset = closure.bound?.length ?? 0;
    const { parameters, result } = closure.definition;
    const args = call.args.map((value, at) => typed(value, parameters[at + offset]?.type, closure.scope));
    return typed(this.own.call(closure, { ...call, args }), result, closure.scope);
  }

  /** Of many methods by one name, it is not known which is meant. That matters only if one of them could raise the tool. */
  private callAny(methods: Closure[], call: Call): Value {
    const { occurrences } = this.own;
    const from = occurrences.met.length;
    const result = either(methods.map((method) => this.callOwn(method, call)));
    if (methods.length > MOST_LIKELY_METHODS && occurrences.withdrawRaising(from)) this.own.missed++;
    return result;
  }

  private callExternal(callee: Value, call: Call): Value {
    const { language, own } = this;
    const external = new ExternalCall(callee, call, this.tool.input);
    if (external.name === "%misparsed") own.missed++;
    if (external.name === "%has" && call.callee)
      own.checks.lookedUp(call.callee, call.args[0] ?? null, call.args[1] ?? null);
    if (external.name === "%send") own.unknownCalls++;
    if (external.name.startsWith("%") && !external.library) return this.callWithoutEffect(callee, external, true);
    own.checks.called(external.name, call);
    const reflected = language
      .reflected?.(external)
      ?.flatMap(optionsOf)
      .filter((each) => is(each, "closure"));
    if (reflected?.length === 0) own.missed++;
    else if (reflected) {
      for (const handler of reflected) this.callHandler(handler);
      return { ...derived(callee, external.name), isInput: false };
    }
    const methods = is(callee, "foreign") ? language.methodsFor(external) : [];
    // Which object a method is called on matters, so a call that was put off is made now.
    const known = methods.length > 0 ? workedOut(language.machine, callee) : callee;
    if (known !== callee) return language.machine.invoke(known, call);
    if (methods.length > MOST_METHODS) own.missed++;
    else if (methods.length > 0) return this.callAny(methods, call);
    const effects = language.tables.reduce<ReturnType<Table>>((found, table) => found ?? table(external), undefined);
    if (!effects) return this.callWithoutEffect(callee, external, language.isHarmless(external));
    this.own.uses.noteHandedOver(external.given);
    const secrets = effects.some((effect) => effect && !effect.kind.startsWith("file-"))
      ? settingsIn([callee, ...external.given]).map((name) => secretEffect([name]))
      : [];
    for (const effect of [...effects, ...secrets]) if (effect) own.note(effect, call.at);
    // What a file, a service or a program answers is not the caller's input.
    return either([{ ...derived(callee, external.name), call, isInput: false }, ...callBack(this, external)]);
  }

  private callWithoutEffect(callee: Value, external: ExternalCall, isHarmless: boolean): Value {
    const { name, call, given } = external;
    const result = invokeModelled(this.language.machine, callee, call);
    const isModelled = is(callee, "native") || !is(result, "foreign") || result.call !== call;
    const hasInput = this.tool.input.isIn(...given);
    if (!isModelled) this.own.uses.noteHandedOver(given, name);
    if (!isModelled && !isHarmless && !external.isKnownOtherwise) {
      // With no input, `destroy` frees what the library holds in memory.
      const isActing = hasInput ? mayAct(external) : accessOfName(name) === "delete" && !/^destroy$/i.test(name);
      if (isActing && !this.language.constructs?.(external)) this.own.missed++;
      else this.own.unknownCalls++;
    }
    const answers = isModelled ? [] : callBack(this, external);
    const carries = hasInput && (isModelled || isHarmless) && !CARRIES_NOTHING.test(name);
    return either([...answers, carries ? withInput(result, external) : result]);
  }
}

/** What is made of input and is not known is input too. */
function withInput(result: Value, { name, call }: ExternalCall): Value {
  return mapOptions(result, (option) =>
    is(option, "foreign") && !option.isInput ? { ...option, name, call, isInput: true, deferred: undefined } : option,
  );
}
