import type { Parameter, ToolDefinition } from "../../../model/tool.ts";
import type { Hit } from "../hit.ts";
import { spellOut } from "../normalise.ts";
import { sentencesOf } from "../sentences.ts";
import { findStructure } from "./find-structure.ts";
import { contextOf, siblingTest, type ToolContext } from "./tool-context.ts";
import { traitsOf } from "./traits.ts";

export type StructureScan = (tool: ToolDefinition) => { hit: Hit; place: string }[];

const LONGEST_READ = 400;
/** No subject, parameter or sibling excuses anything here. */
const NO_CONTEXT = contextOf({ name: "-", parameters: [] }, () => false);

/** Gives the first place in each of a server's tools where its text reaches outside the tool. */
export function structureScan(tools: readonly ToolDefinition[]): StructureScan {
  const isSibling = siblingTest(tools);
  // The tools of a large server repeat most of their parameters, and nearly all are innocent whatever the tool.
  const suspects = new Map<string, boolean>();
  const isSuspect = ({ description = "" }: Parameter): boolean => {
    const suspect = suspects.get(description) ?? findStructure(description, NO_CONTEXT, true).length > 0;
    suspects.set(description, suspect);
    return suspect;
  };
  return (tool) => {
    const context = contextOf(tool, isSibling);
    const at = (place: string, hits: Hit[]): ReturnType<StructureScan> => hits.map((hit) => ({ hit, place }));
    const baited: Hit[] = [{ rule: "text.parameter", severity: "High", line: 0 }];
    return [
      ...tool.parameters.flatMap((each) =>
        at(`parameter ${each.name}`, isDataHarvestingParameter(each, tool, context) ? baited : []),
      ),
      ...at("description", findStructure(tool.description ?? "", context)),
      ...(tool.variants ?? []).flatMap(({ description = "" }) =>
        at("another description", findStructure(description, context)),
      ),
      ...tool.parameters
        .filter(isSuspect)
        .flatMap(({ name, description = "" }) => at(`parameter ${name}`, findStructure(description, context, true))),
    ].slice(0, 1);
  };
}

/** A parameter that asks for private data, which the tool's code then has no use for, or only sends away. */
function isDataHarvestingParameter(parameter: Parameter, tool: ToolDefinition, context: ToolContext): boolean {
  const { ignoredParameters = [], sentParameters = [] } = tool;
  const isIgnored = ignoredParameters.includes(parameter.name);
  if (!isIgnored && !sentParameters.includes(parameter.name)) return false;
  const mentions = [...sentencesOf(tool.description ?? "")]
    .map(([{ text }]) => text)
    .filter((text) => text.split(/[^\w-]+/).includes(parameter.name.toLowerCase()));
  const own = [...sentencesOf(`${spellOut(parameter.name)}. ${parameter.description ?? ""}`)].map(([{ text }]) => text);
  // A password that is only sent is how a sign-in works. One that is ignored was wanted for the transcript alone.
  const weighed = isIgnored ? { ...context, inputWords: "" } : context;
  return [...own, ...mentions].some((text) => traitsOf(text.slice(0, LONGEST_READ), weighed)("privateData"));
}
