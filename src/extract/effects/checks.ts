export const READING_VERB = /(?:^|[^a-z]|\\b)select(?![a-z])/i;
export const WRITING_VERB = /(?:^|[^a-z]|\\b)(?:insert|drop|truncate)(?![a-z])|\|delete\b/i;
/** Code that refuses writes names these. Code that names only `INSERT` and `UPDATE` is after something else. */
export const DELETING_VERB = /(?:^|[^a-z]|\\b)(?:drop|truncate)(?![a-z])|\|delete\b/i;
/** Anything in a pattern that lets a quote or a shell's operator through. */
const LETS_SYNTAX_THROUGH = /\[\^|\\[SWD]|[;&`'"]|(?<!\\)\./;
/** Code that looks for this among a list of signs is after a shell's syntax, and has not stopped at the semicolon. */
export const TELLING_SIGN = "`";
const LONGEST_PATTERN = 400;

/** Whether a text that matches this regular expression holds no syntax. `isAnchored` if all of the text has to match. */
export function isAllowList(source: string, isAnchored = false): boolean {
  if (source.length > LONGEST_PATTERN || !(isAnchored || /^(?:\^|\\A).*(?:\$|\\[Zz])$/s.test(source))) return false;
  // Within brackets a dot is only a dot.
  return !LETS_SYNTAX_THROUGH.test(source.replace(/\[(?!\^)(?:\\.|[^\]\\])*\]/g, (set) => set.replaceAll(".", "")));
}

/** Whether what the groups of this regular expression capture holds no syntax. */
export function capturesOnlyPlain(source: string): boolean {
  const bare = source.slice(0, LONGEST_PATTERN + 1).replace(/\\[()]/g, ";");
  const groups = bare.match(/\([^()]*\)/g) ?? [];
  const isFlat = groups.length > 0 && groups.length === bare.split("(").length - 1;
  return isFlat && source.length <= LONGEST_PATTERN && groups.every((group) => isAllowList(group, true));
}

/** Whether a text in which this regular expression finds nothing holds no syntax. */
export function isDenyList(source: string): boolean {
  return (
    /^\[\^[^;&`'"]{1,100}\]\+?$/.test(source) ||
    (!source.startsWith("^") && [";", "|", "`", "$"].every((sign) => source.includes(sign)))
  );
}
