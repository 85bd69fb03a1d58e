import type { EditableFormat } from "./edit.ts";

export interface Span {
  start: number;
  end: number;
}

const JSON_TRIVIA = /\s+|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//y;
const TOML_TRIVIA = /\s+|#[^\r\n]*/y;
const JSON_WORD = /[^\s{}[\],:"'/]+/y;
const TOML_WORD = /[^\s{}[\],="'#.]+/y;

/**
 * The first token at or after an offset, past white space and comments. The parsers that we read with keep no
 * positions, so edits find theirs here, in text that has already parsed.
 */
export function tokenAt(text: string, offset: number, format: EditableFormat): Span {
  const [trivium, word] = hasHashComments(format) ? [TOML_TRIVIA, TOML_WORD] : [JSON_TRIVIA, JSON_WORD];
  let start = offset;
  for (let next = endOf(trivium, text, start); next; next = endOf(trivium, text, start)) start = next;
  const first = text[start];
  if (first === '"' || first === "'") return { start, end: endOfString(text, start, first, format) };
  return { start, end: endOf(word, text, start) ?? Math.min(start + 1, text.length) };
}

/** The end of the comments that follow an offset on its own line. */
export function pastComments(text: string, offset: number, format: EditableFormat): number {
  const comment = hasHashComments(format) ? /[ \t]*#[^\r\n]*/y : /[ \t]*(?:\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)/y;
  let end = offset;
  for (let next = endOf(comment, text, end); next; next = endOf(comment, text, end)) end = next;
  return endOf(/[ \t]+(?=[\r\n]|$)/y, text, end) ?? end;
}

export function commentsIn(text: string, { start, end }: Span, format: EditableFormat): string[] {
  const comments: string[] = [];
  for (let at = start; at < end; ) {
    const token = tokenAt(text, at, format);
    const gap = text.slice(at, Math.min(token.start, end)).trim();
    if (gap) comments.push(gap);
    at = Math.max(token.end, at + 1);
  }
  return comments;
}

export function hasDocument(text: string, format: EditableFormat): boolean {
  return tokenAt(text, 0, format).start < text.length;
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

/** The start of the line break before an offset's line. */
export function previousLineEnd(text: string, offset: number): number {
  const start = lineStart(text, offset);
  return Math.max(0, start - (text.endsWith("\r\n", start) ? 2 : 1));
}

export function indentAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(start, endOf(/[ \t]*/y, text, start));
}

export function startsLine(text: string, offset: number): boolean {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || text[start - 1] === "\n" || text[start - 1] === "\r";
}

/** Where the line ends, if only blanks follow the offset on it. */
export function blankToLineEnd(text: string, offset: number): number | undefined {
  return endOf(/[ \t]*(?=[\r\n]|$)/y, text, offset);
}

export function pastBlanks(text: string, offset: number): number {
  return endOf(/[ \t]*/y, text, offset) ?? offset;
}

function hasHashComments(format: EditableFormat): boolean {
  return format === "toml" || format === "yaml";
}

function endOfString(text: string, start: number, mark: string, format: EditableFormat): number {
  const fence = format === "toml" && text.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
  const escapes = format !== "toml" || mark === '"';
  let at = start + fence.length;
  while (at < text.length && !text.startsWith(fence, at)) at += escapes && text[at] === "\\" ? 2 : 1;
  // A multi-line string may end in quotes of its own.
  while (fence !== mark && text[at + fence.length] === mark) at++;
  return at + fence.length;
}

function endOf(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}
