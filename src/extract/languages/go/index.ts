import { invokeBlind } from "../../engines/machine/invoke.ts";
import { is } from "../../engines/machine/values.ts";
import type { FileTree } from "../../file-tree.ts";
import { Collector } from "../common/collector.ts";
import { followHandlers } from "../common/handlers/follow.ts";
import { attempt, reportUnreached, sweep } from "../common/sweep.ts";
import { withToolFiles } from "../common/tool-files.ts";
import type { Language, Reading } from "../language.ts";
import { handlerLanguage } from "./handlers/language.ts";
import { projectFactsOf } from "./project.ts";
import { Runtime } from "./runtime.ts";

export const go: Language = {
  name: "Go",
  owns: (path) => path.endsWith(".go"),
  read: async (tree) => readGo(tree),
};

function readGo(tree: FileTree): Reading {
  const collector = new Collector();
  const project = projectFactsOf(tree, collector);
  if (!project) return collector.reading();
  const { graph, roots, declarations } = project;
  const runtime = new Runtime(tree, project, collector);
  const { machine, packages, server, hooks } = runtime;
  machine.matters = (file, span) => graph.matters(file, span);
  for (const root of roots) {
    attempt(collector, root.unit, () => {
      const value = packages.valueOf(root);
      if (is(value, "closure") && root.keyword === "func") invokeBlind(machine, value);
    });
  }
  // Declaring a function is what puts it before the sweep.
  for (const declaration of [...declarations.values()].flat()) {
    const { unit } = declaration;
    if (graph.live.has(unit) && graph.matters(unit.file, unit))
      attempt(collector, unit, () => packages.valueOf(declaration));
  }
  sweep(machine, graph, collector);
  hooks.askAll();
  reportUnreached(machine, graph, collector);
  machine.renewBudget();
  attempt(collector, { file: "go.mod", line: 1 }, () => server.report(project));
  collector.isServer ||= (collector.isCutShort || collector.hasGaps) && project.seemsServer;
  const reading = collector.reading();
  const candidates = followHandlers(handlerLanguage(runtime, project), reading.candidates);
  return withToolFiles({ ...reading, candidates }, tree, go.owns);
}
