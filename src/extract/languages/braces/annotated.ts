import { asString } from "../../../model/json.ts";
import { ConstantEvaluator, unlessRunaway } from "../../engines/braces/constants/evaluator.ts";
import { type ConstantValue, plainKey, sketchOf } from "../../engines/braces/constants/values.ts";
import type { Project } from "../../engines/braces/project.ts";
import { argumentsAt, type Body, lastName } from "../../engines/braces/syntax/body.ts";
import type { Declaration } from "../../engines/braces/syntax/declaration.ts";
import { readArgumentList } from "../../engines/braces/syntax/read-body.ts";
import type { Argument } from "../../engines/machine/syntax.ts";
import { foreign } from "../../engines/machine/values.ts";

/** The arguments of a declaration's annotations, nested ones included. The key `value` is also the unnamed argument. */
export interface Annotated {
  has(key: string): boolean;
  value(key?: string): ConstantValue | undefined;
  text(key?: string): string | undefined;
  /** The unnamed arguments, where they are known texts. */
  positional(): (string | undefined)[];
}

export function annotated(project: Project, declaration: Declaration, names: RegExp): Annotated {
  const found: { key: string; fold(): ConstantValue }[] = [];
  for (const { tokens } of declaration.annotations.filter(({ name }) => names.test(name))) {
    const { body, args } = readArgumentList(
      declaration.file,
      tokens.filter(({ text }) => text !== "@"),
    );
    const nested = body.uses.flatMap(argumentsAt).filter(({ name }) => name !== undefined);
    for (const argument of [...args, ...nested]) {
      found.push({ key: keyOf(argument, declaration), fold: () => foldConstant(project, declaration, body, argument) });
    }
  }
  const value = (key = "value"): ConstantValue | undefined => found.find((each) => each.key === plainKey(key))?.fold();
  return {
    has: (key) => found.some((each) => each.key === plainKey(key)),
    value,
    text: (key) => sketchOf(value(key)),
    positional: () => found.filter(({ key }) => key === "value").map(({ fold }) => asString(fold())),
  };
}

function foldConstant(project: Project, declaration: Declaration, body: Body, { value }: Argument): ConstantValue {
  const evaluator = new ConstantEvaluator(project);
  evaluator.choices.isOpen = false;
  const frame = evaluator.frameFor({ ...declaration, parameters: [] }, { body });
  return unlessRunaway(() => evaluator.fold(value, frame)) ?? foreign();
}

/** In a Rust attribute a bare word is a flag, not a constant. */
function keyOf({ name, value }: Argument, { file }: Declaration): string {
  const isFlag = file.grammar.hasStructLiterals && value.kind !== "literal";
  return plainKey(name ?? (isFlag ? lastName(value) : "value"));
}
