import { folderOf, isSideFile } from "../../../paths.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { getMember } from "../evaluate/members.ts";
import { importDynamically } from "../evaluate/modules.ts";
import { type Builtin, mapOptions, Native, ObjectValue, Unknown, type Value } from "../evaluate/values.ts";
import { isSourceFile } from "../project/package.ts";
import { locateAbsolute } from "../project/resolve.ts";
import type { Source } from "../syntax/source.ts";
import { pathsBelow } from "./files.ts";

const WILDCARD = /\*\*\/|\*|\{[\w.,-]{1,60}\}|[^\w/-]/g;
const MOST_STARS = 3;
const LONGEST_PATH = 150;

/** `glob(pattern, { cwd, absolute })` over the project's own files. */
export const findByGlob: Builtin = (evaluation, { args: [patterns, options] }) =>
  mapOptions(patterns, (pattern) => {
    const folder = optionOf(evaluation, options, "cwd");
    if (typeof pattern !== "string") return new Unknown("fs");
    const start = typeof folder === "string" && !pattern.startsWith("/") ? `${folder}/` : "";
    const paths = filesMatching(evaluation, start + pattern, "");
    if (paths.length === 0) return new Unknown("fs");
    return evaluation.list(
      paths.map((path) => (optionOf(evaluation, options, "absolute") ? path : path.slice(start.length))),
    );
  });

/** Vite's `import.meta.glob`: a table of modules, or of functions that load them. */
export const importByGlob: Builtin = (evaluation, { args: [pattern, options], site }) => {
  const paths = typeof pattern === "string" ? filesMatching(evaluation, pattern, folderAt(site.source)) : [];
  if (paths.length === 0) return new Unknown("import.meta");
  const table = evaluation.objectValue();
  const wanted = optionOf(evaluation, options, "import");
  for (const path of paths) {
    const load = (): Value => {
      const module = importDynamically(evaluation, path, site);
      return wanted ? getMember(evaluation, module, wanted) : module;
    };
    table.define(path, optionOf(evaluation, options, "eager") ? load() : new Native(load));
  }
  return table;
};

/** The files that a specifier such as `./tools/….js` may name, where "…" is the part that is not known. */
export function filesFitting(evaluation: Evaluation, specifier: string, from: Source): string[] {
  if (!/^(?:\.|\/|file:).*\w\/[^/]*…/.test(specifier.slice(0, LONGEST_PATH))) return [];
  const pattern = specifier.replace(/\.[cm]?js$|(?<=…)$/, ".*").replaceAll("…", "*");
  const paths = filesMatching(evaluation, pattern, pattern.startsWith(".") ? folderAt(from) : "");
  return paths.filter((path) => isSourceFile(path) && !isSideFile(path));
}

/** The matches of a pattern, written as it is. `base` is where a relative one starts. */
function filesMatching(evaluation: Evaluation, pattern: string, base: string): string[] {
  const fixed = folderOf(pattern.split(/[*{]/, 1)[0] ?? "");
  const place = locateAbsolute(evaluation.project, base + fixed);
  const rest = pattern.slice(fixed.length + 1);
  // A few stars over short paths keep the worst case of matching small.
  if (!place || rest.length > LONGEST_PATH || (rest.match(/\*+/g) ?? []).length > MOST_STARS) return [];
  const matcher = new RegExp(`^${rest.replace(WILDCARD, expressionOf)}$`);
  const paths = pathsBelow(evaluation, place);
  evaluation.spend(paths.length * 10);
  return paths.filter((path) => path.length > LONGEST_PATH || matcher.test(path)).map((path) => `${fixed}/${path}`);
}

function expressionOf(wildcard: string): string {
  if (wildcard === "**/") return "(?:.*/)?";
  if (wildcard === "*") return "[^/]*";
  return wildcard.length > 1 ? `(?:${wildcard.slice(1, -1).replaceAll(",", "|")})` : `\\${wildcard}`;
}

function folderAt({ owner, path }: Source): string {
  return `${folderOf(owner.absolute(path))}/`;
}

function optionOf(evaluation: Evaluation, options: Value, key: string): Value {
  return options instanceof ObjectValue ? getMember(evaluation, options, key) : undefined;
}
