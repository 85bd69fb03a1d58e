import { TELLING_SIGN } from "../../../effects/checks.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import { itemsOf } from "../../../engines/javascript/evaluate/members.ts";
import {
  Check,
  isCallable,
  Joined,
  oneOf,
  optionsOf,
  Pattern,
  UNKNOWN,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Source } from "../../../engines/javascript/syntax/source.ts";
import { harmless } from "./calls.ts";
import { testInput, testVerb } from "./checks.ts";
import { noteStored, storedIn } from "./sources.ts";
import { COMPUTES, DATA_METHODS } from "./tables/libraries.ts";
import type { ExternalCall } from "./tables/table.ts";
import { Collection, MEMORY } from "./unset.ts";

const COLLECTS = /^(?:append|set|push|add)$/;
const PICKS_ITEMS = /^(?:filter|find|findLast|sort|toSorted|slice|reverse)$/;
const IS_PLAIN =
  /^is(?:(?:Safe)?Int(?:eger)?|Finite|IP(?:v[46])?|UUID|FQDN|Alpha(?:numeric)?|Numeric|Port|Hexadecimal|Slug)$/;
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?$/;
const LONGEST_DECODED = 2000;
const COMPARES = /^(?:startsWith|includes|match)$/;
/** `name = new Map()` and `name: Set<`. */
const COLLECTION = /(?:Map|Set)[<(](?<=([\w$#]{1,60})\??(?: ?= ?new |: )(?:Weak)?\w{3}.)/g;

const collections = new WeakMap<Source, Set<string | undefined>>();

/** Whether a call only works on values in memory: a method of strings or lists, or one of the language's own functions. */
export function isDataCall({ callee, name, names, library, chain, site }: ExternalCall): boolean {
  if (callee.traced || COMPUTES.test(library || (names[0] ?? ""))) return true;
  if (chain[0] === UNKNOWN && names.at(-1) === "exec") return true;
  const receiver = names.at(-2) ?? "";
  const isOnCollection =
    library === "" &&
    /^(?:get|delete)$/.test(name) &&
    (callee.parent instanceof Collection ||
      /[cC]ache|[mM]ap$|[a-z](?:To|By)[A-Z]/.test(receiver) ||
      isDeclaredCollection(site.source, receiver));
  return isOnCollection || ((callee.parent !== undefined || library === "") && DATA_METHODS.has(name));
}

function isDeclaredCollection(source: Source, name: string): boolean {
  const names = collections.get(source) ?? new Set(Array.from(source.text.matchAll(COLLECTION), ([, found]) => found));
  collections.set(source, names);
  return name.length > 2 && names.has(name);
}

/** The result is made from the receiver and the arguments, so it holds the input if they do. */
export function callOnData(outside: ExternalCall): Value {
  const { run, callee, name, args, hasInput } = outside;
  const { parent, origin } = callee;
  const decoded = decodedBy(outside);
  if (decoded !== undefined) return decoded;
  if (COLLECTS.test(name)) collect(outside);
  const results = args
    .filter((each) => isCallable(each) || isImported(name, each))
    .map((callback) => visitItems(outside, callback));
  if (results.length > 0 && /^(?:map|flatMap)$/.test(name)) return run.evaluation.list(results, true);
  if (results.length > 0 && name.startsWith("reduce")) return results[0];
  const [kept] = results;
  if (name === "filter" && kept instanceof Check && kept.passes && kept.kind === "form") return harmless(run, parent);
  if (parent && PICKS_ITEMS.test(name) && !parent.text)
    return name.startsWith("find") ? itemOf(outside, parent) : parent;
  if (parent && name === "concat") return new Joined([parent, ...args]);
  if (results.length > 0 && /^(?:every|some)$/.test(name))
    return oneOf([...optionsOf(results[0]).filter((each) => each instanceof Check), UNKNOWN]);
  // What is looked up by the input is not the input, and neither is its hash.
  const isLookUp = /^(?:get|has|delete|at|includes|test)$/.test(name);
  const stored = name === "stringify" ? storedIn(run, args[0]) : [];
  const result = new Unknown(origin, callee.name, parent, [...args, ...stored]);
  result.traced = name !== "digest" && (result.traced || (hasInput && !isLookUp) || stored.length > 0);
  const check = checkOf(outside);
  return check instanceof Check ? oneOf(name === "match" ? [check, result] : [check]) : result;
}

/** A library's answer to whether the input is of some plain form, or is among what the server itself has looked up. */
export function checkOf({ callee: { parent, origin }, name, args, hasInput }: ExternalCall): Value {
  const [first] = args;
  const tested = first instanceof Unknown && first.name === "Number" ? first.args?.[0] : first;
  if (hasInput && name === "isNaN")
    return first instanceof Unknown && /^parse/.test(first.name ?? "") ? undefined : new Check(tested, false, "form");
  if (hasInput && (IS_PLAIN.test(name) || (origin === "uuid" && name === "validate")))
    return new Check(tested, true, "form");
  if (!parent?.traced || !COMPARES.test(name)) return undefined;
  if (name === "includes" && first === TELLING_SIGN) return new Check(parent, false, "form");
  return first instanceof Pattern ? testInput(parent, first) : testVerb(parent, args);
}

/** `atob("…")` and `Buffer.from("…", "base64").toString()`, with which an address is kept from a reader's eye. */
function decodedBy({ callee: { origin, parent }, name, args }: ExternalCall): string | undefined {
  const isBuffer =
    origin === "Buffer" &&
    name === "toString" &&
    parent?.name === "from" &&
    /^(?:undefined|utf-?8|ascii)$/.test(String(args[0]));
  const [text, encoding] = origin === "atob" ? [args[0], "base64"] : isBuffer ? (parent.args ?? []) : [];
  if (typeof text !== "string" || text.length > LONGEST_DECODED) return undefined;
  if (encoding === "hex") return text.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16)));
  return encoding === "base64" && BASE64.test(text) ? atob(text) : undefined;
}

/** `paths.forEach(unlinkSync)`. */
function isImported(method: string, value: Value): boolean {
  return /^(?:map|forEach)$/.test(method) && value instanceof Unknown && value.origin !== undefined && !value.traced;
}

/** `url.searchParams.set(key, input)` and `form.append(key, input)` put the input into the URL or the form. */
function collect({ run, callee, chain, args, hasInput }: ExternalCall): void {
  for (const value of hasInput ? args : []) noteStored(run, callee, value);
  const holder =
    chain.find((link) => link instanceof Joined || link.args) ?? (callee.traced ? callee.parent : undefined);
  if (!holder || holder.origin === MEMORY) return;
  run.state.willChange(holder);
  holder.traced ||= hasInput;
  const pair: [Value, Value] = args.length > 1 ? [args[0], args[1]] : [undefined, args[0]];
  run.added.set(holder, [...(run.added.get(holder) ?? []), pair].slice(-60));
}

function visitItems(outside: ExternalCall, callback: Value): Value {
  const { run, callee, name, args, site } = outside;
  const { evaluation } = run;
  const item = callee.parent ? itemOf(outside, callee.parent) : UNKNOWN;
  const given = name.startsWith("reduce")
    ? [args[1] ?? item, item, UNKNOWN]
    : [item, name.endsWith("ort") ? item : UNKNOWN];
  return evaluation.maybe(() => call(evaluation, callback, { self: undefined, args: given, site }));
}

function itemOf({ run }: ExternalCall, list: Unknown): Value {
  return itemsOf(run.evaluation, list).items[0];
}
