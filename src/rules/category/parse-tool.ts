import { isDangerous } from "../../model/scales.ts";
import type { ToolDefinition } from "../../model/tool.ts";
import { type Description, readDescription } from "./read-description.ts";
import { readName } from "./read-name.ts";
import type { Reading } from "./reading.ts";
import { VERBS } from "./vocabulary/verbs.ts";
import { wordsOfName } from "./words.ts";

/** A tool with what its name and description were found to say. */
export interface ParsedTool {
  tool: ToolDefinition;
  nameWords: string[];
  name?: Reading;
  description: Description;
}

const NAMESPACED = /^(.+(?=--|__|[.:/])|.+[vV]\d{1,4}(?=[-_A-Z]))[-_.:/]*(.+)$/;
const LONGEST_NAME = 200;

export function parseTool(tool: ToolDefinition): ParsedTool {
  const nameWords = wordsOfName(withoutForeignPrefix(withoutNamespace(tool.name)));
  const description = readDescription(tool.description || tool.annotations?.title, tool.name);
  return { tool, nameWords, name: readName(nameWords), description };
}

/** In `AcmeVerifyV2--DeleteList` the verb comes after the product's name. A dangerous prefix is never dropped. */
function withoutNamespace(name: string): string {
  const [, prefix = "", rest = ""] = NAMESPACED.exec(name.slice(0, LONGEST_NAME)) ?? [];
  const [verb = "", object] = wordsOfName(rest);
  const prefixWords = wordsOfName(prefix);
  const before = readName(prefixWords);
  if (!VERBS.get(verb)?.firm || !object || !before || isDangerous(before.category)) return name;
  return VERBS.get(prefixWords[0] ?? "")?.firm && prefixWords.length > 1 && !/\d$/.test(prefix) ? name : rest;
}

/** A product may be named with another language's verb, and its tools in English: `envia_list_orders`. */
function withoutForeignPrefix(name: string): string {
  const [, prefix = "", verb = ""] = /^([a-z]{1,20})[-_]([a-z]{1,20})[-_]/.exec(name) ?? [];
  const [translated = prefix] = wordsOfName(prefix);
  const isProduct = translated !== prefix && VERBS.get(translated)?.category !== "Destructive";
  return isProduct && (VERBS.get(verb)?.firm || verb === "check") ? name.slice(prefix.length + 1) : name;
}
