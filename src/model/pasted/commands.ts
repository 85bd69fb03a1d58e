import { entryAddedBy } from "../launch/added-entry.ts";
import { identifyCommand } from "../launch/identify-command.ts";
import { identifyEntry } from "../launch/identify-entry.ts";
import type { Option, Variables } from "../launch/launch.ts";
import { grammar, readAssignments, readOptions } from "../launch/options.ts";
import { readEntry } from "../launch/read-entry.ts";
import { splitShellLine } from "../launch/shell-words.ts";
import { type Found, nameIn, nameOfLaunch } from "./names.ts";

/** Commands that fetch packages, each with the command that would run one of them. */
const INSTALLERS: { command: RegExp; runner: string[] }[] = [
  { command: /^(?:npm|pnpm|bun|yarn)(?: -g| global)? (?:i|install|add) /, runner: ["npx"] },
  {
    command: /^(?:(?:(?:python[\d.]*|py) -m |uv )?pip[\d.]*|pipx|uv tool) install |^(?:uv|poetry) add /,
    runner: ["uvx"],
  },
  { command: /^(?:docker|podman) (?:image )?pull /, runner: ["docker", "run"] },
];
/** Any other option is taken to have a value, so that a key is never taken for a package. */
const INSTALL_OPTIONS = grammar(
  "",
  `-g --global -D --save-dev --dev -S --save -E --save-exact --exact -O -P -y --yes -q --quiet -s --silent -U --upgrade
  --user --pre --force --system --no-save --no-cache-dir --no-deps --ignore-scripts --legacy-peer-deps
  --force-reinstall --break-system-packages`,
  "valued",
);
/** Commands whose next word is a repository. */
const CLONES = /^(?:git clone|gh repo clone|(?:npx|bunx)(?: -y)? skills(?:@latest)? add) (\S+)/;
const PREPARES = /^(?:cd|export|set|source|mkdir|\$env:.*)$/;
const MOST_PACKAGES = 200;

/** What each command of a shell line starts, installs or adds to a client. */
export function namesInCommand(line: string): Found[] {
  // A one-line field turns a backslash and its line break into a backslash and a space.
  const commands = splitShellLine(line.replace(/ \\ /g, " ").replace(/ [–—](?=[a-z]{2})/g, " --"));
  const env: Record<string, string> = {};
  return commands.flatMap(({ words }) => {
    const assigned = readAssignments(/^(?:export|sudo)$/.test(words[0] ?? "") ? words.slice(1) : words);
    Object.assign(env, assigned.env);
    const [program] = assigned.rest;
    return program === undefined || PREPARES.test(program) ? [] : namesOf(assigned.rest, env);
  });
}

function namesOf(words: string[], env: Variables): Found[] {
  const added = entryAddedBy(words);
  if (added) return [typeof added === "string" ? null : nameOfLaunch(identifyEntry(readEntry(added)))];
  const line = `${words.slice(0, 8).join(" ")} `;
  const repository = CLONES.exec(line)?.[1];
  if (repository) return [nameIn(repository)];
  for (const { command, runner } of INSTALLERS) {
    const start = command.exec(line)?.[0];
    if (start) return installed(words.slice(start.trim().split(" ").length), runner, env);
  }
  return [nameOfLaunch(identifyCommand({ words, env }))];
}

function installed(args: string[], runner: string[], env: Variables): Found[] {
  const options: Option[] = [];
  const packages: string[] = [];
  for (let rest = args; rest.length > 0 && packages.length <= MOST_PACKAGES; ) {
    const read = readOptions(rest, INSTALL_OPTIONS);
    options.push(...read.options);
    packages.push(...read.operands.slice(0, 1));
    rest = read.operands.slice(1);
  }
  if (packages.length === 0 || packages.length > MOST_PACKAGES) return [null];
  // They may name a private index.
  const valued = options.flatMap(({ name, value }) => (value === undefined ? [] : `${name}=${value}`));
  const found = packages.map((spec) => nameOfLaunch(identifyCommand({ words: [...runner, ...valued, spec], env })));
  // To install a package is not to start it.
  return found.map((each) => each && { name: each.name });
}
