import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import type { Archive } from "../../../extract/archive/read-archive.ts";
import { createFileTree, type FileTree, type HeldFile } from "../../../extract/file-tree.ts";
import { pathsNamedIn } from "../../../extract/skill/named-paths.ts";
import { projectInstructionsIn } from "../../stack/skill-paths.ts";
import { FolderReader, type SkippedEntry } from "./read-folder.ts";
import { isInside, isOwnFile, mayFollowLink, packageRoot, pointedTo, statOf } from "./skill-references.ts";

/** The collector refuses `..`, as it must for an archive. No file on disk can have this name. */
const PARENT = "\0";
const MOST_FOLLOWED = 2000;
const LISTS_DEPENDENCIES = /lock\.(?:json|yaml)$|\.(?:lock|map)$|(?:^|\/)\.\w+ignore$/;
/** What an installer makes for this machine alone. */
const MADE_ON_INSTALL = /\/(?:\.bin\/|(?:bin|Scripts)\/(?:activate|python|pip))/i;

/**
 * Reads a skill's folder, a plugin's, or a skill that is one file, with all that an agent is led to from there: links,
 * files that it names in folders that are otherwise left out, and documents and scripts beside it, such as `../setup.md`.
 */
export async function readSkillOnDisk(path: string): Promise<Archive> {
  const isFolder = statSync(path).isDirectory();
  const reading = new SkillReader(isFolder ? path : dirname(path));
  await (isFolder ? reading.addFolder(path, "") : reading.addFile(path));
  await reading.addNamedFiles();
  return reading.finish();
}

class SkillReader {
  readonly #root: string;
  readonly #package: string;
  readonly #reader = new FolderReader();
  readonly #entered = new Set<string>();
  readonly #leftOut: SkippedEntry[] = [];
  #followed = 0;

  constructor(root: string) {
    this.#root = root;
    this.#package = packageRoot(root);
  }

  async addFolder(folder: string, prefix: string): Promise<void> {
    this.#entered.add(realpathSync(folder));
    for (const entry of await this.#reader.addFolder(folder, prefix)) {
      const file = join(this.#root, entry.path);
      if (entry.kind === "link") await this.#follow(entry.path, file);
      else if (entry.kind === "installed" && !isInstalled(file)) await this.addFolder(file, `${entry.path}/`);
      else this.#leftOut.push(entry);
    }
  }

  async addFile(file: string): Promise<void> {
    const { collector } = this.#reader;
    const path = this.#pathOf(file);
    if (!mayFollowLink(realpathSync(this.#root), realpathSync(file)))
      collector.skip(path, "it leads out of the skill, to a file that may be private");
    else if (this.#followed++ < MOST_FOLLOWED) await this.#reader.addFile(path, file);
    else collector.skip(path, `only ${MOST_FOLLOWED} links and named files are followed`);
  }

  /** A file of the project or of another skill is read, but what it names in turn is no longer this skill's. */
  async addNamedFiles(): Promise<void> {
    const searched = new Set<string>();
    for (let before = -1; before < searched.size; ) {
      before = searched.size;
      const tree = this.#reader.collector.finish();
      const added = new Set(tree.paths);
      for (const path of tree.paths.filter((each) => !searched.has(each))) {
        searched.add(path);
        const source = join(this.#root, path.replaceAll(PARENT, ".."));
        if (LISTS_DEPENDENCIES.test(path) || !isOwnFile(source, this.#root, this.#package)) continue;
        for (const file of this.#filesNamed(tree.text(path) ?? "", source)) {
          if (added.has(this.#pathOf(file))) continue;
          added.add(this.#pathOf(file));
          await this.addFile(file);
        }
      }
    }
  }

  finish(): Archive {
    for (const entry of this.#leftOut) this.#reader.skip(entry);
    const { tree, digest } = this.#reader.finish();
    return { tree: withParents(tree), digest };
  }

  #filesNamed(text: string, source: string): string[] {
    const files = [...pathsNamedIn(text)].flatMap((named) => [
      ...pointedTo(named, source, this.#root, this.#package),
      ...this.#leftOut.flatMap(({ path }) => {
        const at = `/${named}/`.indexOf(`/${basename(path)}/`);
        return at < 0 || MADE_ON_INSTALL.test(named) ? [] : join(this.#root, dirname(path), named.slice(at));
      }),
    ]);
    const ofProject = projectInstructionsIn(text, this.#root).map((path) => join(this.#root, path));
    return [...new Set([...files, ...ofProject])].flatMap((file) => {
      const stats = statOf(file);
      if (stats?.isFile()) return file;
      // Installed folders are a gap as it is, and differ from one machine to the next.
      const isInRecords = this.#leftOut.some(
        ({ path, kind }) => kind === "records" && isInside(join(this.#root, path), dirname(file)),
      );
      const children = stats?.isDirectory() && isInRecords ? readdirSync(file).map((name) => join(file, name)) : [];
      return children.filter((child) => statOf(child)?.isFile());
    });
  }

  async #follow(path: string, link: string): Promise<void> {
    const stats = statOf(link);
    const target = stats && realpathSync(link);
    if (stats?.isFile()) return this.addFile(link);
    if (!target || !stats.isDirectory()) return this.#reader.collector.skip(path, "it is a link to no file");
    if (this.#entered.has(target) || isInside(target, realpathSync(this.#root)))
      return this.#reader.skip({ path, kind: "link" });
    this.#entered.add(target);
    // Each file behind a link is as much outside the skill as the link's own target.
    for (const name of readdirSync(link).sort()) {
      if (name === ".git" || name === ".DS_Store") continue;
      if (name === "node_modules" || this.#followed++ >= MOST_FOLLOWED)
        this.#reader.skip({ path: `${path}/${name}`, kind: "link" });
      else await this.#follow(`${path}/${name}`, join(link, name));
    }
  }

  #pathOf(file: string): string {
    const parts = relative(this.#root, file).split(sep);
    return parts.map((part) => (part === ".." ? PARENT : part)).join("/");
  }
}

/** A folder that is only called `venv` or `node_modules` came from the skill's author, like any other. */
function isInstalled(folder: string): boolean {
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(folder, name)));
  if (basename(folder) === "node_modules") return has("../package.json", ".package-lock.json", ".modules.yaml");
  return !basename(folder).endsWith("venv") || has("pyvenv.cfg");
}

function withParents(tree: FileTree): FileTree {
  const shown = (path: string): string => path.replaceAll(PARENT, "..");
  const files = tree.paths.map((path): [string, HeldFile] => [
    shown(path),
    { size: tree.size(path) ?? 0, bytes: tree.bytes(path) },
  ]);
  return createFileTree(
    new Map(files),
    tree.skipped.map(({ path, reason }) => ({ path: shown(path), reason })),
  );
}
