import type { KeyPath } from "../documents/document.ts";
import { type Container, type Member, readContainer } from "./brackets.ts";
import type { Draft } from "./draft.ts";
import { appendMembers, cut, dropMembers, type NewMember, prependMembers } from "./members.ts";
import type { Patch } from "./patch.ts";
import { type Style, serialiseValue } from "./serialise.ts";
import { commentsIn, indentAt, type Span } from "./tokens.ts";

/**
 * A draft is written in two passes over the text: `add` sets and adds, and `drop` takes out. Apart, neither has to
 * reckon with the commas that the other moves.
 */
export type Pass = "add" | "drop";

/** The patches that bring a value in JSON, or an inline value in TOML, to what its draft says. */
export function valuePatches(text: string, span: Span, draft: Draft, pass: Pass, style: Style): Patch[] {
  if (draft.isSet || draft.replacement) return pass === "add" ? [rewrite(text, span, draft, style)] : [];
  if (!draft.isOpen) return [];
  const container = readContainer(text, span, style.format);
  const inner = (member: Member, child: Draft): Patch[] => valuePatches(text, member.value, child, pass, style);
  return containerPatches(text, container, draft, pass, style, inner);
}

export function containerPatches(
  text: string,
  container: Container,
  draft: Draft,
  pass: Pass,
  style: Style,
  inner: (member: Member, child: Draft) => Patch[],
): Patch[] {
  const { kept, doomed } = pairMembers(container, draft, pass);
  const within = [...kept].flatMap(([child, member]) => inner(member, child));
  const own =
    pass === "add" ? additions(text, container, draft, style) : removal(text, container, draft, doomed, style);
  return [...within, ...own];
}

export function rewrite(text: string, span: Span, draft: Draft, style: Style): Patch {
  const { replacement, isSet, source } = draft;
  if (replacement && !isSet) {
    return { ...span, text: text.slice(span.start, span.end).replace(replacement.from, () => replacement.to) };
  }
  const indent = style.oneLine || style.format === "yaml" ? undefined : indentAt(text, span.start);
  return { ...span, text: source ?? serialiseValue(draft.current(), style, indent) };
}

/** The new items that stand before every old one. */
export function leadingNew(draft: Draft): Draft[] {
  const children = [...draft.children];
  const firstOld = children.findIndex(({ isNew }) => !isNew);
  return draft.isList && firstOld > 0 ? children.slice(0, firstOld) : [];
}

/** Which member of the text each child is, and which members go. */
export function pairMembers<Own extends Pick<Member, "key">>(
  { members }: { members: Own[] },
  draft: Draft,
  pass: Pass,
): { kept: Map<Draft, Own>; doomed: Set<Own> } {
  const shift = pass === "drop" ? leadingNew(draft).length : 0;
  const byKey = new Map([...draft.children].flatMap((child) => (child.isNew ? [] : [[child.key, child]])));
  const [kept, doomed] = [new Map<Draft, Own>(), new Set<Own>()];
  for (const member of members) {
    const [first = "", ...deeper] = member.key;
    const key = typeof first === "number" ? first - shift : first;
    const child = descend(byKey.get(key), deeper);
    // Of two equal keys in JSON the later one counts, and both must go.
    if (draft.dropped.has(key) || child === "dropped") doomed.add(member);
    else if (child) kept.set(child, member);
  }
  return { kept, doomed };
}

/** Follows the rest of a dotted TOML key, as far as any edit has. */
function descend(start: Draft | undefined, keys: KeyPath): Draft | "dropped" | undefined {
  let draft = start;
  for (const key of keys) {
    if (draft?.dropped.has(key)) return "dropped";
    draft = draft?.isOpen ? draft.child(key) : undefined;
  }
  return draft;
}

function additions(text: string, container: Container, draft: Draft, style: Style): Patch[] {
  const [first] = container.members;
  const leading = leadingNew(draft).map((item): NewMember => [[], item.current()]);
  const dotted = new Set(
    container.members.flatMap(({ key }) => key.slice(1).map((_, at) => `${key.slice(0, at + 1)}`)),
  );
  const trailing = newMembers(draft, [], dotted, style).slice(leading.length);
  return [
    ...(first && leading.length > 0 ? [prependMembers(text, first, leading, style)] : []),
    ...appendMembers(text, container, trailing, style),
  ];
}

/** `dotted` holds the tables that dotted keys define. They have no brackets, so what they gain is a dotted key too. */
function newMembers(draft: Draft, path: KeyPath, dotted: Set<string>, style: Style): NewMember[] {
  return [...draft.children].flatMap((child): NewMember[] => {
    const key = draft.isList ? [] : [...path, child.key];
    const isDotted = child.isNew ? child.isImplied && style.format === "toml" : child.isOpen && dotted.has(`${key}`);
    if (isDotted) return newMembers(child, key, dotted, style);
    return child.isNew ? [[key, child.current()]] : [];
  });
}

function removal(text: string, container: Container, { footing }: Draft, doomed: Set<Member>, style: Style): Patch[] {
  if (doomed.size === 0) return [];
  const isEmptied = doomed.size === container.members.length && commentsIn(text, container, style.format).length === 0;
  if (isEmptied && footing?.file) return [cut(text, container, style)];
  if (isEmptied && footing?.blank?.trim() === "") {
    return [{ start: container.start + 1, end: container.end - 1, text: footing.blank }];
  }
  return dropMembers(text, container, doomed, style);
}
