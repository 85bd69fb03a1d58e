import { parse } from "yaml";
import { asObject } from "../../model/json.ts";

/** The parser holds about 40 bytes for each character, so 2.5 MB at once would fill a scan's heap. */
const LONGEST_PART = 1_000_000;
const MOST_PARTS = 20_000;
/** As deep as `components.schemas.Name`. */
const DEEPEST_SPLIT = 3;
const OPTIONS = { uniqueKeys: false, merge: true, logLevel: "error", prettyErrors: false } as const;

/** Parses a long mapping one entry at a time. Throws on bad YAML, and on an alias whose anchor is in another part. */
export function parseLargeYaml(text: string, depth = 0): unknown {
  if (text.length <= LONGEST_PART) return parse(text, OPTIONS);
  const indent = /^( *)[^\s#]/m.exec(text)?.[1] ?? "";
  const entries = text.split(new RegExp(`^(?= {${indent.length}}[^\\s#:\\]}-])`, "m"));
  if (entries.length > MOST_PARTS || depth >= DEEPEST_SPLIT) throw new RangeError("It is too long to parse.");
  return Object.fromEntries(entries.flatMap((entry) => membersOf(entry, depth)));
}

function membersOf(entry: string, depth: number): [string, unknown][] {
  if (entry.length <= LONGEST_PART) return Object.entries(asObject(parse(entry, OPTIONS)));
  const header = entry.slice(0, entry.lastIndexOf("\n", Math.min(entry.indexOf("\n"), LONGEST_PART)) + 1);
  const [key, value] = Object.entries(asObject(parse(header, OPTIONS)))[0] ?? [];
  if (key === undefined || value !== null) throw new RangeError("A value is too long to parse.");
  return [[key, parseLargeYaml(entry.slice(header.length), depth + 1)]];
}
