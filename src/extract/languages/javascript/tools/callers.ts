import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import type { Closure } from "../../../engines/javascript/evaluate/values.ts";
import { positionsInCode } from "../../../engines/javascript/syntax/skip-brackets.ts";
import type { Site, Source } from "../../../engines/javascript/syntax/source.ts";
import { holdsAny } from "./marks.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

const DEEPEST_CALLER = 6;
const MOST_NAMES = 200;
const CHARACTERS_SEARCHED_PER_STEP = 1000;
const FUNCTIONS_SEARCHED_PER_STEP = 50;
/** A name that is used more often than this is a common word, and says nothing of who calls what. */
const MOST_MENTIONS = 40;
const SHORTEST_SHARED_NAME = 4;
const IDENTIFIER = /^[\w$]{1,100}$/;

const mentions = new WeakMap<Source, Map<string, number[]>>();

/** The functions that have not run and may lead to the given ones, nearest first. It goes by name, so it may err. */
export function findCallers(recorder: ToolRecorder, sources: Source[], callees: Closure[]): Closure[] {
  const found = new Set(callees);
  let latest = callees;
  for (let depth = 0; depth < DEEPEST_CALLER; depth++) {
    const sites = latest.slice(0, MOST_NAMES).flatMap((callee) => mentionsOf(recorder, callee) ?? []);
    const callers = sites.flatMap((site) => (sources.includes(site.source) ? (innermostAt(recorder, site) ?? []) : []));
    latest = [...new Set(callers)].filter((caller) => caller.calls === 0 && !found.has(caller));
    for (const caller of latest) found.add(caller);
  }
  return [...found].slice(callees.length);
}

/** The positions just after each use of a function's name. Undefined if they cannot be told. */
export function mentionsOf(recorder: ToolRecorder, { node: { name }, scope }: Closure): Site[] | undefined {
  if (name === undefined) return undefined;
  const { source, callee: outer } = scope.frame;
  const sites = mentionsOfName(recorder, name, source);
  // A minifier gives the same short names to the locals of every function.
  return outer && name.length < SHORTEST_SHARED_NAME ? sites?.filter(({ at }) => holdsAny(outer.node, [at])) : sites;
}

export function mentionsOfName({ evaluation }: ToolRecorder, name: string, home: Source): Site[] | undefined {
  if (!IDENTIFIER.test(name) || evaluation.steps > evaluation.limit) return undefined;
  const sources = name.length < SHORTEST_SHARED_NAME ? [home] : evaluation.sources;
  const sites = sources.flatMap((source) => mentionsIn(evaluation, source, name).map((at) => ({ source, at })));
  return sites.length > MOST_MENTIONS ? undefined : sites;
}

export function innermostAt(recorder: ToolRecorder, { source, at }: Site): Closure | undefined {
  const { functions } = recorder.trailOf(source);
  recorder.evaluation.steps += functions.length / FUNCTIONS_SEARCHED_PER_STEP;
  let innermost: Closure | undefined;
  for (const closure of functions) {
    const { start, end } = closure.node;
    if (start > at || at >= end) continue;
    const isDeeper = !innermost || start > innermost.node.start;
    if (isDeeper || (start === innermost?.node.start && closure.calls > innermost.calls)) innermost = closure;
  }
  return innermost;
}

function mentionsIn(evaluation: Evaluation, source: Source, name: string): number[] {
  const known = mentions.get(source) ?? new Map<string, number[]>();
  if (!known.has(name)) evaluation.steps += source.text.length / CHARACTERS_SEARCHED_PER_STEP;
  const positions = known.get(name) ?? findWord(source, name);
  if (positions.length > 0 || source.isBundle) mentions.set(source, known.set(name, positions));
  return positions;
}

function findWord({ text, isBundle }: Source, word: string): number[] {
  const ends: number[] = [];
  for (
    let at = text.indexOf(word);
    at >= 0 && ends.length <= MOST_MENTIONS;
    at = text.indexOf(word, at + word.length)
  ) {
    const neighbours = text.charAt(at - 1) + text.charAt(at + word.length);
    if (!/[\w$]/.test(neighbours)) ends.push(at + word.length);
  }
  // A bundle has few comments, and walking through it for each name would take too long.
  return isBundle ? ends : positionsInCode(text, ends);
}
