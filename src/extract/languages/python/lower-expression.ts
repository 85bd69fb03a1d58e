import type { SyntaxNode } from "@lezer/common";
import { bracketedGroups, childrenOf, type Parsed, splitAt } from "../../engines/machine/lezer.ts";
import {
  type Argument,
  constantly,
  type Expression,
  type Field,
  intrinsic,
  literal,
  named,
  type Statement,
  tupleOf,
  UNKNOWN,
} from "../../engines/machine/syntax.ts";
import { decodeEscapes } from "../../text/escapes.ts";

const SPREADS: Record<string, Field["rest"]> = { "*": "items", "**": "entries" };
const OPERATORS: Record<string, string> = { is: "==", "is not": "!=" };

export function lowerExpression(source: Parsed, node: SyntaxNode | null | undefined): Expression {
  if (!node) return UNKNOWN;
  const children = childrenOf(node);
  const part = (position: number): Expression => lowerExpression(source, children.at(position));
  switch (node.name) {
    case "VariableName":
      return named(source.textOf(node));
    case "Number":
      return literal(Number(source.textOf(node).replaceAll("_", "")) || 0);
    case "Boolean":
      return literal(source.textOf(node) === "True");
    case "None":
      return literal(null);
    case "Ellipsis":
      return named("Ellipsis");
    case "String":
    case "FormatString":
      return lowerString(source, node);
    case "ContinuedString":
      return { kind: "template", parts: children.map((child) => lowerString(source, child)) };
    case "ParenthesizedExpression":
    case "AwaitExpression":
      return part(1);
    case "MemberExpression":
      return lowerMember(source, part(0), children.slice(1));
    case "CallExpression":
      return lowerCall(source, part(0), children[1]);
    case "TupleExpression":
    case "ArrayExpression":
    case "SetExpression":
      return { kind: "list", items: lowerArguments(source, node), isTuple: node.name === "TupleExpression" };
    case "DictionaryExpression":
      return lowerDictionary(source, node);
    case "ComprehensionExpression":
    case "ArrayComprehensionExpression":
    case "SetComprehensionExpression":
      return lowerComprehension(source, children.slice(1, -1));
    case "DictionaryComprehensionExpression":
      return intrinsic("dict", [lowerComprehension(source, children.slice(1, -1))]);
    case "BinaryExpression":
      if (isLogical(children)) return lowerLogic(source, node);
      return lowerBinary(children.slice(1, -1).map(source.textOf).join(" "), part(0), part(-1));
    case "UnaryExpression":
      return children[0]?.name === "not" ? lowerLogic(source, node) : lowerBinary("-", literal(0), part(1));
    case "ConditionalExpression":
      return { kind: "choice", test: part(2), consequent: part(0), alternate: part(4) };
    case "NamedExpression":
      return children[0] ? { kind: "bind", name: source.textOf(children[0]), value: part(-1) } : UNKNOWN;
    case "LambdaExpression": {
      const span = source.spanOf(node);
      const body: Statement[] = [{ kind: "return", value: part(-1), ...span }];
      const parameters = lowerParameters(source, node.getChild("ParamList"));
      return { kind: "function", definition: { name: "<lambda>", parameters, body: constantly(body), ...span } };
    }
    default:
      return UNKNOWN;
  }
}

/** One expression, or a tuple if there are commas. */
export function lowerSequence(source: Parsed, nodes: SyntaxNode[]): Expression {
  const groups = splitAt(nodes, ",");
  if (groups.length === 1) return nodes.length > 0 ? lowerExpression(source, nodes.at(-1)) : literal(null);
  const items = groups.filter((group) => group.length > 0).map((group) => lowerArgument(source, group));
  return { kind: "list", items, isTuple: true };
}

function lowerCall(source: Parsed, callee: Expression, list: SyntaxNode | null | undefined): Expression {
  if (!list) return UNKNOWN;
  const inner = childrenOf(list).slice(1, -1);
  const isGenerator = inner.some(({ name }) => name === "for");
  const args = isGenerator ? [{ value: lowerComprehension(source, inner) }] : lowerArguments(source, list);
  return { kind: "call", callee, args, line: source.lineAt(list.from) };
}

export function lowerArguments(source: Parsed, list: SyntaxNode | null): Argument[] {
  const items = bracketedGroups(list).map((group) => lowerArgument(source, group));
  return list?.getChild("⚠") ? [...items, { value: UNKNOWN }] : items;
}

function lowerArgument(source: Parsed, group: SyntaxNode[]): Argument {
  const [first, second] = group;
  const value = lowerExpression(source, group.at(-1));
  if (first?.name === "*") return { value, spread: "items" };
  if (first?.name === "**") return { value, spread: "entries" };
  return first && second?.name === "AssignOp" ? { value, name: source.textOf(first) } : { value };
}

export function lowerParameters(source: Parsed, list: SyntaxNode | null): Field[] {
  return bracketedGroups(list).flatMap((group): Field[] => {
    const name = group.find((node) => node.name === "VariableName");
    if (!name || group[0]?.name === "/") return [];
    const type = group.find((node) => node.name === "TypeDef");
    const stars = group[0]?.name;
    return [
      {
        name: source.textOf(name),
        type: type && lowerExpression(source, childrenOf(type).at(-1)),
        initial: group.some((node) => node.name === "AssignOp") ? lowerExpression(source, group.at(-1)) : undefined,
        rest: SPREADS[stars ?? ""],
      },
    ];
  });
}

function lowerMember(source: Parsed, object: Expression, rest: SyntaxNode[]): Expression {
  const last = rest.at(-1);
  if (last?.name === "PropertyName") return { kind: "member", object, name: source.textOf(last) };
  const inner = last?.name === "Subscript" ? childrenOf(last).slice(1, -1) : rest.slice(1, -1);
  const slice = inner.find(({ name }) => name === "Slice");
  const bounds = splitAt(slice ? childrenOf(slice) : inner, ":");
  if (bounds.length === 1) return { kind: "index", object, index: lowerSequence(source, inner) };
  return intrinsic("slice", [object, ...bounds.map((bound) => lowerSequence(source, bound))]);
}

function isLogical([, operator]: SyntaxNode[]): boolean {
  return operator?.name === "and" || operator?.name === "or";
}

/** The grammar reads `not a and b` as `not (a and b)`, so a chain of conditions is flattened and grouped again. */
function lowerLogic(source: Parsed, node: SyntaxNode): Expression {
  const flatten = (part: SyntaxNode): SyntaxNode[] => {
    const children = childrenOf(part);
    const isNegation = part.name === "UnaryExpression" && children[0]?.name === "not";
    const isChain = isNegation || (part.name === "BinaryExpression" && isLogical(children));
    return isChain ? children.flatMap(flatten) : [part];
  };
  const negate = (nodes: SyntaxNode[]): Expression =>
    nodes
      .slice(0, -1)
      .reduce<Expression>((operand) => ({ kind: "not", operand }), lowerExpression(source, nodes.at(-1)));
  const chain = (operator: string, operands: Expression[]): Expression =>
    operands.reduce((left, right) => ({ kind: "binary", operator, left, right }));
  return chain(
    "||",
    splitAt(flatten(node), "or").map((conjunction) => chain("&&", splitAt(conjunction, "and").map(negate))),
  );
}

function lowerBinary(written: string, left: Expression, right: Expression): Expression {
  if (written === "not in") return { kind: "not", operand: { kind: "binary", operator: "in", left, right } };
  if (written === "%") return intrinsic("printf", [left, right]);
  return { kind: "binary", operator: OPERATORS[written] ?? written, left, right };
}

function lowerDictionary(source: Parsed, node: SyntaxNode): Expression {
  const entries = bracketedGroups(node).map((group) => ({
    key: group[0]?.name === "**" ? undefined : lowerExpression(source, group[0]),
    value: lowerExpression(source, group.at(-1)),
  }));
  if (node.getChild("⚠")) entries.push({ key: undefined, value: UNKNOWN });
  return { kind: "record", entries, line: source.lineAt(node.from) };
}

function lowerComprehension(source: Parsed, nodes: SyntaxNode[]): Expression {
  const [head = [], ...loops] = splitAt(
    nodes.filter(({ name }) => name !== "async"),
    "for",
  );
  if (!head[0]) return UNKNOWN;
  const span = { ...source.spanOf(head[0]), endLine: source.spanOf(nodes.at(-1) ?? head[0]).endLine };
  const sides = splitAt(head, ":").map((side) => lowerSequence(source, side));
  let body: Statement[] = [
    { kind: "yield", item: { value: sides.length > 1 ? tupleOf(sides) : (sides[0] ?? UNKNOWN) }, ...span },
  ];
  for (const loop of loops.reverse()) {
    const [clause = [], ...filters] = splitAt(loop, "if");
    const [target = [], items = []] = splitAt(clause, "in");
    for (const filter of filters) {
      body = [{ kind: "if", test: lowerSequence(source, filter), consequent: body, alternate: [], ...span }];
    }
    body = [{ kind: "for", target: lowerSequence(source, target), items: lowerSequence(source, items), body, ...span }];
  }
  return { kind: "collect", body };
}

function lowerString(source: Parsed, node: SyntaxNode): Expression {
  const [opening = "", prefix = "", quote = ""] = /^(\w{0,2})("""|'''|"|')/.exec(source.textOf(node)) ?? [];
  const decode = (from: number, to: number): Expression => {
    const written = source.text.slice(from, to);
    const text = node.name === "FormatString" ? written.replace(/([{}])\1/g, "$1") : written;
    return literal(/r/i.test(prefix) ? text : decodeEscapes(text));
  };
  const parts: Expression[] = [];
  let done = node.from + opening.length;
  for (const replacement of node.getChildren("FormatReplacement")) {
    const value = lowerExpression(source, childrenOf(replacement)[1]);
    const isQuoted = source.textOf(replacement).endsWith("!r}");
    parts.push(decode(done, replacement.from), isQuoted ? intrinsic("repr", [value]) : value);
    done = replacement.to;
  }
  const tail = decode(done, node.to - quote.length);
  return parts.length > 0 ? { kind: "template", parts: [...parts, tail] } : tail;
}
