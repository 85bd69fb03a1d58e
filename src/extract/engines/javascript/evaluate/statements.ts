import { type Branch, type Expression, isNode, type Statement } from "../syntax/nodes.ts";
import type { Evaluation } from "./evaluation.ts";
import { BREAKS, CONTINUES, type Exits, GOES_ON, LEAVES_LABEL, RETURNS, THROWS } from "./exits.ts";
import { evaluate, evaluateItems, handOn } from "./expressions.ts";
import { createClosure } from "./functions.ts";
import { declareLazily, isIdleClass } from "./lazy-classes.ts";
import { runEach, runLoop } from "./loops.ts";
import { areEqual } from "./operators.ts";
import { Scope } from "./scope.ts";
import { bind } from "./targets.ts";
import { isTraced, truthOf } from "./values.ts";

const LONGEST_REFUSAL = 500;

export type Of<Kind extends Statement["kind"]> = Statement & { kind: Kind };

export function runBlock(evaluation: Evaluation, body: Statement[], outer: Scope): Exits {
  return runStatements(evaluation, body, new Scope(outer, outer.frame, evaluation.now()));
}

export function runStatements(evaluation: Evaluation, body: Statement[], scope: Scope): Exits {
  hoist(evaluation, body, scope);
  let exits: Exits = 0;
  for (const statement of body) {
    const ways = runStatement(evaluation, statement, scope);
    exits |= ways & ~GOES_ON;
    if (ways === RETURNS && statement.kind === "if" && !statement.no) passOverRest(evaluation, statement, body, scope);
    if (!(ways & GOES_ON)) return exits;
    if (ways !== GOES_ON) evaluation.doubtedAt = evaluation.now();
    if (ways & (BREAKS | CONTINUES | LEAVES_LABEL)) evaluation.branchedAt = evaluation.doubtedAt;
  }
  return exits | GOES_ON;
}

/** What follows a guard that returned is as much a skipped branch as an `else` would be. */
function passOverRest(evaluation: Evaluation, guard: Of<"if">, body: Statement[], scope: Scope): void {
  const end = scope.frame.callee?.node.end ?? scope.frame.source.text.length;
  if (!guard.rest) evaluation.spend(body.length);
  guard.rest ??= { start: guard.yes.end, end, body: body.slice(body.indexOf(guard) + 1) };
  evaluation.observer.skipped(guard.rest, scope);
}

export function hoist(evaluation: Evaluation, body: Statement[], scope: Scope): void {
  for (const statement of body) {
    if (statement.kind === "hoist" && !scope.variables?.get(statement.name)) {
      scope.declare(statement.name, createClosure(evaluation, statement.value, scope));
    } else if (statement.kind === "declare" && statement.isVar && statement.target.kind === "name") {
      const { outermost } = scope;
      if (!outermost.variables?.has(statement.target.name)) outermost.declare(statement.target.name, undefined);
    }
  }
}

function runStatement(evaluation: Evaluation, node: Statement, scope: Scope): Exits {
  evaluation.spend();
  switch (node.kind) {
    case "do":
      evaluate(evaluation, node.value, scope);
      return GOES_ON;
    case "declare":
      declare(evaluation, node, scope);
      return GOES_ON;
    case "return":
      scope.frame.returned.push(handOn(evaluate(evaluation, node.value, scope)));
      return RETURNS;
    case "throw":
      if (evaluation.tracer) evaluateItems(evaluation, node.operands ?? [], scope);
      // An error that seems certain is more likely a check that was misjudged, so the code after it is still read.
      if (evaluation.branchedAt > scope.outermost.birth) return THROWS;
      evaluation.tracer?.refused(node);
      return GOES_ON;
    case "break":
      return node.label ? LEAVES_LABEL : BREAKS;
    case "continue":
      return node.label ? LEAVES_LABEL : CONTINUES;
    case "block": {
      const exits = runBlock(evaluation, node.body, scope);
      return node.label && exits & LEAVES_LABEL ? (exits & ~LEAVES_LABEL) | GOES_ON : exits;
    }
    case "if":
      return runIf(evaluation, node, scope);
    case "switch":
      return runSwitch(evaluation, node, scope);
    case "loop":
      return runLoop(evaluation, node, scope);
    case "each":
      return runEach(evaluation, node, scope);
    case "try": {
      const exits =
        runBlock(evaluation, node.body, scope) | evaluation.maybe(() => runBlock(evaluation, node.rescue, scope));
      runBlock(evaluation, node.after, scope);
      return exits;
    }
    default:
      return GOES_ON;
  }
}

function declare(evaluation: Evaluation, node: Of<"declare">, scope: Scope): void {
  if (node.isVar && node.value === undefined) return;
  if (node.target.kind === "name" && isIdleClass(evaluation, node.value, scope)) {
    declareLazily(evaluation, node.target.name, node.value, node.isVar ? scope.outermost : scope, scope);
    return;
  }
  const value = evaluate(evaluation, node.value, scope);
  const isWrittenHere = !isNode(node.value) || node.value.kind === "object" || node.value.kind === "call";
  if (isWrittenHere && node.target.kind === "name")
    evaluation.observer.declared(node.target.name, value, { source: scope.frame.source, at: node.at });
  bind(evaluation, node.target, value, scope, node.isVar ? scope.outermost : scope);
}

function runIf(evaluation: Evaluation, node: Of<"if">, scope: Scope): Exits {
  const test = evaluate(evaluation, node.test, scope);
  const isRefused = evaluation.tracer && truthOf(test) && isRefusal(node, scope);
  if (isRefused) evaluation.tracer?.refused(node);
  const truth = isRefused ? undefined : truthOf(test);
  const take = (branch: Branch | undefined): Exits => {
    if (!branch) return GOES_ON;
    return runGuarded(
      evaluation,
      branch,
      branch === node.yes ? comparedStrings(evaluation, node.test, scope) : [],
      scope,
    );
  };
  const mayTake = (side: boolean): Exits => {
    const run = (): Exits => evaluation.maybe(() => take(side ? node.yes : node.no));
    return evaluation.tracer ? evaluation.tracer.branch(test, side, run, (exits) => !(exits & GOES_ON)) : run();
  };
  if (truth === undefined) return mayTake(true) | mayTake(false);
  const skipped = truth ? node.no : node.yes;
  if (skipped) evaluation.observer.skipped(skipped, scope);
  return take(truth ? node.yes : node.no);
}

/** A check that seems certain to turn every call away was more likely misjudged, or depends on a setting. */
function isRefusal({ yes, no }: Of<"if">, { frame }: Scope): boolean {
  const text = yes.end - yes.start < LONGEST_REFUSAL ? frame.source.text.slice(yes.start, yes.end) : "";
  return !no && yes.body.at(-1)?.kind === "return" && /error/i.test(text) && !/\b(?:await|try|catch)\b/.test(text);
}

function runSwitch(evaluation: Evaluation, node: Of<"switch">, outer: Scope): Exits {
  const subject = evaluate(evaluation, node.subject, outer);
  const scope = new Scope(outer, outer.frame, evaluation.now());
  const tests = node.cases.map(({ test }) => evaluate(evaluation, test, scope));
  const matches = node.cases.map(({ isDefault }, index) => !isDefault && areEqual(subject, tests[index]));
  const inDoubt = matches.includes(undefined);
  const mayMissAll = !matches.includes(true);
  let exits: Exits = mayMissAll && !node.cases.some(({ isDefault }) => isDefault) ? GOES_ON : 0;
  let fallsThrough = false;
  for (const [index, branch] of node.cases.entries()) {
    if (!fallsThrough && !(branch.isDefault ? mayMissAll : matches[index] !== false)) {
      evaluation.observer.skipped(branch, scope);
      continue;
    }
    const literals = [tests[index]].filter((test) => typeof test === "string");
    const run = (): Exits => evaluation.maybeIf(inDoubt, () => runGuarded(evaluation, branch, literals, scope));
    const { tracer } = evaluation;
    const ways =
      tracer && isTraced(subject)
        ? tracer.branch(tracer.test(subject, literals), true, run, (ends) => !(ends & (GOES_ON | BREAKS)))
        : run();
    fallsThrough = Boolean(ways & GOES_ON);
    exits |= ways & ~GOES_ON;
  }
  return (exits & ~BREAKS) | (fallsThrough || exits & BREAKS ? GOES_ON : 0);
}

function runGuarded(evaluation: Evaluation, branch: Branch, literals: string[], scope: Scope): Exits {
  const site = { source: scope.frame.source, at: branch.start };
  return evaluation.observer.guarded(literals, site, () => runBlock(evaluation, branch.body, scope));
}

function comparedStrings(evaluation: Evaluation, test: Expression, scope: Scope): string[] {
  if (!isNode(test)) return [];
  if (test.kind === "logical")
    return [test.left, test.right].flatMap((side) => comparedStrings(evaluation, side, scope));
  if (test.kind !== "binary" || !test.operator.startsWith("==")) return [];
  const compared = isConstant(test.right) ? evaluate(evaluation, test.right, scope) : undefined;
  return [test.left, compared].filter((side) => typeof side === "string");
}

/** Whether evaluating it again changes nothing. */
function isConstant(node: Expression): boolean {
  return (
    !isNode(node) || node.kind === "name" || (node.kind === "member" && !isNode(node.key) && isConstant(node.object))
  );
}
