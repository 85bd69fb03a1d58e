import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import { childrenOf, misparses, type Parsed, parse, splitAt } from "../../engines/machine/lezer.ts";
import {
  type Action,
  branches,
  constantly,
  type Expression,
  type Field,
  intrinsic,
  literal,
  named,
  type Span,
  type Statement,
  UNKNOWN,
} from "../../engines/machine/syntax.ts";
import { lineFinder } from "../../text/lines.ts";
import { lowerArguments, lowerExpression, lowerParameters, lowerSequence } from "./lower-expression.ts";
import { lowerPattern } from "./lower-pattern.ts";
import { outline } from "./outline.ts";
import { rewriteForParser } from "./rewrite-for-parser.ts";

interface Source extends Parsed {
  /** The bodies that were cut out before parsing, by the line of their `def`. */
  bodies: Map<number, { endLine: number; size: number; lower: () => Statement[] }>;
  /** Names that `global` or `nonlocal` gave to an outer scope. */
  outerNames: Set<string>;
}

/** Lowers a module or a body. Function bodies are cut out first, and each is parsed only if it is called. */
export function lowerBlock(read: () => string, firstLine = 1): Statement[] {
  const text = read();
  const outlined = outline(text);
  if (!outlined) throw new RangeError("too deeply nested");
  const { functions, lines, masked } = outlined;
  const lineAt = lineFinder(text, firstLine);
  const cuts = new Map(
    functions.filter(({ headerEnd, to }) => to > headerEnd).map((found) => [found.headerEnd, found]),
  );
  const bodies: Source["bodies"] = new Map();
  const originalLines: number[] = [];
  let skeleton = "";
  let done = 0;
  // Blank lines are left out, since the grammar fails on a long run of them.
  for (const { from, to } of lines) {
    if (to <= done) continue;
    const cut = cuts.get(to);
    if (cut)
      bodies.set(lineAt(from), {
        endLine: lineAt(cut.to),
        size: cut.to - to,
        lower: lazily(read, to, cut.to, lineAt(to)),
      });
    skeleton += `${rewriteForParser(text.slice(from, to), masked.slice(from, to))}${cut ? " ..." : ""}\n`;
    for (let line = lineAt(from); line <= lineAt(to); line++) originalLines.push(line);
    done = cut?.to ?? to;
  }
  const source = parse(parser, skeleton, (line) => originalLines[line - 1] ?? originalLines.at(-1) ?? firstLine);
  return [...misparses(source), ...lowerStatements({ ...source, bodies, outerNames: new Set() }, source.top)];
}

/** The text is read again when it is needed, since a slice would keep all of it in memory. */
function lazily(read: () => string, from: number, to: number, line: number): () => Statement[] {
  let lowered: Statement[] | undefined;
  return () => {
    lowered ??= lowerBlock(() => `if 1:${read().slice(from, to)}`, line).flatMap((top) =>
      top.kind === "if" ? top.consequent : [top],
    );
    return lowered;
  };
}

function lowerStatements(source: Source, parent: SyntaxNode | null | undefined): Statement[] {
  return childrenOf(parent).flatMap((node) => {
    if (node.name === "StatementGroup") return lowerStatements(source, node);
    const span = spanOf(source, node);
    return lowerStatement(source, node, span).map((action) => ({ ...action, ...span }));
  });
}

/** A statement that ends in a function ends where that function's body did. */
function spanOf(source: Source, node: SyntaxNode): Span {
  const span = source.spanOf(node);
  let last: SyntaxNode | undefined = node;
  while (last && last.name !== "FunctionDefinition" && /Statement|Body|Definition|Clause/.test(last.name))
    last = childrenOf(last).at(-1);
  const cut = last?.name === "FunctionDefinition" ? source.bodies.get(source.lineAt(last.from)) : undefined;
  return cut ? { ...span, endLine: cut.endLine } : span;
}

function lowerStatement(source: Source, node: SyntaxNode, span: Span): Action[] {
  const children = childrenOf(node).filter(({ name }) => name !== "async");
  const rest = children.slice(1);
  switch (node.name) {
    case "ExpressionStatement":
      return [{ kind: "evaluate", value: lowerSequence(source, children) }];
    case "AssignStatement":
      return lowerAssignment(source, children);
    case "UpdateStatement": {
      const target = lowerExpression(source, children[0]);
      const operator = literal(rest[0] ? source.textOf(rest[0]).slice(0, -1) : "");
      return [
        assignment(source, target, intrinsic("update", [operator, target, lowerSequence(source, rest.slice(1))])),
      ];
    }
    case "TypeDefinition":
      return [assignment(source, lowerExpression(source, rest[0]), lowerExpression(source, rest.at(-1)))];
    case "ReturnStatement":
      return [{ kind: "return", value: lowerSequence(source, rest) }];
    case "YieldStatement": {
      const spread = rest[0]?.name === "from" ? "items" : undefined;
      return [{ kind: "yield", item: { value: lowerSequence(source, rest), spread } }];
    }
    case "RaiseStatement":
      return [{ kind: "jump", flow: "raise", value: rest[0] && lowerExpression(source, rest[0]) }];
    case "AssertStatement": {
      const test: Expression = { kind: "not", operand: lowerExpression(source, rest[0]) };
      return [{ kind: "if", test, consequent: [{ kind: "jump", flow: "raise", ...span }], alternate: [] }];
    }
    case "ContinueStatement":
      return [{ kind: "jump", flow: "continue" }];
    case "BreakStatement":
      return [{ kind: "jump", flow: "break" }];
    case "ScopeStatement":
      for (const name of rest) source.outerNames.add(source.textOf(name));
      return [];
    case "ImportStatement":
      return lowerImport(source, children);
    case "FunctionDefinition":
    case "ClassDefinition":
    case "DecoratedStatement":
      return lowerDefinition(source, node);
    default:
      return lowerCompound(source, node, children, span);
  }
}

function lowerCompound(source: Source, node: SyntaxNode, children: SyntaxNode[], span: Span): Action[] {
  const bodies = node.getChildren("Body").map((body) => lowerStatements(source, body));
  const heads = splitAt(children, "Body").slice(0, -1);
  const [head = []] = heads;
  const [body = []] = bodies;
  const undecided = (sides: Statement[][]): Statement[] =>
    branches(
      sides.map((side) => [UNKNOWN, side]),
      span,
    );
  switch (node.name) {
    case "IfStatement":
      if (head[1] && /^__name__\s*==/.test(source.textOf(head[1]))) {
        const definition = { name: "__main__", parameters: [], body: constantly(body), ...span };
        return [{ kind: "evaluate", value: intrinsic("main", [{ kind: "function", definition }]) }];
      }
      return branches(
        heads.map(([, test], position) => [test && lowerExpression(source, test), bodies[position] ?? []]),
        span,
      );
    case "ForStatement": {
      const [target = [], items = []] = splitAt(head.slice(1), "in");
      const loop: Action = {
        kind: "for",
        target: lowerSequence(source, target),
        items: lowerSequence(source, items),
        body,
      };
      return [loop, ...undecided(bodies.slice(1))];
    }
    case "WhileStatement":
      return [
        {
          kind: "for",
          target: UNKNOWN,
          items: UNKNOWN,
          body: branches([[lowerExpression(source, head[1]), undecided([body])]], span),
        },
      ];
    case "TryStatement": {
      const under = (keyword: string): Statement[][] =>
        bodies.filter((_, position) => heads[position]?.[0]?.name === keyword);
      const sides = [[...body, ...under("else").flat()], ...under("except")];
      const tried = branches(
        sides.map((side, position) => [position < sides.length - 1 ? UNKNOWN : undefined, side]),
        span,
      );
      return [{ kind: "block", body: tried, afterwards: under("finally").flat() }];
    }
    case "WithStatement":
      return [...lowerContexts(source, lowerExpression(source, head[1])), { kind: "block", body }];
    case "MatchStatement": {
      const subject = lowerExpression(source, children[1]);
      const clauses = node.getChild("MatchBody")?.getChildren("MatchClause") ?? [];
      return branches(
        clauses.map((clause) => [
          lowerPattern(source, childrenOf(clause)[1], subject),
          lowerStatements(source, clause.getChild("Body")),
        ]),
        span,
      );
    }
    default:
      return [];
  }
}

/** The items of a `with`, as `rewriteForParser` respells them. */
function lowerContexts(source: Source, wrapper: Expression): Action[] {
  const given = wrapper.kind === "call" ? wrapper.args : [];
  return given
    .flatMap((item) => (item.value.kind === "list" ? item.value.items : [item]))
    .map(({ value }): Action => {
      const isBound = value.kind === "binary" && value.operator === "in";
      return isBound ? assignment(source, value.right, intrinsic("enter", [value.left])) : { kind: "evaluate", value };
    });
}

function lowerAssignment(source: Source, children: SyntaxNode[]): Action[] {
  const sides = splitAt(
    children.filter(({ name }) => name !== "TypeDef"),
    "AssignOp",
  ).map((side) => lowerSequence(source, side));
  const value = sides.pop() ?? UNKNOWN;
  if (sides.length === 1) return sides.map((target) => assignment(source, target, value));
  const shared = named("%assigned");
  return sides.length === 0
    ? []
    : [assignment(source, shared, value), ...sides.map((target) => assignment(source, target, shared))];
}

function assignment(source: Source, target: Expression, value: Expression): Action {
  return { kind: "assign", target, value, declares: target.kind !== "name" || !source.outerNames.has(target.name) };
}

function lowerImport(source: Source, children: SyntaxNode[]): Action[] {
  const [before = [], after = []] = splitAt(children, "import");
  const from = before.slice(1).map(source.textOf).join("");
  const groups = splitAt(
    after.filter(({ name }) => name !== "(" && name !== ")"),
    ",",
  );
  return groups.flatMap((group): Action[] => {
    const [path = "", alias] = splitAt(group, "as").map((nodes) => nodes.map(source.textOf).join(""));
    if (path === "") return [];
    const module = intrinsic("import", [literal(from || path)]);
    if (path === "*") return [{ kind: "evaluate", value: intrinsic("importAll", [module]) }];
    if (from) return [assignment(source, named(alias ?? path), { kind: "member", object: module, name: path })];
    if (alias) return [assignment(source, named(alias), module)];
    const [top = path] = path.split(".");
    return [{ kind: "evaluate", value: module }, assignment(source, named(top), intrinsic("import", [literal(top)]))];
  });
}

function lowerDefinition(source: Source, statement: SyntaxNode): Action[] {
  const node = statement.getChild("FunctionDefinition") ?? statement.getChild("ClassDefinition") ?? statement;
  const nameNode = node.getChild("VariableName");
  if (!nameNode) return [];
  const name = source.textOf(nameNode);
  let value = node.name === "ClassDefinition" ? lowerClass(source, node, name) : lowerFunction(source, node, name);
  for (const decorator of statement.getChildren("Decorator").reverse()) {
    const [written] = lowerArguments(source, decorator.getChild("ArgList"));
    value = intrinsic("decorate", [written?.value ?? UNKNOWN, value], source.lineAt(decorator.from));
  }
  return [assignment(source, named(name), value)];
}

function lowerFunction(source: Source, node: SyntaxNode, name: string): Expression {
  const span = spanOf(source, node);
  const cut = source.bodies.get(span.line);
  const body = cut?.lower ?? constantly(lowerStatements(source, node.getChild("Body")));
  const parameters = lowerParameters(source, node.getChild("ParamList"));
  const declared = node.getChild("TypeDef");
  const result = declared ? lowerExpression(source, childrenOf(declared).at(-1)) : undefined;
  return {
    kind: "function",
    definition: {
      name,
      parameters,
      result,
      isAsync: node.firstChild?.name === "async",
      body,
      unparsedSize: cut?.size,
      ...span,
    },
  };
}

function lowerClass(source: Source, node: SyntaxNode, name: string): Expression {
  const body = node.getChild("Body");
  const fields = (body?.getChildren("AssignStatement") ?? []).flatMap((statement): Field[] => {
    const [target, type] = childrenOf(statement);
    if (target?.name !== "VariableName" || type?.name !== "TypeDef") return [];
    return [{ name: source.textOf(target), type: lowerExpression(source, childrenOf(type).at(-1)) }];
  });
  const bases = lowerArguments(source, node.getChild("ArgList"));
  return { kind: "type", form: "struct", name, bases, fields, body: lowerStatements(source, body) };
}
