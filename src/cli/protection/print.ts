import type { FileChange } from "../../clients/edit/plan.ts";
import type { Files } from "../../clients/files.ts";
import { clientById } from "../../clients/list.ts";
import type { JsonObject } from "../../model/json.ts";
import { counted, plainText } from "../../model/text.ts";
import type { Decision } from "../../policy/presets.ts";
import { claimsOf } from "../ledger/update.ts";
import { tokenText } from "../report/token-text.ts";
import { shortPath } from "../stack/item.ts";
import { groupBy, headingLines, indented } from "../stack/text/block.ts";
import { diffLines, foldedDiffLines } from "../terminal/diff.ts";
import { layOut, listNames, type Paragraph, shellWord, showName, terminalWidth } from "../terminal/layout.ts";
import { bold, dim, red, yellow } from "../terminal/style.ts";
import type { Work } from "./apply-changes.ts";
import { hasToolList } from "./plan-server.ts";
import type { Outcome } from "./preview-outcome.ts";

const NEW_TOOLS = { ask: "asks about new tools", deny: "denies new tools", open: "" };
const LABEL_ROOM = 24;

/** A few lines for each server that changes, and one for all that do not. The same server in several clients is one block. */
export function planLines(outcomes: Outcome[], work: Work, isVerbose: boolean): string[] {
  const isQuiet = ({ plan }: Outcome): boolean =>
    !plan.error && !plan.isStale && !work.agreements.has(plan.agreement?.key ?? "");
  // What nothing can cover is told of under what is still open.
  const shown = outcomes.filter((outcome) => (isVerbose || !isQuiet(outcome)) && bodyOf(outcome, 1).length > 0);
  const quiet = [
    ...new Set(outcomes.filter((outcome) => !isVerbose && isQuiet(outcome)).map(({ plan }) => plan.server.name)),
  ];
  const room = isVerbose ? Number.POSITIVE_INFINITY : terminalWidth() - LABEL_ROOM;
  const blocks = groupBy(shown, (outcome) => JSON.stringify([outcome.plan.server.name, bodyOf(outcome, room)]));
  const silent = new Set(shown.flatMap(({ plan }) => (plan.lacksQuestion ? plan.server.client.name : [])));
  return [
    ...blocks.flatMap((group) => [
      ...headingLines(showName(group[0].plan.server.name), asideOf(group), 0),
      ...bodyOf(group[0], room).flatMap((paragraph) => indented(paragraph, 2)),
    ]),
    ...(quiet.length > 0 ? layOut({ text: `Left as they are: ${listNames(quiet, room)}`, paint: dim }) : []),
    ...(silent.size > 0
      ? layOut({
          text: `${[...silent].join(", ")} cannot ask, so there a flagged tool is denied and the rest is left alone.`,
          paint: dim,
        })
      : []),
  ];
}

export function changeLines(changes: FileChange[], files: Files, isVerbose: boolean): string[] {
  if (isVerbose) return changes.flatMap((change) => ["", ...diffLines(change)]);
  return changes.length > 0
    ? ["", ...changes.flatMap((change) => foldedDiffLines(change, shortPath(change.file, files)))]
    : [];
}

/** What is still open, and how much that is. */
export function openLines(outcomes: Outcome[], unchecked: number): string[] {
  const open = outcomes.filter(({ open: points, plan }) => points.length > 0 || plan.error);
  const points = open.flatMap(({ plan, open: own }) => own.map((text) => ({ text, name: plan.server.name })));
  const unlisted = open.find(({ plan }) => !hasToolList(plan.report) && !plan.error)?.plan.server;
  return [
    bold(`Still open: ${open.length + unchecked} of ${counted(outcomes.length + unchecked, "server")}.`),
    ...groupBy(points, ({ text }) => text).flatMap((group) =>
      indented({ text: `${listNames([...new Set(group.map(({ name }) => name))], 80)}: ${group[0].text}`, hang: 2 }, 2),
    ),
    ...(unlisted ? [dim(`  $ policylayer learn ${shellWord(unlisted.name)}, then policylayer protect`)] : []),
  ];
}

/** Fields are named one by one, since a configured server also carries its entry, secrets and all. */
export function outcomeJson(outcome: Outcome): JsonObject {
  const { plan, protectionStatus, isOff, news, open } = outcome;
  const { client, name, file, target } = plan.server;
  return {
    ...{ client: client.id, name, file, id: target.id, version: plan.report?.version ?? null },
    protection: protectionStatus
      ? { by: protectionStatus.by, preset: protectionStatus.preset, newTools: protectionStatus.newTools }
      : null,
    ...{ deny: toolsGiven(outcome, "deny"), ask: toolsGiven(outcome, "ask"), newTools: news },
    ...{ pinned: pinOf(outcome) ?? null, switchedOff: isOff, tokens: tokensOf(outcome) },
    ...{ open, violations: plan.violations, notes: plan.notes, error: plan.error },
  };
}

function asideOf(group: [Outcome, ...Outcome[]]): string {
  const clients = group.map(
    ({ plan, protectionStatus }) => plan.server.client.name + (protectionStatus?.by ? ` (${protectionStatus.by})` : ""),
  );
  const readers = group
    .flatMap(({ plan }) => plan.agreement?.readers ?? [])
    .map((id) => `${clientById(id)?.name} (hook)`);
  return [...new Set([...clients, ...readers])].join(", ");
}

function bodyOf(outcome: Outcome, room: number): (Paragraph | string)[] {
  const { plan, protectionStatus, news, isOff } = outcome;
  const named = (label: string, tools: string[]): string[] =>
    tools.length > 0 ? [`${label} ${tools.length}: ${listNames(tools, room)}`] : [];
  const { all = 0, saved = 0 } = tokensOf(outcome) ?? {};
  const facts = [
    isOff && "switched off",
    pinOf(outcome) && `pinned to ${showName(pinOf(outcome) ?? "")}`,
    protectionStatus?.by === "guard" && !hasToolList(plan.report) && "guard will judge its tools when it first starts",
    protectionStatus && NEW_TOOLS[protectionStatus.newTools],
    saved > 0 && `saves ${tokenText(saved)} of ${tokenText(all)} context tokens`,
  ].filter(Boolean);
  return [
    ...named("New or changed", news).map((text) => ({ text, paint: yellow })),
    ...(protectionStatus?.by
      ? [...named("Deny", toolsGiven(outcome, "deny")), ...named("Ask", toolsGiven(outcome, "ask"))]
      : []),
    ...(facts.length > 0 ? [{ text: facts.join("; "), paint: dim }] : []),
    ...plan.notes,
    ...(plan.error ? [{ text: plainText(plan.error.message, 800), paint: red }] : []),
  ];
}

function toolsGiven({ plan, protectionStatus }: Outcome, decision: Decision): string[] {
  return protectionStatus
    ? (plan.agreement?.tools.flatMap((tool) => (tool.decision === decision ? [tool.name] : [])) ?? [])
    : [];
}

/** What follows the package's name in the launch line. */
function pinOf({ plan }: Outcome): string | undefined {
  const pins = [...claimsOf(plan.after), ...(plan.unowned ?? [])].flatMap(({ setting }) =>
    setting.kind === "replace" ? setting.to : [],
  );
  return pins[0]?.replace(/^.*?(?:@|==|:|#)(?=[^@=#]*$)/, "");
}

/** A tool that only a hook refuses is still described to the model. */
function tokensOf(outcome: Outcome): { all: number; saved: number } | undefined {
  const { plan, protectionStatus } = outcome;
  const denied = new Set(
    protectionStatus?.by === "rules" || protectionStatus?.by === "guard" ? toolsGiven(outcome, "deny") : [],
  );
  const sum = (fits: (name: string) => boolean): number =>
    (plan.report?.tools ?? []).reduce((total, { name, tokens = 0 }) => total + (fits(name) ? tokens : 0), 0);
  return plan.report?.contextTokens && { all: sum(() => true), saved: sum((name) => denied.has(name)) };
}
