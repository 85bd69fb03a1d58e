/** Runs of letters, of which a match must hold at least one. */
export type Requirement = string[];

/** Longer runs are cut to this, which bounds the search for them. */
export const LONGEST_RUN = 8;
const MOST_REQUIREMENTS = 3;
const PIECE = /\((?:\?(?::|<?[=!]))?|[|)]|\[(?:\\.|[^\]\\])*\]|\\(?:x..|u....|.)|\p{L}+(?![?*{])|./suy;
const QUANTIFIER = /(?:[?*+]|\{\d+,?\d*\})\??/y;

/** What a text must hold for all these patterns to match in it, rarest first. It errs only by requiring less. */
export function requirementsOf(patterns: RegExp[]): Requirement[] {
  return rarest(patterns.flatMap(({ source }) => readGroup({ source, at: 0 })));
}

/** Reads alternatives up to a closing bracket. Each must require something, for the whole to. */
function readGroup(cursor: { source: string; at: number }): Requirement[] {
  const branches: Requirement[][] = [];
  let branch: Requirement[] = [];
  for (let piece = take(PIECE, cursor); piece && piece !== ")"; piece = take(PIECE, cursor)) {
    if (piece === "|") {
      branches.push(rarest(branch));
      branch = [];
      continue;
    }
    const required = piece.startsWith("(")
      ? readGroup(cursor)
      : /^\p{L}/u.test(piece)
        ? [[piece.slice(0, LONGEST_RUN)]]
        : [];
    const isOptional = /^(?:[?*]|\{0)/.test(take(QUANTIFIER, cursor));
    if (!isOptional && !/^\(.*!$/.test(piece)) branch.push(...required);
  }
  if (branches.length === 0) return branch;
  branches.push(rarest(branch));
  if (branches.some((each) => each.length === 0)) return [];
  const depth = Math.max(...branches.map((each) => each.length));
  return Array.from({ length: depth }, (_, rank) => branches.flatMap((each) => each[rank] ?? each[0] ?? []));
}

function take(pattern: RegExp, cursor: { source: string; at: number }): string {
  pattern.lastIndex = cursor.at;
  const piece = pattern.exec(cursor.source)?.[0] ?? "";
  cursor.at += piece.length;
  return piece;
}

/** A longer run is taken to be rarer. */
function rarest(requirements: Requirement[]): Requirement[] {
  if (requirements.length < 2) return requirements;
  const ranked = requirements.map((runs) => ({ runs, odds: runs.reduce((sum, run) => sum + 3 ** -run.length, 0) }));
  return ranked
    .sort((left, right) => left.odds - right.odds)
    .slice(0, MOST_REQUIREMENTS)
    .map(({ runs }) => runs);
}
