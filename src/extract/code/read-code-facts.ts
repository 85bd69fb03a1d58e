import type { CodeFacts, CodeFlow, CodeUse } from "../../model/code-facts.ts";
import type { Kind } from "../../model/scales.ts";
import { formatLocation } from "../../model/tool.ts";
import type { FileTree } from "../file-tree.ts";
import { readSkillClaims } from "../skill/read-skill.ts";
import { codeFiles } from "./code-files.ts";
import { credentialsIn, looksSecret } from "./credentials.ts";
import { readDependencies } from "./dependencies.ts";
import { flowsIn, hasRareFlowEnd, kindOf, type Traced } from "./flows/flows.ts";
import { joinedFiles, type SeenFile } from "./flows/joined-files.ts";
import { readInstallScripts } from "./install-scripts.ts";
import { readLicense } from "./license.ts";
import { USE_KINDS, useIn } from "./uses.ts";

// These lists are stored in every record. Places are capped per kind, so that a cap never hides a kind.
const MOST_PLACES = 5;
const MOST_CREDENTIALS = 40;
const MOST_DEPENDENCIES = 200;

/** What the files of a server or skill say about it, apart from its tools. Holds one file's text at a time. */
export function readCodeFacts(tree: FileTree, kind: Kind): CodeFacts {
  const claims = kind === "skill" ? readSkillClaims(tree) : undefined;
  const installScripts = readInstallScripts(tree, kind);
  const uses: CodeUse[] = [];
  const traces: Traced[] = [];
  const seen = new Map<string, SeenFile>();
  const credentials = new Set(claims?.variables.filter(looksSecret));
  for (const file of codeFiles(tree, kind, installScripts)) {
    const wanted = USE_KINDS.filter((each) => uses.filter((use) => use.kind === each).length < MOST_PLACES);
    uses.push(...wanted.flatMap((each) => useIn(file, each) ?? []));
    traces.push(flowsIn(file));
    if (file.line === undefined) seen.set(file.path, { dialect: file.dialect, hasRareFlowEnd: hasRareFlowEnd(file) });
    for (const name of credentialsIn(file)) credentials.add(name);
  }
  for (const file of joinedFiles(tree, seen)) traces.push(flowsIn(file));
  const untraced = [...new Set(traces.flatMap(({ cutShortIn }) => cutShortIn ?? []))];
  const dependencies = readDependencies(tree, kind);
  return {
    license: readLicense(tree, claims?.license),
    installScripts: [...new Set(installScripts.map(({ name }) => name))],
    dependencies: dependencies.slice(0, MOST_DEPENDENCIES),
    unlistedDependencies: dependencies.length > MOST_DEPENDENCIES ? dependencies.length - MOST_DEPENDENCIES : undefined,
    uses,
    flows: firstOfEachKind(traces.flatMap(({ flows }) => flows)),
    untraced: untraced.length > 0 ? untraced.slice(0, MOST_PLACES) : undefined,
    credentials: [...credentials].slice(0, MOST_CREDENTIALS).sort(),
  };
}

/** A place counts once, for the worst that is known of it: joined files may show where a download comes from. */
function firstOfEachKind(all: CodeFlow[]): CodeFlow[] {
  const placeOf = ({ location }: CodeFlow): string => formatLocation(location);
  const worse = new Set(all.filter(({ from }) => from.endsWith("-download")).map(placeOf));
  const kept = new Map<string, Map<string, CodeFlow>>();
  for (const flow of all.filter((each) => each.from !== "download" || !worse.has(placeOf(each)))) {
    const places = kept.get(kindOf(flow)) ?? new Map<string, CodeFlow>();
    if (places.size < MOST_PLACES) kept.set(kindOf(flow), places.set(placeOf(flow), flow));
  }
  return [...kept.values()].flatMap((places) => [...places.values()]);
}
