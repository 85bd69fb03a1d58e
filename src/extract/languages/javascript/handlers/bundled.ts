import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { type Closure, type Invocation, ObjectValue, Unknown } from "../../../engines/javascript/evaluate/values.ts";
import type { Site, Source } from "../../../engines/javascript/syntax/source.ts";
import { countBelow } from "../../../text/lines.ts";
import { isKnownLibrary } from "./tables/libraries.ts";

/** The comment that esbuild, Bun and Rolldown put before each file of a bundle. */
const SECTION = /^ {0,4}\/\/(?:#region)? ([\w@.][^\s]{0,300}\.[cm]?[jt]sx?)$/gm;
const PACKAGE = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/;
const WRITTEN_CALLEE = /(?<=((?:[\w$#]{1,60}[?!]?\s{0,60}\??\.){0,4}[\w$#]{1,60})\)?)/y;

/** Words that only the function which does a library's work has. */
const MARKS = Object.entries({ "node-fetch": "maximum redirect reached at", execa: "escapedCommand:" });
const LONGEST_MARKED = 12_000;

interface Sections {
  starts: number[];
  packages: (string | undefined)[];
}

const sections = new WeakMap<Source, Sections>();

/** For a function of a library that was bundled with the server: the callee that importing the library would have given. */
export function bundledCallee(callee: Closure, { self, site }: Invocation): Unknown | undefined {
  const { source } = callee.scope.frame;
  const section = packageAt(source, callee.node.start);
  const instance = [self, callee].find(
    (value) => value instanceof ObjectValue && value.slots?.has("interceptors") && value.slots.has("defaults"),
  );
  const library = instance ? "axios" : (section ?? byContent(callee));
  if (library === undefined || !isKnownLibrary(library)) return undefined;
  // What the library calls of its own, such as a helper that it was given, is not a use of it by the server.
  if (packageAt(site.source, site.at) === library) return new Unknown("Object");
  const settings = instance instanceof ObjectValue ? [readSlot(instance.slots?.get("defaults"))] : [self];
  const names = writtenCallee(site);
  const isMethod = self !== undefined && names.length > 1;
  if (!isMethod && instance) return new Unknown(library, "create", undefined, settings);
  // Where the comments are gone, so are the names.
  if (!isMethod)
    return new Unknown(
      library,
      section &&
        names
          .at(-1)
          ?.replace(/^\w+_default\d*$/, "default")
          .replace(/\$?\d+$/, ""),
    );
  return names
    .slice(1)
    .reduce((parent, name) => new Unknown(library, name, parent), new Unknown(library, "create", undefined, settings));
}

/** The names before a call's bracket, as the code spells them: `this.db.query`. */
export function writtenCallee({ source: { text }, at }: Site): string[] {
  // Matching backwards from the bracket reads only the callee.
  WRITTEN_CALLEE.lastIndex = at;
  return WRITTEN_CALLEE.exec(text)?.[1]?.split(/[?!]?\s*\??\./) ?? [];
}

/** A minifier drops the comments, but not a library's own messages. */
function byContent({ node, scope, text }: Closure): string | undefined {
  if (!scope.frame.source.isBundle || node.end - node.start > LONGEST_MARKED) return undefined;
  return MARKS.find(([, mark]) => text.includes(mark))?.[0];
}

function packageAt(source: Source, at: number): string | undefined {
  const known = sections.get(source) ?? sectionsOf(source.text);
  sections.set(source, known);
  return known.packages[countBelow(known.starts, at) - 1];
}

function sectionsOf(text: string): Sections {
  const found = text.includes("node_modules/") ? [...text.matchAll(SECTION)] : [];
  return {
    starts: found.map(({ index }) => index),
    packages: found.map(([, path = ""]) => PACKAGE.exec(path)?.[1]?.replace(/^pg-pool$/, "pg")),
  };
}
