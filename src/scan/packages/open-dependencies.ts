import validRange from "semver/ranges/valid.js";
import { readArchive } from "../../extract/archive/read-archive.ts";
import type { FileTree } from "../../extract/file-tree.ts";
import type { OpenedDependency, ReadContext } from "../../extract/languages/language.ts";
import { ScanFailure } from "../../model/failure.ts";
import { splitId, toId } from "../../model/identifier.ts";
import { downloadTarball } from "../../sources/npm/npm.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import type { ScanContext } from "../outcome.ts";
import { IN_WORKSPACE, siblingNamed, type Workspace } from "../repository/workspace.ts";
import { fileOfVersion, openPypiFile } from "./pypi-files.ts";
import { installedVersion, resolveRange } from "./resolve-dependency.ts";

/** Enough for a server that is split over sibling packages. These two bound the requests and memory of one scan. */
const MOST_DEPENDENCIES = 10;
const MOST_HELD_BYTES = 30 * 2 ** 20;
const NO_FIT = { refused: "no published version fits its range" };

/** Opens the dependencies that a wrapper's tools are in, and remembers which versions were read. */
export class DependencyOpener implements ReadContext {
  readonly opened: { id: string; version: string }[] = [];
  readonly #context: ScanContext;
  readonly #workspace: Workspace | undefined;
  #repository: ReturnType<Workspace> | undefined;
  #asked = 0;
  #heldBytes = 0;

  constructor(context: ScanContext, workspace?: Workspace) {
    this.#context = context;
    this.#workspace = workspace;
  }

  async openDependency(ecosystem: "npm" | "pypi", name: string, range: string): Promise<OpenedDependency> {
    const registry = this.#context.upstreams[ecosystem];
    const id = toId(ecosystem, name);
    const isRange = ecosystem === "npm" ? validRange(range) || /^[a-z]+$/.test(range) : !/[:/]/.test(range);
    const sibling = await this.#sibling(ecosystem, name);
    if (sibling && id) {
      this.opened.push({ id, version: IN_WORKSPACE });
      return { tree: sibling, version: IN_WORKSPACE };
    }
    if (!registry) return { refused: `the ${ecosystem} upstream is off`, upstreamOff: ecosystem };
    if (!id || !isRange) return { refused: "it does not come from the registry" };
    if (await this.#context.isPrivate?.(ecosystem, name)) return { refused: "it comes from a private index" };
    if (++this.#asked > MOST_DEPENDENCIES) return { refused: `at most ${MOST_DEPENDENCIES} dependencies are opened` };
    if (this.#heldBytes > MOST_HELD_BYTES) return { refused: "the memory for one scan was used up" };
    this.#context.onProgress?.(`reading its dependency ${name}`);
    const open = ecosystem === "npm" ? openNpmDependency : openPypiDependency;
    const dependency = await open(registry, splitId(id).name, range).catch(refuseIfTooLarge);
    if ("refused" in dependency) return dependency;
    this.opened.push({ id, version: dependency.version });
    for (const path of dependency.tree.paths) this.#heldBytes += dependency.tree.bytes(path)?.length ?? 0;
    return dependency;
  }

  async #sibling(ecosystem: "npm" | "pypi", name: string): Promise<FileTree | undefined> {
    this.#repository ??= this.#workspace?.().catch((error) => void refuseIfTooLarge(error));
    const repository = await this.#repository;
    return repository && siblingNamed(repository, ecosystem, name);
  }
}

async function openNpmDependency(npm: Upstream, name: string, range: string): Promise<OpenedDependency> {
  const found = await resolveRange(npm, name, range);
  if (!found) return NO_FIT;
  const options = { format: "tar.gz", stripTop: true, integrity: found.integrity } as const;
  const { tree } = await readArchive(downloadTarball(npm, name, found), options);
  return { tree, version: found.version };
}

async function openPypiDependency(pypi: Upstream, name: string, range: string): Promise<OpenedDependency> {
  const version = await installedVersion(pypi, { ecosystem: "PyPI", name, range: range || "*" });
  const file = version && (await fileOfVersion(pypi, name, version));
  return file ? { tree: await openPypiFile(pypi, file), version } : NO_FIT;
}

function refuseIfTooLarge(error: unknown): OpenedDependency {
  if (error instanceof ScanFailure && error.code === "too-large") return { refused: "it is too large" };
  throw error;
}
