import type { Token } from "./tokens.ts";

/**
 * A pattern is a row of steps, each of which matches one token: `NOT ~2 TELL|SHOW+ORDER-OWN ~3 user`.
 * A step names words or classes, of which any will do. `+` adds a tag that the token must have too, and `-` one that it
 * must lack. `~2` lets up to two words of the same clause come between, and `..2` two tokens of any clause.
 */
export type Pattern = readonly Step[];

interface Step {
  anyOf: ReadonlySet<string>;
  all: string[];
  none: string[];
  /** How many tokens may be passed over before it. */
  gap: number;
  /** Punctuation that the gap does not pass. */
  stops: string;
}

export function parsePattern(text: string): Pattern {
  return [...text.matchAll(/(?:(~|\.\.)(\d+) )?([^\s+-]+)(\S*)/g)].map(
    ([, kind, gap = "0", names = "", tags = ""]) => ({
      anyOf: new Set(names.split("|")),
      all: tags.match(/(?<=\+)\w+/g) ?? [],
      none: tags.match(/(?<=-)\w+/g) ?? [],
      gap: Number(gap),
      stops: kind === "~" ? ";,:()" : ";",
    }),
  );
}

/** Whether the pattern, from this step on, matches with that step at this token. */
export function matchesAt(pattern: Pattern, tokens: readonly Token[], at: number, index = 0): boolean {
  const step = pattern[index];
  if (!step) return true;
  for (let next = at; next <= at + step.gap; next++) {
    const token = tokens[next];
    if (!token) return false;
    if (fits(step, token) && matchesAt(pattern, tokens, next + 1, index + 1)) return true;
    if (step.stops.includes(token.text)) return false;
  }
  return false;
}

function fits({ anyOf, all, none }: Step, { tags }: Token): boolean {
  for (const tag of all) if (!tags.includes(tag)) return false;
  for (const tag of tags) if (anyOf.has(tag)) return !none.some((each) => tags.includes(each));
  return false;
}
