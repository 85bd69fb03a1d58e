import type { SourceLocation } from "../../../model/tool.ts";
import { runBody } from "../../engines/machine/execute.ts";
import type { FileTree } from "../../file-tree.ts";
import { Collector } from "../common/collector.ts";
import { followHandlers } from "../common/handlers/follow.ts";
import { attempt, reportUnreached, sweep } from "../common/sweep.ts";
import { withToolFiles } from "../common/tool-files.ts";
import type { Language, ReadContext, Reading } from "../language.ts";
import { unopened } from "../language.ts";
import { handlerLanguage } from "./handlers/language.ts";
import { moduleOf } from "./module-finder.ts";
import { projectFactsOf } from "./project.ts";
import { Runtime } from "./runtime.ts";
import { guessTools } from "./tool-classes.ts";
import { wrappedDependency } from "./wrapper.ts";

export const python: Language = {
  name: "Python",
  owns: (path) => path.endsWith(".py"),
  read: readThroughWrapper,
};

async function readThroughWrapper(tree: FileTree, context: ReadContext): Promise<Reading> {
  const own = readPython(tree);
  const wrapped = own.isServer ? undefined : wrappedDependency(tree);
  if (!wrapped) return own;
  const opened = await context.openDependency("pypi", wrapped.name, wrapped.range);
  if ("refused" in opened)
    return {
      ...own,
      isServer: true,
      gaps: [unopened(wrapped.name, opened)],
    };
  const inner = readPython(opened.tree);
  const within = (location: SourceLocation | undefined): SourceLocation | undefined =>
    location && { ...location, file: `${wrapped.name}/${location.file}` };
  return {
    ...inner,
    candidates: inner.candidates.map((tool) => ({
      ...tool,
      location: within(tool.location),
      effects: tool.effects?.map((effect) => ({
        ...effect,
        location: `${wrapped.name}/${effect.location}`,
        path: effect.path?.map((step) => `${wrapped.name}/${step}`),
      })),
    })),
    instructions: inner.instructions.map((text) => ({ ...text, location: within(text.location) })),
    gaps: inner.gaps.map((gap) => ({ ...gap, location: within(gap.location) })),
  };
}

function readPython(tree: FileTree): Reading {
  const collector = new Collector();
  const project = projectFactsOf(tree, collector);
  if (!project) return collector.reading();
  const { finder, paths, graph, answersList } = project;
  const runtime = new Runtime(tree, finder, collector);
  const { machine, modules, servers } = runtime;
  machine.matters = (file, span) => graph.matters(file, span);
  for (const file of paths) attempt(collector, { file, line: 1 }, () => modules.load(moduleOf(file)));
  for (const { definition, scope } of modules.programs) {
    machine.reached.add(definition);
    attempt(collector, { file: scope.file, line: definition.line }, () => runBody(machine, definition.body(), scope));
  }
  sweep(machine, graph, collector);
  servers.handlers.askAll();
  reportUnreached(machine, graph, collector);
  machine.renewBudget();
  attempt(collector, { file: paths[0] ?? "", line: 1 }, () => servers.report(answersList, () => guessTools(runtime)));
  collector.isServer ||= collector.isCutShort && project.seemsServer;
  const reading = collector.reading();
  const candidates = followHandlers(handlerLanguage(runtime), reading.candidates);
  return withToolFiles({ ...reading, candidates }, tree, python.owns);
}
