const WITH = /^\s*(?:async\s+)?with\b/;
const CASE = /^\s*case\s(?!\s*[=.])/;
/** Strings and dotted names, as in `case "add" | Tools.DROP`. */
const CONSTANTS = /^ *(?:"{2,200}|\w{1,80}(?:\.\w{1,80}){1,3})(?: \| (?:"{2,200}|\w{1,80}(?:\.\w{1,80}){1,3})){0,40}$/;
const STARRED_TARGET = /\*(?<=\bfor [\w ,(]{0,80}\*)(?=\w[\w ,)]{0,80} in\b)/g;

/**
 * Respells a logical line where the grammar lacks its form, keeping its line breaks.
 * `masked` is the same line with its strings and comments blanked.
 */
export function rewriteForParser(written: string, masked: string): string {
  const line = overwrite(written, masked, STARRED_TARGET, " ");
  // A decorator may be any expression, so it goes in as an argument.
  if (/^\s*@/.test(masked)) return `${line.replace("@", "@_(")})`;
  if (masked.endsWith(" yield")) return `${line} ...`;
  const opening = (WITH.exec(masked) ?? CASE.exec(masked))?.[0];
  const colon = opening ? headerEnd(masked) : -1;
  if (!opening || colon < 0) return line;
  const [header, rest] = [line.slice(opening.length, colon), line.slice(colon)];
  if (CASE.test(masked) && CONSTANTS.test(masked.slice(opening.length, colon))) return line;
  // A case with any other pattern is always taken.
  if (CASE.test(masked)) return `${opening}(_${header.replace(/[^\n]/g, "")})${rest}`;
  // `with a as (b, c):` becomes `with _(a in (b, c)):`.
  return `${opening} _(${overwrite(header, masked.slice(opening.length, colon), /\bas\b/g, "in")})${rest}`;
}

/** Writes over each match in the code, with a text of the same length. */
function overwrite(text: string, masked: string, pattern: RegExp, replacement: string): string {
  let result = "";
  for (const { index } of masked.matchAll(pattern)) result += text.slice(result.length, index) + replacement;
  return result + text.slice(result.length);
}

/** The first colon outside brackets. */
function headerEnd(masked: string): number {
  let depth = 0;
  for (const { 0: mark, index } of masked.matchAll(/[:()[\]{}]/g)) {
    if (mark !== ":") depth += "([{".includes(mark) ? 1 : -1;
    else if (depth === 0) return index;
  }
  return -1;
}
