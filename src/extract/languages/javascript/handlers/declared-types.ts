import { Unknown } from "../../../engines/javascript/evaluate/values.ts";
import type { Site, Source } from "../../../engines/javascript/syntax/source.ts";
import { append } from "../../../text/groups.ts";

/** `client: Pool` and `private db?: mongo.Db | null`. */
const ANNOTATION = /(?<![\w$.])(#?[\w$]{1,60})[?!]?:\s{0,4}(?:readonly\s)?((?:\w{1,40}\.)?[A-Z]\w{1,60})(?![\w.([])/g;
const IMPORT = /\bimport\s(?:type\s)?([^;"'`]{1,2000}?)from\s?["']([^"'\n]{1,200})["']/g;
const TYPESCRIPT = /\.[cm]?tsx?$/;

interface Declarations {
  byName: Map<string, { type: string; at: number }[]>;
  /** The package that each imported name comes from. */
  packages: Map<string, string>;
}

const declarations = new WeakMap<Source, Declarations>();

/** The type that TypeScript gives a name: by the nearest annotation before a place, or else by the first after it. */
export function declaredType({ source, at }: Site, name: string): string | undefined {
  const found = declarationsIn(source).byName.get(name);
  return (found?.findLast((each) => each.at < at) ?? found?.[0])?.type;
}

/** An object of a type that a file imports from a package, as constructing it would have given. */
export function instanceOfImported(source: Source, type: string): Unknown | undefined {
  const names = type.split(".");
  const origin = declarationsIn(source).packages.get(names[0] ?? "");
  return origin === undefined
    ? undefined
    : new Unknown(origin, /^Axios/.test(type) ? "create" : names.at(-1), undefined, []);
}

function declarationsIn(source: Source): Declarations {
  const known = declarations.get(source);
  if (known) return known;
  const text = TYPESCRIPT.test(source.path) ? source.text : "";
  const found: Declarations = { byName: new Map(), packages: new Map() };
  for (const { 1: name = "", 2: type = "", index } of text.matchAll(ANNOTATION))
    append(found.byName, name, { type, at: index });
  for (const [, names = "", specifier = ""] of text.matchAll(IMPORT)) {
    if (/^[./#~]|^@\//.test(specifier)) continue;
    for (const name of names.match(/[\w$]+/g) ?? []) found.packages.set(name, specifier.replace(/^node:/, ""));
  }
  declarations.set(source, found);
  return found;
}
