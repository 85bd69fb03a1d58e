import { construct } from "../../../engines/javascript/evaluate/classes.ts";
import { getMember } from "../../../engines/javascript/evaluate/members.ts";
import { loadModule } from "../../../engines/javascript/evaluate/modules.ts";
import { Closure, ObjectValue, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";
import { stemOf } from "../../../paths.ts";
import { partsOfObject } from "./definitions.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

/** A module that is a tool by its place: it exports a definition, a class, or a handler with `metadata` and `schema`. */
export function loadToolModule(recorder: ToolRecorder, path: string): void {
  const { evaluation } = recorder;
  const exports = loadModule(evaluation, { owner: evaluation.project.root, path });
  const exported = (key: string): Value => getMember(evaluation, exports, key);
  const tool = exports instanceof Closure ? exports : exported("default");
  const source = evaluation.sources.findLast((loaded) => loaded.path === path);
  if (!source) return;
  const site = { source, at: tool instanceof Closure ? tool.node.start : 0 };
  const fileName = stemOf(path);
  if (tool instanceof Unknown && tool.args?.[0] instanceof ObjectValue) {
    const parts = partsOfObject(evaluation, tool.args[0]);
    recorder.register({ ...parts, name: parts.name ?? fileName }, site);
  } else if (tool instanceof Closure && tool.node.kind === "class") {
    const parts = partsOfObject(evaluation, construct(evaluation, tool, [], site));
    if (parts.name !== undefined) recorder.register(parts, site);
  } else if (tool instanceof Closure) {
    const parts = partsOfObject(evaluation, exported("metadata") ?? evaluation.objectValue());
    recorder.register({ ...parts, name: parts.name ?? fileName, input: exported("schema") }, site);
  }
}
