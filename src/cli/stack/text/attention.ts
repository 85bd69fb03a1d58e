import { splitId } from "../../../model/identifier.ts";
import { counted, plainText } from "../../../model/text.ts";
import { CONFIG_RULES } from "../../../rules/config/findings.ts";
import { listNames, type Paragraph, showName } from "../../terminal/layout.ts";
import { dim, type Paint, plain, red, yellow } from "../../terminal/style.ts";
import { type Concern, type Item, reportOf, type Stack, shortPath } from "../item.ts";
import { nextStep } from "../next-step.ts";
import { concernText, ratingTextOf, SECTIONS, shownConcerns } from "../sections.ts";
import { artefactOf, type Block, groupBy, placeOf, sectionLines } from "./block.ts";
import { missingRulesText } from "./missing-rules.ts";

type Kind = Concern["kind"];

const NAMES_ROOM = 160;
/** Red is kept for alarms, so that a gap never looks like one. */
const PAINTS: Partial<Record<Kind, Paint>> = {
  alarm: red,
  policy: yellow,
  power: yellow,
  drift: yellow,
  "newly-accepted": yellow,
};

export function attentionLines(stack: Stack, allRules: boolean): string[] {
  return [...SECTIONS.flatMap((section) => linesOf(section, stack, allRules)), ...failureLines(stack)];
}

/** An alarm is never shortened. */
export function alarmLines(stack: Stack): string[] {
  return SECTIONS.filter(({ kind }) => kind === "alarm").flatMap((section) => linesOf(section, stack, false));
}

export function failureLines(stack: Stack): string[] {
  return sectionLines("Not checked", yellow, failureBlocks(stack));
}

function linesOf({ kind, title }: (typeof SECTIONS)[number], stack: Stack, allRules: boolean): string[] {
  const items = stack.items.filter((item) => shownConcerns(item, kind).length > 0);
  return sectionLines(title, PAINTS[kind] ?? plain, blocksOf(kind, items, stack, allRules));
}

function blocksOf(kind: Kind, items: Item[], stack: Stack, allRules: boolean): Block[] {
  if (kind === "config") return configBlocks(items, stack);
  if (kind === "unknown") return unknownBlocks(items, stack);
  if (kind === "power") {
    return items.map((item) => ({
      ...heading([item]),
      body: shownConcerns(item, kind).flatMap((concern) => missingRulesText(item, concern, stack, allRules)),
      command: nextStep(item, kind, stack),
    }));
  }
  // One server that is configured in several clients is one thing to read about.
  const sameRecord = (item: Item): string => JSON.stringify([artefactOf(item) || item.file, shownConcerns(item, kind)]);
  return groupBy(items, sameRecord).map((group) => ({
    ...heading(group),
    body: [...shownConcerns(group[0], kind).map(concernText), ...background(group, kind, stack)],
    command: nextStep(group[0], kind, stack),
  }));
}

function heading(group: [Item, ...Item[]]): Pick<Block, "name" | "aside"> {
  const [first] = group;
  const clients = new Set(group.map(({ server }) => server?.client.name ?? "skill"));
  const aside = [[...clients].join(", "), artefactOf(first), ratingTextOf(first).slice(1).join(", ")];
  return { name: namesOf(group), aside: aside.filter(Boolean).join(" · ") };
}

function background(group: [Item, ...Item[]], kind: Kind, stack: Stack): Paragraph[] {
  const { surface } = reportOf(group[0]) ?? {};
  if (kind === "alarm" || kind === "policy")
    return [{ text: `In ${group.map((item) => placeOf(item, stack)).join(", ")}`, paint: dim }];
  const reason = kind === "gap" && surface?.coverage === "partial" && surface.reasons[0];
  return reason ? [{ text: plainText(reason, 300), paint: dim }] : [];
}

function unknownBlocks(items: Item[], stack: Stack): Block[] {
  const detailOf = (item: Item): string => shownConcerns(item, "unknown").map(concernText).join(" ");
  return groupBy(items, detailOf).map((group) => {
    const [first] = group;
    const commands = new Set(group.map((item) => nextStep(item, "unknown", stack)));
    return {
      ...(group.length > 1 ? { name: namesOf(group), aside: "" } : heading(group)),
      body: [detailOf(first), { text: unknownHint(first), paint: dim }],
      command: commands.size > 1 ? `${[...commands][0]}  # and likewise the others` : [...commands][0],
    };
  });
}

function unknownHint({ checked, server }: Item): string {
  if (checked?.status === "ambiguous")
    return listNames(
      checked.candidates.map(({ id }) => id),
      NAMES_ROOM,
    );
  return server?.target.id === null
    ? "To read it first: policylayer inspect <its folder, or its saved tools/list>"
    : "";
}

function configBlocks(items: Item[], stack: Stack): Block[] {
  const isUnpinned = ({ rule }: Concern): boolean => rule === "config.unpinned";
  const unpinned = items.filter((item) => shownConcerns(item, "config").some(isUnpinned));
  const others = items.flatMap((item) => {
    const concerns = shownConcerns(item, "config").filter((concern) => !isUnpinned(concern));
    const body = concerns.flatMap((concern) => [
      { text: concernText(concern), paint: concern.severity === "High" ? yellow : plain },
      { text: CONFIG_RULES.find(({ id }) => id === concern.rule)?.remedy ?? "", paint: dim },
    ]);
    return body.length > 0
      ? [{ name: showName(item.name), aside: `${item.server?.client.name} · ${placeOf(item, stack)}`, body }]
      : [];
  });
  return [...others, ...(unpinned.length > 0 ? [unpinnedBlock(unpinned)] : [])];
}

/** Most entries are unpinned, so they share one block. */
function unpinnedBlock(items: Item[]): Block {
  const example = items.map(reportOf).find((report) => report?.version && /^(?:npm|pypi):/.test(report.id));
  const pin = example ? `, as in ${showName(`${splitId(example.id).name}@${example.version}`)}` : "";
  const body = [
    "No version is pinned, so the next start may run a release that nobody has checked.",
    { text: `Pin the version that was checked${pin}.`, paint: dim },
  ];
  return { name: namesOf(items), aside: "", body };
}

function failureBlocks({ items, files }: Stack): Block[] {
  const failed = items.flatMap((item) => (item.checked?.status === "failed" ? [{ item, ...item.checked.error }] : []));
  return [
    ...files.problems.map(({ file, message }) => ({
      name: plainText(shortPath(file, files), 300),
      aside: "",
      body: [message],
    })),
    ...groupBy(failed, ({ message }) => message).map((group) => ({
      name: namesOf(group.map(({ item }) => item)),
      aside: group.length > 1 ? counted(group.length, "entry", "entries") : "",
      body: [plainText(group[0].message, 600)],
    })),
  ];
}

function namesOf(items: Item[]): string {
  return listNames([...new Set(items.map(({ name }) => name))], NAMES_ROOM);
}
