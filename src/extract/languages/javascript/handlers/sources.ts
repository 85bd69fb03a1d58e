import { capturesOnlyPlain } from "../../../effects/checks.ts";
import { chainOf } from "../../../engines/javascript/evaluate/schema-shape.ts";
import {
  Choice,
  Closure,
  Computed,
  Dictionary,
  Joined,
  List,
  ObjectValue,
  optionsOf,
  Pattern,
  type Slot,
  UNKNOWN,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { anyOf } from "../../../text/patterns.ts";
import { pathOf } from "./input.ts";
import type { Run } from "./run.ts";

/**
 * What a text is given to. A shell expands what stands between double quotes, and so needs more care than the rest.
 * An interpreter that the shell starts gets its script with the shell's quoting taken off.
 */
export type Reader = "shell" | "script" | "other";

const MOST_VISITED = 1500;
/** Calls whose result has no syntax left, whatever they were given. */
const CONSTRAINS = anyOf(
  [
    /^(?:Number|parse(?:Int|Float)|Boolean|BigInt|Date|length|size|toFixed|toISOString|getTime|indexOf)$/,
    /^(?:encodeURIComponent|btoa|slugify|ident|literal)$/,
    /escape(?!d?(?:html|regex|xml))|quote|saniti[sz]e/,
  ],
  "i",
);
const ENDS_STRING = { shell: /['`]/, script: /"/, other: /['"`\]]/ };
const KEEPS_PRINTABLE = /^\[\^[^\]]{0,30}(?:-~|-\\x7[ef])/i;
const ALL_BUT_SOME = /^\(?\[\^|^\\[WD]/;
const ENCODING = /^(?:hex|base64(?:url)?)$/;

/** The parts of the input that a value is made from, by path, each with whether it can still carry syntax. */
export function inputsIn(run: Run, value: Value, reader: Reader = "other"): Map<string, boolean> {
  const found = new Map<string, boolean>();
  if (!mayHoldInput(run, value)) return found;
  const seen = [new Set<Slot>(), new Set<Slot>()];
  const pending: [Slot, boolean][] = [[value, true]];
  for (const [next, isFree] of pending) {
    const visited = seen[Number(isFree)];
    if (typeof next !== "object" || next === null || visited?.has(next)) continue;
    visited?.add(next);
    const path = next instanceof Unknown ? pathOf(next) : undefined;
    if (path !== undefined) {
      run.inputReads++;
      found.set(path, found.get(path) || (isFree && !run.inputs.isConstrained(path, reader === "other")));
    } else if (pending.length > MOST_VISITED) found.set("", found.get("") ?? false);
    else if (mayHoldInput(run, next)) {
      const staysFree =
        isFree && !(next instanceof Unknown && (run.inputs.checked.has(next) || constrains(next, reader)));
      for (const part of partsOf(run, next)) if (mayHoldInput(run, part)) pending.push([part, staysFree]);
      run.evaluation.spend();
    }
  }
  run.evaluation.spend(pending.length >> 1);
  return found;
}

export function holdsInput(run: Run, value: Value): boolean {
  if (value instanceof Unknown) return value.traced;
  return typeof value === "object" && inputsIn(run, value).size > 0;
}

/** Notes that input was put somewhere into a document that is not known, such as one that was read from a file. */
export function noteStored(run: Run, part: Unknown, value: Value): void {
  const [document = UNKNOWN] = chainOf(part);
  if (document !== UNKNOWN && !document.traced && holdsInput(run, value))
    run.stored.set(document, [...(run.stored.get(document) ?? []), value].slice(-20));
}

/** It is in the document as a whole, and not in each part that is read from it. */
export function storedIn({ stored }: Run, document: Value): Value[] {
  if (stored.size === 0) return [];
  return optionsOf(document).flatMap(
    (option) => (option instanceof Unknown && stored.get(chainOf(option)[0] ?? option)) || [],
  );
}

/** The reads of the environment that some values are made from, such as the token in a client's headers. */
export function environmentIn(run: Run, values: readonly Value[], most = 300): Unknown[] {
  const seen = new Set<Slot>(values);
  const found: Unknown[] = [];
  for (const next of seen) {
    if (next instanceof Unknown && (isEnvironment(next) || isEnvironment(next.parent))) found.push(next);
    else if (seen.size < most) for (const part of partsOf(run, next)) if (typeof part === "object") seen.add(part);
  }
  run.evaluation.spend(seen.size >> 1);
  return found;
}

export function isEnvironment(value: Value): boolean {
  return value instanceof Unknown && value.name === "env" && /^(?:process|Bun|import\.meta)$/.test(value.origin ?? "");
}

function mayHoldInput(run: Run, value: Slot): boolean {
  if (value instanceof ObjectValue) return !(value instanceof Closure) && run.state.isNew(value);
  return value instanceof Unknown ? value.traced : value instanceof Choice;
}

function partsOf(run: Run, value: Slot): readonly Slot[] {
  if (value instanceof Choice) return value.options;
  if (value instanceof Unknown) {
    const added = run.added.get(value)?.flat() ?? [];
    return value instanceof Joined ? [...value.parts, ...added] : [value.parent, ...(value.args ?? []), ...added];
  }
  if (!(value instanceof ObjectValue) || value instanceof Closure) return [];
  const parts: Slot[] =
    value instanceof List ? [...value.items] : value instanceof Dictionary ? [...value.entries.values()] : [];
  for (const slot of value.slots?.values() ?? []) if (!(slot instanceof Computed)) parts.push(slot);
  run.evaluation.spend(parts.length >> 3);
  return value.unkeyed ? parts.concat(value.unkeyed) : parts;
}

function constrains({ origin, name = "", args = [], parent }: Unknown, reader: Reader): boolean {
  const [first] = args;
  if (reader === "script" && (/shell-quote|shescape/.test(origin ?? "") || name === "join")) return false;
  if (origin === "Math" || CONSTRAINS.test(name) || /quote|escape/.test(origin ?? "")) return true;
  const [pattern] = parent?.name === "match" ? (parent.args ?? []) : [];
  if (/^[1-9]$/.test(name) && pattern instanceof Pattern)
    return !pattern.flags.includes("g") && capturesOnlyPlain(pattern.source);
  if (name === "join")
    return parent?.name === "split" && (parent.args?.[0] === "'" || (reader === "other" && parent.args?.[0] === '"'));
  // PowerShell takes its script as the base64 of UTF-16.
  if (name === "toString") return typeof first === "string" && ENCODING.test(first) && parent?.args?.[1] !== "utf16le";
  if (name === "stringify") return origin !== "JSON" || reader !== "shell";
  if (name === "format" && /sql|^pg-format$/.test(origin ?? "")) return true;
  // Only what is replaced in the input itself counts. In a template, the input is what is put in.
  return /^replace(?:All)?$/.test(name) && Boolean(parent?.traced) && removesSyntax(first, name, reader);
}

/** The signs that a run of replacements escapes in a text, and the text that the first of them was given. */
export function replacementsIn(value: Unknown): { signs: string; original: Unknown } {
  let [signs, original] = ["", value];
  while (/^replace(?:All)?$/.test(original.name ?? "") && original.parent?.traced) {
    const pattern = replacedEverywhere(original.args?.[0], original.name ?? "");
    if (ALL_BUT_SOME.test(pattern)) break;
    [signs, original] = [signs + withoutBrackets(pattern), original.parent];
  }
  return { signs, original };
}

/** `replace(/[^a-z]/g, "")`, or the escaping of every quote that could end the string. */
function removesSyntax(wanted: Value, method: string, reader: Reader): boolean {
  const pattern = replacedEverywhere(wanted, method);
  return ALL_BUT_SOME.test(pattern) || ENDS_STRING[reader].test(withoutBrackets(pattern));
}

/** Empty for a replacement that may leave some syntax where it is. */
function replacedEverywhere(wanted: Value, method: string): string {
  const isEverywhere = method === "replaceAll" || (wanted instanceof Pattern && wanted.flags.includes("g"));
  const pattern = wanted instanceof Pattern ? wanted.source : typeof wanted === "string" ? wanted : "";
  return !isEverywhere || pattern.startsWith("^") || KEEPS_PRINTABLE.test(pattern) ? "" : pattern;
}

function withoutBrackets(pattern: string): string {
  return pattern.replace(/^\[(.*)\]\+?$/, "$1");
}
