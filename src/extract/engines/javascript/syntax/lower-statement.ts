import { lowerExpression, lowerTarget } from "./lower-expression.ts";
import type { Branch, Expression, Statement } from "./nodes.ts";
import { isNode } from "./nodes.ts";
import { type Lowering, nameOf, type Tree, type TreeOf } from "./tree.ts";

export function lowerStatements(trees: Iterable<Tree | null | undefined>, lowering: Lowering): Statement[] {
  const statements: Statement[] = [];
  for (const tree of trees) {
    if (tree && !tree.declare) for (const statement of lowerStatement(tree, lowering)) statements.push(statement);
  }
  return statements;
}

export function declaration(name: string | undefined, value: Expression, at: number): Statement {
  return { kind: "declare", target: { kind: "name", name: name ?? "default" }, value, isVar: false, at };
}

function lowerStatement(tree: Tree, lowering: Lowering): Statement[] {
  const lower = (child: Tree | null | undefined): Expression => lowerExpression(child, lowering);
  const inner = (child: Tree | null | undefined): Statement[] => lowerBlock(child, lowering);
  switch (tree.type) {
    case "ExpressionStatement":
      return lowerEffect(tree.expression, lowering);
    case "ReturnStatement":
      return [{ kind: "return", value: lower(tree.argument) }];
    case "ThrowStatement": {
      const error = lowerExpression(tree.argument, lowering);
      const operands = (isNode(error) && error.kind === "new" ? error.args : [error]).filter(isNode);
      return [operands.length > 0 ? { kind: "throw", operands } : { kind: "throw" }];
    }
    case "VariableDeclaration":
      return lowerVariables(tree, lowering);
    case "FunctionDeclaration":
      return [{ kind: "hoist", name: nameOf(tree.id) ?? "default", value: lowering.lowerFunction(tree) }];
    case "ClassDeclaration":
      return [declaration(nameOf(tree.id), lower(tree), lowering.base + tree.start)];
    case "BlockStatement":
      return [{ kind: "block", body: inner(tree) }];
    case "LabeledStatement":
      return [{ kind: "block", body: inner(tree.body), label: tree.label.name }];
    case "BreakStatement":
    case "ContinueStatement":
      return [{ kind: tree.type === "BreakStatement" ? "break" : "continue", label: tree.label?.name }];
    case "IfStatement": {
      const no = tree.alternate ? branch(tree.alternate, inner(tree.alternate), lowering) : undefined;
      return [
        { kind: "if", test: lower(tree.test), yes: branch(tree.consequent, inner(tree.consequent), lowering), no },
      ];
    }
    case "SwitchStatement": {
      const cases = tree.cases.map((item) => ({
        ...branch(item, lowerStatements(item.consequent, lowering), lowering),
        test: lower(item.test),
        isDefault: !item.test,
      }));
      return [{ kind: "switch", subject: lower(tree.discriminant), cases }];
    }
    case "WhileStatement":
    case "DoWhileStatement": {
      const testsFirst = tree.type === "WhileStatement";
      return [{ kind: "loop", test: lower(tree.test), update: undefined, body: inner(tree.body), testsFirst }];
    }
    case "ForStatement":
      return [lowerCountedLoop(tree, lowering)];
    case "ForOfStatement":
    case "ForInStatement": {
      const declared = tree.left.type === "VariableDeclaration" ? tree.left.declarations[0]?.id : undefined;
      const target = lowerTarget(declared ?? tree.left, lowering);
      const keys = tree.type === "ForInStatement";
      return [
        { kind: "each", target, declares: Boolean(declared), over: lower(tree.right), keys, body: inner(tree.body) },
      ];
    }
    case "TryStatement":
      return [
        {
          kind: "try",
          body: inner(tree.block),
          rescue: lowerCatch(tree.handler, lowering),
          after: inner(tree.finalizer),
        },
      ];
    default:
      return lowering.lowerModuleSyntax(tree);
  }
}

/** A minifier writes an `if` as `test && effect`. As a branch it can be come back to when it seems closed. */
function lowerEffect(tree: Tree, lowering: Lowering): Statement[] {
  if (tree.type === "SequenceExpression") return tree.expressions.flatMap((step) => lowerEffect(step, lowering));
  if (tree.type !== "LogicalExpression" || tree.operator !== "&&")
    return [{ kind: "do", value: lowerExpression(tree, lowering) }];
  const yes = branch(tree.right, lowerEffect(tree.right, lowering), lowering);
  return [{ kind: "if", test: lowerExpression(tree.left, lowering), yes, no: undefined }];
}

function lowerBlock(tree: Tree | null | undefined, lowering: Lowering): Statement[] {
  return lowerStatements(tree?.type === "BlockStatement" ? tree.body : [tree], lowering);
}

function branch({ start, end }: Tree, body: Statement[], lowering: Lowering): Branch {
  return { body, start: lowering.base + start, end: lowering.base + end };
}

function lowerVariables(tree: TreeOf<"VariableDeclaration">, lowering: Lowering): Statement[] {
  return tree.declarations.map(({ id, init, start }) => ({
    kind: "declare",
    target: lowerTarget(id, lowering),
    value: lowerExpression(init, lowering, nameOf(id)),
    isVar: tree.kind === "var",
    at: lowering.base + start,
  }));
}

function lowerCountedLoop({ init, test, update, body }: TreeOf<"ForStatement">, lowering: Lowering): Statement {
  const setUp: Statement[] =
    init?.type === "VariableDeclaration"
      ? lowerVariables(init, lowering)
      : [{ kind: "do", value: lowerExpression(init, lowering) }];
  const loop: Statement = {
    kind: "loop",
    test: test ? lowerExpression(test, lowering) : true,
    update: lowerExpression(update, lowering),
    body: lowerBlock(body, lowering),
    testsFirst: true,
  };
  return { kind: "block", body: [...setUp, loop] };
}

function lowerCatch(handler: TreeOf<"TryStatement">["handler"], lowering: Lowering): Statement[] {
  if (!handler) return [{ kind: "throw" }];
  const target = lowerTarget(handler.param, lowering);
  const error: Statement = {
    kind: "declare",
    target,
    value: { kind: "opaque" },
    isVar: false,
    at: lowering.base + handler.start,
  };
  return [error, ...lowerBlock(handler.body, lowering)];
}
