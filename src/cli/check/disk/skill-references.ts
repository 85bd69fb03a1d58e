import { existsSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { PLACEHOLDER } from "../../../extract/skill/named-paths.ts";
import { PLUGIN_LAYOUT } from "../../../model/plugin-layout.ts";

const DOCUMENT = /\.(?:mdx?|mdc|markdown|txt|rst)$/i;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|(?:ba|z)?sh|ps1|bat|cmd)$/i;
const DATA = /\.(?:json[c5l]?|ya?ml|toml|csv|xml|html?|css|sql|png|jpe?g|gif|svg|webp|pdf|ttf|woff2?)$|LICENSE$/i;
const HIGHEST_PACKAGE = 5;

/** What a skill was installed with: its plugin, or a client's folder such as `.claude`. Failing those, its own folder. */
export function packageRoot(folder: string): string {
  const above = Array.from({ length: HIGHEST_PACKAGE }, (_, up) => join(folder, "../".repeat(up), "."));
  const isPlugin = (each: string): boolean =>
    PLUGIN_LAYOUT.manifests.some((name) => existsSync(join(each, name))) ||
    // A cached plugin need have no manifest.
    basename(join(each, "../../..")) === "cache";
  return above.find((each) => isPlugin(each) || (each !== folder && basename(each).startsWith("."))) ?? folder;
}

/** The documents and scripts that a path in `source` may stand for, whether or not they exist. */
export function pointedTo(named: string, source: string, root: string, packaged: string): string[] {
  if (!DOCUMENT.test(named) && !SCRIPT.test(named)) return [];
  const rest = named.replace(PLACEHOLDER, "");
  const [, inClientFolder] = `/${rest}`.split(`/${basename(packaged)}/`);
  // Other documents in a client's folder are notes and plans that the agent writes.
  if (inClientFolder && (SCRIPT.test(named) || inClientFolder.startsWith("skills/")))
    return [join(packaged, inClientFolder)];
  if (/^(?:[/~]|[a-z]+:)/i.test(rest)) return [];
  if (/^\$\{?(?:\w*PLUGIN_ROOT|extensionPath)/.test(named)) return [join(packaged, rest)];
  return [join(dirname(source), rest), join(root, rest)];
}

/** Whether a file is in the skill, or among what its package shares. */
export function isOwnFile(file: string, root: string, packaged: string): boolean {
  for (let folder = dirname(file); isInside(packaged, folder); folder = dirname(folder)) {
    if (isInside(folder, root)) return true;
    if (!isInside(root, folder) && existsSync(join(folder, "SKILL.md"))) return false;
  }
  return false;
}

/** A link may lead to its owner's keys, which are neither read nor hashed into a lock. */
export function mayFollowLink(root: string, target: string): boolean {
  if (isInside(root, target) || DOCUMENT.test(target) || SCRIPT.test(target)) return true;
  const steps = relative(root, target).split(sep);
  return DATA.test(target) && !steps.some((step) => step !== ".." && step.startsWith("."));
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Undefined for whatever an agent could not open either, such as a loop of links or a name that is too long. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
