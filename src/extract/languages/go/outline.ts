import { type Enclosure, logicalLines, mask } from "../../text/mask.ts";

const ENCLOSURES: Enclosure[] = [
  { open: "//", close: "\n", isComment: true, isOneLine: true },
  { open: "/*", close: "*/", isComment: true },
  { open: "`", close: "`" },
  { open: '"', close: '"', hasEscapes: true, isOneLine: true },
  { open: "'", close: "'", hasEscapes: true, isOneLine: true },
];
const FUNCTION = /^func\s*(?:\((?:\s*\w+[\s*]+|[\s*]*)(\w+)[^)]{0,200}\)\s*)?(\w+)/;
const KEYWORD = /^(const|var|type)\b\s*(\()?/;
const IMPORT_LINE = /^\s*(?:import\s*)?(?:\(\s*)?([\w.]+\s+)?"([^"\n]+)"/;

/** A top-level declaration, by offsets. One in a group stands alone. */
export interface OutlineEntry {
  keyword: string;
  names: string[];
  receiver?: string;
  from: number;
  /** Past the declared names. */
  namesEnd: number;
  to: number;
  /** For a constant in a group: its position, and where the type and value that it has or repeats are written. */
  iota?: { value: number; from: number; to: number };
}

export interface Header {
  packageName: string;
  imports: { alias?: string; path: string }[];
}

/** Finds declarations by brackets alone, so that each is parsed only if it is needed. Null if nested absurdly. */
export function outline(text: string): { masked: string; declarations: OutlineEntry[] } | null {
  const masked = maskGo(text);
  const statements = statementsIn(masked, 0, masked.length);
  const declarations = statements?.flatMap(({ from, to }): OutlineEntry[] => {
    const code = masked.slice(from, to);
    const [start = "", receiver, name] = FUNCTION.exec(code) ?? [];
    if (name) return [{ keyword: "func", names: [name], receiver, from, namesEnd: from + start.length, to }];
    const [opening = "", keyword, group] = KEYWORD.exec(code) ?? [];
    if (!keyword) return [];
    const specs = group ? statementsIn(masked, from + opening.length, to - 1) : [{ from: from + opening.length, to }];
    let written = { from: 0, to: 0 };
    return (specs ?? []).map((spec, value) => {
      const names = /^\w+(?:\s*,\s*\w+){0,20}/.exec(masked.slice(spec.from, spec.to))?.[0] ?? "";
      const namesEnd = spec.from + names.length;
      if (namesEnd < spec.to) written = { from: namesEnd, to: spec.to };
      const counts =
        keyword === "const" && /\biota\b/.test(masked.slice(written.from, Math.min(written.to, written.from + 200)));
      return {
        keyword,
        names: names.split(/\s*,\s*/),
        namesEnd,
        ...spec,
        iota: counts ? { value, ...written } : undefined,
      };
    });
  });
  return declarations ? { masked, declarations } : null;
}

export function maskGo(text: string): string {
  return mask(text, ENCLOSURES);
}

/** A line that ends in an operator runs on. */
function statementsIn(masked: string, start: number, end: number): { from: number; to: number }[] | undefined {
  const lines = logicalLines(masked.slice(start, end));
  const statements: { from: number; to: number }[] = [];
  for (const { from, to, indent } of lines ?? []) {
    const last = statements.at(-1);
    if (last && "+,.=|&".includes(masked.charAt(last.to - 1))) last.to = start + to;
    else statements.push({ from: start + from + indent, to: start + to });
  }
  return lines ? statements : undefined;
}

export function readHeader(text: string): Header {
  const start = text.search(/^package\s+\w+/m);
  const rest = text.slice(Math.max(start, 0), start + 50_000);
  const end = rest.search(/^(?:func|type|var|const)\b/m);
  const imports = (end < 0 ? rest : rest.slice(0, end)).split("\n").flatMap((line) => {
    const [, alias, path] = IMPORT_LINE.exec(line.trim().slice(0, 400)) ?? [];
    return path ? [{ alias: alias?.trim(), path }] : [];
  });
  return { packageName: /^package\s+(\w+)/.exec(rest)?.[1] ?? "", imports };
}
