import type { Content } from "../../model/content.ts";
import { plainText } from "../../model/text.ts";
import type { FileTree } from "../file-tree.ts";
import { LANGUAGES } from "../languages/index.ts";
import { isInUnreadLanguage } from "../languages/unread.ts";
import { isSideFile } from "../paths.ts";
import { skillContent } from "./content.ts";
import { entriesIn, reachedFrom } from "./entries.ts";

const TOOLING = /(?:^|\/)\.[^/]+\/|^(?:hooks|scripts)\//;

/**
 * A plugin, a marketplace or any other folder of skills, as one. Undefined if a client would load nothing from it.
 * `gaps` are what kept the search for a server in it from being whole.
 */
export async function collectionContent(tree: FileTree, gaps: string[]): Promise<Content | undefined> {
  const entries = entriesIn(tree, true);
  if (entries.length === 0) return undefined;
  const reached = reachedFrom(tree, entries);
  const program = programBeside(tree, reached);
  const unjudged = program && `It also holds a program, with ${plainText(program)}, which was not judged as a server.`;
  return skillContent(reached, entries, unjudged ? [unjudged, ...gaps] : gaps);
}

/**
 * A clean verdict on an agent's files must not pass for one on the code around them. Where they are only a project's
 * own, such as `.claude/commands`, any program is what was asked about. Beside skills that are on offer, only one that
 * could be a server without our seeing it.
 */
function programBeside(tree: FileTree, reached: FileTree): string | undefined {
  const own = tree.paths.filter((path) => !isSideFile(path) && !TOOLING.test(path));
  if (entriesIn(tree).length > 0) return own.find((path) => isInUnreadLanguage(path) && !reached.has(path));
  return own.find((path) => isInUnreadLanguage(path) || LANGUAGES.some((language) => language.owns(path)));
}
