import { extractContent } from "../../extract/extract-content.ts";
import { type FileTree, subtree, withoutFiles } from "../../extract/file-tree.ts";
import type { ReadContext } from "../../extract/languages/language.ts";
import { baseName, folderOf } from "../../extract/paths.ts";
import { hasSkillManifest } from "../../extract/skill/read-skill.ts";
import type { Content } from "../../model/content.ts";
import { splitId, toId } from "../../model/identifier.ts";
import { counted } from "../../model/text.ts";
import { readContent } from "../content/read-content.ts";
import type { Absent, ScanContext } from "../outcome.ts";
import { isAbsent } from "../outcome.ts";
import { absent } from "../scan-job.ts";
import { isOwnManifest } from "./published-names.ts";
import { IN_WORKSPACE, siblingNamed, type Workspace } from "./workspace.ts";

const MOST_MEMBERS = 1000;
/** Beyond this many, a manifest is taken at its word, and each member's own scan settles what it is. */
const MOST_CONFIRMED = 12;

const SKILL_MANIFEST = /^(?:skills?\.md|(?:prx-)?skill\.toml)$/i;
/** Cargo, Maven and .NET projects are left out: one server usually spans several of them. */
const SERVER_MANIFEST = /^(?:package\.json|pyproject\.toml|go\.mod|server\.json|mcp\.json)$/;
const MENTIONS_MCP = /mcp|modelcontextprotocol/i;
/** Skills for those who work on the repository, as in `.claude/skills`. They count only when it holds nothing else. */
const FOR_CONTRIBUTORS = /^\.[^/]+\/skills\//;

export interface RepositoryReading {
  content: Content | Absent;
  /** Identifiers of the servers and skills in folders of their own. */
  members: string[];
}

/** Reads a repository or one of its folders. Servers and skills further in get records of their own, and lend it nothing. */
export async function readWithMembers(
  id: string,
  tree: FileTree,
  context: ScanContext,
  workspace?: Workspace,
): Promise<RepositoryReading> {
  const skills = foldersWith(tree, SKILL_MANIFEST).filter((folder) => hasSkillManifest(subtree(tree, folder)));
  const servers = await serverFolders(tree, skills);
  const folders = [...servers, ...skills];
  // An agent is given a skill's whole folder, so nothing in one is left out.
  const own = hasSkillManifest(tree) ? tree : withoutFiles(tree, (path) => isUnder(path, folders));
  const content = await readContent(own, context, workspace ?? (async () => tree));
  const offered = skills.filter((folder) => !servers.includes(folder) && !FOR_CONTRIBUTORS.test(folder));
  const listed = offered.length + servers.length > 0 || !isAbsent(content) ? offered : skills;
  const members = [...servers, ...listed].flatMap((folder) => toId("github", `${splitId(id).name}/${folder}`) ?? []);
  const isShell = isAbsent(content) || (content.kind === "server" && content.tools.length === 0 && servers.length > 0);
  if (!isShell || members.length === 0) return { content, members };
  const held = [
    servers.length > 0 && counted(servers.length, "server"),
    listed.length > 0 && counted(listed.length, "skill"),
  ];
  const message = `It is not itself a server or skill, but holds ${held.filter(Boolean).join(" and ")}.`;
  return { content: absent("not-a-server", message, members), members };
}

/** Whether a repository with these files may have members. */
export function hasInnerManifest(paths: readonly string[]): boolean {
  const isManifest = (name: string): boolean => SKILL_MANIFEST.test(name) || SERVER_MANIFEST.test(name);
  return paths.some((path) => path.includes("/") && isManifest(baseName(path)) && isOwnManifest(path));
}

function foldersWith(tree: FileTree, name: RegExp, fits: (path: string) => boolean = () => true): string[] {
  const manifests = tree.paths.filter(
    (path) => path.includes("/") && name.test(baseName(path)) && isOwnManifest(path) && fits(path),
  );
  return [...new Set(manifests.map(folderOf))].slice(0, MOST_MEMBERS);
}

async function serverFolders(tree: FileTree, skills: string[]): Promise<string[]> {
  const mentionsMcp = (path: string): boolean => {
    const text = tree.text(path);
    // An mcp.json is more often a client's list of other people's servers.
    return (
      text === undefined ||
      (MENTIONS_MCP.test(text) && !(baseName(path) === "mcp.json" && /"(?:mcpS|s)ervers"/.test(text)))
    );
  };
  const candidates = foldersWith(tree, SERVER_MANIFEST, mentionsMcp).filter((folder) => !isUnder(folder, skills));
  if (candidates.length > MOST_CONFIRMED) return candidates;
  const servers: string[] = [];
  for (const folder of candidates) {
    const read = await extractContent(subtree(tree, folder), siblingsOnly(tree));
    // A private package that only sounds like a server is usually a test harness.
    if (read.kind === "server" && (read.tools.length > 0 || read.manifest.publishedAs?.length)) servers.push(folder);
  }
  return servers;
}

function siblingsOnly(repository: FileTree): ReadContext {
  return {
    openDependency: async (ecosystem, name) => {
      const tree = siblingNamed(repository, ecosystem, name);
      return tree ? { tree, version: IN_WORKSPACE } : { refused: "it is not opened here" };
    },
  };
}

function isUnder(path: string, folders: string[]): boolean {
  return folders.some((folder) => path.startsWith(`${folder}/`));
}
