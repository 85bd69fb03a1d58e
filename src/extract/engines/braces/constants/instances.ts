import { foreign } from "../../machine/values.ts";
import { calleeName } from "../syntax/body.ts";
import { type Declaration, type Extent, hasModifier } from "../syntax/declaration.ts";
import { tokenise } from "../syntax/lexer.ts";
import { readArgumentList } from "../syntax/read-body.ts";
import { accepts, bindArguments } from "./arguments.ts";
import { argumentsOf } from "./callers.ts";
import type { ConstantEvaluator, Frame } from "./evaluator.ts";
import { constructLibrary } from "./library.ts";
import { run } from "./members.ts";
import { type CallArgument, type CompositeValue, type ConstantValue, composite, DEEPEST_CALL, lazy } from "./values.ts";

export function construct(
  evaluator: ConstantEvaluator,
  name: string,
  given: CallArgument[],
  frame: Frame,
): ConstantValue {
  const type = evaluator.project.typeNamed(name, frame.holder.file);
  if (!type) return constructLibrary(name, given);
  const isLiteral = type.file.grammar.hasStructLiterals && given.some((each) => each.name !== undefined);
  const isFactory = (each: Declaration): boolean => /^(?:new|builder)$/.test(each.name) && accepts(each, given);
  const factory = isLiteral ? undefined : evaluator.project.membersOf(type).find(isFactory);
  return factory ? run(evaluator, factory, given, undefined, frame) : instantiate(evaluator, type, given, frame);
}

/** An instance of a declared type. Without `given`, its arguments are those of some place that constructs it. */
export function instantiate(
  evaluator: ConstantEvaluator,
  type: Declaration,
  given: CallArgument[] | undefined,
  frame: Frame,
): CompositeValue {
  const made: CompositeValue = { ...composite(type.name, given), declared: type };
  const inner = { ...frame, self: made };
  if (type.kind !== "variant") initialise(evaluator, type, given, inner);
  else if (type.owner)
    initialise(evaluator, type.owner, foldArguments(evaluator, type.code, { ...frame, holder: type }), inner);
  return made;
}

/** A parameter is taken to be kept in the field of its name, as records and most constructors do. */
function initialise(
  evaluator: ConstantEvaluator,
  type: Declaration,
  given: CallArgument[] | undefined,
  outer: Frame & { self: CompositeValue },
): void {
  if (outer.depth > DEEPEST_CALL) return;
  const { self } = outer;
  const maker = constructorOf(type, given);
  const frame = evaluator.frameFor(maker, { self, depth: outer.depth + 1 });
  if (given) frame.args = bindArguments(evaluator, maker, given, frame);
  for (const { name } of maker.parameters) {
    self.fields.set(name, () => argumentsOf(evaluator, frame)?.get(name)?.() ?? foreign(name));
  }
  for (const [name, value] of frame.body.assigned) {
    const field = lazy(() => evaluator.fold(value, frame));
    self.fields.set(name, field);
  }
  const bases = type.bases.flatMap(({ name }) => evaluator.project.named(name, "type", type.file));
  const base = bases.find((each) => hasModifier(each, "class"));
  const passed = argumentsForBase(evaluator, type, frame);
  if (base && passed.length > 0) initialise(evaluator, base, passed, { ...frame, self });
}

/** A type with parameters of its own, or with no constructor that fits, is its own constructor. */
function constructorOf(type: Declaration, given: CallArgument[] | undefined): Declaration {
  const constructors = type.members.filter(
    ({ kind, name }) => kind === "function" && (name === type.name || name === "constructor"),
  );
  const fits = (each: Declaration): boolean => {
    const isArgument = ({ name }: CallArgument): boolean => !name || each.parameters.some((one) => one.name === name);
    return !given || accepts(each, given.filter(isArgument));
  };
  return constructors.find(fits) ?? type;
}

function argumentsForBase(evaluator: ConstantEvaluator, type: Declaration, frame: Frame): CallArgument[] {
  const call = frame.body.uses.find(({ expression }) => calleeName(expression) === "super")?.expression;
  if (call?.kind === "call") return evaluator.defer(call.args, frame);
  return foldArguments(evaluator, [...frame.holder.bases, ...type.bases].find(({ args }) => args)?.args, frame);
}

function foldArguments(evaluator: ConstantEvaluator, extent: Extent | undefined, frame: Frame): CallArgument[] {
  if (!extent) return [];
  const { file } = frame.holder;
  const { body, args } = readArgumentList(file, tokenise(file.grammar, file.text, extent.start, extent.end));
  return evaluator.defer(args, { ...frame, body, variables: new Map() });
}
