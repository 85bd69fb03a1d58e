import type { ToolDefinition } from "../../../../model/tool.ts";
import { positionsInCode } from "../../../engines/javascript/syntax/skip-brackets.ts";
import type { Site, Source } from "../../../engines/javascript/syntax/source.ts";
import type { Occurrence, ToolRecorder } from "./tool-recorder.ts";
import { inUse } from "./unreached.ts";

const README = /^readme\.md$/i;
const MOST_SUSPECTS = 200;
/** A line that starts with a name: a row of a table, an item of a list or a heading. */
const ENTRY = /^([ \t]{0,8}(?:[|*#+-]{1,6}|\d{1,3}\.)[ \t]{0,8}[*`[]{0,4})([a-zA-Z][\w.-]{2,127})/;
const HEADING = /^(#{1,6}) /;
const OTHER_SECTION = /prompt|resource|deprecat|remov|migrat|legacy|change|roadmap|planned/i;
const QUOTED_NAME = /["'`]([a-zA-Z][\w.-]{2,127})(?=["'`])/g;
/** What stands before a string: `name:`, `defineTool(` or `toolName =`. */
const LEAD_IN = /([\w$]{1,60})["']?\s{0,4}([:=(])\s{0,60}$/;

/**
 * A check that owes nothing to evaluation. A name that the README presents just as it does the known tools, and that
 * the code writes just as it does theirs, is likely a tool that was missed.
 */
export function documentedButUnlisted(recorder: ToolRecorder, tools: ToolDefinition[]): Occurrence<string>[] {
  const { project, sources } = recorder.evaluation;
  const { tree } = project.root;
  const listed = new Set(tools.map(({ name }) => name));
  const suspects = presentedLike(listed, tree.text(tree.paths.find((path) => README.test(path)) ?? "") ?? "");
  for (const { name } of tools.flatMap(({ parameters }) => parameters)) suspects.delete(name);
  if (suspects.size === 0) return [];
  const literals = sources
    .filter(({ owner }) => owner === project.root)
    .flatMap((source) => literalsIn(source, (name) => listed.has(name) || suspects.has(name)));
  const usual = new Set(literals.flatMap(({ value, site }) => (listed.has(value) ? (leadInAt(site) ?? []) : [])));
  const alike = literals.filter(({ value, site }) => suspects.has(value) && usual.has(leadInAt(site) ?? ""));
  const onePerName = [...new Map(alike.map((literal) => [literal.value, literal])).values()];
  return onePerName.slice(0, MOST_SUSPECTS).filter(({ site }) => inUse(recorder, site.source, [site.at]).length > 0);
}

function presentedLike(listed: Set<string>, readme: string): Set<string> {
  const entries = entriesIn(readme);
  const forms = new Set(entries.filter(({ name }) => listed.has(name)).map(({ form }) => form));
  return new Set(entries.filter(({ name, form }) => forms.has(form) && !listed.has(name)).map(({ name }) => name));
}

function entriesIn(readme: string): { name: string; form: string }[] {
  let headings: string[] = [];
  return readme.split("\n").flatMap((line) => {
    const level = HEADING.exec(line)?.[1]?.length;
    const [, form, name] = ENTRY.exec(line) ?? [];
    if (level) headings = headings.slice(0, level - 1);
    const isElsewhere = OTHER_SECTION.test(headings.slice(1).join(" ")) || /deprecated|removed|alias/i.test(line);
    if (level) headings[level - 1] = line.slice(0, 200);
    return form && name && !isElsewhere ? [{ name, form: form.replace(/\d+/, "1") }] : [];
  });
}

function literalsIn(source: Source, isWanted: (name: string) => boolean): Occurrence<string>[] {
  const { text } = source;
  const names = new Map<number, string>();
  for (const { 1: name = "", index } of text.matchAll(QUOTED_NAME)) if (isWanted(name)) names.set(index, name);
  return positionsInCode(text, [...names.keys()]).map((at) => ({ value: names.get(at) ?? "", site: { source, at } }));
}

/** Undefined unless the string is given a name or starts a call that is about tools. */
function leadInAt({ source, at }: Site): string | undefined {
  const [, word = "", sign] = LEAD_IN.exec(source.text.slice(Math.max(at - 128, 0), at)) ?? [];
  return /name$|tool|^super$|regist|^method$/i.test(word) ? word + sign : undefined;
}
