import type { Source } from "../../../engines/javascript/syntax/source.ts";
import { TOOL_NAME } from "./definitions.ts";
import { followLazyImports } from "./explore.ts";
import { addMarks, positionsOf } from "./marks.ts";
import type { Names } from "./names.ts";
import { sweep } from "./sweep.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

/** The last one or two names before a call's bracket. Compilers write a call of an import as `(0, module.name)()`. */
const CALLEE = /(?:([\w$]{1,60})\.)?([\w$]{1,60})$/;
/** These say something only together with what they are called on. */
const COMMON_METHOD = /^(?:push|unshift|set|add)$/;
const ADDS_NOTHING = /^(?:super|has|get|includes|delete|log|debug|info|warn|error|require)$/;
/** These call back with each tool from one place, as a loop does. */
const CALLS_BACK = /^(?:map|flatMap|forEach|filter|find|findIndex|some|every|reduce|from|then)$/;
const MOST_CONVENTIONS = 50;
const SHORTEST_DISTINCTIVE_NAME = 3;
const DECLARES = /\b(?:function\*?|class|async|static|private|public|protected|abstract) [\w$]{1,60}$/;
/** Type parameters, or parameters that have a type or are followed by a body. */
const PARAMETERS = /^(?:<|\((?:[^()"'`]{0,280}\) ?[:{]|\s{0,40}[\w$]{1,60}\??:))/;
const FIRST_STRING = /^[^"'`;]{0,80}["'`]([^"'`]{1,128})["'`]/;

/**
 * Learns how this server's authors add a tool, from the calls that brought the known ones, and treats every other
 * such call as a registration: it is run, or else it is a gap. No style needs to be known beforehand. True if any
 * was found, so that the list has to be read again.
 */
export function followConventions(recorder: ToolRecorder, listed: Names["named"]): boolean {
  const own = recorder.evaluation.sources.filter(({ owner }) => owner.name === undefined);
  const callees = usualCallees(recorder, own, listed);
  if (callees.length === 0) return false;
  const convention = new RegExp(`(?<![\\w$])(?:${callees.join("|").replace(/[$.]/g, "\\$&")})(?=\\)?[(<])`, "g");
  const before = recorder.evaluation.sources.length;
  followLazyImports(recorder, [convention]);
  let isNews = recorder.evaluation.sources.length > before;
  for (const source of own) {
    const { calls } = recorder.trailOf(source);
    const unseen = positionsOf(source.text, convention).filter(
      (at) => !calls.has(at) && mayAddTool(source, at, listed),
    );
    addMarks(source, unseen);
    isNews ||= unseen.length > 0;
  }
  if (isNews) sweep(recorder);
  return isNews;
}

/** What was called in the places that were each written for one tool. A loop's call, which sees many, is no guide. */
function usualCallees(recorder: ToolRecorder, sources: Source[], listed: Names["named"]): string[] {
  const namesByCallee = new Map<string, Set<string>>();
  for (const source of sources) {
    for (const [at, name] of recorder.trailOf(source).carried) {
      const callee = name !== null && listed.has(name) ? calleeAt(source, at) : undefined;
      if (name && callee) namesByCallee.set(callee, (namesByCallee.get(callee) ?? new Set()).add(name));
    }
  }
  const fewest = listed.size > 3 ? 2 : 1;
  return [...namesByCallee]
    .filter(([, names]) => names.size >= fewest)
    .map(([callee]) => callee)
    .slice(0, MOST_CONVENTIONS);
}

function calleeAt({ text }: Source, at: number): string | undefined {
  const [both, receiver = "", method = ""] = CALLEE.exec(text.slice(Math.max(at - 121, 0), at)) ?? [];
  if (COMMON_METHOD.test(method) && receiver !== "")
    return receiver.length < SHORTEST_DISTINCTIVE_NAME ? undefined : both;
  const hasRareFlowEnd =
    method.length >= SHORTEST_DISTINCTIVE_NAME && !ADDS_NOTHING.test(method) && !CALLS_BACK.test(method);
  return hasRareFlowEnd ? method : undefined;
}

/** Whether a call has a name that is not yet listed, or speaks of tools. The callee's own declaration is no call. */
function mayAddTool({ text }: Source, at: number, listed: Names["named"]): boolean {
  const rest = text.slice(at, at + 300);
  const before = text.slice(Math.max(at - 80, 0), at);
  if (DECLARES.test(before) || PARAMETERS.test(rest)) return false;
  const name = FIRST_STRING.exec(rest)?.[1] ?? "";
  if (TOOL_NAME.test(name)) return !listed.has(name);
  return /tool/i.test(before.slice(-30) + rest.split(/[;\n]/, 1)[0]);
}
