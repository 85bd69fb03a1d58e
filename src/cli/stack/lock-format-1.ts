// The first release recorded less of an entry, and found fewer entries. What it stored is compared on its own terms.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ConfiguredServer } from "../../clients/client.ts";
import { withoutGuard } from "../../model/launch/guard-line.ts";
import { identifyEntry } from "../../model/launch/identify-entry.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { compareText } from "../../model/text.ts";
import { withoutSecrets } from "../../rules/config/secrets.ts";
import type { Item } from "./item.ts";
import { sha256 } from "./launch-digest.ts";
import { plainBytes } from "./skill-digest.ts";
import { INSTALLED } from "./skill-paths.ts";

const SKILL_FOLDERS = "claude|agents|cursor|codex|github|gemini|opencode|windsurf|cline|roo|kiro|junie|goose";
const FOUND_SKILL = new RegExp(
  `^(?:\\.\\./)*\\.(?:${SKILL_FOLDERS})/skills/(?:[^/]+/){1,3}(?:SKILL\\.md|skill\\.md|SKILL\\.toml)$`,
);
const MOST_SECRETS = 8;

/** Whether that release would have locked this entry. `file` is its path from the lock. */
export function wasFound({ server }: Item, file: string): boolean {
  return server ? !server.table.plugin : FOUND_SKILL.test(file);
}

/** It hashed the words of a local or compound command and the host, and nothing for a package alone. */
export function hasLaunch(server: ConfiguredServer, launch: string | undefined): boolean {
  const { words, url = "" } = readEntry(server.entry);
  if (launch === undefined) return !runsShellCommands(words);
  const host = URL.canParse(url) && new URL(url).host;
  return withAndWithoutSecrets(withoutGuard(words)).some((kept) => sha256(JSON.stringify([kept, host])) === launch);
}

/** It hashed a skill's plain files as they were, on a checkout whose line endings may not have been ours. */
export function hasSkillDigest(file: string, digest: string | null): boolean {
  const withCrlf = (bytes: Buffer): Buffer =>
    bytes.subarray(0, 8000).includes(0)
      ? bytes
      : Buffer.from(plainBytes(bytes).toString("latin1").replaceAll("\n", "\r\n"), "latin1");
  try {
    const paths = plainFilesIn(dirname(file));
    return [(bytes: Buffer) => bytes, plainBytes, withCrlf].some((spell) => {
      const hashOf = (path: string): string =>
        createHash("sha256")
          .update(spell(readFileSync(join(dirname(file), path))))
          .digest("hex");
      return sha256(paths.map((path) => `${path}\0${hashOf(path)}\0`).join("")) === digest;
    });
  } catch {
    return false;
  }
}

function plainFilesIn(root: string): string[] {
  const [folders, paths]: [string[], string[]] = [[""], []];
  for (const folder of folders) {
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      if (/^\.(?:git|hg|svn|DS_Store)$/.test(entry.name)) continue;
      if (entry.isFile()) paths.push(folder + entry.name);
      else if (entry.isDirectory() && !INSTALLED.test(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return paths;
}

function runsShellCommands(words: string[]): boolean {
  const isCompound = words.some((word) => /[;&|`\n]|\$\(|^--$/.test(word));
  return isCompound && !!identifyEntry({ ...readEntry({}), words }).facts.runsOtherCommands;
}

/** It left out the words in which it saw a secret, and we now see more. */
function withAndWithoutSecrets(words: string[]): string[][] {
  const holdsSecret = (at: number): boolean => {
    const pair = [words[at - 1] ?? "", words[at] ?? ""];
    return withoutSecrets(pair).length === withoutSecrets(pair.slice(0, 1)).length;
  };
  const secrets = [...words.keys()].filter(holdsSecret);
  return Array.from({ length: 2 ** Math.min(secrets.length, MOST_SECRETS) }, (_, kept) =>
    words.filter((_, at) => !secrets.includes(at) || (kept >> secrets.indexOf(at)) & 1),
  );
}
