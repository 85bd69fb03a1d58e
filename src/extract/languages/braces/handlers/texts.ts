import type { Parameter } from "../../../../model/tool.ts";
import type { Hole, Text } from "../../../effects/text.ts";
import { ConstantEvaluator, unlessRunaway } from "../../../engines/braces/constants/evaluator.ts";
import type { Project } from "../../../engines/braces/project.ts";
import { argumentsAt, type Body, calleeName, lastName } from "../../../engines/braces/syntax/body.ts";
import type { Declaration } from "../../../engines/braces/syntax/declaration.ts";
import type { CallExpression, Expression, RecordExpression } from "../../../engines/machine/syntax.ts";
import { oneOf } from "../../../text/patterns.ts";
import { ESCAPES } from "../../common/handlers/escapes.ts";
import { filled, holeFor, holesIn, isCall, receiverOf, spelling } from "./expressions.ts";

const DEEPEST = 24;
const LONGEST = 60;
/** Calls and types that make one text of what they are given and called on. */
const JOINS = oneOf(
  "File Path(?:Buf)? (?:File|Directory)Info Ur[il] UR[IL] String(?:Builder)? Combine Concat [jJ]oin(?:ToString)? resolve of get",
  "create from parse Some Ok vec! (?:mutableL|l)istOf asList arrayOf %each [aA]ppend\\w* push(?:_str)? [aA]dd\\w* GetFullPath",
  "[tT]o_?(?:[sS]tring\\w*|owned|Path|[aA]rray) as_(?:str|ref|deref) into clone unwrap\\w* expect map_err ok_or\\w* [tT]rim\\w* [rR]eplace",
);
const FORMATS = /^(?:[fF]ormat|formatted)$/;
/** Calls that give a path, or the files, that their argument names. */
const FINDS_PATH = /path|resolve|canonical|(?:Get|Enumerate|list)(?:Files|Directories)|^(?:walk|read_dir)$/i;
const TEMPORARY = /temp/i;

/** One function's code, with the texts that its parameters stand for. */
export class Texts {
  readonly project: Project;
  readonly holder: Declaration;
  readonly body: Body;
  private readonly given: ReadonlyMap<string, Text>;
  private readonly parameters: readonly Parameter[];
  private readonly known = new Map<Expression, Text>();

  constructor(
    project: Project,
    code: { holder: Declaration; body: Body },
    given: ReadonlyMap<string, Text>,
    parameters: readonly Parameter[],
  ) {
    this.project = project;
    this.holder = code.holder;
    this.body = code.body;
    this.given = given;
    this.parameters = parameters;
  }

  of(expression: Expression | undefined, depth = 0): Text {
    if (!expression || depth > DEEPEST) return [{}];
    const known = this.known.get(expression);
    if (known) return known;
    this.project.spend(1);
    this.known.set(expression, [{}]);
    const text = this.workOut(expression, (part) => this.of(part, depth + 1)).slice(0, LONGEST);
    this.known.set(expression, text);
    return text;
  }

  /** All the input that this code is given. */
  get inputs(): Text {
    return holesIn([...this.given.values()].flat());
  }

  /** The items of a list, or else the one value. */
  items(expression: Expression, depth = 0): Expression[] {
    const inner = (part: Expression): Expression[] => this.items(part, depth + 1);
    const local = expression.kind === "name" && depth < 8 ? this.body.locals.get(expression.name) : undefined;
    if (expression.kind === "list") return expression.items.flatMap(({ value }) => inner(value));
    if (
      isCall(expression) &&
      /^(?:of|asList|vec!|(?:mutableL|l)istOf|arrayOf|\w*List|Vec|)$/.test(calleeName(expression))
    )
      return argumentsAt({ expression }).flatMap(({ name, value }) => (name === "<>" ? [] : inner(value)));
    const items = local && inner(local);
    if (!items || items[0] === local) return [expression];
    return [
      ...items,
      ...(this.body.changes.get(lastName(expression)) ?? []).flatMap(({ args }) =>
        args.flatMap(({ value }) => inner(value)),
      ),
    ];
  }

  private workOut(expression: Expression, inner: (part: Expression | undefined) => Text): Text {
    switch (expression.kind) {
      case "literal":
        return [String(expression.value ?? "")];
      case "template":
        return expression.parts.flatMap(inner);
      case "list":
        return expression.items.flatMap(({ value }) => [...inner(value), " "]);
      case "binary":
        return expression.operator === "+"
          ? [...inner(expression.left), ...inner(expression.right)]
          : inner(expression.left);
      case "choice": {
        const sides = [inner(expression.consequent), inner(expression.alternate)];
        return sides.find((side) => holesIn(side).length > 0) ?? sides[0] ?? [];
      }
      case "name":
        return this.ofName(expression, inner);
      case "member":
        return this.readFrom(inner(expression.object), expression.name) ?? this.constant(expression);
      case "index":
        return this.readFrom(inner(expression.object), inner(expression.index)[0]) ?? [{}];
      default:
        return isCall(expression) ? this.ofCall(expression, inner) : [{}];
    }
  }

  private ofName(expression: Expression & { kind: "name" }, inner: (part: Expression | undefined) => Text): Text {
    const given = this.given.get(expression.name);
    const local = this.body.locals.get(expression.name);
    if (given || !local) return given ?? this.constant(expression);
    const added = (this.body.changes.get(expression.name) ?? []).filter((change) => JOINS.test(calleeName(change)));
    return [...inner(local), ...added.flatMap(({ args }) => args.flatMap(({ value }) => inner(value)))];
  }

  private ofCall(call: CallExpression | RecordExpression, inner: (part: Expression | undefined) => Text): Text {
    const name = calleeName(call);
    const receiver = receiverOf(call);
    const isOnType =
      !receiver ||
      (/^(?:[A-Z]|string$)/.test(lastName(receiver)) &&
        !lastName(receiver).includes("#") &&
        holesIn(inner(receiver)).length === 0);
    const args = argumentsAt({ expression: call }).flatMap((each) => (each.name === "<>" ? [] : [inner(each.value)]));
    const parts = isOnType ? args : [inner(receiver), ...args];
    if (ESCAPES.test(name) || /^parse(?:Int|Long)$|^(?:Url)?[eE]ncode$/.test(name) || (name === "parse" && !isOnType))
      return constrained(parts);
    if (FORMATS.test(name)) return filled(parts);
    const read = isOnType ? undefined : this.readFrom(parts[0] ?? [], args[0]?.[0], name.replace(/^get/, ""));
    if (read && !(JOINS.test(name) && name !== "get")) return read;
    if (JOINS.test(name) && (name !== "get" || isOnType))
      return parts.flatMap((part, at) =>
        at > 0 && /File|Combine|resolve|^join|^of$|^get$/.test(name) ? ["/", ...part] : part,
      );
    if (FINDS_PATH.test(name) && !TEMPORARY.test(name) && holesIn(parts.flat()).length > 0) return constrained(parts);
    return [{ name: TEMPORARY.test(name) ? "temporary" : name }];
  }

  /** What is read from the input is input. It is one parameter if it is read under that parameter's name. */
  private readFrom(object: Text, ...keys: (string | Hole | undefined)[]): Text | undefined {
    const holes = holesIn(object);
    const spellings = keys.flatMap((key) => (typeof key === "string" ? [spelling(key)] : []));
    const parameter = this.parameters.find(({ name }) => spellings.includes(spelling(name.split(".").at(-1) ?? "")));
    if (holes.length === 0) return undefined;
    return parameter ? [holeFor(parameter)] : holes;
  }

  private constant(expression: Expression): Text {
    const evaluator = new ConstantEvaluator(this.project);
    evaluator.choices.isOpen = false;
    const isConstant = /^[A-Z]/.test(lastName(expression));
    const value =
      isConstant &&
      unlessRunaway(() =>
        evaluator.fold(expression, evaluator.frameFor({ ...this.holder, parameters: [] }, { body: this.body })),
      );
    return [typeof value === "string" ? value : { name: lastName(expression) }];
  }
}

function constrained(parts: Text[]): Text {
  const holes = holesIn(parts.flat());
  return holes.length > 0 ? holes.map((hole) => ({ ...hole, constrained: true })) : [{}];
}
