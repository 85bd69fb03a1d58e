import { callBlindly } from "../../../engines/javascript/evaluate/calls.ts";
import { construct } from "../../../engines/javascript/evaluate/classes.ts";
import { runBlock } from "../../../engines/javascript/evaluate/statements.ts";
import { Closure, ObjectValue, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";
import type { Branch } from "../../../engines/javascript/syntax/nodes.ts";
import type { Source } from "../../../engines/javascript/syntax/source.ts";
import { countBelow } from "../../../text/lines.ts";
import { attempt } from "./budget.ts";
import { findCallers, innermostAt, mentionsOf } from "./callers.ts";
import { hasMark, holdsAny, type MarkKind, marksOf } from "./marks.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

const MOST_ROUNDS = 12;

/**
 * Runs what leads to a registration and has not been run: a route's handler, an exported factory, a method that a
 * framework calls. The outermost caller goes first, so that the functions below it get their real arguments.
 */
export function sweep(recorder: ToolRecorder): void {
  for (let round = 0; round < MOST_ROUNDS && recorder.evaluation.steps < recorder.evaluation.limit; round++) {
    const sources = sourcesToSweep(recorder);
    const waiting = sources.flatMap((source) => waitingIn(recorder, source));
    const callers = findCallers(recorder, sources, waiting);
    for (const caller of callers) recorder.suspects.add(caller);
    let hasRun = false;
    for (const closure of [...waiting, ...callers].reverse()) {
      if (closure.calls > 0 || recorder.answersList(closure) || !isLive(recorder, closure)) continue;
      if (closure.scope.frame.source.owner.name !== undefined && recorder.hasTools) continue;
      runBlindly(recorder, closure);
      hasRun = true;
    }
    if (!hasRun && !runSkippedBranches(recorder)) return;
  }
  recorder.evaluation.noteProblem({ kind: "too-involved" });
}

/** Runs every function that may build a definition, for when the way from definitions to the list is lost. */
export function runSweptCode(recorder: ToolRecorder): void {
  for (const source of recorder.evaluation.sources.filter(({ owner }) => owner.name === undefined)) {
    for (const closure of [...recorder.trailOf(source).functions]) {
      if (closure.calls === 0 && hasMark(source, closure.node, ["definition"]) && closure.text.includes("description"))
        runBlindly(recorder, closure);
    }
  }
}

function waitingIn(recorder: ToolRecorder, source: Source): Closure[] {
  // The vaguer marks abound in bundled libraries, and are worth following there only until tools are found.
  const kinds: MarkKind[] = source.isBundle && recorder.hasTools ? ["registration"] : ["registration", "listing"];
  if (kinds.every((kind) => marksOf(source, kind).length === 0)) return [];
  return recorder
    .trailOf(source)
    .functions.filter(
      (closure) => closure.calls === 0 && hasMark(source, closure.node, kinds) && !recorder.answersList(closure),
    );
}

/** A dependency offers more than its user takes, so once tools are found the rest of it is left alone. */
export function sourcesToSweep(recorder: ToolRecorder): Source[] {
  return recorder.evaluation.sources.filter(({ owner }) => owner.name === undefined || !recorder.hasTools);
}

/** Whether anything could call it. A register function that nobody uses serves no tools. */
export function isLive(recorder: ToolRecorder, closure: Closure): boolean {
  const { node, home, receiver } = closure;
  if (closure.escaped || node.name === undefined) return true;
  if (node.kind === "class") return extendsOutside(closure);
  if (home && receiver === undefined) return false;
  if (home && (extendsOutside(home) || node.name === "fetch")) return true;
  const mentions = mentionsOf(recorder, closure);
  return (
    !mentions ||
    mentions.some(({ source, at }) => {
      const caller = innermostAt(recorder, { source, at });
      const isCalledThere = /^\)?\(/.test(source.text.slice(at, at + 2));
      return (
        isCalledThere &&
        caller?.node !== node &&
        !(source === closure.scope.frame.source && holdsAny(node, [at])) &&
        (caller ? caller.calls > 0 : true)
      );
    })
  );
}

function extendsOutside(objectValue: ObjectValue): boolean {
  let parent: Value = objectValue.prototype;
  for (let depth = 0; parent instanceof ObjectValue && depth < 8; depth++) parent = parent.prototype;
  return parent instanceof Unknown;
}

function runBlindly({ evaluation }: ToolRecorder, closure: Closure): void {
  const { source } = closure.scope.frame;
  attempt(evaluation, source.locate(closure.node.start), () => {
    evaluation.advancedAt = evaluation.steps;
    const unknowns = Array.from({ length: 6 }, () => new Unknown());
    const site = { source, at: closure.node.start };
    const result =
      closure.node.kind === "class" ? construct(evaluation, closure, unknowns, site) : callBlindly(evaluation, closure);
    if (result instanceof Closure) result.escaped = true;
  });
  closure.calls ||= 1;
}

/** A branch that seemed closed may be opened by a setting that evaluation did not see change. */
function runSkippedBranches(recorder: ToolRecorder): boolean {
  const { evaluation, skippedBranches } = recorder;
  const before = evaluation.progress;
  const tried = new Set<Branch>();
  // Running one branch may skip another, which is then come to in its turn.
  for (const [branch, scope] of skippedBranches) {
    const { source } = scope.frame;
    const { calls } = recorder.trailOf(source);
    if (source.owner.name !== undefined || tried.has(branch)) continue;
    const marks = marksOf(source, "registration");
    if (marks.slice(countBelow(marks, branch.start), countBelow(marks, branch.end)).every((at) => calls.has(at)))
      continue;
    tried.add(branch);
    skippedBranches.delete(branch);
    const known = recorder.registrations.length;
    attempt(evaluation, source.locate(branch.start), () =>
      evaluation.maybe(() => runBlock(evaluation, branch.body, scope)),
    );
    // A wrapper's branch for another kind of argument makes no sense of this one.
    const named = recorder.registrations.splice(known).filter(({ value }) => value.name !== undefined);
    recorder.registrations.push(...named);
  }
  return evaluation.progress > before;
}
