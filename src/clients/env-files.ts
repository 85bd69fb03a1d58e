import { parseEnv } from "node:util";
import { decodeText } from "../model/decode-text.ts";
import { codeInVariables } from "../model/launch/code-variables.ts";
import { addFacts } from "../model/launch/facts.ts";
import type { Launch } from "../model/launch/identify-command.ts";
import type { LaunchFacts, Variables } from "../model/launch/launch.ts";
import type { Files } from "./files.ts";
import { Unreadable } from "./machine.ts";
import { pathFrom } from "./working-folders.ts";

/** Of a file's variables only those of installers can change which package is fetched. The rest are mostly secrets. */
const OF_AN_INSTALLER = /^(?:(?:npm|pnpm|bun)_config_|(?:yarn|corepack|uv|pip)_|goproxy$)/i;
/** A shell runs a file that it sources, whatever the file is called. */
const COMMAND_LINE = /\$\(|`|^[ \t]*(?!export\b)[\w./-]+(?:[ \t]+[^\s=]|[ \t]*$)/m;

/** The installers' variables in the env files that a launch reads, and the code that those files load. */
export function factsOfEnvFiles(
  { facts: { envFiles = [], sourcesEnvFile } }: Launch,
  folders: string[],
  files: Files,
): { env: Record<string, string>; facts: LaunchFacts } {
  const bases = folders.length > 0 ? folders : [files.machine.cwd];
  const paths = new Set(envFiles.flatMap((file) => bases.flatMap((base) => pathFrom(base, file, files) ?? [])));
  const env: Record<string, string> = {};
  const facts: LaunchFacts = {};
  for (const path of paths) {
    const text = readText(path, files);
    if (text === undefined || (sourcesEnvFile && runsCommands(text))) {
      addFacts(facts, { sideCode: [text ? "a script that its shell reads first" : "an env file that cannot be read"] });
    }
    const variables = variablesIn(text ?? "");
    const { sideCode, codePaths } = codeInVariables(variables);
    addFacts(facts, {
      sideCode: sideCode.map((what) => `${what} in its env file`),
      codePaths: codePaths.map((each) => ({ ...each, via: `${each.via} in its env file` })),
    });
    for (const [name, value] of Object.entries(variables)) if (value && OF_AN_INSTALLER.test(name)) env[name] = value;
  }
  return { env, facts };
}

/** Empty for a file that is missing, as one that is kept out of a repository is in CI. */
function readText(path: string, { machine }: Files): string | undefined {
  try {
    return decodeText(machine.disk.read(path) ?? new Uint8Array()).replace(/\r\n?/g, "\n");
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

/** Parsers differ in what an odd line does to the next one, so each line is also read by itself. */
function variablesIn(text: string): Variables {
  return Object.assign({}, ...[...text.split("\n"), text].map((part) => parseEnv(part.trim())));
}

function runsCommands(text: string): boolean {
  const code = text.replace(/^[ \t]*#.*|'[^']*'|"[^"$`]*"/gm, "");
  return COMMAND_LINE.test(code) || /=\S*[ \t]*[;&|]/.test(code);
}
