import { counted, plainText } from "../../../model/text.ts";
import { skillPath } from "../../check/disk/skill-path.ts";
import { actionPaint } from "../../report/report-rows.ts";
import { listNames, showName, terminalWidth } from "../../terminal/layout.ts";
import { bold, dim, type Paint, plain } from "../../terminal/style.ts";
import { type Item, isActive, type Stack, shortPath } from "../item.ts";
import { labelOf, ratingTextOf } from "../sections.ts";
import { artefactOf, groupBy, headingLines, indented } from "./block.ts";

const WIDEST_NAME = 24;
/** With more skills than this in a folder, those that need no attention are only named. */
const MOST_SKILL_ROWS = 8;

/** Everything that was found: servers by the file that names them, then skills by folder. */
export function inventoryLines(stack: Stack): string[] {
  const cells = stack.items.map(cellsOf);
  const widths = [0, 1, 2].map((column) =>
    cells.reduce((widest, row) => Math.max(widest, Math.min(row[column]?.length ?? 0, WIDEST_NAME)), 0),
  );
  return groupBy(stack.items, (item) => titleOf(item, stack).join()).flatMap((group) => {
    const isCrowded = !group[0].server && group.length > MOST_SKILL_ROWS;
    const isFolded = ({ concerns }: Item): boolean => isCrowded && concerns.length === 0;
    return [
      "",
      ...headingLines(...titleOf(group[0], stack), 0),
      ...group.filter((item) => !isFolded(item)).flatMap((item) => rowLines(item, widths)),
      ...foldedLines(group.filter(isFolded)),
    ];
  });
}

function titleOf({ server, file }: Item, { files }: Stack): [string, string] {
  const project = server?.table.project ? `, for ${shortPath(server.table.project, files)}` : "";
  const place = shortPath(server ? file : files.path.dirname(skillPath(file)), files) + project;
  return [server?.client.name ?? "Skills", plainText(place, 300)];
}

/** Its name, its action, and its identity with its grade. */
function cellsOf(item: Item): [string, string, string] {
  const [action = "", ...record] = ratingTextOf(item);
  return [showName(item.name), action, record.join(", ").replace(", grade", "")];
}

function rowLines(item: Item, widths: number[]): string[] {
  const cells = cellsOf(item);
  const [name = "", action = "", record = ""] = cells.map((cell, at) =>
    widths[at] ? `${cell.padEnd(widths[at])}  ` : "",
  );
  const start = `  ${name}${action}${record}`;
  const target = item.server?.target;
  const rest = [target?.id === null ? labelOf(target) : artefactOf(item), marksOf(item)].filter(Boolean).join(" ");
  const painted = `  ${isActive(item) ? name : dim(name)}${paintOf(item)(action)}${record}`;
  if (start.length + rest.length <= terminalWidth()) return [(painted + dim(rest)).trimEnd()];
  const below = indented({ text: rest, paint: dim }, 4);
  if (start.trimEnd().length <= terminalWidth()) return [painted.trimEnd(), ...below];
  const state = indented({ text: ratingTextOf(item).join(", "), paint: paintOf(item) }, 4);
  return [...indented({ text: cells[0], paint: bold }, 2), ...state, ...below];
}

function foldedLines(skills: Item[]): string[] {
  return groupBy(skills, (skill) => ratingTextOf(skill).join()).flatMap((group) => {
    const names = listNames(
      group.map(({ name }) => name),
      Number.POSITIVE_INFINITY,
    );
    const state = {
      text: `${counted(group.length, "skill")}: ${ratingTextOf(group[0]).join(", ")}`,
      paint: paintOf(group[0]),
    };
    return [...indented(state, 2), ...indented({ text: names, paint: dim }, 4)];
  });
}

function marksOf({ server, plan, kept = [], concerns, protection }: Item): string {
  const marks = [
    protection?.preset && protection.by && `${protection.preset}, by ${protection.by}`,
    plan?.missing.length === 0 && plan.denied.length > 0 && "rules in place",
    kept.length > 0 && `${counted(kept.length, "flagged tool")} kept`,
    server?.overriddenBy && "overridden",
    concerns.some(({ accepted }) => accepted && !accepted.isChoice) && "accepted",
  ].filter(Boolean);
  return marks.length > 0 ? `(${marks.join(", ")})` : "";
}

export function paintOf(item: Item): Paint {
  if (!isActive(item)) return dim;
  if (item.checked?.status !== "found") return plain;
  const isSettled = item.concerns.every(({ kind, accepted }) => accepted || kind === "config" || kind === "drift");
  return isSettled && item.checked.verdict.action !== "proceed" ? plain : actionPaint(item.checked.verdict);
}
