import { concatenate } from "./operators.ts";
import { derived, type Foreign, foreign, is, mapOptions, type Value } from "./values.ts";

const PRINTF_VERB = /(%(?:\[\d{1,2}\])?[-+#\d.]{0,8}[a-zA-Z%])/;
/** Opens the name of a text in which one sign was replaced everywhere. The sign follows. */
export const REPLACED = "%replaced ";

/** Fills in a `%s`-style format. */
export function printf(format: Value | undefined, args: readonly Value[]): Value {
  let next = 0;
  return fillIn(format, PRINTF_VERB, (verb, isFirst) => {
    if (isFirst) next = 0;
    if (verb === "%%") return "%";
    next = Number(/\[(\d+)\]/.exec(verb)?.[1] ?? next + 1);
    const value = args[next - 1] ?? foreign();
    return verb.endsWith("q") ? concatenate(['"', quoted(value), '"']) : value;
  });
}

/** Marks the input in a value as written out as a string's literal. */
export function quoted(value: Value): Value {
  return mapOptions(value, (each) => (is(each, "foreign") && each.isInput ? derived(each, "%quoted") : each));
}

/** Replaces each match of a pattern that has one group around all of it. */
export function fillIn(
  format: Value | undefined,
  hole: RegExp,
  fill: (hole: string, isFirst: boolean) => Value,
): Value {
  return mapOptions(format ?? null, (text) => {
    if (typeof text !== "string") return concatenate([text]);
    return concatenate(text.split(hole).map((part, position) => (position % 2 ? fill(part, position === 1) : part)));
  });
}

export function joinTexts(items: readonly Value[], separator: Value): Value {
  return concatenate(items.flatMap((item, position) => (position > 0 ? [separator, item] : [item])));
}

/** Replaces text, unless the result would be far larger than anything that was written. */
export function replaceText(text: string, old: string, replacement: string, count = -1): string | Foreign {
  const parts = text.split(old);
  if (old === "" || parts.length * replacement.length > 200_000) return foreign();
  if (count < 0 || count >= parts.length - 1) return parts.join(replacement);
  return `${parts.slice(0, count + 1).join(replacement)}${old}${parts.slice(count + 1).join(old)}`;
}

export function trimCharacters(text: string, characters: string, sides: "start" | "end" | "both"): string {
  let from = 0;
  let to = text.length;
  while (sides !== "end" && from < to && characters.includes(text.charAt(from))) from++;
  while (sides !== "start" && to > from && characters.includes(text.charAt(to - 1))) to--;
  return text.slice(from, to);
}

export function withoutPrefix(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : text;
}

export function withoutSuffix(text: string, suffix: string): string {
  return suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text;
}

/** Takes off the indentation that all lines share, and an empty first line. */
export function withoutIndent(text: string): string {
  const lines = text.replace(/^[ \t]*\n/, "").split("\n");
  const indents = lines.filter((line) => line.trim() !== "").map((line) => line.length - line.trimStart().length);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Number.POSITIVE_INFINITY);
  return lines.map((line) => line.slice(shared)).join("\n");
}
