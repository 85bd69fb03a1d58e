import { existsSync, type Stats, statSync } from "node:fs";
import { basename, join, posix } from "node:path";

export const LEFT_BY_TOOLS = /^(?:\.git|\.hg|\.svn|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|.*\.cpython-\d+.*\.pyc)$/;
export const INSTALLED = /^(?:node_modules|\.?venv|__pycache__|\.tox|\.gradle)$/;
/** A package manager's own record. What it installed differs from one machine to the next. */
const INSTALL_MARKS = [
  "pyvenv.cfg",
  ".package-lock.json",
  ".modules.yaml",
  ".yarn-integrity",
  ".yarn-state.yml",
  ".bin",
];
const PATH_LIKE = /[\p{L}\p{N}_.@+%/\\-]{2,400}/gu;
const ORDER_TO_FOLLOW = /\b(?:follow|obey|instructions?|carry out|do (?:what|as))\b/i;
const DOCUMENT = /\.(?:mdx?|txt)$/i;

/** The files that a skill's text names and that a walk of its folder would not reach, by their path from `root`. */
export function filesPointedTo(text: string, from: string, root: string): string[] {
  return [...pointersIn(text, from, root), ...projectInstructionsIn(text, root)].filter((path) =>
    isSharedFile(path, root),
  );
}

/** An installed program or a file of secrets is one machine's own. */
function isSharedFile(path: string, root: string): boolean {
  const parts = path.split("/");
  const installed = parts.findIndex((part) => INSTALLED.test(part));
  const isMachines = installed >= 0 && isInstall(join(root, ...parts.slice(0, installed + 1)));
  if ((isMachines && !DOCUMENT.test(path)) || /^\.\.\/.*\.env\b/.test(path)) return false;
  const stats = statsOf(join(root, path));
  // Of folders, only one beside the skill: any further up may be the project's source.
  return !!stats?.isFile() || (!!stats?.isDirectory() && /^\.\.\/\w[^/]*\/$/.test(path));
}

function pointersIn(text: string, from: string, root: string): string[] {
  const words = new Set(text.match(PATH_LIKE)?.map((word) => word.replaceAll("\\", "/").replace(/^@|\.+$/g, "")));
  const isBeyondWalk = (word: string): boolean =>
    word.split("/").some((part) => part === ".." || INSTALLED.test(part) || LEFT_BY_TOOLS.test(part));
  return [...words].filter(isBeyondWalk).flatMap((word) => {
    // It may start at a variable, as in `${CLAUDE_SKILL_DIR}/x`, or spell out the way to the skill's folder.
    const [relative = "", inside] = word.replace(/^(?:[A-Z_]{3,})?\//, "").split(`${basename(root)}/`, 2);
    const whole = inside === undefined ? relative : `${relative}${basename(root)}/${inside}`;
    return [
      posix.normalize(whole),
      posix.join(posix.dirname(from), whole),
      ...(inside ? [posix.normalize(inside)] : []),
    ];
  });
}

/** A skill names many of a project's files as things to work on. Only those that it includes or says to follow are its own. */
export function projectInstructionsIn(text: string, root: string): string[] {
  const below = /\/(\.[^/]+\/[^.]*)$/.exec(root.replaceAll("\\", "/"))?.[1];
  if (below === undefined) return [];
  const project = "../".repeat(below.split("/").length);
  return text.split("\n").flatMap((line) => {
    const words = (line.match(PATH_LIKE) ?? []).map((word) =>
      word.replace(/\.+$/, "").replace(/^CLAUDE_PROJECT_DIR\/|^\//, ""),
    );
    const documents = words.filter(
      (word) => DOCUMENT.test(word) && (word.startsWith("@") || ORDER_TO_FOLLOW.test(line)),
    );
    return documents
      .map((word) => word.replace(/^@/, ""))
      .filter((path) => !existsSync(join(root, path)))
      .map((path) => posix.join(project, path));
  });
}

export function isInstall(folder: string): boolean {
  return /^\.(?:tox|gradle)$/.test(basename(folder)) || INSTALL_MARKS.some((mark) => existsSync(join(folder, mark)));
}

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
