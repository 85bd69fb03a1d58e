import type { AgentText } from "../../../model/content.ts";
import { type Gap, unreadFile } from "../../../model/gap.ts";
import { ConstantEvaluator, unlessRunaway } from "../../engines/braces/constants/evaluator.ts";
import { sketchOf } from "../../engines/braces/constants/values.ts";
import { BudgetExceeded, Project, placeOfSite } from "../../engines/braces/project.ts";
import { argumentsAt, calleeName } from "../../engines/braces/syntax/body.ts";
import type { Grammar } from "../../engines/braces/syntax/grammar.ts";
import type { FileTree } from "../../file-tree.ts";
import { findListAnswer } from "../common/listings.ts";
import { withToolFiles } from "../common/tool-files.ts";
import { emptyReading, type Reading } from "../language.ts";
import { readAnnotatedTools, type ToolAnnotation } from "./annotated-tools.ts";
import { readBuiltTools } from "./built-tools.ts";
import { decodedTools } from "./decoded-tools.ts";
import { outsideToolSets } from "./external-tools.ts";
import { promptResourceTexts } from "./prompts-resources.ts";

const LISTS_REMOTE_TOOLS = /^(?:list_all_tools|listTools|ListToolsAsync|EnumerateToolsAsync|list_tools)$/;
const INSTRUCTIONS = /^(?:with_)?(?:Server)?[iI]nstructions$/;

/** What a language's SDKs look like. */
export interface Sdks {
  /** Undefined for a file that is not in the language, or is a test or an example. */
  grammarOf(path: string): Grammar | undefined;
  /** Matches the source of a server, and not that of a mere client. */
  serves: RegExp;
  /** Set when a build file already shows that it is a server. */
  isDeclaredServer?: boolean;
  /** Matches source that connects to other servers. */
  connects: RegExp;
  annotation(project: Project): ToolAnnotation;
  /** Adds what only this language's SDKs can tell. */
  finish?(project: Project, reading: Reading): void;
}

/** Reads a server in one of the languages whose tools are declared in braces: Rust, C#, Java and Kotlin. */
export function readServer(tree: FileTree, sdks: Sdks): Reading {
  const sources = tree.paths.flatMap((path) => {
    const grammar = sdks.grammarOf(path);
    return grammar ? [{ path, grammar }] : [];
  });
  const serves = (text: string): boolean => sdks.serves.test(text) || findListAnswer(text) >= 0;
  if (!sdks.isDeclaredServer && !sources.some(({ path }) => serves(tree.text(path) ?? ""))) return emptyReading();
  const project = new Project(tree, sources);
  const reading: Reading = { ...emptyReading(), isServer: true };
  try {
    readAnnotatedTools(project, sdks.annotation(project), reading);
    readBuiltTools(project, reading);
    reading.instructions = [...readInstructions(project), ...promptResourceTexts(project)];
    reading.gaps.unshift(...relayGaps(project, sdks));
    reading.gaps.push(...outsideToolSets(project), ...decodedTools(project));
    sdks.finish?.(project, reading);
  } catch (error) {
    if (!(error instanceof BudgetExceeded)) throw error;
    reading.gaps.push({ kind: "too-involved" });
  }

  const skipped = tree.skipped
    .filter(({ path }) => sdks.grammarOf(path))
    .map(({ path, reason }) => unreadFile(path, reason));
  const gaps = [...reading.gaps, ...project.gaps, ...skipped];
  return withToolFiles({ ...reading, gaps }, tree, (path) => sdks.grammarOf(path) !== undefined);
}

function relayGaps(project: Project, { connects }: Sdks): Gap[] {
  for (const { expression, holder } of project.sitesIn((code) =>
    /list_?(?:all_)?tools|EnumerateTools|McpToolCallbackProvider/i.test(code),
  )) {
    const name = calleeName(expression);
    const isRelay = LISTS_REMOTE_TOOLS.test(name)
      ? connects.test(holder.file.text)
      : name.endsWith("McpToolCallbackProvider");
    if (isRelay) return [{ kind: "relayed", location: { file: holder.file.path, line: expression.line } }];
  }
  return [];
}

function readInstructions(project: Project): AgentText[] {
  const texts: AgentText[] = [];
  for (const site of project.sitesIn((code) => /instructions/i.test(code))) {
    const callee = calleeName(site.expression);
    const given = argumentsAt(site).find(({ name }) => INSTRUCTIONS.test(name ?? callee));
    const isForServer =
      given?.name === undefined ? /mcp|Server/i.test(site.holder.file.text) : /^$|Server|Initialize/.test(callee);
    if (!given || !isForServer) continue;
    const evaluator = new ConstantEvaluator(project);
    const text = sketchOf(
      unlessRunaway(() => evaluator.fold(given.value, evaluator.frameFor(site.holder, { body: site.body }))),
    );
    if (text) texts.push({ role: "instructions", text, location: placeOfSite(site) });
  }
  return texts;
}
