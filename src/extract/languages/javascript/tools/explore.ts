import { asStrings } from "../../../../model/json.ts";
import { handOn } from "../../../engines/javascript/evaluate/expressions.ts";
import { entriesOf } from "../../../engines/javascript/evaluate/members.ts";
import { loadModule } from "../../../engines/javascript/evaluate/modules.ts";
import { ObjectValue } from "../../../engines/javascript/evaluate/values.ts";
import { entryPointsOf } from "../../../engines/javascript/project/entry-points.ts";
import { isSourceFile } from "../../../engines/javascript/project/package.ts";
import { findFile, locateAbsolute, resolveModule } from "../../../engines/javascript/project/resolve.ts";
import { isSideFile } from "../../../paths.ts";
import { attempt, beginStage } from "./budget.ts";
import { MARKS } from "./marks.ts";
import { wordsIn } from "./relays.ts";
import { runSweptCode, sweep } from "./sweep.ts";
import { loadToolModule } from "./tool-modules.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

const LAZY_IMPORT = /\b(?:import|require)\(\s{0,40}["'`](\.[^"'`\n]{1,200})["'`]/g;
const BUILT = /(?:^|\/)(?:dist|build|out)\//;

export interface Exploration {
  /** Whether a server is set up by merely running the code, as opposed to being offered to its importers. */
  runsServer: boolean;
  hasProgram: boolean;
}

/** Evaluates the artefact from its entry points, and widens the search only while no tools are found. */
export function explore(recorder: ToolRecorder): Exploration {
  const { programs, libraries, workspaces, mentioned, toolModules } = entryPointsOf(recorder.evaluation.project.root);
  start(recorder, programs);
  for (const path of toolModules) attempt(recorder.evaluation, { file: path }, () => loadToolModule(recorder, path));
  sweep(recorder);
  let runsServer = recorder.served !== undefined || recorder.hasTools;
  for (const paths of [libraries, workspaces, mentioned, undefined]) {
    if (recorder.hasTools) break;
    const { served } = recorder;
    start(recorder, paths ?? unloadedFiles(recorder, [...MARKS.registration, ...MARKS.listing]));
    runsServer ||= recorder.served !== served || recorder.hasTools;
    sweep(recorder);
  }
  startChildren(recorder);
  followLazyImports(recorder, MARKS.registration);
  return { runsServer, hasProgram: programs.length > 0 };
}

/** With the way to the list lost, what is defined like a tool is the best guide to what is served. */
export function searchForDefinitions(recorder: ToolRecorder): void {
  const defining = unloadedFiles(recorder, MARKS.definition).filter((path) => /tool/i.test(path));
  start(recorder, defining);
  runSweptCode(recorder);
}

/** Runs files as entry points: whoever starts one may call what it exports. */
function start({ evaluation }: ToolRecorder, paths: string[]): void {
  beginStage(evaluation);
  for (const path of paths) {
    attempt(evaluation, { file: path }, () => {
      const exports = handOn(loadModule(evaluation, { owner: evaluation.project.root, path }));
      if (exports instanceof ObjectValue) for (const [, value] of entriesOf(evaluation, exports).pairs) handOn(value);
    });
  }
  beginStage(evaluation);
}

/** The artefact's own files that hold such marks and were not loaded. Of source and built copies, one is enough. */
export function unloadedFiles({ evaluation }: ToolRecorder, marks: RegExp[]): string[] {
  const { root } = evaluation.project;
  const marked = root.ownSourceFiles().filter((path) => {
    const text = evaluation.modules.has(path) ? "" : root.tree.text(path);
    // A file that was skipped might hold anything, and trying to load it reports that.
    return text === undefined || marks.some((mark) => text.search(mark) >= 0);
  });
  const usesBuild = evaluation.sources.some(({ owner, path }) => owner === root && BUILT.test(path));
  const preferred = marked.filter((path) => BUILT.test(path) === usesBuild);
  return preferred.length > 0 || usesBuild ? preferred : marked;
}

/** A command may run the server as a process of its own, from another of the artefact's files. */
function startChildren(recorder: ToolRecorder): void {
  const { project, modules } = recorder.evaluation;
  const words = recorder.launches.flatMap(({ value }) => value.flatMap(wordsIn));
  const paths = asStrings(words.map((word) => findFile(project.root, locateAbsolute(project, word)?.path ?? null)));
  const waiting = paths.filter((path) => isSourceFile(path) && !isSideFile(path) && !modules.has(path));
  if (waiting.length === 0) return;
  start(recorder, waiting);
  sweep(recorder);
}

/** A function that was not run may import more code, and so may an import whose specifier is not known. */
export function followLazyImports(recorder: ToolRecorder, marks: RegExp[]): void {
  const { evaluation } = recorder;
  const { project, sources, modules } = evaluation;
  const own = sources.filter(({ owner }) => owner === project.root);
  const named = own.flatMap((source) =>
    Array.from(
      source.text.matchAll(LAZY_IMPORT),
      ([, specifier = ""]) => resolveModule(project, source, specifier)?.path,
    ),
  );
  const waiting = asStrings(named).filter((path) => !modules.has(path));
  const isBlind = evaluation.blindImports.some(({ source }) => source.owner === project.root && !source.isBundle);
  if (waiting.length === 0 && !isBlind) return;
  const registering = unloadedFiles(recorder, marks);
  if (registering.length === 0) return;
  start(recorder, [...waiting, ...(isBlind ? registering : [])]);
  sweep(recorder);
}
