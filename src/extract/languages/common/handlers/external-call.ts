import { fileEffect } from "../../../effects/files.ts";
import type { Unplaced } from "../../../effects/occurrence.ts";
import { isShell, programName } from "../../../effects/programs.ts";
import { withWrongEscapesFreed } from "../../../effects/quoting.ts";
import type { Field } from "../../../effects/requests.ts";
import { hasInput, sketchOf, splitText, type Text } from "../../../effects/text.ts";
import { type Expression, named } from "../../../engines/machine/syntax.ts";
import {
  type Call,
  type Foreign,
  is,
  LOST,
  lineageOf,
  optionsOf,
  type Struct,
  type Type,
  trailOf,
  type Value,
} from "../../../engines/machine/values.ts";
import type { Input } from "./input.ts";
import { workedOut } from "./summaries.ts";
import { Texts } from "./texts.ts";

/** The effects of a call, or undefined if the table does not know it. An empty list says that it has none. */
export type Table = (call: ExternalCall) => (Unplaced | undefined)[] | undefined;

const SPLITS = /^(?:split|Split|Fields)$/;

/** A call of code that is not the server's own, as the tables of effects see it. */
export class ExternalCall {
  readonly name: string;
  /** The package that the callee comes from. Empty for a built-in, and for a method of an object that is not known. */
  readonly library: string;
  /** The calls and members that led to it, nearest first. */
  readonly chain: Foreign[];
  readonly call: Call;
  readonly input: Input;

  constructor(callee: Value, call: Call, input: Input) {
    const trail = trailOf(callee).flatMap((step) =>
      is(step, "struct") || is(step, "type") ? libraryBaseOf(step) : [step],
    );
    this.chain = trail.filter((step) => is(step, "foreign"));
    this.name = is(callee, "foreign") || is(callee, "native") ? callee.name : "";
    this.library = this.chain.find(({ origin }) => !origin.startsWith("%"))?.origin ?? "";
    // A method may be called under another name, as a callback is.
    const owner = is(callee, "foreign") && !callee.call ? callee.of : undefined;
    const isAliased =
      is(owner, "foreign") &&
      (owner.isInput || owner.call) &&
      /^\w+$/.test(this.name) &&
      lastNameOf(call.callee) !== this.name;
    this.call = isAliased
      ? { ...call, receiver: owner, callee: { kind: "member", object: named(owner.name), name: this.name } }
      : call;
    this.input = input;
  }

  /** What the code calls the object whose method this is. */
  get receiverName(): string {
    const { callee } = this.call;
    return callee?.kind === "member" ? (namesIn(callee.object)[0] ?? "(value)") : "";
  }

  /** Whether the code calls the receiver, or what it is a part of, a client. */
  get isOnClient(): boolean {
    const { callee } = this.call;
    const names = [
      ...(callee?.kind === "member" ? namesIn(callee.object) : []),
      ...this.chain.slice(1, 4).flatMap(({ name, of }) => (of ? [name] : [])),
    ];
    return !this.chain[0]?.isInput && names.some((name) => /(?:client|api|docker)$|(?:^|_)service$/i.test(name));
  }

  /** Whether it has the shape of `service.notes().delete(name=…)`, as calls of Google's libraries have. */
  get isOnResource(): boolean {
    const { callee, args } = this.call;
    const resource = callee?.kind === "member" ? callee.object : undefined;
    const isPicked = resource?.kind === "call" && resource.args.length === 0 && resource.callee.kind === "member";
    return isPicked && args.length === 0 && /service$/.test(namesIn(resource).at(-1) ?? "");
  }

  /** Whether the receiver is lost on one way only, as when it is taken from a cache or else made. The other way tells what it is. */
  get isKnownOtherwise(): boolean {
    const isKnown = (each: Value): boolean =>
      (is(each, "foreign") && !each.origin.startsWith("%")) || (is(each, "struct") && each.type !== undefined);
    return this.library === "" && !this.chain[0]?.isInput && optionsOf(this.call.receiver).some(isKnown);
  }

  get given(): Value[] {
    return [...this.call.args, ...this.call.named.values()];
  }

  /** An argument, by position or by any of its names. */
  argument(position: number, ...names: string[]): Value | undefined {
    const name = names.find((each) => this.call.named.has(each));
    return name === undefined ? this.call.args[position] : this.call.named.get(name);
  }

  /** A keyword argument of the call that made the receiver, such as a client's `base_url`. */
  setting(...names: string[]): Value | undefined {
    return this.chain.flatMap(({ call }) => names.flatMap((name) => call?.named.get(name) ?? []))[0];
  }

  forms(value: Value | undefined, isForShell = false): Text[] {
    return new Texts(this.input, isForShell).forms(value).map((text) => withWrongEscapesFreed(text, isForShell));
  }

  text(value: Value | undefined): Text {
    return value === undefined ? [] : withWrongEscapesFreed(new Texts(this.input).first(value), false);
  }

  fields(values: readonly (Value | undefined)[] = this.given): Field[] {
    const texts = new Texts(this.input);
    const keys = new Map([...this.call.named].map(([key, value]) => [value, key]));
    return values.flatMap((value) => texts.fields(value, keys.get(value ?? null)));
  }

  /** What the call is given, and the input by which its receiver and its arguments were looked up. */
  reaching(): Text[] {
    const steps = [...this.chain.slice(1), ...this.given.flatMap(optionsOf).flatMap(trailOf)];
    const earlier = steps.flatMap((step) =>
      is(step, "foreign") && step.call ? [...step.call.args, ...step.call.named.values()] : [],
    );
    return [this.input.holesIn([...this.given, ...earlier, this.call.receiver])];
  }

  /** A folder is made for the files that follow, which are judged themselves. Only the one that the caller names is the work. */
  makingFolder(path: Value | undefined): Unplaced[] {
    const isInHandler = this.input.machine.stack.length <= 1;
    return this.forms(path)
      .filter((text) => hasInput(text) && (isInHandler || (text.length === 1 && this.input.machine.stack.length <= 2)))
      .map((text) => fileEffect("file-write", text));
  }

  /** The words of a command line, for each list that it may be. A text that is split gives its words. */
  commands(value: Value | undefined): Text[][] {
    const wordsOf = (word: Value, isForShell = false): Text[] => {
      const split = trailOf(word).find((step) => is(step, "foreign") && step.call && SPLITS.test(step.name));
      const call = is(split, "foreign") ? split.call : undefined;
      const subject = call && [call.receiver, ...call.args].find((each) => this.input.isIn(each));
      return subject ? splitText(this.text(subject), /\s+/) : this.forms(word, isForShell).slice(0, 1);
    };
    return optionsOf(workedOut(this.input.machine, value ?? null))
      .filter((option) => option !== null)
      .flatMap((option) => {
        const [program = null, ...rest] = is(option, "list") ? option.items : [option];
        const isForShell = isShell(programName(sketchOf(this.text(program))));
        const tail = rest.flatMap((word) => wordsOf(word, isForShell));
        return optionsOf(program)
          .slice(0, 4)
          .map((each) => [...wordsOf(each), ...tail]);
      });
  }
}

/** Whether a value is one of the program's own that the reader lost track of, and holds no text or input. */
export function isLost(value: Value): boolean {
  return (
    is(value, "foreign") && value.origin === LOST && !value.isInput && !value.parts && !value.sketch && !value.deferred
  );
}

/** What an object does not define itself comes from the library's class that its own extends. */
function libraryBaseOf(object: Struct | Type): Value[] {
  const bases = lineageOf(is(object, "struct") ? object.type : object);
  return trailOf(bases.find((base) => is(base, "foreign") && !/^(?:%|abc$|typing)/.test(base.origin)));
}

function lastNameOf(callee: Expression | undefined): string | undefined {
  return callee?.kind === "member" ? callee.name : undefined;
}

function namesIn(expression: Expression): string[] {
  if (expression.kind === "call") return namesIn(expression.callee);
  if (expression.kind === "member") return [expression.name, ...namesIn(expression.object)];
  return expression.kind === "name" ? [expression.name] : [];
}
