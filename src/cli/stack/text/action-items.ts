import { counted } from "../../../model/text.ts";
import { layOutRows, listNames, type Paragraph, type Row, showName } from "../../terminal/layout.ts";
import { plain, yellow } from "../../terminal/style.ts";
import { type Concern, type Item, isActive, openConcerns, reportOf, type Stack } from "../item.ts";
import { canLearn, learnCommand, nextStep } from "../next-step.ts";
import { concernText, SECTIONS, shownConcerns } from "../sections.ts";
import { groupBy, placeOf } from "./block.ts";

const NAMES_ROOM = 120;
const MOST_POINTS = 6;
const UNPINNED = "config.unpinned";

/** What needs the user, short of an alarm: a line for each thing to know, with all the servers that it is true of. */
export function needLines(stack: Stack): string[] {
  const rows = SECTIONS.filter(({ kind }) => kind !== "alarm").map(
    ({ kind, title }): Row => ({ label: title, paragraphs: pointsOf(kind, stack) }),
  );
  const filled = [...rows, { label: "Pinned", paragraphs: pinPoints(stack.items) }].filter(
    ({ paragraphs }) => paragraphs.length > 0,
  );
  return filled.length > 0 ? ["", ...layOutRows(filled)] : [];
}

/** The one command that does most about what is left. */
export function nextCommand(stack: Stack): string | undefined {
  const { items, repeated } = stack;
  const having = (kind: Concern["kind"]): Item[] => items.filter((item) => shownConcerns(item, kind).length > 0);
  const stepFor = (kind: Concern["kind"], item: Item | undefined): string | undefined =>
    item && nextStep(item, kind, stack);
  const whole = (command: string): string => ["policylayer", command, ...repeated.source].join(" ");
  const queued = items.find(({ checked }) => checked?.status === "unknown" && checked.queued);
  const unlisted = [...having("unknown"), ...having("gap")].find(canLearn);
  return [
    stepFor("alarm", having("alarm")[0]),
    stepFor("unknown", queued),
    ...having("policy").map((item) => stepFor("policy", item)),
    // `protect` and `upgrade` would go beyond a run that was limited.
    repeated.limits.length === 0 && stack.checked && items.some(wantsProtect) && whole("protect"),
    stepFor("power", having("power")[0]),
    unlisted && learnCommand(unlisted, stack),
    ...(["drift", "unknown", "gap"] as const).map((kind) => stepFor(kind, having(kind)[0])),
    repeated.limits.length === 0 &&
      items.some((item) => isActive(item) && reportOf(item)?.newerVersion) &&
      whole("upgrade"),
  ].find((command) => typeof command === "string");
}

/** Running it again does nothing for a server that it has already done all it can for. */
function wantsProtect(item: Item): boolean {
  const { server, protection, checked } = item;
  if (!server || server.disabled || checked?.status !== "found") return false;
  const isOpen = openConcerns(item, "power").length > 0;
  if (protection?.preset) return protection.unagreed.length > 0 || (isOpen && protection.wasBound);
  return isOpen || openConcerns(item, "config").some(({ rule }) => rule === UNPINNED);
}

function pointsOf(kind: Concern["kind"], stack: Stack): Paragraph[] {
  const points = stack.items.flatMap((item) =>
    shownConcerns(item, kind).map((concern) => ({ item, concern, text: textOf(item, concern, stack) })),
  );
  const groups = groupBy(points, ({ text }) => text);
  const paragraphs = groups
    .slice(0, kind === "config" || kind === "policy" ? undefined : MOST_POINTS)
    .map((group): Paragraph => {
      const names = listNames([...new Set(group.map(({ item }) => item.name))], NAMES_ROOM);
      const isGrave = ["power", "drift", "policy"].includes(kind) || group[0].concern.severity === "High";
      return { text: `${names}: ${group[0].text}`, paint: isGrave ? yellow : plain, hang: 2 };
    });
  const more = groups.length - paragraphs.length;
  return more > 0 ? [...paragraphs, { text: `and ${counted(more, "more point")}, with --verbose` }] : paragraphs;
}

function textOf(item: Item, concern: Concern, stack: Stack): string {
  if (concern.rule === UNPINNED) return "No version is pinned.";
  if (concern.kind === "power" && concern.tools && item.server)
    return `Tools that should be held back can run. ${item.plan?.obstacle ?? ""}`.trim();
  if (concern.kind === "config" || concern.kind === "policy")
    return `${concernText(concern)} In ${placeOf(item, stack)}`;
  const offer =
    (concern.kind === "gap" || concern.kind === "unknown") && canLearn(item) ? " `learn` can list its tools." : "";
  return concernText(concern) + offer;
}

/** A pin must not strand anyone on a release that is old, or has an advisory of any severity. */
function pinPoints(items: Item[]): Paragraph[] {
  const texts = items.filter(isActive).flatMap((item) => {
    const [report, target] = [reportOf(item), item.server?.target];
    if (!report || !target?.id || !target.version) return [];
    const own = report.advisories.items.filter((advisory) => advisory.package === report.id && advisory.affectsVersion);
    const facts = [
      own.length > 0 && `has ${counted(own.length, "advisory", "advisories")}`,
      report.newerVersion && `has a newer release, ${showName(report.newerVersion)}`,
    ].filter(Boolean);
    return facts.length > 0 ? `${showName(item.name)}: ${showName(target.version)} ${facts.join(" and ")}.` : [];
  });
  return [...new Set(texts)].map((text) => ({ text, hang: 2 }));
}
