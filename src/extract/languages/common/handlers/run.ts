import type { Trace } from "../../../effects/handler-facts.ts";
import { readOnlyEffect } from "../../../effects/queries.ts";
import { secretEffect } from "../../../effects/secrets.ts";
import type { Flow } from "../../../engines/machine/execute.ts";
import { invokeModelled } from "../../../engines/machine/invoke.ts";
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
import { ExternalCall } from "./external-call.ts";
import type { CalledTool, HandlerLanguage } from "./language.ts";
import { OwnCalls } from "./own-calls.ts";
import { settingsIn } from "./settings.ts";
import type { Summaries } from "./summaries.ts";

/** One handler being followed. */
export class Run implements Tracer {
  private readonly own: OwnCalls;
  private readonly language: HandlerLanguage;
  private readonly tool: CalledTool;

  constructor(language: HandlerLanguage, tool: CalledTool, summaries: Summaries) {
    this.language = language;
    this.tool = tool;
    this.own = new OwnCalls(language.machine, tool.input, summaries);
  }

  get trace(): Trace {
    const { occurrences, missed } = this.own;
    const { all } = occurrences;
    const guarded = all.find(
      ({ kind, controlled, parameters = [] }) =>
        kind === "database" && controlled && parameters.some((name) => this.tool.input.verbChecked.has(name)),
    );
    return {
      occurrences: guarded ? [...all, { ...readOnlyEffect(), location: guarded.location }] : all,
      isComplete: missed === 0 && !occurrences.isFull,
    };
  }

  /** Calls a function as the SDK would call the tool's handler. */
  callHandler(handler: Closure): Value {
    const { scope, definition } = handler;
    const { args, named = new Map() } = this.language.argumentsFor(handler, this.tool);
    return this.own.call(handler, { args, named, at: { file: scope.file, line: definition.line }, scope });
  }

  call(callee: Value, call: Call): Value {
    if (is(callee, "closure")) return this.own.call(callee, call);
    if (is(callee, "foreign") || is(callee, "native")) return this.callExternal(callee, call);
    // A function that is only set once the server runs may do anything with the input.
    if (callee === null && this.tool.input.within(...call.args).length > 0) this.own.miss("unset-function", call);
    return invokeModelled(this.language.machine, callee, call);
  }

  member(object: Value, name: string, found: Value): Value {
    return this.language.member?.(object, name, found) ?? found;
  }

  trusts(test: Expression, scope: Scope): boolean {
    return this.own.trusts(test, scope);
  }

  lookedUp(expression: Expression, part: Value, whole: Value): void {
    this.own.checks.lookedUp(expression, part, whole);
  }

  branch(test: Expression, holds: boolean, side: () => Flow): Flow {
    return this.own.checks.branch(test, holds, side);
  }

  private callExternal(callee: Value, call: Call): Value {
    const { language } = this;
    const { input } = this.tool;
    const outside = new ExternalCall(callee, call, input);
    this.own.checks.called(outside.name, call);
    if (outside.name === "%misparsed") this.own.miss("misparsed", call);
    const reflected = language
      .reflected?.(outside)
      ?.flatMap(optionsOf)
      .filter((each) => is(each, "closure"));
    if (reflected?.length === 0) this.own.miss("reflection", call);
    else if (reflected) return either(reflected.map((handler) => this.callHandler(handler)));
    const methods = is(callee, "foreign") ? language.methodsFor(outside) : [];
    if (!methods) this.own.miss("many-methods", call);
    else if (methods.length > 0) return either(methods.map((method) => this.own.call(method, call)));
    const effects = outside.name.startsWith("%") ? undefined : language.effectsOf(outside);
    if (effects) {
      const secrets =
        effects.length > 0 ? settingsIn([callee, ...outside.given]).map((name) => secretEffect([name])) : [];
      for (const effect of [...effects, ...secrets]) if (effect) this.own.occurrences.note(effect, call.at);
      // What a file, a service or a program answers is not the caller's input.
      return either([{ ...derived(callee, outside.name), call, isInput: false }, ...this.callBack(outside)]);
    }
    const result = invokeModelled(language.machine, callee, call);
    const isModelled = is(callee, "native") || !is(result, "foreign") || result.call !== call;
    const isHarmless = isModelled || outside.name.startsWith("%") || language.isHarmless(outside);
    const hasInput = input.within(...outside.given).length > 0;
    const isLostFunction = outside.library === "" && outside.receiverName === "";
    if (!isHarmless && (hasInput || isLostFunction)) this.own.miss(`unknown:${outside.library}:${outside.name}`, call);
    const answers = isModelled ? [] : this.callBack(outside);
    const carries = hasInput && isHarmless && !/^%(?!printf|slice)|^(?:get|pop|getattr|next)$/.test(outside.name);
    return either([...answers, carries ? withInput(result, outside) : result]);
  }

  /** A library calls what it is given: a thread, a retry, a transaction. It passes on the arguments that follow. */
  private callBack({ call, given, chain }: ExternalCall): Value[] {
    return given.flatMap((callback, at) =>
      optionsOf(callback).flatMap((option) => {
        if (!is(option, "closure")) return [];
        const packed = call.named.get("args");
        const passed = is(packed, "list") ? packed.items : call.args.slice(at + 1);
        const args = passed.length > 0 ? passed : option.definition.parameters.map(() => derived(chain[0], "[]"));
        return optionsOf(this.own.call(option, { ...call, args, named: new Map(), callee: undefined })).filter(
          (answer) => answer !== null,
        );
      }),
    );
  }
}

/** What is made of input and is not known is input too. */
function withInput(result: Value, { name, call }: ExternalCall): Value {
  return mapOptions(result, (option) =>
    is(option, "foreign") && !option.isInput ? { ...option, name, call, isInput: true } : option,
  );
}
