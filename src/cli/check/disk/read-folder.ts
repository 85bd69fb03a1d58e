import { createHash } from "node:crypto";
import { createReadStream, type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type CollectOptions, Collector } from "../../../extract/archive/collector.ts";
import type { Archive } from "../../../extract/archive/read-archive.ts";
import { asObject, asString } from "../../../model/json.ts";
import { compareText } from "../../../model/text.ts";

const HISTORY = new Set([".git", ".hg", ".svn"]);
const INSTALLED = new Set(["node_modules", ".venv", "venv", "__pycache__", ".tox", ".gradle"]);
/** The `.git` of a work tree or submodule, and the start of a real `.DS_Store`. A skill that names one has it read. */
const LEFT_BY_TOOL = /^(?:gitdir: [^\n]*\n?$|\0|$)/;
const LARGEST_LEFT_BY_TOOL = 2 ** 20;

/** What a reading of a folder did not enter: a link, a folder of installed files, or a tool's own records. */
export interface SkippedEntry {
  path: string;
  kind: "link" | "installed" | "records";
}

/** Reads a folder as an archive is read. Links are never followed, so nothing outside the folder is opened. */
export async function readFolder(root: string, options: CollectOptions = {}): Promise<Archive> {
  const reader = new FolderReader(options);
  for (const entry of await reader.addFolder(root)) reader.skip(entry);
  return reader.finish();
}

/** Gathers files from disk into a tree. What is held is hashed from the same bytes, so the digest is of what was judged. */
export class FolderReader {
  readonly collector: Collector;
  readonly #hash = createHash("sha256");

  constructor(options: CollectOptions = {}) {
    this.collector = new Collector(options);
  }

  /** Adds the plain files under a folder, with `prefix` before their paths. The rest is the caller's to decide. */
  async addFolder(root: string, prefix = ""): Promise<SkippedEntry[]> {
    const passedOver: SkippedEntry[] = [];
    const folders = [""];
    for (const folder of folders) {
      const entries = readdirSync(join(root, folder), { withFileTypes: true });
      for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
        const [path, file] = [prefix + folder + entry.name, join(root, folder, entry.name)];
        const kind = kindPassedOver(entry, file);
        if (kind) passedOver.push({ path, kind });
        else if (entry.isFile()) await this.addFile(path, file);
        else if (!entry.isDirectory()) this.collector.skip(path, "it is not a plain file");
        else {
          this.collector.count();
          folders.push(`${folder}${entry.name}/`);
        }
      }
    }
    return passedOver;
  }

  async addFile(path: string, file: string): Promise<void> {
    const hash = createHash("sha256");
    let held: Uint8Array | undefined;
    try {
      await this.collector.add(path, statSync(file).size, async () => {
        held = readFileSync(file);
        return held;
      });
      for await (const chunk of held ? [held] : createReadStream(file)) hash.update(chunk);
    } catch (error) {
      const { code, syscall } = asObject(error);
      if (!syscall) throw error;
      this.collector.skip(path, `it could not be opened (${asString(code)})`);
    }
    this.#hash.update(`${path}\0${hash.digest("hex")}\0`);
  }

  skip({ path, kind }: SkippedEntry): void {
    if (kind === "link") this.collector.skip(path, "it is a link");
    if (kind === "installed") this.collector.skip(path, "it holds installed or compiled files");
  }

  finish(): Archive {
    return { tree: this.collector.finish(), digest: `sha256-${this.#hash.digest("base64")}` };
  }
}

/** A name alone does not make a file a tool's own: a script may be called `.git`. */
function kindPassedOver(entry: Dirent, file: string): SkippedEntry["kind"] | undefined {
  const isRecords = HISTORY.has(entry.name);
  if (entry.isSymbolicLink()) return isRecords ? "records" : "link";
  if (entry.isDirectory() && isRecords) return "records";
  if (entry.isDirectory()) return INSTALLED.has(entry.name) ? "installed" : undefined;
  if (!entry.isFile() || !(isRecords || entry.name === ".DS_Store")) return undefined;
  const isOwn = statSync(file).size <= LARGEST_LEFT_BY_TOOL && LEFT_BY_TOOL.test(readFileSync(file, "latin1"));
  return isOwn ? "records" : undefined;
}
