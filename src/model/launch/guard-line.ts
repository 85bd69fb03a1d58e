import { programName } from "./program-name.ts";

export interface GuardLine {
  /** The file of the CLI, where the line names one. */
  file?: string;
  preset?: string;
  /** The server's own launch line. */
  words: string[];
}

/**
 * VS Code has no managed rule for a tool, so a company admits a server only behind these words. They are the same on every
 * machine: the client's id stands for the agreement that the launch line fits.
 */
export const MANAGED_GUARD = ["policylayer", "guard", "--server", "vscode", "--"];

/** A relative path is a project's own file, whatever it is called. */
const OWN_FILE =
  /^(?:[\\/~]|[a-z]:[\\/]|\$\{?(?:env:)?(?:HOME|userHome|USERPROFILE)\b).*[\\/]policylayer(?:\.c?js|\.cmd)?$/i;
const OWN_PACKAGE = /^policylayer-registry(?:@[\w.-]+)?$/;
const OWN_OPTIONS = /^(?:--(?:preset|server)[= ][\w.:-]+ )*$/;

/** Reads `policylayer guard … -- <line>`, however the CLI is started. Undefined for any other line. */
export function readGuardLine(words: string[]): GuardLine | undefined {
  const [verb, end] = [words.indexOf("guard"), words.indexOf("--")];
  if (verb < 1 || verb > 3 || end < verb) return undefined;
  const options = words
    .slice(verb + 1, end)
    .map((word) => `${word} `)
    .join("");
  const cli = words[verb - 1] ?? "";
  const runner = words
    .slice(0, verb - 1)
    .map((word, at) => (at === 0 ? programName(word) : word))
    .join(" ");
  const isFile = OWN_FILE.test(cli) && /^(?:node)?$/.test(runner);
  const isPackage = OWN_PACKAGE.test(cli) && /^(?:npx|bunx)(?: -y| --yes)?$/.test(runner);
  const isOurs = isFile || isPackage || (runner === "" && cli === "policylayer");
  if (!isOurs || !OWN_OPTIONS.test(options) || (verb > 1 && /^\.|^\$\{?(?:workspace|CLAUDE)/.test(words[0] ?? "")))
    return undefined;
  return {
    file: isFile ? cli : undefined,
    preset: /--preset[= ](\S+)/.exec(options)?.[1],
    words: words.slice(end + 1),
  };
}

export function withoutGuard(words: string[]): string[] {
  return readGuardLine(words)?.words ?? words;
}
