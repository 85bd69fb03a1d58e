import { createHash } from "node:crypto";
import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { LIMITS, megabytes } from "../../../extract/archive/limits.ts";
import { type Archive, readArchive, sniffFormat } from "../../../extract/archive/read-archive.ts";
import { type FileTree, subtree } from "../../../extract/file-tree.ts";
import { collectionContent } from "../../../extract/skill/collection.ts";
import { skillContent } from "../../../extract/skill/content.ts";
import { entriesIn } from "../../../extract/skill/entries.ts";
import type { Content } from "../../../model/content.ts";
import { decodeText } from "../../../model/decode-text.ts";
import { asObject, asString } from "../../../model/json.ts";
import { INSTRUCTION_FILE, RUNS_FILE } from "../../../model/plugin-layout.ts";
import { plainText } from "../../../model/text.ts";
import { readContent } from "../../../scan/content/read-content.ts";
import { contentOfToolList } from "../../../scan/content/saved-list.ts";
import type { ScanContext, ScanOutcome } from "../../../scan/outcome.ts";
import { isAbsent } from "../../../scan/outcome.ts";
import type { Workspace } from "../../../scan/repository/workspace.ts";
import { localEvidence } from "../../../scan/scanners/local.ts";
import { CommandFailure } from "../../command.ts";
import { localWorkspace } from "./local-workspace.ts";
import { parseSavedList } from "./parse-saved-list.ts";
import { withStartedServers } from "./plugin-servers.ts";
import { isPrivateDependency } from "./private-dependencies.ts";
import { readFolder } from "./read-folder.ts";
import { readSkillOnDisk } from "./read-skill.ts";
import { skillPath } from "./skill-path.ts";

interface ScanPathOptions {
  /** Only a folder's own files are copied, so only those are read, and it must be one server or skill. */
  toInstall?: boolean;
}

/** Scans a folder, an archive, a skill that is one file, or a saved `tools/list` result. */
export async function scanPath(
  typed: string,
  given: ScanContext,
  { toInstall = false }: ScanPathOptions = {},
): Promise<ScanOutcome> {
  const context: ScanContext = {
    ...given,
    isPrivate: (ecosystem, name) => isPrivateDependency(typed, ecosystem, name),
  };
  try {
    const path = resolve(statSync(typed).isFile() ? skillPath(typed) : typed);
    const id = `local:${plainText(basename(path), 100)}`;
    const stats = statSync(path);
    if (stats.isDirectory() && toInstall) return await scanOwnFiles(id, await readFolder(path), context);
    if (stats.isDirectory()) return await scanFiles(id, await readAnyFolder(path), context, localWorkspace(path));
    const format = stats.isFile() ? sniffFormat(firstBytes(path)) : undefined;
    if (!format && isSkillFile(path)) {
      const { tree, digest } = await readSkillOnDisk(path);
      return scanned(id, digest, await skillContent(tree, [basename(path)]), context);
    }
    if (!format) return scanToolList(id, path, context);
    const { tree, digest } = await readArchive(createReadStream(path), { format });
    return await scanFiles(id, { tree: withoutWrapper(tree), digest }, context);
  } catch (error) {
    const { code, syscall } = asObject(error);
    throw syscall ? new CommandFailure("unreadable", `${typed} could not be read (${asString(code)}).`) : error;
  }
}

/** An agent follows a skill's links and pointers. A server's are not followed, so that only its own files are opened. */
async function readAnyFolder(path: string): Promise<Archive> {
  const folder = await readFolder(path);
  const leadsToSkills = folder.tree.skipped.some((each) => /(?:^|\/)skills(?:\/|$)/.test(each.path));
  return leadsToSkills || entriesIn(folder.tree, true).length > 0 ? readSkillOnDisk(path) : folder;
}

/** A tool list is JSON under any name, and no prompt starts as JSON does. */
function isSkillFile(path: string): boolean {
  if (RUNS_FILE.test(path) || basename(path) === "plugin.json") return true;
  return INSTRUCTION_FILE.test(path) && !/^\s*(?:\[\s*)?\{\s*"/.test(decodeText(firstBytes(path)));
}

async function scanFiles(
  id: string,
  { tree, digest }: Archive,
  context: ScanContext,
  workspace?: Workspace,
): Promise<ScanOutcome> {
  const read = await readContent(tree, context, workspace);
  const gaps = isAbsent(read) && read.reason === "not-readable" ? [read.message] : [];
  const content = isAbsent(read) ? ((await collectionContent(tree, gaps)) ?? read) : read;
  return isAbsent(content) ? content : scanned(id, digest, withStartedServers(content, tree), context);
}

async function scanOwnFiles(id: string, { tree, digest }: Archive, context: ScanContext): Promise<ScanOutcome> {
  const content = await readContent(tree, context);
  return isAbsent(content) ? content : scanned(id, digest, content, context);
}

function scanned(id: string, digest: string, content: Content, { now }: ScanContext): ScanOutcome {
  return { status: "scanned", current: true, evidence: localEvidence(id, digest, content, now) };
}

function scanToolList(id: string, path: string, { now }: ScanContext): ScanOutcome {
  if (statSync(path).size > LIMITS.heldBytes) {
    throw new CommandFailure("too-large", `The file is no archive, and is over ${megabytes(LIMITS.heldBytes)}.`);
  }
  const bytes = readFileSync(path);
  const content = contentOfToolList(parseSavedList(decodeText(bytes)));
  if (!content)
    throw new CommandFailure("bad-input", 'The file is JSON, but has no "tools" list as a tools/list result does.');
  const digest = `sha256-${createHash("sha256").update(bytes).digest("base64")}`;
  return { status: "scanned", current: true, evidence: localEvidence(id, digest, content, now) };
}

function firstBytes(path: string): Uint8Array {
  const start = new Uint8Array(512);
  const file = openSync(path, "r");
  try {
    readSync(file, start);
    return start;
  } finally {
    closeSync(file);
  }
}

/** Most archives put everything in one folder. An entry that escapes must stay on the tree's account. */
function withoutWrapper(tree: FileTree): FileTree {
  const [top = ""] = tree.paths[0]?.split("/") ?? [];
  if (!tree.paths.every((path) => path.startsWith(`${top}/`))) return tree;
  const inner = subtree(tree, top);
  return { ...inner, skipped: [...inner.skipped, ...tree.skipped.filter(({ path }) => !path.startsWith(`${top}/`))] };
}
