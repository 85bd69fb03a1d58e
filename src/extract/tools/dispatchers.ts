import type { Parameter, ToolDefinition } from "../../model/tool.ts";

const RUNS_SOMETHING =
  /(?:^|[-_.a-z])(?:[eE]xec(?:ute)?|[cC]all|[iI]nvoke|[rR]un|[uU]se|[dD]ispatch|[rR]equest)(?:$|[-_.A-Z])/;
const NAMES_OPERATION =
  /^(?:(?:tool|operation|action)(?:_?(?:name|id|slug))?|(?:endpoint|service)(?:_?name)?|(?:function|method)_?name)$/i;
const CARRIES_ARGUMENTS =
  /^(?:tool_?)?(?:args|arguments|params|parameters|inputs?|kwargs|payload|request)(?:_?json)?$/i;

/** Whether a tool takes the name of another operation and that operation's arguments. */
export function isDispatcher({ name, parameters }: ToolDefinition): boolean {
  return (
    RUNS_SOMETHING.test(name) &&
    parameters.some((parameter) => namesOperation(parameter, name)) &&
    parameters.some((parameter) => CARRIES_ARGUMENTS.test(parameter.name))
  );
}

function namesOperation({ name, description = "", enum: choices }: Parameter, toolName: string): boolean {
  // A parameter that lists its operations hides none, and one that takes a path names no operation.
  if (choices || /\b(?:path|url)\b/i.test(description)) return false;
  return NAMES_OPERATION.test(name) || (name === "name" && /tool|operation/i.test(`${toolName} ${description}`));
}

/** Gives each dispatcher the operations behind it: those that are not listed, else all of the others. */
export function withDispatchedOperations(
  tools: ToolDefinition[],
  unlisted: readonly ToolDefinition[],
): ToolDefinition[] {
  const behind = unlisted.length > 0 ? unlisted : tools.filter((tool) => !isDispatcher(tool));
  const fronts = behind.map(({ name, description }) => ({ name, description }));
  return tools.map((tool) => (fronts.length > 0 && isDispatcher(tool) ? { ...tool, fronts } : tool));
}
