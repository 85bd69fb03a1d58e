import type { CallGraph } from "../../engines/machine/call-graph.ts";
import { evaluate } from "../../engines/machine/evaluate.ts";
import { runBody } from "../../engines/machine/execute.ts";
import { invokeBlind } from "../../engines/machine/invoke.ts";
import { type Machine, OutOfSteps, type Skipped } from "../../engines/machine/machine.ts";
import { type FunctionDefinition, type Statement, UNKNOWN } from "../../engines/machine/syntax.ts";
import { itemsOf, type Native, native, type Place } from "../../engines/machine/values.ts";
import type { Collector } from "./collector.ts";

/**
 * Evaluation from the entry points stops wherever a library is handed a callback. This goes on with all else that is
 * live and may lead to a tool: functions never entered, callers first, then branches never taken.
 */
export function sweep(machine: Machine, graph: CallGraph, collector: Collector): void {
  const tried = new Set<FunctionDefinition | Statement>();
  for (let round = 0; round < 8 && !machine.isSpent; round++) {
    const before = tried.size;
    for (let next = nextSkipped(machine, graph, tried); next; next = nextSkipped(machine, graph, tried)) {
      resume(machine, next, collector);
    }
    if (round > 0 && tried.size === before) break;
    repeatLoops(machine, collector);
  }
}

/** Reports each live site that evaluation never came to, which is also how a misparse shows. */
export function reportUnreached(machine: Machine, graph: CallGraph, collector: Collector): void {
  for (const { file, sites } of graph.live.keys()) {
    const unreached = sites.filter((line) => !machine.visited.get(file)?.has(line));
    collector.isCutShort ||= unreached.length > 0;
    for (const line of unreached) collector.addGap({ file, line }, "unfollowed-registration");
  }
  // A helper's own site may have been reached for other tools, so the calls of it that were dropped count too.
  for (const [definition, file] of machine.dropped) {
    const line = graph.registeringLines(file, definition).find((each) => !machine.visited.get(file)?.has(each));
    if (line) collector.addGap({ file, line }, "too-involved");
  }
}

/** The `%misparsed` intrinsic. A syntax error counts where it is near something that leads to a tool. */
export function misparseReporter(machine: Machine, collector: Collector): Native {
  return native("%misparsed", ({ args: [given], scope: { file } }) => {
    const line = Number(given);
    if (!machine.matters(file, { line: line - 2, endLine: line + 2 })) return null;
    collector.isCutShort = true;
    collector.addGap({ file, line }, "unparsed");
    return null;
  });
}

/** Runs one piece of evaluation. If it cannot finish, that is a gap and the rest goes on. */
export function attempt(collector: Collector, at: Place, work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
    collector.isCutShort = true;
    collector.addGap(at, "too-involved");
  }
}

function nextSkipped(
  machine: Machine,
  graph: CallGraph,
  tried: Set<FunctionDefinition | Statement>,
): Skipped | undefined {
  let best: { key: FunctionDefinition | Statement; skipped: Skipped; rank: number } | undefined;
  for (const [key, skipped] of machine.isSpent ? [] : machine.skipped) {
    const isDone = tried.has(key) || machine.reached.has(key);
    const rank = isDone ? undefined : rankOf(skipped, graph);
    if (rank === undefined) machine.skipped.delete(key);
    else if (!best || rank < best.rank) best = { key, skipped, rank };
  }
  machine.steps += machine.skipped.size >> 4;
  if (best) tried.add(best.key);
  return best?.skipped;
}

function rankOf(skipped: Skipped, graph: CallGraph): number | undefined {
  if (!("closure" in skipped)) return graph.live.size;
  return graph.rankAt(skipped.closure.scope.file, skipped.closure.definition.line);
}

function resume(machine: Machine, skipped: Skipped, collector: Collector): void {
  if ("closure" in skipped) {
    const { closure } = skipped;
    attempt(collector, { file: closure.scope.file, line: closure.definition.line }, () => {
      const receivers = machine.dialect.receivers?.(closure);
      for (const bound of receivers?.map((receiver) => [receiver]) ?? [undefined]) {
        machine.withSmallStepLimit(() => invokeBlind(machine, { ...closure, bound }));
      }
    });
    return;
  }
  const { statements, scope } = skipped;
  machine.isSpeculating = true;
  attempt(collector, { file: scope.file, line: statements[0]?.line ?? 1 }, () => runBody(machine, statements, scope));
  machine.isSpeculating = false;
}

/** Runs again each loop whose table has grown, and each that never ran, then over an unknown item. */
function repeatLoops(machine: Machine, collector: Collector): void {
  for (const [loop, { scope, count }] of machine.isSpent ? [] : [...machine.loops]) {
    attempt(collector, { file: scope.file, line: loop.line }, () => {
      const [first] = loop.body;
      const items = itemsOf(evaluate(machine, loop.items, scope));
      if (items.length > count) runBody(machine, [loop], scope);
      else if (first && !machine.reached.has(first))
        resume(machine, { statements: [{ ...loop, items: UNKNOWN }], scope }, collector);
    });
  }
  machine.loops.clear();
}
