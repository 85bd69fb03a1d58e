import type { Report } from "../../../model/report.ts";
import { contextText } from "../../report/token-text.ts";
import { layOut, type Paragraph, shellWord } from "../../terminal/layout.ts";
import { standInCommand } from "../../terminal/own-command.ts";
import { bold, cyan, dim, yellow } from "../../terminal/style.ts";
import { isActive, openConcerns, reportOf, type Stack } from "../item.ts";
import { noticesOf } from "../notices.ts";
import { summaryLine } from "../summary.ts";
import { needLines, nextCommand } from "./action-items.ts";
import { alarmLines, attentionLines, failureLines } from "./attention.ts";
import { inventoryLines } from "./inventory.ts";
import { rowLines } from "./rows.ts";

/** A longer address would bury the report. */
const LONGEST_WATCH = 300;

/** For one screen: a summary, any alarms, a row for each server, what needs the user, and one next command. */
export function stackText(stack: Stack): string[] {
  const command = nextCommand(stack);
  const context = contextText(distinctReports(stack).map(({ contextTokens }) => contextTokens));
  const asides = [
    ...stack.notes.map((text) => ({ text })),
    ...(context ? [{ text: `Context: ${context}.`, paint: dim }] : []),
  ];
  const next = command ? [`Next: ${cyan(command)}`, ...standInLines().slice(1)] : [];
  const closing = [...asides.flatMap((paragraph) => layOut(paragraph)), ...next];
  return [
    ...openingLines(stack),
    ...alarmLines(stack),
    ...rowLines(stack),
    ...needLines(stack),
    ...failureLines(stack),
    ...(closing.length > 0 ? ["", ...closing] : []),
  ];
}

/** Everything: each concern with its own command, then each entry by the file that holds it. */
export function verboseStackText(stack: Stack, allRules: boolean): string[] {
  const closing = closingText(stack).flatMap((paragraph) => layOut(paragraph));
  const attention = attentionLines(stack, allRules);
  return [
    ...openingLines(stack),
    ...attention,
    ...inventoryLines(stack),
    ...(closing.length > 0 ? ["", ...closing] : []),
    ...(attention.some((line) => line.includes("$ policylayer ")) ? standInLines() : []),
  ];
}

function openingLines(stack: Stack): string[] {
  return [
    ...noticesOf(stack).flatMap((text) => layOut({ text, paint: yellow })),
    ...layOut({ text: summaryLine(stack), paint: bold }),
  ];
}

function distinctReports({ items }: Stack): Report[] {
  const reports = items.flatMap((item) => (item.server && isActive(item) && reportOf(item)) || []);
  return [...new Map(reports.map((report) => [report.id + report.digest, report])).values()];
}

function standInLines(): string[] {
  const command = standInCommand();
  if (!command) return [];
  const text = "policylayer is not on your PATH. To use it in this shell:";
  return ["", ...layOut({ text, paint: dim }), dim(`  $ alias policylayer=${shellWord(command)}`)];
}

function closingText({ items, notes, watch, repeated }: Stack): Paragraph[] {
  const fixable = items.filter((item) => item.plan?.rules.length && openConcerns(item, "power").length > 0);
  const link = watch && watch.length <= LONGEST_WATCH ? watch : "the `watch` address in --json";
  return [
    ...notes.map((text) => ({ text })),
    ...(watch && items.some(reportOf)
      ? [
          { text: "Follow changes to these servers at", paint: dim },
          { text: `  ${link}`, paint: dim, whole: link === watch },
        ]
      : []),
    // `--all` would go beyond a run that was limited.
    ...(fixable.length > 1 && repeated.limits.length === 0
      ? [
          { text: "To write all the missing rules:" },
          { text: ["  $ policylayer rules apply --all", ...repeated.source].join(" "), paint: cyan, whole: true },
        ]
      : []),
  ];
}
