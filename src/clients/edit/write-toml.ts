import type { KeyPath } from "../documents/document.ts";
import { type Draft, isTable } from "./draft.ts";
import { cut, type NewMember } from "./members.ts";
import { applyPatches, insertion, type Patch } from "./patch.ts";
import { type Style, serialiseMember, serialiseTomlKey } from "./serialise.ts";
import { indentAt, lineStart, pastComments, previousLineEnd } from "./tokens.ts";
import { type Statement, Statements } from "./toml-statements.ts";
import { type Pass, valuePatches } from "./write-brackets.ts";

interface Source {
  text: string;
  statements: Statements;
  style: Style;
}

/** A table that headers or dotted keys define, as opposed to an inline one. */
interface Table {
  draft: Draft;
  path: KeyPath;
}

/** Writes a draft into the TOML text that it was made from. */
export function writeToml(original: string, root: Draft, style: Style): string {
  const read = (text: string): Source => ({ text, statements: new Statements(text), style });
  const first = read(original);
  const tables = editedTables({ draft: root, path: [] }, first.statements);
  // A table that is set anew is taken out first, and then added like any other.
  const replaced = childrenOf(tables).filter(({ draft, path }) => draft.isSet && !first.statements.at(path)?.value);
  const cleared = read(applyPatches(original, dropStatements(replaced, first)));
  const grown = read(addTo(tables, cleared));
  const dropped = tables.flatMap(({ draft, path }) =>
    [...draft.dropped.keys()].map((key) => ({ path: [...path, key] })),
  );
  const headers = tables.flatMap((table) => idleHeader(table, grown));
  return applyPatches(grown.text, [
    ...inlinePatches(tables, "drop", grown),
    ...dropStatements(dropped, grown),
    ...headers,
  ]);
}

function editedTables(table: Table, statements: Statements): Table[] {
  const inner = childrenOf([table]).filter(
    ({ draft, path }) => draft.isOpen && !draft.isSet && !draft.isList && !statements.at(path)?.value,
  );
  return [table, ...inner.flatMap((each) => editedTables(each, statements))];
}

function childrenOf(tables: Table[]): Table[] {
  return tables.flatMap(({ draft, path }) =>
    [...draft.children].map((child) => ({ draft: child, path: [...path, child.key] })),
  );
}

function inlinePatches(tables: Table[], pass: Pass, { text, statements, style }: Source): Patch[] {
  return childrenOf(tables).flatMap(({ draft, path }) => {
    const value = draft.isNew ? undefined : statements.at(path)?.value;
    return value ? valuePatches(text, value, draft, pass, style) : [];
  });
}

/** A new key goes beside its dotted kin, else under its table's header, else under a new header at the end. */
function addTo(tables: Table[], source: Source): string {
  const { text, statements, style } = source;
  const patches = inlinePatches(tables, "add", source);
  const sections: string[] = [];
  for (const { draft, path } of tables) {
    const isMissing = (child: Draft): boolean => child.isSet && !statements.at([...path, child.key]);
    const added = [...draft.children].filter(isMissing);
    if (added.length === 0) continue;
    const previous = statements.beneath(path).findLast(({ table }) => table.length <= path.length);
    const isDotted = !!previous && previous.table.length < path.length;
    const [keys, subtables] = isDotted ? [added, []] : partition(added);
    const members = keys.flatMap((child) => membersOf(child, path.slice(previous?.table.length ?? path.length)));
    if (previous && keys.length > 0) patches.push(after(previous, members, source));
    else if (path.length === 0) patches.push(...members.map((member) => atTop(member, style)));
    else sections.push(...section(path, members, style));
    sections.push(...subtables.flatMap((child) => newSections({ draft: child, path: [...path, child.key] }, style)));
  }
  return appendSections(applyPatches(text, patches), sections, style);
}

/** Into those that are written as keys, and those that get a header. */
function partition(drafts: Draft[]): [Draft[], Draft[]] {
  return [drafts.filter(({ value }) => !isTable(value)), drafts.filter(({ value }) => isTable(value))];
}

function membersOf(draft: Draft, parent: KeyPath): NewMember[] {
  const key = [...parent, draft.key];
  return draft.isImplied ? [...draft.children].flatMap((child) => membersOf(child, key)) : [[key, draft.current()]];
}

function newSections({ draft, path }: Table, style: Style): string[] {
  const children = [...draft.children];
  if (!draft.isImplied) {
    const members = children.map((child): NewMember => [[child.key], child.current()]);
    return members.length > 0 ? section(path, members, style) : [`[${serialiseTomlKey(path)}]`];
  }
  const [keys, subtables] = partition(children);
  const members = keys.flatMap((child) => membersOf(child, []));
  const inner = subtables.flatMap((child) => newSections({ draft: child, path: [...path, child.key] }, style));
  return [...section(path, members, style), ...inner];
}

function section(path: KeyPath, members: NewMember[], style: Style): string[] {
  const lines = members.map(([key, value]) => serialiseMember(key, value, style, ""));
  return lines.length > 0 ? [[`[${serialiseTomlKey(path)}]`, ...lines].join(style.lineBreak)] : [];
}

function after(previous: Statement, members: NewMember[], { text, style }: Source): Patch {
  const indent = indentAt(text, previous.start);
  const lines = members.map(([key, value]) => style.lineBreak + indent + serialiseMember(key, value, style, indent));
  return insertion(pastComments(text, previous.end, "toml"), lines.join(""));
}

function atTop([key, value]: NewMember, style: Style): Patch {
  return insertion(0, serialiseMember(key, value, style, "") + style.lineBreak);
}

function appendSections(text: string, sections: string[], { lineBreak }: Style): string {
  if (sections.length === 0) return text;
  const gap = lineBreak.repeat(2);
  if (text.trim() === "") return sections.join(gap) + lineBreak + text;
  return applyPatches(text, [insertion(pastComments(text, text.trimEnd().length, "toml"), gap + sections.join(gap))]);
}

/** Takes out every header and key at or beneath the paths. Comments stay. */
function dropStatements(tables: Pick<Table, "path">[], source: Source): Patch[] {
  const doomed = tables.flatMap(({ path }) => source.statements.beneath(path));
  return joinOpening(
    source.text,
    doomed.map((statement) => dropStatement(statement, source)),
  );
}

/** A header that we gave to a table goes with the table's last key, where subtables keep the table in being. */
function idleHeader({ draft, path }: Table, source: Source): Patch[] {
  const header = draft.footing?.headless ? source.statements.at(path) : undefined;
  const own = header ? source.statements.beneath(path).filter(({ table }) => table.length === path.length) : [];
  const isIdle = own.every((statement) => statement === header || draft.dropped.has(statement.path[path.length] ?? ""));
  return header && isIdle && draft.children.size > 0 ? [dropStatement(header, source)] : [];
}

function dropStatement(statement: Statement, { text, style }: Source): Patch {
  const patch = cut(text, statement, style);
  const above = previousLineEnd(text, statement.start);
  // A header takes the empty line above it along.
  const hasGap = !statement.value && patch.start === above && above > 0 && lineStart(text, above) === above;
  return hasGap ? { ...patch, start: previousLineEnd(text, above) } : patch;
}

/** A cut line takes the line break before it. The file's first line has none, so a run of cuts from there takes its last. */
function joinOpening(text: string, patches: Patch[]): Patch[] {
  let end = 0;
  for (const patch of patches.toSorted((left, right) => left.start - right.start)) {
    if (patch.start <= end && patch.text === "") end = Math.max(end, patch.end);
  }
  const lineBreak = end > 0 && lineStart(text, end) < end ? /^(?:\r\n?|\n)/.exec(text.slice(end, end + 2)) : null;
  return lineBreak ? [...patches, { start: end, end: end + lineBreak[0].length, text: "" }] : patches;
}
