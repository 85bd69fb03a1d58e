import { decide, evaluate, evaluateArguments } from "./evaluate.ts";
import type { Machine } from "./machine.ts";
import { indexOf, writeMember } from "./members.ts";
import { narrow } from "./narrow.ts";
import type { Scope } from "./scope.ts";
import { dottedName, type Expression, type Statement } from "./syntax.ts";
import { foreign, is, itemsOf, list, optionsOf, type Value } from "./values.ts";

/** What a function's body has handed back, over all of its branches. */
export interface Frame {
  scope: Scope;
  returns: Value[];
  yields?: Value[];
  /** How many loops are under way. */
  loops: number;
}

/** A helper that filters or sorts a table of tools is given steps in proportion to the table. */
const STEPS_PER_RECORD = 400;

/** How a statement ends, from the mildest to the most final. */
const FLOWS = ["next", "continue", "break", "return", "raise"] as const;
export type Flow = (typeof FLOWS)[number];

export function runBody(machine: Machine, body: Statement[], scope: Scope): Frame {
  const frame: Frame = { scope, returns: [], loops: 0 };
  if (runAll(machine, body, scope, frame) === "next") frame.returns.push(null);
  return frame;
}

function runAll(machine: Machine, statements: Statement[], scope: Scope, frame: Frame): Flow {
  for (const [position, statement] of statements.entries()) {
    const flow = run(machine, statement, scope, frame);
    if (flow === "next") continue;
    skip(machine, statements.slice(position + 1), scope);
    return flow;
  }
  return "next";
}

function run(machine: Machine, statement: Statement, scope: Scope, frame: Frame): Flow {
  machine.spend();
  machine.reached.add(statement);
  switch (statement.kind) {
    case "evaluate":
      evaluate(machine, statement.value, scope);
      return "next";
    case "assign":
      forEachObject(statement.target, scope, () =>
        assign(machine, statement, evaluate(machine, statement.value, scope), scope),
      );
      return "next";
    case "return":
      frame.returns.push(evaluate(machine, statement.value, scope));
      return "return";
    case "yield":
      frame.yields ??= [];
      for (const item of evaluateArguments(machine, [statement.item], scope).args) frame.yields.push(item);
      return "next";
    case "jump":
      if (machine.tracer && statement.value) evaluate(machine, statement.value, scope);
      return statement.flow;
    case "if":
      return runIf(machine, statement, scope, frame);
    case "for":
      return runLoop(machine, statement, scope, frame);
    case "block": {
      const flow = runAll(machine, statement.body, inner(machine, scope), frame);
      const finish = (): Flow => runAll(machine, statement.afterwards ?? [], scope, frame);
      const last = machine.tracer && statement.afterwards ? machine.tracer.cleaningUp(finish) : finish();
      return last === "next" ? flow : last;
    }
  }
}

function runIf(machine: Machine, statement: Statement & { kind: "if" }, scope: Scope, frame: Frame): Flow {
  const { consequent, alternate } = statement;
  const { likely, isCertain } = decide(machine, statement.test, scope);
  const [first, second] = likely ? [consequent, alternate] : [alternate, consequent];
  if (isCertain && !(frame.loops > 0 && !machine.tracer && selectsByMode(machine, statement, scope))) {
    skip(machine, second, scope);
    const flow = runAll(machine, first, inner(machine, scope), frame);
    // A working program does not fail its own checks, so a certain failure is more likely a misreading.
    return flow === "raise" ? "next" : flow;
  }
  const flows: Flow[] = [];
  machine.journal.fork(
    [first, second].map((side) => () => {
      narrow(machine, statement.test, side === consequent, scope);
      const runSide = (): Flow => runAll(machine, side, inner(machine, scope), frame);
      const flow = machine.tracer
        ? machine.tracer.branch(statement.test, side === consequent, scope, runSide)
        : runSide();
      flows.push(flow);
      return flow === "return" || flow === "raise" ? frame.scope.slots : undefined;
    }),
  );
  return FLOWS.find((flow) => flows.includes(flow)) ?? "next";
}

/** A loop's filter that compares two variables, as in `tool.mode == mode`. The other modes' tools count too. */
function selectsByMode(machine: Machine, statement: Statement & { kind: "if" }, scope: Scope): boolean {
  const isFilter = statement.consequent.some(({ kind }) => kind === "jump" || kind === "yield");
  return comparesVariables(statement.test) && (isFilter || machine.matters(scope.file, statement));
}

function comparesVariables(test: Expression): boolean {
  if (test.kind === "not") return comparesVariables(test.operand);
  if (test.kind !== "binary") return false;
  const sides = [test.left, test.right];
  if (test.operator === "&&" || test.operator === "||") return sides.some(comparesVariables);
  const names = sides.map(dottedName);
  return /^[=!]=$/.test(test.operator) && names.every((name) => name !== undefined && !/name_*$/i.test(name));
}

function runLoop(machine: Machine, statement: Statement & { kind: "for" }, scope: Scope, frame: Frame): Flow {
  const collection = evaluate(machine, statement.items, scope);
  const items = [...(machine.tracer?.turnsOver(itemsOf(collection)) ?? itemsOf(collection))];
  // What is empty when a server starts need not be when its tools are called.
  if (machine.tracer && items.length === 0 && !(is(collection, "list") && collection.isWhole))
    items.push(foreign("[]"));
  if (machine.matters(scope.file, statement)) machine.loops.set(statement, { scope, count: items.length });
  if (!machine.tracer) machine.helperCallEnd += items.filter(isNamedRecord).length * STEPS_PER_RECORD;
  for (const item of items) {
    const turn = inner(machine, scope);
    assign(machine, { ...statement, declares: true }, item, turn);
    frame.loops++;
    const flow = runAll(machine, statement.body, turn, frame);
    frame.loops--;
    if (flow === "break") break;
    if (flow === "return" && !is(item, "foreign")) return flow;
  }
  return "next";
}

function isNamedRecord(item: Value): boolean {
  const parts = is(item, "list") && item.isTuple ? item.items : [item];
  return parts.some((part) => is(part, "struct") && ["name", "Name", "Tool"].some((key) => part.slots.has(key)));
}

/** Runs `row.description = f(row)` once for each object that `row` may be, so that none is given another's words. */
function forEachObject(target: Expression, scope: Scope, work: () => void): void {
  const key =
    target.kind === "member"
      ? target.name
      : target.kind === "index" && target.index.kind === "literal" && target.index.value;
  const name = /^description$/i.test(String(key)) && "object" in target ? dottedName(target.object) : undefined;
  const slots = name === undefined ? undefined : scope.owner(name)?.slots;
  const held = slots?.get(name ?? "");
  if (!slots || !is(held, "either")) work();
  else
    try {
      for (const option of held.options) {
        slots.set(name ?? "", option);
        work();
      }
    } finally {
      slots.set(name ?? "", held);
    }
}

interface Assignment {
  target: Expression;
  declares: boolean;
  line: number;
}

function assign(machine: Machine, { target, declares, line }: Assignment, value: Value, scope: Scope): void {
  if (target.kind === "name") {
    const owner = declares ? scope : (scope.owner(target.name) ?? scope);
    machine.journal.write(owner.slots, target.name, value);
  } else if (target.kind === "list") {
    for (const [position, { value: part, spread }] of target.items.entries()) {
      const item = spread ? list(itemsOf(value).slice(position)) : indexOf(machine, value, position);
      assign(machine, { target: part, declares, line }, item, scope);
    }
  } else if (target.kind === "call" && target.args[0]) {
    // A slice, as in `tools[:] = more`. What it replaces may stay, since a filter may be a setting.
    const lists = optionsOf(evaluate(machine, target.args[0].value, scope)).filter((each) => is(each, "list"));
    for (const each of lists) each.items = [...new Set([...each.items, ...itemsOf(value)])];
  } else if (target.kind === "member" || target.kind === "index") {
    const key = target.kind === "member" ? target.name : evaluate(machine, target.index, scope);
    writeMember(machine, evaluate(machine, target.object, scope), key, value, { file: scope.file, line });
  }
}

function skip(machine: Machine, statements: Statement[], scope: Scope): void {
  const [first] = statements;
  if (!first || machine.reached.has(first)) return;
  const span = { line: first.line, endLine: statements.at(-1)?.endLine ?? first.endLine };
  if (machine.matters(scope.file, span)) machine.skipped.set(first, { statements, scope });
}

function inner(machine: Machine, scope: Scope): Scope {
  return machine.dialect.hasBlockScopes ? scope.child() : scope;
}
