import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { quoteWord } from "../../model/launch/shell-words.ts";
import { someOf } from "../../model/text.ts";
import type { Forge } from "../forge.ts";
import { Refusal } from "../refusal.ts";
import { type FileSet, readAndCompare, sha256 } from "../store/file-set.ts";
import type { Setup } from "../store/records.ts";
import type { InstallRequest, Plan } from "./integrator.ts";
import { passedVariables } from "./limits.ts";
import { inBubblewrap } from "./sandbox/bubblewrap.ts";
import { imageFor, inDocker, runImage } from "./sandbox/docker.ts";
import { PACKAGE_FOLDER, type SandboxSpec } from "./sandbox/spec.ts";

type Launch = Pick<Plan, "copy" | "image" | "download"> & { words: string[]; warnings?: string[] };

const SECRET_FILE = /(?:^|\/)\.|\.(?:env|pem|key|p12)$|(?:credential|secret|token)s?\.(?:json|ya?ml|toml|txt)$/i;

/** A package, and the runner that fetches and starts it. */
interface Run {
  runner: "npx" | "uvx";
  spec: string;
  command?: string;
}

/** The command line that starts exactly what was reviewed, inside the sandbox if there is one. */
export async function launchOf(forge: Forge, order: InstallRequest, setup: Setup): Promise<Launch> {
  const { candidate, sandbox, network } = order;
  const { start, name, digest } = candidate;
  const variables = passedVariables(candidate, setup);
  const place = { name, client: order.client.id };
  const own = forge.store.installedFolder(place);
  // A later version or namesake must not start from a cache that this one could write to.
  const volume = `policylayer-${name}-${sha256(digest).slice(0, 8)}`;
  const home = forge.store.sandboxHome(place);
  const settings = "runner" in start && start.runner === "npx" ? registrySetting(forge) : {};
  const sandboxSpec: SandboxSpec = { volume, home, variables, network, settings };
  if (start.kind === "pack") {
    const { files, warnings } = await archiveOf(order, start.runner);
    const copy = { folder: join(own, "package"), files };
    const [archive = ""] = copy.files.keys();
    const spec = sandbox === "none" ? join(copy.folder, archive) : `${PACKAGE_FOLDER}/${archive}`;
    const run = { runner: start.runner, spec, command: start.command };
    return { copy, warnings, ...contained(forge, order, run, { ...sandboxSpec, packageFolder: copy.folder }, own) };
  }
  if (start.kind !== "launch") throw new Refusal("cannot-install", "It has no launch line.");
  const { runner, spec, command } = start;
  if (runner !== "docker") return contained(forge, order, { runner, spec, command }, sandboxSpec, own);
  if (sandbox === "bubblewrap") {
    throw new Refusal("cannot-install", 'An image cannot be started inside bubblewrap. Use sandbox = "docker".');
  }
  return { words: runImage(spec, sandboxSpec, sandbox === "docker"), image: spec };
}

function contained(
  { machine }: Forge,
  { sandbox }: InstallRequest,
  run: Run,
  sandboxSpec: SandboxSpec,
  own: string,
): Launch {
  // On Windows npx is a batch file, which most clients cannot start by itself.
  const shell = machine.platform === "win32" && run.runner === "npx" ? ["cmd", "/c"] : [];
  if (sandbox === "none") return { words: [...shell, ...wordsOf(run)] };
  const wrap = (words: string[], within: SandboxSpec): string[] =>
    sandbox === "docker" ? inDocker(words, within) : inBubblewrap(words, within, machine);
  const image = sandbox === "docker" ? imageFor(run.runner) : undefined;
  if (sandboxSpec.network === "restricted") return { words: wrap(wordsOf(run), sandboxSpec), image };
  const fetching = wrap(fetchWords(run), { ...sandboxSpec, network: "restricted", variables: [] });
  const script = `#!/bin/sh\nexec ${fetching.map(quoteWord).join(" ")}\n`;
  return {
    words: wrap(wordsOf(run, "--offline"), sandboxSpec),
    image,
    download: { file: join(own, "download.sh"), script },
  };
}

function wordsOf({ runner, spec, command }: Run, ...options: string[]): string[] {
  if (runner === "uvx") return ["uvx", ...options, "--from", spec, command ?? spec];
  return ["npx", ...options, "-y", ...(command ? [`--package=${spec}`, command] : [spec])];
}

/** Fills the runner's cache, and starts its interpreter in place of the server. */
function fetchWords(run: Run): string[] {
  return [...wordsOf({ ...run, command: run.runner === "npx" ? "node" : "python" }), "--version"];
}

/** A sandbox has no `.npmrc`, and must fetch from the registry whose copy was reviewed. */
function registrySetting({ upstreams }: Forge): Record<string, string> {
  const address = upstreams.npm?.baseUrl;
  return address && /^https?:\/\/[\w.:/~%+-]+$/.test(address) ? { npm_config_registry: address } : {};
}

/** A runner unpacks an archive into its cache for all to read, so a private file is left out of it. */
async function archiveOf(
  { files, privateFiles, replaces }: InstallRequest,
  runner: Run["runner"],
): Promise<{ files: FileSet; warnings: string[] }> {
  if (files.size === 0 && replaces?.copy) {
    const { files: archive, differences } = readAndCompare(replaces.copy.folder, replaces.copy.files);
    if (differences.length > 0)
      throw new Refusal("changed", `In ${replaces.copy.folder}, ${someOf(differences, 100)}.`);
    return { files: archive, warnings: [] };
  }
  // Under a strict umask every file is private, and then only its name tells a secret from the code.
  const isAllPrivate = privateFiles.some((path) => /^(?:package\.json|pyproject\.toml)$/.test(path));
  const left = privateFiles.filter((path) => !isAllPrivate || SECRET_FILE.test(path));
  return {
    files: await packed(new Map([...files].filter(([path]) => !left.includes(path))), runner),
    warnings: left.length > 0 ? [`Its private files are left out: ${someOf(left)}. Give it settings with --env.`] : [],
  };
}

/** npx keys its cache by the archive's name, so the name carries the hash. */
async function packed(files: FileSet, runner: Run["runner"]): Promise<FileSet> {
  const entries = [...files].map(([path, body]) => ({
    header: { name: `package/${path}`, size: body.length, mode: 0o755, mtime: new Date(0) },
    body,
  }));
  const archive = gzipSync(await packTar(entries));
  return new Map([[`server-${sha256(archive).slice(0, 12)}.${runner === "npx" ? "tgz" : "tar.gz"}`, archive]]);
}
