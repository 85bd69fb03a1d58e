import type { KeyPath } from "../documents/document.ts";
import type { Container, Member } from "./brackets.ts";
import { insertion, type Patch } from "./patch.ts";
import { type Style, serialiseMember } from "./serialise.ts";
import {
  blankToLineEnd,
  commentsIn,
  indentAt,
  lineStart,
  pastBlanks,
  pastComments,
  previousLineEnd,
  type Span,
  startsLine,
} from "./tokens.ts";

/** A key with its value. A list's items have an empty key. */
export type NewMember = [KeyPath, unknown];

/** Adds members after the last one, laid out as it is. */
export function appendMembers(text: string, into: Container, added: NewMember[], style: Style): Patch[] {
  const last = into.members.at(-1);
  if (added.length === 0) return [];
  if (!last) return [fill(text, into, added, style)];
  const at = pastComments(text, last.comma === undefined ? last.value.end : last.comma + 1, style.format);
  if (!startsLine(text, last.start) || blankToLineEnd(text, at) === undefined) {
    return [insertion(last.value.end, `,${style.space}${inOneLine(added, style)}`)];
  }
  const lines = inLines(added, style, indentAt(text, last.start));
  return last.comma === undefined
    ? [insertion(last.value.end, ","), insertion(at, lines)]
    : [insertion(at, `${lines},`)];
}

export function prependMembers(text: string, first: Member, added: NewMember[], style: Style): Patch {
  const hasOwnLine = startsLine(text, first.start);
  const gap = hasOwnLine ? style.lineBreak + indentAt(text, first.start) : style.space;
  return insertion(first.start, added.map(([key, value]) => `${serialiseMember(key, value, style)},${gap}`).join(""));
}

/** Takes out members, each with one comma and, if it had a line to itself, that line. Comments stay. */
export function dropMembers(text: string, { members }: Container, doomed: Set<Member>, style: Style): Patch[] {
  const runs = runsOf(text, members, doomed);
  const [last, lastKept] = [members.at(-1), members.findLast((member) => !doomed.has(member))];
  const cuts = (run: Member): Patch[] => cutMember(text, run, style);
  const tail = runs.at(-1);
  if (!tail || !last || !doomed.has(last) || lastKept?.comma === undefined) return runs.flatMap(cuts);
  const endsLine = blankToLineEnd(text, tail.comma === undefined ? tail.value.end : tail.comma + 1) !== undefined;
  const followsComma = text.slice(lastKept.comma + 1, tail.start).trim() === "";
  const isBare = commentsIn(text, { start: tail.start, end: tail.value.end }, style.format).length === 0;
  if (followsComma && isBare && !(endsLine && startsLine(text, tail.start))) {
    return [...runs.slice(0, -1).flatMap(cuts), { start: lastKept.comma, end: tail.value.end, text: "" }];
  }
  const comma = last.comma === undefined ? [{ start: lastKept.comma, end: lastKept.comma + 1, text: "" }] : [];
  return [...runs.flatMap(cuts), ...comma];
}

/** Cuts out a stretch of text, with its line if nothing else is on it. Comments inside it take its place. */
export function cut(text: string, { start, end }: Span, { format, lineBreak }: Style): Patch {
  const lineEnd = blankToLineEnd(text, end);
  const comments = commentsIn(text, { start, end }, format);
  if (comments.length > 0) {
    const gap = lineBreak + indentAt(text, start);
    return { start, end, text: comments.join(gap) + (lineEnd === undefined ? gap : "") };
  }
  if (lineEnd === undefined || !startsLine(text, start)) return { start, end: pastBlanks(text, end), text: "" };
  if (lineStart(text, start) > 0) return { start: previousLineEnd(text, start), end: lineEnd, text: "" };
  return { start: 0, end: Math.min(text.length, lineEnd + (text.startsWith("\r\n", lineEnd) ? 2 : 1)), text: "" };
}

/** Neighbours with only a comma between them go as one. */
function runsOf(text: string, members: Member[], doomed: Set<Member>): Member[] {
  const runs: Member[] = [];
  for (const member of members.filter((each) => doomed.has(each))) {
    const run = runs.at(-1);
    if (run && /^\s*,\s*$/.test(text.slice(run.value.end, member.start))) {
      runs[runs.length - 1] = { ...member, start: run.start };
    } else runs.push(member);
  }
  return runs;
}

function cutMember(text: string, { start, value, comma }: Member, style: Style): Patch[] {
  if (comma === undefined) return [cut(text, { start, end: value.end }, style)];
  if (text.slice(value.end, comma).trim() === "") return [cut(text, { start, end: comma + 1 }, style)];
  return [cut(text, { start, end: value.end }, style), { start: comma, end: comma + 1, text: "" }];
}

function fill(text: string, into: Container, added: NewMember[], style: Style): Patch {
  const inside = text.slice(into.start + 1, into.end - 1);
  const at = pastComments(text, into.start + 1 + inside.trimEnd().length, style.format);
  const endsLine = blankToLineEnd(text, at) !== undefined;
  const staysFlat = style.format === "yaml" || (style.format === "toml" && !into.isList);
  if (!endsLine && (style.oneLine || inside.trim() !== "" || staysFlat)) {
    return insertion(into.end - 1, inOneLine(added, style));
  }
  const outer = indentAt(text, into.start);
  const lines = inLines(added, style, outer + style.step);
  return endsLine
    ? insertion(at, lines)
    : { start: into.start + 1, end: into.end - 1, text: lines + style.lineBreak + outer };
}

function inOneLine(added: NewMember[], style: Style): string {
  return added.map(([key, value]) => serialiseMember(key, value, style)).join(`,${style.space}`);
}

function inLines(added: NewMember[], style: Style, indent: string): string {
  return added.map(([key, value]) => style.lineBreak + indent + serialiseMember(key, value, style, indent)).join(",");
}
