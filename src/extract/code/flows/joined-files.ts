/**
 * Code can be split so that no one file shows a whole flow. Files that work together are therefore traced once more,
 * joined into one text: a program with the modules that it imports, and all the shell scripts.
 */
import type { FileTree } from "../../file-tree.ts";
import { folderOf, joinPath } from "../../paths.ts";
import type { CodeFile, Dialect } from "../code-files.ts";
import { SMALL_TEXT } from "./spans.ts";

const MOST_JOINED_BYTES = 4_000_000;
const MOST_IMPORTS = 40;

const JAVASCRIPT_IMPORT = /(?:\b(\w{1,60}) (?:from |= require\()|\bfrom |\brequire\()["'](\.\.?\/[\w./-]{1,200})["']/g;
const JAVASCRIPT_ENDINGS = ["", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts"];
const PYTHON_IMPORT = /^[ \t]{0,40}(?:from ([\w.]{1,200}) )?import \(?\s{0,40}([\w.]{1,200})(?: as (\w{1,60}))?/gm;

/** What the first reading of a file showed. */
export interface SeenFile {
  dialect: Dialect;
  /** Whether it holds either end of a flow that most code lacks. Without one, joining can show nothing. */
  hasRareFlowEnd: boolean;
}

interface Import {
  /** The paths that it may stand for. */
  paths: (string | null)[];
  /** The name under which the whole module is used, as in `module.name(…)`. */
  qualifier?: string;
}

export function* joinedFiles(tree: FileTree, seen: ReadonlyMap<string, SeenFile>): Generator<CodeFile> {
  let room = MOST_JOINED_BYTES;
  for (const parts of groupsOf(tree, seen)) {
    const file = joined(parts);
    room -= file.text.length;
    if (room < 0) return;
    yield file;
  }
}

function* groupsOf(tree: FileTree, seen: ReadonlyMap<string, SeenFile>): Generator<CodeFile[]> {
  const small = new Map([...seen].filter(([path]) => (tree.size(path) ?? 0) < SMALL_TEXT / 2));
  const hasRareFlowEnd = (path: string): boolean => small.get(path)?.hasRareFlowEnd ?? false;
  const textOf = (path: string): string => tree.text(path) ?? "";
  if (![...small.keys()].some(hasRareFlowEnd)) return;

  const scripts = [...small.keys()].filter((path) => small.get(path)?.dialect === "shell");
  const shell = fitting(tree, scripts).map((path): CodeFile => ({ path, dialect: "shell", text: textOf(path) }));
  // Twice over, since either of two scripts may be the one that runs first.
  if (shell.length > 1 && scripts.some(hasRareFlowEnd)) yield [...shell, ...shell];

  for (const [path, { dialect }] of small) {
    if (dialect !== "javascript" && dialect !== "python") continue;
    const text = textOf(path);
    const imports = importsOf({ path, dialect, text }).flatMap(({ paths, qualifier }) => {
      const found = paths.find((each) => each !== null && each !== path && small.has(each));
      return found ? [{ path: found, qualifier }] : [];
    });
    const modules = fitting(tree, [...new Set(imports.map((each) => each.path))]);
    if (modules.length === 0 || ![path, ...modules].some(hasRareFlowEnd)) continue;
    const own = { path, dialect, text: imports.reduce((so, { qualifier }) => unqualified(so, qualifier), text) };
    yield [...modules.map((each) => ({ path: each, dialect, text: textOf(each) })), own];
  }
}

function importsOf({ path, dialect, text }: CodeFile): Import[] {
  const matches = [...text.matchAll(dialect === "python" ? PYTHON_IMPORT : JAVASCRIPT_IMPORT)].slice(0, MOST_IMPORTS);
  return matches.flatMap((match) => (dialect === "python" ? pythonImports : javascriptImports)(folderOf(path), match));
}

function javascriptImports(folder: string, [, qualifier, specifier = ""]: RegExpMatchArray): Import[] {
  const written = [...JAVASCRIPT_ENDINGS.map((ending) => specifier + ending), specifier.replace(/js$/, "ts")];
  return [{ paths: written.map((each) => joinPath(folder, each)), qualifier }];
}

/** In `from a import b`, `b` is a name in the module `a`, or a module in the package `a`. */
function pythonImports(folder: string, [, from, name = "", alias = name]: RegExpMatchArray): Import[] {
  const pathsOf = (module: string): (string | null)[] => {
    const file = `${module.replaceAll(".", "/")}.py`;
    return [folder, folderOf(folder), ""].map((root) => joinPath(root, file));
  };
  if (from === undefined) return [{ paths: pathsOf(name), qualifier: alias }];
  return [{ paths: pathsOf(from) }, { paths: pathsOf(`${from}.${name}`), qualifier: alias }];
}

/** The first of these files, as many as leave room for the one that they are joined to. */
function fitting(tree: FileTree, paths: string[]): string[] {
  let room = SMALL_TEXT / 2;
  return paths.filter((path) => {
    room -= tree.size(path) ?? 0;
    return room >= 0;
  });
}

function unqualified(text: string, qualifier: string | undefined): string {
  return qualifier
    ? text.replace(new RegExp(String.raw`(?<![\w$./-])${qualifier.replaceAll(".", "\\.")}\.`, "g"), "")
    : text;
}

function joined(files: CodeFile[]): CodeFile {
  let text = "";
  const parts = files.map(({ path, text: own }) => {
    const start = text.length;
    text += `${own}\n;\n`;
    return { path, start };
  });
  return { path: "", dialect: "shell", ...files.at(-1), text, parts };
}
