import type { Parameter } from "../../../../model/tool.ts";
import type { Hole } from "../../../effects/text.ts";
import type { Machine } from "../../../engines/machine/machine.ts";
import { Slots } from "../../../engines/machine/scope.ts";
import {
  type Foreign,
  foreign,
  is,
  isScalar,
  LOST,
  type Struct,
  trailOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { isEscaping } from "./escapes.ts";

const MOST_VALUES = 300;
const TAKES_NO_SYNTAX = /^(?:integer|number|boolean)$/;
/** Stands for input that is not known by a parameter's name. */
const UNNAMED = "";

/** By parameter, whether the caller is free to put any characters there. */
type Sources = ReadonlyMap<string, boolean>;

/** What a caller sends to one tool, and what its handler has made sure of. */
export class Input {
  /** All the arguments together. A parameter is whatever is read from this under its name. */
  readonly whole: Foreign = { ...foreign("arguments", LOST), isInput: true };
  /** The parameters that have passed a check which leaves no room for syntax. */
  readonly checked = new Set<string>();
  /** The parameters that can hold a text. A number or a choice has no room for private data. */
  readonly names: string[];
  readonly machine: Machine;
  private readonly parameters = new Map<string, Parameter>();
  private readonly known = { shell: new Map<Foreign, Sources>(), other: new Map<Foreign, Sources>() };
  private readonly since = Slots.nextSerial();

  constructor(machine: Machine, parameters: readonly Parameter[]) {
    this.machine = machine;
    this.names = [...new Set(parameters.filter(isFreeText).map(topOf))];
    Object.assign(machine.journal, { givenInput: [], oldestGivenInput: Number.POSITIVE_INFINITY });
    for (const parameter of parameters) this.parameters.set(spelling(parameter.name), parameter);
  }

  /** The parameter that a value is, or is a part of. Undefined for one that was not simply read from the input. */
  parameterOf(value: Foreign): Parameter | undefined {
    const trail = trailOf(value).filter((step) => is(step, "foreign"));
    if (trail.at(-1) !== this.whole || trail.some(({ parts }) => parts)) return undefined;
    let found: Parameter | undefined;
    for (const { name, key, call } of trail.slice(0, -1).reverse()) {
      const paths = [key, call?.args[0], name].flatMap((word) =>
        typeof word === "string" ? `${found?.name ?? ""}${word}` : [],
      );
      found = paths.map((path) => this.parameters.get(spelling(path))).find(Boolean) ?? found;
    }
    return found;
  }

  /** All the input that some values are made of, without the fixed text around it. */
  holesIn(values: readonly (Value | undefined)[], isForShell = false): Hole[] {
    return [...this.sourcesIn(values, isForShell)].map(([name, isFree]) => ({
      inputs: name === UNNAMED ? [] : [name],
      constrained: !isFree || this.checked.has(name),
    }));
  }

  namesIn(values: readonly (Value | undefined)[]): string[] {
    return [...this.sourcesIn(values, false).keys()].filter((name) => name !== UNNAMED);
  }

  isIn(...values: (Value | undefined)[]): boolean {
    return this.within(values).length > 0;
  }

  isNewer({ serial }: Slots): boolean {
    return serial >= this.since;
  }

  /** What was there before the call holds no input, unless the handler has stored some. */
  isUntouched({ slots }: Struct): boolean {
    return slots.serial < this.since && this.machine.journal.oldestGivenInput >= this.since;
  }

  /** The parts of some values that are made of input, however deep they lie in lists, dictionaries and objects. */
  within(roots: readonly (Value | undefined)[]): Foreign[] {
    const found: Foreign[] = [];
    const seen = new Set<Value>();
    const visit = (value: Value | undefined): void => {
      if (value === undefined || isScalar(value) || seen.has(value)) return;
      if (value.kind === "foreign" && value.isInput) found.push(value);
      if (value.kind === "foreign" || seen.size > MOST_VALUES) return;
      seen.add(value);
      if (value.kind === "either") value.options.forEach(visit);
      else if (value.kind === "list") value.items.slice(0, MOST_VALUES).forEach(visit);
      else if (value.kind === "struct" && !this.isUntouched(value)) {
        value.slots.forEach(visit);
        visit(value.filledBy);
      }
    };
    roots.forEach(visit);
    this.machine.spend((seen.size + found.length) >> 1);
    return found;
  }

  private sourcesIn(values: readonly (Value | undefined)[], isForShell: boolean): Sources {
    const all = new Map<string, boolean>();
    for (const value of this.within(values)) {
      for (const [name, isFree] of this.sourcesOf(value, isForShell)) all.set(name, isFree || all.get(name) === true);
    }
    return all;
  }

  private sourcesOf(value: Foreign, isForShell: boolean): Sources {
    const known = isForShell ? this.known.shell : this.known.other;
    const earlier = known.get(value);
    if (earlier) return earlier;
    known.set(value, new Map());
    const { parts = [], alternatives = [], call, of } = value;
    const parameter = this.parameterOf(value);
    const own: [string, boolean][] = parameter ? [[topOf(parameter), isFreeText(parameter)]] : [];
    const given = call ? [...call.args, ...call.named.values()] : [];
    const inner =
      value === this.whole || parameter
        ? given
        : [...parts, ...alternatives, ...given, ...(value.deferred?.closure.bound ?? []), of];
    const sources = [...this.sourcesIn(inner, isForShell), ...own];
    if (value === this.whole) sources.push([UNNAMED, true]);
    const isEscaped = trailOf(value).some(
      (step) => is(step, "foreign") && step.isInput && (step === value || parameter) && isEscaping(step, isForShell),
    );
    const result = new Map<string, boolean>();
    for (const [name, isFree] of sources) result.set(name, result.get(name) === true || (isFree && !isEscaped));
    known.set(value, result);
    return result;
  }
}

/** `options` for `options.max_size`. */
export function topOf({ name }: Parameter): string {
  return name.split(/[.[]/, 1)[0] ?? name;
}

function isFreeText({ enum: choices, type = "" }: Parameter): boolean {
  return !choices && !TAKES_NO_SYNTAX.test(type);
}

/** One spelling for `options.max_size`, `Options.MaxSize` and `options[].maxSize`. */
export function spelling(path: string): string {
  return path.replace(/[\W_]/g, "").toLowerCase();
}
