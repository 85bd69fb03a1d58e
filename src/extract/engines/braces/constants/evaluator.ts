import type { SourceLocation } from "../../../../model/tool.ts";
import { folderOf, joinPath } from "../../../paths.ts";
import { OutOfSteps } from "../../machine/machine.ts";
import { applyOperator, concatenate } from "../../machine/operators.ts";
import type { Argument, CallExpression, Expression, RecordExpression } from "../../machine/syntax.ts";
import { foreign, is, isScalar, type Value } from "../../machine/values.ts";
import type { Project } from "../project.ts";
import { type Body, calleeName, lastName } from "../syntax/body.ts";
import type { Declaration } from "../syntax/declaration.ts";
import { Choices } from "./choices.ts";
import { construct, instantiate } from "./instances.ts";
import { callLibrary, derivedSchema } from "./library.ts";
import { callDeclared, declaredValue, memberOf } from "./members.ts";
import { resolveName } from "./names.ts";
import {
  type CallArgument,
  type CompositeValue,
  type ConstantValue,
  composite,
  fieldOf,
  isComposite,
  isUnknown,
  type Lazy,
  LIST,
  lazy,
  RuledOut,
} from "./values.ts";

const MOST_STEPS = 50_000;

/** One activation of a declaration's code. What is missing from it is looked for among its callers. */
export interface Frame {
  holder: Declaration;
  body: Body;
  variables: Map<string, Lazy>;
  args?: Map<string, Lazy>;
  self?: ConstantValue;
  /** How many calls deep this is, in either direction. */
  depth: number;
}

/** Folds expressions over the program's constants and simple functions. It throws `OutOfSteps` when that runs away. */
export class ConstantEvaluator {
  readonly project: Project;
  readonly choices: Choices;
  /** The `match` labels that have been assumed. */
  readonly labels = new Set<string>();
  /** The caller or class that gave the present combination its values. */
  origin: SourceLocation | undefined;
  #stepsLeft = MOST_STEPS;

  constructor(project: Project, choices = new Choices()) {
    this.choices = choices;
    this.project = project;
  }

  frameFor(holder: Declaration, rest: Partial<Frame> = {}): Frame {
    return { holder, body: rest.body ?? this.project.bodyOf(holder), variables: new Map(), depth: 0, ...rest };
  }

  // Working out a value leads back to declarations and instances, so the files that do it reach those through here.
  declaredValue(member: Declaration, frame: Frame): ConstantValue {
    return declaredValue(this, member, frame);
  }

  instantiate(type: Declaration, given: CallArgument[] | undefined, frame: Frame): CompositeValue {
    return instantiate(this, type, given, frame);
  }

  fold(expression: Expression, frame: Frame): ConstantValue {
    this.#spend(1);
    switch (expression.kind) {
      case "literal":
        return expression.value;
      case "name":
        return resolveName(this, expression.name, frame);
      case "member":
        return memberOf(this, this.fold(expression.object, frame), expression.name, frame);
      case "index":
        return itemAt(this.fold(expression.object, frame), this.fold(expression.index, frame));
      case "list":
        return composite(LIST, this.defer(expression.items, frame));
      case "record":
        return this.#foldRecord(expression, frame);
      case "call":
        return this.#foldCall(expression, frame);
      case "template":
        return this.join(expression.parts.map((part) => this.fold(part, frame)));
      case "binary":
        return this.#foldBinary(expression, frame);
      case "choice":
        return this.fold(
          this.choices.choose(expression, [expression.consequent, expression.alternate]) ?? expression.consequent,
          frame,
        );
      default:
        return foreign();
    }
  }

  defer(args: readonly Argument[], frame: Frame): CallArgument[] {
    return args.map(({ name, value }) => ({ name, value: lazy(() => this.fold(value, frame)) }));
  }

  join(parts: ConstantValue[]): ConstantValue {
    return this.#charged(concatenate(parts.map(asValue)));
  }

  #foldRecord(record: RecordExpression, frame: Frame): ConstantValue {
    const args = record.entries.map(({ key, value }) => ({ name: key && String(this.fold(key, frame)), value }));
    const type = calleeName(record) === "Self" ? (frame.holder.owner?.name ?? "") : calleeName(record);
    return construct(this, type, this.defer(args, frame), frame);
  }

  #foldCall(call: CallExpression, frame: Frame): ConstantValue {
    const { callee, args } = call;
    const name = lastName(callee);
    const given = this.defer(args, frame);
    if (name === "%match") return this.#foldMatch(given);
    if (name === "nameof") return lastName(args[0]?.value ?? callee).split("#", 1)[0] ?? "";
    if (name === "include_str!") return this.#include(given[0]?.value(), frame);
    const receiver = callee.kind === "member" ? this.fold(callee.object, frame) : undefined;
    const invocation = { receiver, name, given };
    const declared = derivedSchema(invocation) ?? callDeclared(this, invocation, frame);
    const result = declared === undefined ? callLibrary(this, invocation, call) : declared;
    if (this.choices.isOpen || !isUnknown(result) || result.sketch) return result;
    // A description that passes through code which was not followed is still worth having.
    const text = given[0]?.value();
    return typeof text === "string" && text.includes(" ") ? { ...result, sketch: `${text}…` } : result;
  }

  #include(path: ConstantValue | undefined, { holder }: Frame): ConstantValue {
    const file = typeof path === "string" ? joinPath(folderOf(holder.file.path), path) : null;
    this.#spend((this.project.tree.size(file ?? "") ?? 0) >> 6);
    return this.project.tree.text(file ?? "") ?? foreign();
  }

  /** Two matches with the same labels are taken to be on the same subject, as `name()` and `description()` are. */
  #foldMatch([subject, ...pairs]: CallArgument[]): ConstantValue {
    const arms = pairs.map(({ value }) => value()).filter(isComposite);
    const labels = arms.map(({ items }) => String(items[0]?.()));
    const value = subject?.value();
    const exact = isComposite(value) ? value.declared?.name : value;
    const label =
      labels.find((each) => each === exact) ??
      labels.find((each) => this.labels.has(each)) ??
      this.choices.choose(labels.join(), labels);
    if (label !== undefined) this.labels.add(label);
    return arms[labels.indexOf(label ?? "")]?.items[1]?.() ?? foreign();
  }

  #foldBinary({ operator, left, right }: Expression & { kind: "binary" }, frame: Frame): ConstantValue {
    const first = this.fold(left, frame);
    if (operator === "??" || operator === "?:") return first === null ? this.fold(right, frame) : first;
    if (operator !== "+") return foreign();
    const second = this.fold(right, frame);
    if (!isComposite(first) || !isComposite(second))
      return this.#charged(applyOperator("+", asValue(first), asValue(second)));
    this.#spend(first.items.length + second.items.length);
    return { ...first, items: [...first.items, ...second.items] };
  }

  /** A value that doubles at each step must run out of steps before it runs out of memory. */
  #charged(value: Value): ConstantValue {
    this.#spend((typeof value === "string" ? value : (is(value, "foreign") && value.sketch) || "").length >> 6);
    return isScalar(value) || is(value, "foreign") ? value : foreign();
  }

  #spend(steps: number): void {
    this.#stepsLeft -= steps;
    this.project.spend(steps);
    if (this.#stepsLeft < 0) throw new OutOfSteps();
  }
}

/** Undefined when the work runs out of steps or of stack, and null when it is ruled out. */
export function unlessRunaway<Result>(work: () => Result): Result | null | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof RuledOut) return null;
    if (error instanceof OutOfSteps || error instanceof RangeError) return undefined;
    throw error;
  }
}

function itemAt(object: ConstantValue, index: ConstantValue): ConstantValue {
  if (!isComposite(object)) return foreign();
  const item = typeof index === "number" ? object.items[index] : typeof index === "string" && fieldOf(object, index);
  return item ? item() : foreign();
}

function asValue(value: ConstantValue): Value {
  if (!isComposite(value)) return value;
  return value.declared?.kind === "variant" ? value.declared.name : foreign();
}
