import { isDenyList } from "../../../effects/checks.ts";
import { type Foreign, is, trailOf, type Value } from "../../../engines/machine/values.ts";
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

/** Whether a value is the result of a call that makes a literal of a text. A shell still expands what stands in double quotes. */
export function isEscaping({ name, origin, call, of }: Foreign, isForShell: boolean): boolean {
  if (!call) return name === "%checked" || (name === "%quoted" && !isForShell);
  if (origin === "re" ? name === "escape" : isForShell && /^(?:html|xml)$/.test(origin)) return false;
  // PowerShell takes its script in this form.
  const [given] = call.args;
  if (name === "b64encode" && is(given, "foreign") && given.call?.args.some(isUtf16)) return false;
  if (ESCAPES.test(name) || PLAIN_VALUES.test(origin) || (origin === "shlex" && name === "join")) return true;
  const first = call.args.find((each) => typeof each === "string");
  if (/^(?:sub|ReplaceAllString)$/.test(name)) return removesSyntax(compiledFrom(of) ?? first ?? "");
  const replacer = trailOf(of).find((step) => is(step, "foreign") && step.call && step.name === "NewReplacer");
  const table = is(replacer, "foreign") ? replacer.call?.args : undefined;
  const replaced = /^replace(?:All)?$/i.test(name) ? (table ?? [first]) : [];
  const endsString = (sign: Value | undefined): boolean => sign === '"' || sign === "`" || sign === "]";
  return replaced.includes("'") || (!isForShell && (replaced.some(endsString) || SERIALISES.test(name)));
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
