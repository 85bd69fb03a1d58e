import { isDenyList } from "../../../effects/checks.ts";
import { REPLACED } from "../../../engines/machine/formats.ts";
import { type Foreign, is, mayBeInput, trailOf, type Value } from "../../../engines/machine/values.ts";
import { anyOf } from "../../../text/patterns.ts";

/** Calls whose result can carry no syntax, whatever they are given. */
export const ESCAPES = anyOf(
  [
    /^(?:int|float|bool|len|round|abs|Atoi|Parse(?:Int|Uint|Float|Bool)|Format(?:Int|Float|Bool)|Identifier)$/,
    /^(?:Literal|UUID|str[fp]time|(?:from)?isoformat|ParseDuration|hexdigest|Sum\w*|b64encode|hash|count)$/,
    /^(?:EncodeToString|(?:Get|Require)(?:Int|Float|Bool)|urlencode|ip_(?:address|network)|ParseIP|format_query_value|list2cmdline)$/,
    /(?<!un)quote(?!d)|(?<!un)escape|saniti[sz]e/,
  ],
  "i",
);
/** Packages whose values are dates, ids or addresses, whatever text they were parsed from. */
const PLAIN_VALUES = /^(?:time|datetime|dateutil|decimal|ipaddress|net\/netip)$|(?:^|\/)uuid$/;
const SERIALISES = /^(?:dumps|repr|Marshal)$/;
/** A pattern that matches all but plain characters. */
const ALL_BUT_PLAIN = /^\[\^[^;&`'"]{1,100}\]\+?$|^\\[WD]\+?$/;
/** A pattern that is one sign, or one set of them. */
const LISTS_SIGNS = /^\(?\[?((?<=\[)(?!\^).{1,60}(?=\])|\\?\W)\]?\+?\)?$/;
const MOST_REPLACEMENTS = 24;

/** Whether a value is the result of a call that makes a literal of a text. A shell still expands what stands in double quotes. */
export function isEscaping(value: Foreign, isForShell: boolean): boolean {
  const { name, origin, call } = value;
  if (name.startsWith(REPLACED)) return endsString(name.slice(REPLACED.length), isForShell);
  if (!call) return name === "%checked" || (name === "%quoted" && !isForShell);
  if (/^re(?:gexp)?$/.test(origin) && /^(?:escape|QuoteMeta)$/.test(name)) return false;
  if (isForShell && (/^(?:html|xml)$/.test(origin) || (origin === "strconv" && name.startsWith("Quote")))) return false;
  // PowerShell takes its script in this form.
  const [given] = call.args;
  if (name === "b64encode" && is(given, "foreign") && given.call?.args.some(isUtf16)) return false;
  if (ESCAPES.test(name) || PLAIN_VALUES.test(origin) || (origin === "shlex" && name === "join")) return true;
  if (removesSyntax(patternReplacedBy(value) ?? "")) return true;
  return endsString(signsReplacedBy(value) ?? "", isForShell) || (!isForShell && SERIALISES.test(name));
}

/** The signs that a run of replacements takes out of a text or escapes, and the text that the first of them was given. */
export function replacementsIn(value: Value): { signs: string; original: Value } {
  let [signs, original] = ["", value];
  for (let turn = 0; turn < MOST_REPLACEMENTS && is(original, "foreign"); turn++) {
    const replaced = signsReplacedBy(original);
    const earlier = replaced === undefined ? undefined : textGivenTo(original);
    if (earlier === undefined) break;
    [signs, original] = [signs + replaced, earlier];
  }
  return { signs, original };
}

/** Undefined unless the value is what a replacement gave. */
function signsReplacedBy(value: Foreign): string | undefined {
  const { name, call } = value;
  if (name.startsWith(REPLACED)) return name.slice(REPLACED.length);
  const pattern = patternReplacedBy(value);
  if (pattern !== undefined) return removesSyntax(pattern) ? undefined : (LISTS_SIGNS.exec(pattern)?.[1] ?? "");
  if (!call || !/^replace(?:All)?$/i.test(name)) return undefined;
  const replaced = call.args.find((each) => typeof each === "string");
  return replaced?.length === 1 ? replaced : "";
}

function patternReplacedBy({ name, call, of }: Foreign): string | undefined {
  if (!call || !/^(?:sub|ReplaceAllString)$/.test(name)) return undefined;
  return compiledFrom(of) ?? call.args.find((each) => typeof each === "string");
}

function textGivenTo({ call, of }: Foreign): Value | undefined {
  return call ? [call.receiver, ...call.args].find(mayBeInput) : of;
}

function endsString(signs: string, isForShell: boolean): boolean {
  return (isForShell ? /['`]/ : /['"`\]]/).test(signs);
}

function removesSyntax(pattern: string): boolean {
  return ALL_BUT_PLAIN.test(pattern) || isDenyList(pattern);
}

function isUtf16(value: Value): boolean {
  return typeof value === "string" && /^utf-?16/i.test(value);
}

/** The source of the compiled pattern whose method this is. */
export function compiledFrom(method: Value | undefined): string | undefined {
  const compiled = trailOf(method).find((step) => is(step, "foreign") && step.call && /compile$/i.test(step.name));
  const source = is(compiled, "foreign") ? compiled.call?.args[0] : undefined;
  return typeof source === "string" ? source : undefined;
}
