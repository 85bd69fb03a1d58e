import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/go";
import { childrenOf, misparses, parse, splitAt } from "../../engines/machine/lezer.ts";
import {
  type Action,
  branches,
  constantly,
  dottedName,
  type Expression,
  type Field,
  type FunctionDefinition,
  intrinsic,
  literal,
  named,
  type Span,
  type Statement,
  tupleOf,
  UNKNOWN,
} from "../../engines/machine/syntax.ts";
import { expressionsIn, type GoSource, lowerExpression } from "./lower-expression.ts";
import { maskGo } from "./outline.ts";

/** Lowers one top-level declaration, to statements that bind its names. */
export function lowerDeclaration(text: string, line: number): Statement[] {
  const source: GoSource = {
    ...parse(parser, `${rewriteForParser(text)}\n`, (inner) => inner + line - 1),
    lowerFunctionLiteral: (node) => lowerFunction(source, node, "func"),
  };
  return [...misparses(source), ...lowerStatements(source, childrenOf(source.top), []).flatMap(withDeclaredType)];
}

/** A variable that is only set once the server runs still has a type, which is kept beside it. */
function withDeclaredType(statement: Statement): Statement[] {
  const zero = statement.kind === "assign" && statement.value.kind === "call" ? statement.value : undefined;
  const type = zero && dottedName(zero.callee) === "%zero" ? zero.args[0]?.value : undefined;
  return type ? [statement, { ...statement, ...declaration(named("%declared"), type) }] : [statement];
}

/** The grammar lacks `for range`, and the semicolon that is implied after `true` and `false`. */
function rewriteForParser(text: string): string {
  let result = "";
  let done = 0;
  for (const { 0: word, index } of maskGo(text).matchAll(/\bfor(?= range\b)|\b(?:true|false)(?=[ \t\r]*(?:\n|$))/g)) {
    result += text.slice(done, index + word.length) + (word === "for" ? " _ :=" : ";");
    done = index + word.length;
  }
  return result + text.slice(done);
}

function lowerFunction(source: GoSource, node: SyntaxNode, name: string): FunctionDefinition {
  const lists = node.getChildren("Parameters").map((list) => lowerParameters(source, list));
  const count = node.name === "MethodDecl" ? 2 : 1;
  const span = source.spanOf(node);
  const results = lists
    .slice(count)
    .flat()
    .filter((result) => result.name !== "");
  const zeroed = results.map(
    ({ name, type = UNKNOWN }): Statement => ({
      ...declaration(named(name), intrinsic("zero", [type])),
      line: span.line,
      endLine: span.line,
    }),
  );
  const body = lowerStatements(
    source,
    childrenOf(node.getChild("Block")),
    results.map((result) => named(result.name)),
  );
  const beforeBody = node.getChild("Block")?.prevSibling;
  const typeParameters = node
    .getChild("TypeParams")
    ?.getChildren("TypeParam")
    .flatMap((parameter) =>
      childrenOf(parameter)
        .slice(0, -1)
        .filter((part) => part.name !== ","),
    );
  return {
    name,
    parameters: lists.slice(0, count).flat(),
    result: lists[count]?.[0]?.type ?? (beforeBody?.type.is("Type") ? lowerExpression(source, beforeBody) : undefined),
    typeParameters: typeParameters?.map(source.textOf),
    body: constantly([...zeroed, ...body]),
    ...span,
  };
}

function lowerParameters(source: GoSource, list: SyntaxNode): Field[] {
  const parameters = list.getChildren("Parameter");
  const hasNames = parameters.some((parameter) => parameter.getChild("DefName"));
  return parameters.flatMap((parameter) => {
    const names = parameter.getChildren("DefName").map(source.textOf);
    const type = lowerExpression(source, childrenOf(parameter).at(-1));
    const rest = parameter.getChild("...") ? "items" : undefined;
    // In `(a, b string)` the grammar may take `a` for a type.
    return names.length > 0
      ? names.map((name): Field => ({ name, type, rest }))
      : [{ name: hasNames ? source.textOf(parameter) : "", type, rest }];
  });
}

function lowerStatements(source: GoSource, nodes: SyntaxNode[], results: Expression[]): Statement[] {
  return nodes.flatMap((node) => {
    const span = source.spanOf(node);
    return lowerStatement(source, node, results, span).map((action) => ({ ...action, ...span }));
  });
}

function lowerStatement(source: GoSource, node: SyntaxNode, results: Expression[], span: Span): Action[] {
  const children = childrenOf(node);
  switch (node.name) {
    case "ExprStatement":
      return [asFlag(lowerExpression(source, children[0]))];
    case "SendStatement":
      return [{ kind: "evaluate", value: intrinsic("send", [lowerExpression(source, children.at(-1))], span.line) }];
    case "GoStatement":
      return [{ kind: "evaluate", value: lowerExpression(source, children.at(-1)) }];
    case "DeferStatement": {
      const deferred: Statement = { kind: "evaluate", value: lowerExpression(source, children.at(-1)), ...span };
      return [{ kind: "block", body: [], afterwards: [deferred] }];
    }
    case "FunctionDecl":
    case "MethodDecl": {
      const name = source.textOf(node.getChild("DefName") ?? node.getChild("FieldName") ?? node);
      const target = named(node.name === "MethodDecl" ? `.${name}` : name);
      return [declaration(target, { kind: "function", definition: lowerFunction(source, node, name) })];
    }
    case "VarDecl":
    case "ConstDecl":
    case "TypeDecl": {
      if (node.getChild(":=")) return [lowerBinding(source, children, ":=", true)];
      const specs = childrenOf(node.getChild("SpecList") ?? node).filter(({ name }) => name.endsWith("Spec"));
      return specs.map((spec) => lowerSpec(source, spec));
    }
    case "Assignment":
      return [lowerAssignment(source, node, children)];
    case "IncDecStatement":
      return [{ kind: "assign", target: lowerExpression(source, children[0]), value: UNKNOWN, declares: false }];
    case "ReturnStatement":
      return [
        { kind: "return", value: oneOrTuple(children.length > 1 ? expressionsIn(source, children.slice(1)) : results) },
      ];
    case "GotoStatement":
      return children[0]?.name === "continue" ? [{ kind: "jump", flow: "continue" }] : [];
    case "Block":
    case "LabeledStatement":
      return [{ kind: "block", body: lowerStatements(source, children, results) }];
    case "IfStatement":
      return lowerIf(source, children, results, span);
    case "ForStatement":
      return lowerLoop(source, node, lowerStatements(source, childrenOf(node.getChild("Block")), results));
    case "SwitchStatement":
    case "TypeSwitchStatement":
    case "SelectStatement":
      return lowerSwitch(source, node, results, span);
    default:
      return [];
  }
}

/** `flags.StringVar(&mode, …)` makes a setting of its first argument. */
function asFlag(value: Expression): Action {
  const isFlag = value.kind === "call" && value.callee.kind === "member" && /VarP?$/.test(value.callee.name);
  const target = isFlag ? value.args[0]?.value : undefined;
  const initial = isFlag ? value.args.at(-2)?.value : undefined;
  return target && initial
    ? { kind: "assign", target, value: intrinsic("default", [initial]), declares: false }
    : { kind: "evaluate", value };
}

function lowerSpec(source: GoSource, spec: SyntaxNode): Action {
  const children = childrenOf(spec);
  const names = spec.getChildren("DefName").map((name) => lowerExpression(source, name));
  const last = lowerExpression(source, children.at(-1));
  if (spec.name === "TypeSpec") {
    if (spec.getChild("=") || !children[0]) return declaration(oneOrTuple(names), last);
    const name = source.textOf(children[0]);
    return declaration(
      named(name),
      last.kind === "type" ? { ...last, name } : { kind: "type", form: "other", name, element: last, fields: [] },
    );
  }
  if (spec.getChild("="))
    return declaration(oneOrTuple(names), oneOrTuple(expressionsIn(source, splitAt(children, "=")[1] ?? [])));
  return declaration(
    oneOrTuple(names),
    oneOrTuple(names.map(() => (spec.name === "VarSpec" ? intrinsic("zero", [last]) : UNKNOWN))),
  );
}

function lowerAssignment(source: GoSource, node: SyntaxNode, children: SyntaxNode[]): Action {
  const update = node.getChild("UpdateOp");
  if (!update && /^\*\w+ =/.test(source.textOf(node))) {
    const [pointer = UNKNOWN, stored = UNKNOWN] = expressionsIn(
      source,
      children.filter(({ name }) => name !== "="),
    );
    return { kind: "assign", target: pointer, value: intrinsic("store", [pointer, stored]), declares: false };
  }
  if (!update) return lowerBinding(source, children, "=", false);
  const target = lowerExpression(source, children[0]);
  const value: Expression = {
    kind: "binary",
    operator: source.textOf(update).slice(0, -1),
    left: target,
    right: lowerExpression(source, children.at(-1)),
  };
  return { kind: "assign", target, value, declares: false };
}

function lowerBinding(source: GoSource, children: SyntaxNode[], operator: string, declares: boolean): Action {
  const [left = [], right = []] = splitAt(children, operator);
  const targets = expressionsIn(source, left);
  const values = expressionsIn(source, right);
  const [first] = values;
  // `value, ok := table[key]` and the like.
  if (targets.length === 2 && right.length === 1 && /^(?:IndexExpr|TypeAssertion|UnaryExp)$/.test(right[0]?.name ?? ""))
    values.push(first?.kind === "index" ? intrinsic("has", [first.index, first.object]) : UNKNOWN);
  return { kind: "assign", target: oneOrTuple(targets), value: oneOrTuple(values), declares };
}

function lowerIf(source: GoSource, children: SyntaxNode[], results: Expression[], span: Span): Action[] {
  const block = children.findIndex(({ name }) => name === "Block");
  const consequent = lowerStatements(source, childrenOf(children[block]), results);
  const alternate = lowerStatements(source, children.slice(block + 2), results);
  const choice: Statement = {
    kind: "if",
    test: lowerExpression(source, children[block - 1]),
    consequent,
    alternate,
    ...span,
  };
  const setup = lowerStatements(source, children.slice(1, block - 1), results);
  return setup.length > 0 ? [{ kind: "block", body: [...setup, choice] }] : [choice];
}

function lowerLoop(source: GoSource, node: SyntaxNode, body: Statement[]): Action[] {
  const range = childrenOf(node.getChild("RangeClause"));
  if (range.length > 0) {
    const target = tupleOf(expressionsIn(source, range.slice(0, -3)));
    return [{ kind: "for", target, items: intrinsic("range", [lowerExpression(source, range.at(-1))]), body }];
  }
  const test = lowerExpression(source, node.getChild("ForClause")?.getChild("Expr"));
  const counted =
    test.kind === "binary" && test.operator === "<" && test.right.kind === "call" ? test.right.args[0] : undefined;
  if (test.kind === "binary" && counted)
    return [{ kind: "for", target: tupleOf([test.left]), items: intrinsic("range", [counted.value]), body }];
  return [{ kind: "for", target: UNKNOWN, items: UNKNOWN, body }];
}

function lowerSwitch(source: GoSource, node: SyntaxNode, results: Expression[], span: Span): Action[] {
  const children = childrenOf(node);
  const inner = childrenOf(children.at(-1));
  const subjectNode = children.findLast((child) => child.type.is("Expr"));
  const subject = lowerExpression(source, subjectNode);
  const bodies = splitAt(inner, "Case").slice(1);
  const sides = inner
    .filter(({ name }) => name === "Case")
    .map((label, position): [Expression | undefined, Statement[]] => {
      const options =
        node.name === "SwitchStatement" ? expressionsIn(source, childrenOf(label).slice(1, -1)) : [UNKNOWN];
      const tests = options.map(
        (right): Expression => (subjectNode ? { kind: "binary", operator: "==", left: subject, right } : right),
      );
      const test = tests.reduce<Expression>(
        (left, right) => ({ kind: "binary", operator: "||", left, right }),
        literal(false),
      );
      return [label.getChild("default") ? undefined : test, lowerStatements(source, bodies[position] ?? [], results)];
    });
  const alias = node.getChild("DefName");
  const setup = lowerStatements(source, children.slice(1, -1), results);
  if (alias) setup.push({ ...declaration(lowerExpression(source, alias), subject), ...span });
  const ordered = [...sides.filter(([test]) => test), ...sides.filter(([test]) => !test)];
  return [{ kind: "block", body: [...setup, ...branches(ordered, span)] }];
}

function declaration(target: Expression, value: Expression): Action {
  return { kind: "assign", target, value, declares: true };
}

function oneOrTuple(values: Expression[]): Expression {
  return values.length > 1 ? tupleOf(values) : (values[0] ?? literal(null));
}
