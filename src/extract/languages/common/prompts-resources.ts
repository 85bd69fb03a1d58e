import type { AgentText } from "../../../model/content.ts";
import type { SourceLocation } from "../../../model/tool.ts";

/** Besides tools, a server offers prompts and resources, whose names and descriptions reach the model too. */
export type PromptResourceRole = Extract<AgentText["role"], "prompt" | "resource">;

/** A single plain word, such as a name or a media type, cannot carry an instruction. */
const PLAIN_WORD = /^[\w$#./:{}+…-]{0,60}$/;

export function roleOf(name: string): PromptResourceRole {
  return /resource|template/i.test(name) ? "resource" : "prompt";
}

export function promptResourceText(
  role: PromptResourceRole,
  strings: readonly string[],
  location: SourceLocation,
): AgentText[] {
  const text = [...new Set(strings)].filter((each) => !PLAIN_WORD.test(each)).join("\n");
  return text ? [{ role, text, location }] : [];
}
