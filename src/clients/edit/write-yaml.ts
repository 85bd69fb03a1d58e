import { isCollection, isMap, isNode, isPair, isScalar, parseDocument } from "yaml";
import type { KeyPath } from "../documents/document.ts";
import type { Container, Member } from "./brackets.ts";
import { type Draft, isTable } from "./draft.ts";
import { cut } from "./members.ts";
import { applyPatches, insertion, type Patch } from "./patch.ts";
import { type Style, serialiseString, serialiseValue } from "./serialise.ts";
import { lineStart, pastComments, type Span, tokenAt } from "./tokens.ts";
import { containerPatches, leadingNew, type Pass, pairMembers, rewrite } from "./write-brackets.ts";

/** In a block, `value` starts right after the colon or the dash, so that it can be replaced whatever its layout. */
interface YamlMember extends Member {
  node: unknown;
}

/** Writes a draft into the YAML text that it was made from. The parser's own printer would lay the file out anew. */
export function writeYaml(original: string, root: Draft, style: Style): string {
  return (["add", "drop"] as const).reduce((text, pass) => {
    const contents = contentsOf(text);
    if (isCollection(contents)) return applyPatches(text, nodePatches(text, contents, root, pass, style));
    const opening = /[^\r\n]$/.test(text.slice(-1)) ? style.lineBreak : "";
    const lines = [...root.children].map((child) => blockMember(child, "", style) + style.lineBreak);
    return lines.length > 0 ? text + opening + lines.join("") : text;
  }, original);
}

/** Finds the text of values in a YAML document. */
export function yamlSpans(text: string): (path: KeyPath) => Span | undefined {
  const [root, known] = [contentsOf(text), new Map<unknown, Map<unknown, YamlMember>>()];
  const memberOf = (node: unknown, key: unknown): YamlMember | undefined => {
    if (!known.has(node)) known.set(node, new Map(membersOf(text, node).map((member) => [member.key[0], member])));
    return known.get(node)?.get(key);
  };
  type Found = Partial<YamlMember> | undefined;
  return (path) => path.reduce<Found>((parent, key) => memberOf(parent?.node, key), { node: root })?.value;
}

function contentsOf(text: string): unknown {
  return parseDocument(text, { uniqueKeys: false }).contents;
}

function nodePatches(text: string, node: unknown, draft: Draft, pass: Pass, style: Style): Patch[] {
  if (!draft.isOpen || !isCollection(node)) return [];
  const members = membersOf(text, node);
  const inner = (member: Member, child: Draft): Patch[] => {
    const own = (member as YamlMember).node;
    const isEmptied = isCollection(own) && !own.flow && child.isOpen && child.children.size === 0;
    if (!child.isSet && !child.replacement && !isEmptied) return nodePatches(text, own, child, pass, style);
    if (pass === "drop") return [];
    const patch = rewrite(text, member.value, child, style);
    const isSpelled = !node.flow && (child.isSet || isEmptied) && child.source === undefined;
    return [isSpelled ? { ...patch, text: ` ${patch.text}` } : patch];
  };
  const container: Container = { ...spanOf(node), isList: draft.isList, members };
  if (node.flow) return containerPatches(text, container, draft, pass, style, inner);
  const { kept, doomed } = pairMembers(container, draft, pass);
  const within = [...kept].flatMap(([child, member]) => inner(member, child));
  if (pass === "add") return [...within, ...blockAdditions(text, members, draft, style)];
  return [...within, ...[...doomed].map(({ start, value }) => cut(text, { start, end: value.end }, style))];
}

function blockAdditions(text: string, members: Member[], draft: Draft, style: Style): Patch[] {
  const [first, last] = [members[0], members.at(-1)];
  if (!first || !last) return [];
  const indent = " ".repeat(first.start - lineStart(text, first.start));
  const leading = leadingNew(draft);
  const trailing = [...draft.children].filter(({ isNew }) => isNew).slice(leading.length);
  const gap = style.lineBreak + indent;
  return [
    insertion(first.start, leading.map((child) => blockMember(child, indent, style) + gap).join("")),
    insertion(
      pastComments(text, last.value.end, "yaml"),
      trailing.map((child) => gap + blockMember(child, indent, style)).join(""),
    ),
  ];
}

function blockMember(draft: Draft, indent: string, style: Style): string {
  const { key, value } = draft;
  if (typeof key === "number") return `- ${serialiseValue(draft.current(), style)}`;
  const name = /^[A-Za-z_][\w-]*$/.test(key) ? key : serialiseString(key, "yaml");
  const children = draft.isList || isTable(value) ? [...draft.children] : [];
  if (children.length === 0) return `${name}: ${serialiseValue(draft.current(), style)}`;
  const inner = `${indent}  `;
  return `${name}:${children.map((child) => style.lineBreak + inner + blockMember(child, inner, style)).join("")}`;
}

function membersOf(text: string, collection: unknown): YamlMember[] {
  if (!isCollection(collection)) return [];
  let from = spanOf(collection).start;
  return collection.items.map((item, index): YamlMember => {
    const [name, node] = isPair(item) ? [item.key, item.value] : [undefined, item];
    const own = spanOf(node);
    const start = name ? spanOf(name).start : collection.flow ? own.start : tokenAt(text, from, "yaml").start;
    const opening = name ? text.indexOf(":", spanOf(name).end) + 1 : start + 1;
    const isEmpty = own.start === own.end;
    const value = collection.flow ? own : { start: opening, end: isEmpty ? opening : endOf(text, node) };
    const next = tokenAt(text, value.end, "yaml").start;
    from = value.end;
    const key = isMap(collection) ? String(isScalar(name) ? name.value : "") : index;
    return { key: [key], start, value, comma: collection.flow && text[next] === "," ? next : undefined, node };
  });
}

/** The parser's range of a block takes in the comments and line breaks after it. */
function endOf(text: string, node: unknown): number {
  if (isCollection(node) && !node.flow) return membersOf(text, node).at(-1)?.value.end ?? spanOf(node).end;
  const { start, end } = spanOf(node);
  return start + text.slice(start, end).trimEnd().length;
}

function spanOf(node: unknown): Span {
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  return { start, end };
}
