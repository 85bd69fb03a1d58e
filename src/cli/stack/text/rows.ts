import { splitId } from "../../../model/identifier.ts";
import { counted, plainText } from "../../../model/text.ts";
import { tokenText } from "../../report/token-text.ts";
import { listNames, showName, terminalWidth } from "../../terminal/layout.ts";
import { dim, plain } from "../../terminal/style.ts";
import { type Item, isActive, openConcerns, reportOf, type Stack } from "../item.ts";
import { labelOf, ratingTextOf } from "../sections.ts";
import { artefactOf, groupBy, indented } from "./block.ts";
import { paintOf } from "./inventory.ts";

type Group = [Item, ...Item[]];

const WIDEST_NAME = 24;
const NAMES_ROOM = 200;
const HEADINGS = ["Server", "State", "Record", "Tokens"];

/** A row for each server, however many clients have it, and then a line for each kind of skill. */
export function rowLines({ items }: Stack): string[] {
  const servers = items.filter(({ server }) => server);
  const sameServer = (item: Item): string => JSON.stringify([artefactOf(item) || item.name, ratingTextOf(item)]);
  const groups = groupBy(servers, sameServer);
  const rows = groups.map(cellsOf);
  const widths = [0, 1, 2, 3].map((column) =>
    Math.min(
      WIDEST_NAME,
      [HEADINGS, ...rows].reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    ),
  );
  const skills = groupBy(
    items.filter(({ server }) => !server),
    (skill) => ratingTextOf(skill).join(),
  );
  const heading = `  ${HEADINGS.map((text, at) => text.padEnd((widths[at] ?? 0) + 2)).join("")}Starts`;
  const lines = [
    ...(rows.length > 0 && heading.length <= terminalWidth() ? [dim(heading)] : []),
    ...groups.flatMap((group, at) => serverLines(group, rows[at] ?? [], widths)),
    ...skills.flatMap(skillLines),
  ];
  return lines.length > 0 ? ["", ...lines] : [];
}

/** Its key, what to do about it, its identity with its grade, and its share of the context. */
function cellsOf(group: Group): string[] {
  const [first] = group;
  const [action = "", ...record] = ratingTextOf(first);
  const name = showName(first.name) + (group.length > 1 ? ` ×${group.length}` : "");
  const tokens = Object.values(reportOf(first)?.contextTokens ?? {}).reduce((sum, count) => sum + count, 0);
  const state = action === "connect-with-rule" || action === "proceed" ? protectionOf(group) : undefined;
  return [name, state ?? action, record.join(", ").replace(", grade", ""), tokens > 0 ? tokenText(tokens) : ""];
}

/** Only what holds in every client that starts it. */
function protectionOf(group: Group): string | undefined {
  const active = group.filter(isActive);
  if (active.length === 0 || active.some((item) => !item.protection?.by || openConcerns(item, "power").length > 0))
    return undefined;
  const presets = new Set(active.map(({ protection }) => protection?.preset));
  return presets.has(null) ? "rules in place" : presets.size === 1 ? `${[...presets][0]} preset` : "protected";
}

function serverLines(group: Group, cells: string[], widths: number[]): string[] {
  const [first] = group;
  const [name = "", action = "", ...others] = cells.map((cell, at) =>
    widths[at] ? `${cell.padEnd(widths[at])}  ` : "",
  );
  const target = first.server?.target;
  const artefact = target?.id === null ? labelOf(target) : shortArtefact(first);
  const start = `  ${name}${action}${others.join("")}`;
  const worst = group.find((item) => paintOf(item) !== plain) ?? first;
  const painted = `  ${group.some(isActive) ? name : dim(name)}${paintOf(worst)(action)}${others[0]}${dim(others[1] ?? "")}`;
  if (start.length + artefact.length <= terminalWidth()) return [(painted + dim(artefact)).trimEnd()];
  const below = indented({ text: artefact, paint: dim }, 4);
  if (start.trimEnd().length <= terminalWidth()) return [painted.trimEnd(), ...below];
  return [...indented({ text: cells.filter(Boolean).join(", "), paint: paintOf(worst), hang: 2 }, 2), ...below];
}

/** Most servers are npm's, so that source goes without saying. */
function shortArtefact(item: Item): string {
  const artefact = artefactOf(item);
  return artefact && splitId(reportOf(item)?.id ?? artefact).source === "npm"
    ? artefact.replace(/^npm:/, "")
    : plainText(artefact);
}

function skillLines(group: Group): string[] {
  const names = listNames(
    group.map(({ name }) => name),
    NAMES_ROOM,
  );
  const state = ratingTextOf(group[0]).filter(Boolean).join(", ");
  return indented(
    { text: `${counted(group.length, "skill")}${state && ` (${state})`}: ${names}`, paint: paintOf(group[0]), hang: 2 },
    2,
  );
}
