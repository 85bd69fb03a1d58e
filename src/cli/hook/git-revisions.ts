import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { decodeText } from "../../model/decode-text.ts";
import { wordSet } from "../../model/launch/launch.ts";
import { programName } from "../../model/launch/program-name.ts";
import type { ShellState } from "./shell-state.ts";
import { CONFIG_ENDING, type ShellWrite } from "./shell-writes.ts";

/** The changes from one revision to another, which a command brings into the working tree. */
type Span = [from: string, to: string];

const TAKES_VALUE = wordSet("-C -c -b -B -m -s -X --create --orphan --strategy --strategy-option");
/** A project keeps its clients' files in dot folders, but for a few. The rest of its JSON is not worth a search each. */
const MAY_BE_CLIENTS = /(?:^|\/)\.(?!github\/workflows)|mcp|opencode|\.code-workspace$/i;
/** Any further config is asked about unread. */
const MOST_READ = 40;
const LARGEST_OUTPUT = 2 ** 26;

/**
 * The config files that a switch, merge or the like would change, each with its new text. Git is only asked to read
 * objects that it holds already, so what `pull` has yet to fetch is not seen.
 */
export function writtenByRevision([program = "", ...args]: string[], shell: ShellState): ShellWrite[] {
  if (programName(program) !== "git" || args.includes("--")) return [];
  const [folder = "."] = shell.paths((args[0] === "-C" && args[1]) || ".");
  const git = (...words: string[]): Buffer | undefined => readGit(folder, words);
  const line = (...words: string[]): string | undefined =>
    git(...words)
      ?.toString()
      .trim();
  return spansOf(args, line).flatMap(([from, to]) => {
    const changed = git("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", "--end-of-options", from, to);
    const configs = (changed?.toString().split("\0") ?? []).filter(
      (path) => CONFIG_ENDING.test(path) && MAY_BE_CLIENTS.test(path),
    );
    const root = configs.length > 0 ? (line("rev-parse", "--show-toplevel") ?? folder) : folder;
    return configs.map((path, at) => {
      const bytes = at < MOST_READ ? git("cat-file", "blob", `${to}:${path}`) : undefined;
      return { path: join(root, path), text: bytes && decodeText(bytes) };
    });
  });
}

function spansOf(args: string[], line: (...words: string[]) => string | undefined): Span[] {
  const [verb, ...named] = args.filter((word, at) => !/^-./.test(word) && !TAKES_VALUE.has(args[at - 1] ?? ""));
  // Git takes a branch that only the remote has, and `-` for the branch before.
  const commitOf = (name: string): string[] =>
    [name === "-" ? "@{-1}" : name, `origin/${name}`]
      .flatMap((each) => line("rev-parse", "--quiet", "--verify", "--end-of-options", `${each}^{commit}`) ?? [])
      .slice(0, 1);
  const merged = (commit: string): Span => [line("merge-base", "HEAD", commit) ?? "HEAD", commit];
  const switched = (commit: string): Span => ["HEAD", commit];
  switch (verb) {
    case "checkout":
    case "switch":
      return named.slice(0, 1).flatMap(commitOf).map(switched);
    case "reset":
      return args.some((word) => /^--(?:hard|keep|merge)$/.test(word)) ? named.flatMap(commitOf).map(switched) : [];
    case "merge":
    case "rebase":
      return (named.length > 0 ? named : ["@{upstream}"]).flatMap(commitOf).map(merged);
    case "pull":
      return commitOf(named.length > 1 ? named.slice(0, 2).join("/") : "@{upstream}").map(merged);
    case "cherry-pick":
      return named.flatMap((name) => spanOfPick(name, commitOf));
    case "revert":
      return named.flatMap(commitOf).map((commit): Span => [commit, `${commit}^`]);
    case "stash":
      return /^(?:pop|apply)$/.test(named[0] ?? "")
        ? spanOfPick(named[1]?.replace(/^\d+$/, "stash@{$&}") ?? "stash", commitOf)
        : [];
    default:
      return [];
  }
}

/** Of one commit, or of a range such as `main..topic`. */
function spanOfPick(name: string, commitOf: (name: string) => string[]): Span[] {
  const [last = "", first] = name.split(/\.{2,3}/).toReversed();
  return commitOf(last).map((commit) => [(first && commitOf(first)[0]) || `${commit}^`, commit]);
}

/** It starts in Node's folder because Windows looks for a command in the current one first. */
function readGit(folder: string, words: string[]): Buffer | undefined {
  // A repository's own settings can name a file watcher to run, and a partial clone would fetch what it lacks.
  const { status, stdout } = spawnSync("git", ["-C", folder, "-c", "core.fsmonitor=", ...words], {
    cwd: dirname(process.execPath),
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" },
    maxBuffer: LARGEST_OUTPUT,
  });
  return status === 0 ? stdout : undefined;
}
