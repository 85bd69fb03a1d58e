import { InvalidName } from "../identifier.ts";
import { parseQuery, type Query } from "../query.ts";
import { namesInCommand } from "./commands.ts";
import { isConfigLine, namesInConfig } from "./config.ts";
import { type Found, type Mention, nameIn } from "./names.ts";
import { isCommandLine, isWords } from "./prose.ts";

/** What may be kept of some text. Nothing else of it may reach an address, a log, a page or an upstream. */
export interface Pasted {
  /** Each once, as a lookup takes them. An endpoint keeps its path, which may be secret: see `withoutPath`. */
  names: string[];
  /** How many entries named nothing public: local programs, private hosts, or text that could not be read. */
  skipped: number;
  /** The text itself, when it is only words to search for. */
  words?: string;
}

export const LONGEST_PASTE = 100_000;

export const NAMES_NOTHING =
  "That names no public server or skill. It may be a local program, a private host, an entry that also runs other code, or a config that is neither JSON nor TOML.";

const FENCE = /```\w*/g;
const PROMPT = /^(?:[$%>❯➜]|PS(?: [A-Za-z]:[^>]{0,200})?>|[A-Za-z]:\\[^>]{0,200}>|[\w.-]+@[\w.-]+:\S{0,200}[$#])\s+/;
const BULLET = /^(?:[-*•]|\d{1,3}[.)])\s+/;
const INDENTED_REST = /^(\w[^\n{]*)(?:\n +[^\s{"][^\n]*)+/gm;
const CONTINUATION = /[ \t][\\^`][ \t]*\n/g;
/** Its list of arguments would read as a list of names. */
const YAML_KEY = /^(?:command|cmd|args|envs?):(?: |$)/;
/** A comma inside a range, as in `tides@>=1,<2`, parts nothing. */
const SEPARATORS = /\s*[,;](?![<>=!~])\s*/;

/**
 * Reads names, lists, launch lines, install commands, and JSON or TOML configs or parts of them.
 *
 * @example readPasted("$ npx -y @acme/files@latest --token hunter2") // { names: ["npm:@acme/files"], skipped: 0 }
 */
export function readPasted(pasted: string): Pasted {
  const { mentions, skipped } = mentionsIn(pasted);
  const [line = "", ...more] = linesOf(pasted);
  const words = more.length === 0 && isWords(line) && !isList(line) ? line : undefined;
  return { names: [...new Set(mentions.map(({ name }) => name))], skipped, words };
}

/** The same names for a verdict on each entry: once for each way in which the text starts them. */
export function mentionsIn(pasted: string): { mentions: Mention[]; skipped: number } {
  if (pasted.length > LONGEST_PASTE) {
    throw new InvalidName(`That is over ${LONGEST_PASTE / 1000} KB. Paste only the part that lists the servers.`);
  }
  const found = namesInLines(linesOf(pasted));
  const named = found.filter((each) => each !== null);
  const mentions = [...new Map(named.map((each) => [JSON.stringify(each), each])).values()];
  return { mentions, skipped: found.length - named.length };
}

/** `parseQuery`, which also takes one pasted command or entry. Throws `InvalidName` if that names none, or several. */
export function parsePastedQuery(pasted: string, version?: string | null): Query {
  try {
    return parseQuery(pasted, version);
  } catch (error) {
    if (!(error instanceof InvalidName) || !/[\s,"{]/.test(pasted.trim())) throw error;
    const { mentions, skipped } = mentionsIn(pasted);
    // An install command may stand beside the line that starts what it installed.
    const [first, ...others] = mentions.toSorted((a, b) => Number(!a.launch) - Number(!b.launch));
    if (!first) throw /[{\n]/.test(pasted) ? new InvalidName(NAMES_NOTHING) : error;
    if (skipped > 0 || others.some(({ name, launch }) => launch || name !== first.name))
      throw new InvalidName("That holds more than one name. Give one at a time.");
    const query = parseQuery(first.name, version);
    return query.type === "target" ? { ...query, launch: first.launch } : query;
  }
}

/** Without what web pages, word processors and terminals put around the text. */
function linesOf(pasted: string): string[] {
  const text = pasted
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Cf}/gu, "")
    .replace(/[^\S\n]/g, " ")
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(FENCE, "")
    .replace(CONTINUATION, " ")
    .replace(INDENTED_REST, (all, start: string) =>
      isCommand(start) && !isConfigLine(start) ? all.replaceAll("\n", " ") : all,
    );
  const lines = text.split("\n").map((line) =>
    line
      .trim()
      .replace(BULLET, "")
      .replace(/^`(.*)`$/, "$1"),
  );
  return lines.filter((line) => line !== "" && !/^(?:#|\/\/)/.test(line));
}

function namesInLines(lines: string[]): Found[] {
  if (lines.some((line) => YAML_KEY.test(line))) return [null];
  const isPart = (line: string): boolean => isConfigLine(line) || (lines.length > 1 && /^"[^"]*"$/.test(line));
  const [first, last] = [lines.findIndex(isPart), lines.findLastIndex(isPart)];
  if (first < 0) return namesInList(lines, true);
  const [before, config, after] = [lines.slice(0, first), lines.slice(first, last + 1), lines.slice(last + 1)];
  // As in `claude mcp add-json notes '{`, where the JSON is the command's own argument.
  if (/'\{$/.test(before.at(-1) ?? "")) config.unshift(before.pop()?.slice(-1) ?? "");
  // The bare words beside a config may be the rest of a value that was cut off.
  const beside = (others: string[]): Found[] => namesInList(others, false).filter((name) => name !== null);
  return [...beside(before), ...namesInConfig(config.join("\n")), ...beside(after)];
}

function namesInList(lines: string[], alone: boolean): Found[] {
  const joined = joinWrapped(lines);
  const isPlain = alone && !joined.some(isCommand);
  return joined.flatMap((line) => {
    if (isCommand(line)) return namesInCommand(line.replace(PROMPT, "").replace(/^\$(?=[a-z]+ )/, ""));
    const items = line.replace(/ #.*/, "").split(SEPARATORS).filter(Boolean);
    // Only in a list of nothing but names can words that stand side by side be taken for names.
    return items.flatMap((item) => (isPlain ? namesInRow(item.split(/ +/)) : [nameIn(item)]));
  });
}

/** A bare word after an address, a package or a server's own program may be its argument. */
function namesInRow(words: string[]): Found[] {
  const namesServer = (word: string): boolean => /[:@/]|mcp|server/i.test(word);
  const first = words.findIndex(namesServer);
  return words.map((word, at) => (first >= 0 && at > first && !namesServer(word) ? null : nameIn(word)));
}

/** A long command that was wrapped leaves its options, or an option's value, at the start of a line. */
function joinWrapped(lines: string[]): string[] {
  const joined: string[][] = [];
  for (const line of lines) {
    const last = joined.at(-1);
    const awaitsValue = /(?:^| )-[\w-]+$|[:=]$/.test(last?.at(-1)?.slice(-100) ?? "");
    if (last && (line.startsWith("-") || (awaitsValue && !isCommand(line)))) last.push(line);
    else joined.push([line]);
  }
  return joined.map((parts) => parts.join(" "));
}

function isCommand(line: string): boolean {
  return PROMPT.test(line) || isCommandLine(line);
}

function isList(line: string): boolean {
  const items = line.split(SEPARATORS).filter(Boolean);
  return /[,;]/.test(line) && items.length > 0 && items.every((item) => nameIn(item) !== null);
}
