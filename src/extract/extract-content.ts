import type { CodeFacts } from "../model/code-facts.ts";
import type { Content, Manifest, Posture } from "../model/content.ts";
import { ScanFailure } from "../model/failure.ts";
import type { Gap } from "../model/gap.ts";
import { mergeNeeds } from "../model/need.ts";
import { endpointId } from "../model/server-json.ts";
import { escapedEntries } from "./archive/collector.ts";
import { readCodeFacts } from "./code/read-code-facts.ts";
import { requiredInputs } from "./code/required-inputs.ts";
import { type FileTree, withoutFiles } from "./file-tree.ts";
import { LANGUAGES } from "./languages/index.ts";
import { emptyReading, type Language, type ReadContext, type Reading } from "./languages/language.ts";
import { isInUnreadLanguage } from "./languages/unread.ts";
import { declaredNeeds } from "./manifest/declared-needs.ts";
import { missingCommands } from "./manifest/missing-commands.ts";
import { readManifest } from "./manifest/read-manifest.ts";
import { isSideFile } from "./paths.ts";
import { skillContent, withSkills } from "./skill/content.ts";
import { hasSkillManifest } from "./skill/read-skill.ts";
import { settleReadings } from "./tools/surface.ts";

/** Files that hold neither a server nor a skill. With `gaps`, that is only as far as they could be read. */
export interface NoContent {
  kind: "neither";
  gaps: (Gap | string)[];
}

const SHELL_SCRIPT = /\.(?:sh|ps1)$/;
const NAMES_MCP = /(?:^|[^a-z])mcp(?:[^a-z]|$)/i;
const SAYS_SERVER = /\b(?:mcp|model context protocol\)?)(?: \(mcp\))?[ -]server\b/i;

/** Reads what an artefact's files offer an agent. */
export async function extractContent(tree: FileTree, context: ReadContext): Promise<Content | NoContent> {
  // What a skill on disk points to outside its folder is the skill's, and no part of a server.
  const isOutside = (path: string): boolean => path.startsWith("../") && tree.has(path);
  const own = tree.paths.some(isOutside) ? withoutFiles(tree, isOutside) : tree;
  const readings: Reading[] = [];
  for (const language of LANGUAGES) readings.push(await readLanguage(language, own, context));
  const servers = readings.filter(({ isServer }) => isServer);
  const manifest = readManifest(tree);
  if (servers.length > 0) return withSkills(serverContent(own, manifest, servers), tree);
  if (claimsToServe(own, manifest)) return withSkills(serverContent(own, manifest, readings), tree);
  if (hasSkillManifest(tree)) return skillContent(tree);
  return { kind: "neither", gaps: [...readings.flatMap(({ gaps }) => gaps), ...escapedEntries(tree)] };
}

async function readLanguage(language: Language, tree: FileTree, context: ReadContext): Promise<Reading> {
  if (!tree.paths.some((path) => language.owns(path))) return emptyReading();
  try {
    return await language.read(tree, context);
  } catch (error) {
    // An upstream that is down fails the scan; a reader that trips over odd code only limits it.
    if (error instanceof ScanFailure) throw error;
    return { ...emptyReading(), gaps: [{ kind: "reader-failed", detail: language.name }] };
  }
}

/** A server whose code shows no sign of it, such as a launcher for a binary, is still a server with unknown tools. */
function claimsToServe(tree: FileTree, manifest: Manifest): boolean {
  if (manifest.mcpName) return true;
  // Many a skill has shell scripts, and speaks of the server that they call.
  const isSkill = hasSkillManifest(tree);
  const isProgram = (path: string): boolean => isInUnreadLanguage(path) || (!isSkill && SHELL_SCRIPT.test(path));
  const runnable = manifest.commands?.length || tree.paths.some((path) => isProgram(path) && !isSideFile(path));
  const names = [manifest.name ?? "", ...(manifest.commands ?? [])];
  const summary = manifest.description ?? manifest.readme?.slice(0, 400) ?? "";
  return Boolean(runnable) && (names.some((name) => NAMES_MCP.test(name)) || SAYS_SERVER.test(summary));
}

function serverContent(tree: FileTree, manifest: Manifest, readings: Reading[]): Content {
  const { tools, surface } = settleReadings(readings, escapedEntries(tree));
  const remotes = [...new Set(readings.flatMap((reading) => reading.remotes.map(endpointId)))].filter(
    (id) => id !== null,
  );
  const code = readCodeFacts(tree, "server");
  const needs = mergeNeeds(declaredNeeds(tree, manifest.publishedAs?.slice(0, 1) ?? []), requiredInputs(tree));
  return {
    kind: "server",
    surface: remotes.length > 0 ? { ...surface, remotes } : surface,
    posture: postureOf(code, surface.coverage === "unknown"),
    tools,
    texts: readings.flatMap(({ instructions }) => instructions),
    manifest: { ...manifest, missingCommands: missingCommands(tree) },
    code,
    needs: needs.length > 0 ? needs : undefined,
  };
}

function postureOf(code: CodeFacts, unread: boolean): Posture {
  if (code.credentials.length > 0) return { auth: "credentials" };
  return { auth: unread ? "unknown" : "none" };
}
