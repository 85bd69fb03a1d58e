import type { Kind } from "../../model/scales.ts";
import type { FileTree } from "../file-tree.ts";
import { baseName, isSideFile } from "../paths.ts";
import { isText } from "../skill/skill-files.ts";
import type { InstallScript } from "./install-scripts.ts";

/** `prose` is any other text of a skill: an agent may be told to run what it holds. */
export type Dialect = "javascript" | "python" | "go" | "rust" | "csharp" | "jvm" | "script" | "shell" | "prose";

export interface CodeFile {
  path: string;
  dialect: Dialect;
  text: string;
  /** For a command taken out of a manifest: the line that it stood on. */
  line?: number;
  /** For several files that are read as one text: where each starts in it. */
  parts?: { path: string; start: number }[];
}

const EXTENSIONS: [RegExp, Dialect][] = [
  [/\.[cm]?[jt]sx?$/i, "javascript"],
  [/\.(?:pyw?|pth)$/i, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.csx?$/, "csharp"],
  [/\.(?:java|kts?)$/, "jvm"],
  [/\.(?:rb|pl|php)$/i, "script"],
  [/\.(?:(?:ba|z|fi)?sh|command|psm?1|bat|cmd)$/i, "shell"],
];
const INTERPRETERS: [RegExp, Dialect][] = [
  [/^#!.*\b(?:node|deno|bun|tsx)\b/, "javascript"],
  [/^#!.*\b(?:python[\d.]*|uv)\b/, "python"],
  [/^#!.*\b(?:ruby|perl|php)\b/, "script"],
  [/^#!/, "shell"],
];
const TYPE_DECLARATION = /\.d\.[cm]?ts$/;
const DEV_FOLDERS = /(?:^|\/)(?:\.github|\.devcontainer|\.husky|docs?)\//;

/**
 * Every file of a skill, since the agent may be sent to any of them. Of a server, the code that runs for its user:
 * tests are left out unless an install script names them, because they hold attacks on purpose.
 */
export function* codeFiles(tree: FileTree, kind: Kind, installScripts: InstallScript[]): Generator<CodeFile> {
  const commands = installScripts.flatMap(({ command }) => command ?? []);
  yield* commands;
  const runsOnInstall = (path: string): boolean => commands.some(({ text }) => text.includes(path));
  for (const path of tree.paths) {
    const isAside = isSideFile(path) || DEV_FOLDERS.test(path) || TYPE_DECLARATION.test(path);
    if (kind === "server" && isAside && !runsOnInstall(path)) continue;
    const bytes = tree.bytes(path);
    const dialect = bytes && dialectOf(path, bytes, kind);
    if (dialect) yield { path, dialect, text: tree.text(path) ?? "" };
  }
}

function dialectOf(path: string, bytes: Uint8Array, kind: Kind): Dialect | undefined {
  const firstLine = String.fromCharCode(...bytes.subarray(0, 80));
  const known =
    EXTENSIONS.find(([pattern]) => pattern.test(baseName(path))) ??
    INTERPRETERS.find(([pattern]) => pattern.test(firstLine));
  return known?.[1] ?? (kind === "skill" && isText(path, bytes) ? "prose" : undefined);
}
