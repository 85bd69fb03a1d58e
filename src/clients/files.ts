import { posix, win32 } from "node:path";
import { decodeText } from "../model/decode-text.ts";
import type { JsonObject } from "../model/json.ts";
import { type Document, type Format, parseDocument } from "./documents/document.ts";
import { type Machine, Unreadable } from "./machine.ts";

/** A file or folder that is there but could not be read. The message quotes nothing from it. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
}

const DEEPEST_FOLDER = 4;

/** One search of a machine: builds its paths, parses each file once, and collects what could not be read. */
export class Files {
  readonly machine: Machine;
  readonly path: typeof posix;
  readonly problems: Problem[] = [];
  /** The working folder and its parents up to the root of its repository, nearest first. */
  readonly projectFolders: string[];
  /** The root of the repository, or the working folder outside one. */
  readonly projectRoot: string;
  readonly #projectOnly: boolean;
  readonly #projectPaths = new Map<string, string[]>();
  readonly #documents = new Map<string, Promise<Document | undefined>>();
  #everywhere: Files | undefined;

  /** With `projectOnly`, no variable and nothing outside the project is read. */
  constructor(machine: Machine, projectOnly = false) {
    this.machine = machine;
    this.path = machine.platform === "win32" ? win32 : posix;
    this.projectFolders = this.#foldersUpToRepository();
    this.projectRoot = this.projectFolders.at(-1) ?? machine.cwd;
    this.#projectOnly = projectOnly;
  }

  /** A search that may read anywhere. */
  everywhere(): Files {
    this.#everywhere ??= this.#projectOnly ? new Files(this.machine) : this;
    return this.#everywhere;
  }

  home(...parts: string[]): string {
    return this.path.join(this.machine.home, ...parts);
  }

  /** Under `$XDG_CONFIG_HOME`, which some clients honour on every system. */
  xdg(...parts: string[]): string {
    return this.path.join(this.setting("XDG_CONFIG_HOME") ?? this.home(".config"), ...parts);
  }

  /** Under the system's folder for application settings. */
  app(...parts: string[]): string {
    const roaming = this.setting("APPDATA") ?? this.home("AppData/Roaming");
    return this.path.join(
      this.on({ linux: this.xdg(), darwin: this.home("Library/Application Support"), win32: roaming }),
      ...parts,
    );
  }

  programData(...parts: string[]): string {
    return this.path.join(this.setting("ProgramData") ?? "C:\\ProgramData", ...parts);
  }

  on<Value>(choices: Record<Machine["platform"], Value>): Value {
    return choices[this.machine.platform];
  }

  variable(name: string): string | undefined {
    const { env, platform } = this.machine;
    if (this.#projectOnly) return undefined;
    if (platform !== "win32") return Object.hasOwn(env, name) ? env[name] : undefined;
    return Object.entries(env).find(([own]) => own.toLowerCase() === name.toLowerCase())?.[1];
  }

  /** The path in an environment variable, made absolute. */
  setting(name: string): string | undefined {
    const value = this.variable(name)?.trim();
    return value ? this.absolute(value) : undefined;
  }

  absolute(path: string, base = this.machine.cwd): string {
    return /^~(?:$|[\\/])/.test(path) ? this.home(path.slice(1)) : this.path.resolve(base, path);
  }

  /** A pattern's paths under a folder. A part with one `*` stands for the names that fit it, and `**` for any subfolders. */
  under(folder: string, pattern: string): string[] {
    return pattern.split("/").reduce((folders, part) => folders.flatMap((parent) => this.#fit(parent, part)), [folder]);
  }

  inProject(pattern: string): string[] {
    const paths =
      this.#projectPaths.get(pattern) ?? this.projectFolders.flatMap((folder) => this.under(folder, pattern));
    this.#projectPaths.set(pattern, paths);
    return [...paths];
  }

  isInside(folder: string, path: string): boolean {
    const relative = this.path.relative(folder, path);
    return relative.split(this.path.sep)[0] !== ".." && !this.path.isAbsolute(relative);
  }

  resolve(path: string): string | undefined {
    return this.#attempt(path, () => this.machine.disk.resolve(path));
  }

  text(path: string): string | undefined {
    const bytes = this.#attempt(path, () => this.machine.disk.read(path));
    return bytes && decodeText(bytes);
  }

  /** Undefined for a file that is missing or broken. A broken one is added to `problems`. */
  document(path: string, format: Format): Promise<Document | undefined> {
    const known = this.#documents.get(path) ?? this.#parse(path, format);
    this.#documents.set(path, known);
    return known;
  }

  async settings(path: string, format: Format = "json"): Promise<JsonObject> {
    return (await this.document(path, format))?.value ?? {};
  }

  isBroken(file: string): boolean {
    return this.problems.some((problem) => problem.file === file);
  }

  report(file: string, reason: string, line?: number): void {
    const message = line === undefined ? reason : `${reason.slice(0, -1)} (line ${line}).`;
    const isKnown = this.problems.some((problem) => problem.file === file && problem.message === message);
    if (!isKnown) this.problems.push({ file, line, message });
  }

  async #parse(path: string, format: Format): Promise<Document | undefined> {
    const text = this.text(path);
    // Most Markdown files define no server, and need no YAML parser.
    if (text === undefined || (format === "markdown" && !/^["']?mcp(?:S|[-_]s)ervers/m.test(text))) return undefined;
    return parseDocument(text, format).catch((error) => this.#note(path, error));
  }

  #fit(parent: string, part: string, depth = 0): string[] {
    if (part === "**") {
      const inner = depth < DEEPEST_FOLDER ? this.#fit(parent, "*").filter((path) => !path.endsWith(".md")) : [];
      return [parent, ...inner.flatMap((folder) => this.#fit(folder, part, depth + 1))];
    }
    const [start = "", end] = part.split("*");
    if (end === undefined) return [this.path.join(parent, part)];
    const names = this.#attempt(parent, () => this.machine.disk.list(parent)) ?? [];
    // macOS leaves a binary `._name` beside each file on foreign disks.
    const fitting = names.filter((name) => name.startsWith(start) && name.endsWith(end) && !name.startsWith("._"));
    return fitting.map((name) => this.path.join(parent, name));
  }

  #attempt<Value>(path: string, read: () => Value): Value | undefined {
    if (this.#projectOnly && !this.isInside(this.projectRoot, path)) return undefined;
    try {
      return read();
    } catch (error) {
      return this.#note(path, error);
    }
  }

  #note(path: string, error: unknown): undefined {
    if (!(error instanceof Unreadable)) throw error;
    this.report(path, error.message, error.line);
  }

  #foldersUpToRepository(): string[] {
    const { cwd, home } = this.machine;
    const folders: string[] = [];
    for (let folder = cwd; folder !== home && !folders.includes(folder); folder = this.path.dirname(folder)) {
      folders.push(folder);
      if (this.resolve(this.path.join(folder, ".git"))) return folders;
    }
    return [cwd];
  }
}
