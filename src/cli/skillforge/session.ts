import { lstatSync } from "node:fs";
import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import { thisMachine } from "../../clients/machine.ts";
import { SearchAnswer } from "../../model/search.ts";
import { type Forge, openForge } from "../../skillforge/forge.ts";
import type { Host, RegistryClient } from "../../skillforge/host.ts";
import { readSettings } from "../../skillforge/settings.ts";
import { cachedEvidence, cacheEvidence } from "../check/lookups/evidence-cache.ts";
import { localUpstreams } from "../check/lookups/local-upstreams.ts";
import { askRegistry } from "../net/registry-client.ts";
import { statePath } from "../state/home.ts";
import { chooseRegistry } from "../state/registry-setting.ts";
import { stateFile } from "../state/state-file.ts";
import { shellWord } from "../terminal/layout.ts";
import { print, printJson, warn } from "../terminal/output.ts";
import type { Progress } from "../terminal/progress.ts";
import { isInternal } from "./internal-packages.ts";
import type { Values } from "./options.ts";
import { protectorFor } from "./protector.ts";

/** One run of a Skillforge command. */
export interface Session {
  forge: Forge;
  values: Values;
  /** The words after `--`. */
  serverArguments: string[] | undefined;
  registry: string | null;
  progress: Progress;
  /** Prints the result, in the form that was asked for. */
  answer(json: object, lines: () => string[]): void;
  /** A Skillforge command to copy, under the same settings as this one. */
  command(words: string): string;
}

export async function startSession(
  values: Values,
  serverArguments: string[] | undefined,
  progress: Progress,
): Promise<Session> {
  const registry = chooseRegistry(values.registry);
  const host = hostOf(registry, progress);
  const { config } = values;
  const source = {
    file: config === undefined ? statePath("config.toml") : resolve(config),
    required: config !== undefined,
  };
  const forge = openForge(host, await readSettings(source, host.machine, warn));
  return {
    forge,
    values,
    serverArguments,
    registry,
    progress,
    answer(json, lines) {
      progress.clear();
      if (values.json) printJson(json);
      else print(lines());
    },
    command: (words) => `policylayer skillforge ${words}${config ? ` --config ${shellWord(config)}` : ""}`,
  };
}

function hostOf(registry: string | null, progress: Progress): Host {
  return {
    statePath,
    stateFile,
    protector: protectorFor(registry),
    warn,
    machine: thisMachine(),
    actor: `${userName()} (${process.stdin.isTTY ? "terminal" : "no terminal"})`,
    now: () => new Date(),
    upstreams: localUpstreams(),
    registry: registry ? registryClient(registry, progress) : undefined,
    evidenceCache: { get: cachedEvidence, set: cacheEvidence },
    scanFolder: async (folder, context) =>
      (await import("../check/disk/inspect-path.ts")).scanPath(folder, context, { toInstall: true }),
    readFolder: readWholeFolder,
    progress: progress.show,
  };
}

function registryClient(registry: string, progress: Progress): RegistryClient {
  return {
    async search(q, limit) {
      const path = `/v1/search?${new URLSearchParams({ q, limit: String(limit) })}`;
      return (await askRegistry(registry, { path, progress }, SearchAnswer)).results;
    },
    async lookup(target) {
      const { checkOne } = await import("../check/check.ts");
      const result = await checkOne({ type: "target", target }, { registry, allTools: true });
      return result.report ?? undefined;
    },
    isInternal: (id) => isInternal(registry, id),
  };
}

/** A folder of installed dependencies is no part of what was reviewed, and is left behind rather than missed. */
async function readWholeFolder(folder: string): ReturnType<Host["readFolder"]> {
  const { readFolder } = await import("../check/disk/read-folder.ts");
  const { tree, digest } = await readFolder(folder, { holdAll: true });
  const isFolder = (path: string): boolean => !!lstatSync(join(folder, path), { throwIfNoEntry: false })?.isDirectory();
  return { tree: { ...tree, skipped: tree.skipped.filter(({ path }) => !isFolder(path)) }, digest };
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no name.
    return `uid ${process.getuid?.()}`;
  }
}

/** Shows what someone is about to be asked. Under `--json` it goes to standard error, and only if they will be asked. */
export function showProposal({ values, progress }: Session, lines: string[]): void {
  progress.clear();
  if (!values.json) print(lines);
  else if (!values.yes && process.stdin.isTTY) console.error(lines.join("\n"));
}
