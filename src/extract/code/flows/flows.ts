import type { CodeFlow } from "../../../model/code-facts.ts";
import type { CodeFile } from "../code-files.ts";
import { locate } from "../positions.ts";
import { WORTH_READING } from "./command-routes.ts";
import { programFlows, RARE_END } from "./program-flows.ts";
import { quotationTest } from "./quoted-example.ts";
import { shellFlows } from "./shell-flows.ts";
import { SMALL_TEXT } from "./spans.ts";

const MOST_PER_KIND = 5;

export interface Traced {
  flows: CodeFlow[];
  /** The file's path, if it held too many values to follow them all. */
  cutShortIn?: string;
}

/** Where decoded, downloaded or secret data is run or sent. Shell and prose can hold programs, as in `python -c`. */
export function flowsIn(file: CodeFile): Traced {
  const holdsCommands = file.dialect === "shell" || file.dialect === "prose";
  const program = programFlows(file);
  const occurrences = [...(holdsCommands ? shellFlows(file) : []), ...program.occurrences];
  const isQuoted = file.dialect === "prose" ? quotationTest(file.text) : undefined;
  const byKind = new Map<string, CodeFlow[]>();
  for (const { from, to, index } of occurrences.sort((left, right) => left.index - right.index)) {
    const quoted = (from !== "download" && isQuoted?.(index)) || undefined;
    const kind = kindOf({ from, to, quoted });
    const kept = byKind.get(kind) ?? [];
    if (kept.length >= MOST_PER_KIND) continue;
    const location = locate(file, index);
    const isKnown = kept.some((flow) => flow.location.file === location.file && flow.location.line === location.line);
    if (!isKnown) byKind.set(kind, [...kept, { from, to, location, quoted }]);
  }
  return { flows: [...byKind.values()].flat(), cutShortIn: program.isCutShort ? file.path : undefined };
}

/** Whether a file holds either end of a flow that most code lacks. */
export function hasRareFlowEnd({ dialect, text }: CodeFile): boolean {
  if (dialect === "shell") return WORTH_READING.test(text);
  return (dialect === "javascript" || dialect === "python") && text.length < SMALL_TEXT && RARE_END.test(text);
}

export function kindOf({ from, to, quoted }: Omit<CodeFlow, "location">): string {
  return `${from} ${to} ${quoted}`;
}
