/**
 * Follows a value through source text in any language with brackets and `=`. It builds no tree, so it costs the same
 * in a large bundle as in a script. It errs towards losing the value: any call that is not known to hand it on ends it.
 */
import { anyOf } from "../../text/patterns.ts";
import { group, method } from "../patterns.ts";
import { callersOf, parameterUses } from "./functions.ts";
import { type Call, closeOf, enclosingCall, enclosure, type Span, usesOf, wideReach } from "./spans.ts";

export interface FlowPath {
  text: string;
  stepsLeft: number;
  seen: Set<number>;
}

interface Progress {
  calls: Call[];
  pending: Span[];
}

const RECEIVER = /(?:(?:__import__|require)\(["'][\w:]+["']\))?[\w.]*$/;
/** Calls whose result is the value in another form: converted, encoded, made into a path, or wrapped to be sent. */
const HANDS_ON = anyOf([
  /(?:^|[.:])$/,
  method(String.raw`await return map str [sS]tring bytes dict Buffer\.(?:from|concat) GetString ReadAll compile`),
  method(String.raw`stringify dumps? Marshal marshal\.loads btoa atob \w{0,12}(?:b64|b32|b85|[uU]rl|hex)\w{0,8}
    [eE]ncode\w{0,14} [dD]ecode\w{0,8} quote\w{0,5} (?:de)?compress gzip\w{0,4} ToBase64String`),
  method(String.raw`[jJ]oin format Sprintf resolve\w{0,8} expand\w{0,8} untildify abspath realpath Path i?glob`),
  method(String.raw`New(?:Reader|Buffer\w{0,6}) URLSearchParams StringContent Blob Request`),
]);
const KEEPS_WHOLE = new RegExp(
  `^${group(`read text content data [bB]ody arrayBuffer toString decode encode strip trim hex copy items expanduser
    resolve iterdir await unwrap then on map forEach`)}$`,
);
/** The rest of a list of strings, when a method is called on it. */
const REST_OF_LIST = /(?:,\s{0,40}["'][^"'\n]{0,100}["']){0,20},?\s{0,40}\](?=\.)/y;
const MEMBER = /\s{0,40}\??\.(\w{1,40})(\()?/y;
const CALLBACK = /(?:^|,)\s*(?:async )?(?:function ?\w*\((?:\w+, ?)?(\w+)\)|\(?(?:\w+, ?)?(\w+)\)? ?=>)/;
const ALIAS = / as (\w{1,60})/y;
/** What may follow the name that is assigned to: an index, a member, a second name or a type. */
const TARGET_TAIL = String.raw`(?:\[[^\]\n]{0,60}\]|\.\w{1,40}|, ?\w{1,20}|: ?[\w[\]<>]{1,30})?`;
const ASSIGNMENT = String.raw`(?<![\w$.])([\w$]{1,60})${TARGET_TAIL} ?[:+]?=(?![=>])`;
const LOOP = /\bfor ?\(?(?:const |let |var |_, )?(\w{1,60}) (?:in|of) /;
const RESPONSE_BODY = /\{ ?(data|body) ?\} ?=/;
const BINDING = anyOf([ASSIGNMENT, LOOP, RESPONSE_BODY], "g");
const AT_TOP_LEVEL = /^(?:export )?(?:const |let |var )?[\w$]{4,60} ?=/;
const COLLECTS = /^(\w+)\.(?:push|append|add|set|update)$/;

/** Real code needs a small part of this budget. It keeps a file of nothing but decoys from holding up a scan. */
export function startTrail(text: string): FlowPath {
  return { text, stepsLeft: 2000 + text.length / 200, seen: new Set() };
}

/** The matches of a pattern, while the budget lasts. */
export function* spansOf(trail: FlowPath, pattern: RegExp): Generator<Span> {
  for (const { index, 0: found } of trail.text.matchAll(pattern)) {
    if (--trail.stepsLeft < 0) return;
    yield { start: index, end: index + found.length };
  }
}

/** Whole calls, with their receivers, for a pattern that ends at the opening parenthesis. */
export function* callsOf(trail: FlowPath, callee: RegExp): Generator<Span> {
  for (const { start, end } of spansOf(trail, callee)) {
    const receiver = RECEIVER.exec(trail.text.slice(Math.max(0, start - 60), start))?.[0] ?? "";
    yield { start: start - receiver.length, end: closeOf(trail.text, end - 1) };
  }
}

/** Every call that the value at `origin` reaches, and that no earlier value that shares `seen` with it did. */
export function callsReached(trail: FlowPath, origin: Span, seen = trail.seen): Call[] {
  const calls: Call[] = [];
  const pending = [origin];
  for (const span of pending) {
    if (span !== origin && seen.has(span.start)) continue;
    if (--trail.stepsLeft < 0) break;
    seen.add(span.start);
    const whole = throughMembers(trail.text, span, { calls, pending });
    if (whole) outwards(trail.text, whole, { calls, pending });
  }
  return calls;
}

/** The value with its trailing members, or null when one of them takes only a part of it. */
function throughMembers(text: string, { start, end }: Span, { calls, pending }: Progress): Span | null {
  pending.push(...callbackUses(text, start + text.slice(start, end).indexOf("(") + 1, end));
  const listed = matchAt(REST_OF_LIST, text, end)?.[0].length ?? 0;
  for (let at = end + listed, steps = 0; steps < 8; steps++) {
    const [member, name = "", isCall] = matchAt(MEMBER, text, at) ?? [];
    if (!member) return text[at] === "[" && !text.startsWith("[::-1]", at) ? null : { start, end: at };
    const open = at + member.length;
    at = isCall ? closeOf(text, open - 1) : open;
    calls.push({ name: `.${name}`, before: "", start, end: at });
    if (!KEEPS_WHOLE.test(name)) return null;
    if (name === "then" && text.slice(open, at).includes(".json(")) return null;
    if (isCall) pending.push(...callbackUses(text, open, at));
    if (name === "then" && /^[\w.]+\)$/.test(text.slice(open, at))) {
      calls.push({ name: text.slice(open, at - 1), before: "", start, end: at });
    }
  }
  return null;
}

function outwards(text: string, span: Span, { calls, pending }: Progress): void {
  const alias = matchAt(ALIAS, text, span.end)?.[1];
  if (alias) pending.push(...usesOf(text, alias, span.end + alias.length + 4));
  const { open, statement } = enclosure(text, span.start);
  const variable = [...statement.matchAll(BINDING)].at(-1);
  const reach = open < 0 && AT_TOP_LEVEL.test(statement) ? wideReach(text) : undefined;
  if (variable) pending.push(...usesOf(text, variable.slice(1).find(Boolean) ?? "", span.end, reach));
  if (/\breturn\b/.test(statement) || (open < 0 && statement.endsWith("=> ")))
    pending.push(...callersOf(text, span.start));
  const call = enclosingCall(text, span.start, open);
  if (!call) return;
  if (call.name !== "") calls.push(call);
  const collection = COLLECTS.exec(call.name)?.[1];
  if (HANDS_ON.test(call.name)) pending.push(call);
  else if (collection) pending.push(...usesOf(text, collection, call.end));
  else pending.push(...parameterUses(text, call));
}

function callbackUses(text: string, open: number, end: number): Span[] {
  const callback = text[open - 1] === "(" ? CALLBACK.exec(text.slice(open, Math.min(end, open + 200))) : null;
  const name = callback?.[1] ?? callback?.[2];
  if (!callback || !name) return [];
  return usesOf(text, name, open + callback.index + callback[0].length).filter((use) => use.end <= end);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
