import { type KeyPath, parseDocument, valueAt } from "../documents/document.ts";
import { type Member, readContainer, readValue } from "./brackets.ts";
import { type EditableFormat, type PriorStructure, startsWith } from "./edit.ts";
import { hasDocument, type Span } from "./tokens.ts";
import { Statements } from "./toml-statements.ts";

/** How a text is written, taken before it is edited so that the edit can be undone to the byte. */
export interface Layout {
  /** Take this before adding at a path, and give it to the edit that later undoes the addition. */
  priorStructureAt(path: KeyPath): PriorStructure;
  /** The text of a value. It may be a secret. */
  sourceAt(path: KeyPath): string | undefined;
}

type SpanFinder = (path: KeyPath) => Span | undefined;

export async function layoutOf(text: string, format: EditableFormat): Promise<Layout> {
  const { value } = await parseDocument(text, format);
  const statements = format === "toml" ? new Statements(text) : undefined;
  const spanAt =
    format === "yaml" ? (await import("./write-yaml.ts")).yamlSpans(text) : spans(text, format, statements);
  const isEmpty = !hasDocument(text, format);
  return {
    priorStructureAt(path) {
      const missing = path.findIndex((_, at) => valueAt(value, path.slice(0, at + 1)) === undefined);
      const depth = missing < 0 ? path.length : missing;
      if (isEmpty) return { depth, file: "empty" };
      const span = spanAt(path.slice(0, depth));
      const blank = span && /^[[{](\s*)[\]}]$/.exec(text.slice(span.start, span.end))?.[1];
      return { depth, blank, headless: statements && !statements.at(path.slice(0, depth)) };
    },
    sourceAt(path) {
      const span = spanAt(path);
      return span && text.slice(span.start, span.end);
    },
  };
}

function spans(text: string, format: EditableFormat, statements: Statements | undefined): SpanFinder {
  const root = statements ? undefined : readValue(text, 0, format);
  const known = new Map<number, Map<unknown, Member[]>>();
  const follow = (span: Span, path: KeyPath): Span | undefined => {
    if (path.length === 0) return span;
    if (!/[[{]/.test(text.charAt(span.start))) return undefined;
    const members = known.get(span.start) ?? byFirstKey(readContainer(text, span, format).members);
    known.set(span.start, members);
    const member = members.get(path[0])?.findLast(({ key }) => startsWith(path, key));
    return member && follow(member.value, path.slice(member.key.length));
  };
  return (path) => {
    const holder = root ? { value: root, path: [] } : statements?.holding(path);
    return holder?.value && follow(holder.value, path.slice(holder.path.length));
  };
}

function byFirstKey(members: Member[]): Map<unknown, Member[]> {
  const groups = new Map<unknown, Member[]>();
  for (const member of members) groups.set(member.key[0], [...(groups.get(member.key[0]) ?? []), member]);
  return groups;
}
