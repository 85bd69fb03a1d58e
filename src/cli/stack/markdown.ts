import { plainText } from "../../model/text.ts";
import { listNames } from "../terminal/layout.ts";
import { type Concern, type Item, type Stack, shortPath } from "./item.ts";
import { nextStep } from "./next-step.ts";
import { noticesOf } from "./notices.ts";
import { concernText, labelOf, ratingTextOf, SECTIONS, shownConcerns } from "./sections.ts";
import { summaryLine } from "./summary.ts";
import { artefactOf } from "./text/block.ts";

/** A report for a pull request or a job summary. Third-party text in it makes no link, mention, image or markup. */
export function stackMarkdown(stack: Stack): string[] {
  const sections = SECTIONS.flatMap(({ kind, title }) =>
    section(
      title,
      stack.items.flatMap((item) => shownConcerns(item, kind).map((concern) => bullet(item, concern, stack))),
    ),
  );
  return [
    "## MCP servers and skills",
    "",
    ...noticesOf(stack).flatMap((notice) => [escaped(notice), ""]),
    summaryLine(stack),
    ...sections,
    ...section("Not checked", failures(stack)),
    ...section("Everything found", table(stack)),
    ...stack.notes.flatMap((note) => ["", escaped(note)]),
  ];
}

export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", `### ${title}`, "", ...lines] : [];
}

function bullet(item: Item, concern: Concern, stack: Stack): string {
  const { kind, tools } = concern;
  const command = nextStep(item, kind, stack);
  const step = command ? ` Run ${code(command)}` : "";
  const names = tools ? ` Tools: ${code(listNames(tools, 400))}.` : "";
  return `- ${subject(item, stack)}: ${escaped(concernText(concern))}${names}${step}`;
}

function failures(stack: Stack): string[] {
  return [
    ...stack.files.problems.map(({ file, message }) => `- ${code(shortPath(file, stack.files))}: ${escaped(message)}`),
    ...stack.items.flatMap((item) =>
      item.checked?.status === "failed" ? [`- ${subject(item, stack)}: ${escaped(item.checked.error.message)}`] : [],
    ),
  ];
}

function table({ items }: Stack): string[] {
  const rows = items.map((item) => {
    const { server, plan, kept = [] } = item;
    const rating = [...ratingTextOf(item), server?.overriddenBy && "overridden"].filter(Boolean).join(", ");
    const denied = plan ? `${plan.denied.length} of ${plan.denied.length + plan.missing.length + kept.length}` : "";
    const cells = [code(item.name), server?.client.name ?? "skill", artefactCell(item), rating, denied];
    return `| ${cells.map((cell) => cell.replaceAll("|", "¦")).join(" | ")} |`;
  });
  return rows.length > 0
    ? ["| Name | Client | Artefact | Verdict | Flagged tools denied |", "|---|---|---|---|---|", ...rows]
    : [];
}

function artefactCell(item: Item): string {
  const target = item.server?.target;
  if (!target) return "local";
  return target.id === null ? labelOf(target) : code(artefactOf(item));
}

function subject({ name, file, line }: Item, { files }: Stack): string {
  return `**${code(name)}** in ${code(`${shortPath(file, files)}:${line}`)}`;
}

export function code(text: string): string {
  return `\`${plainText(text, 500).replaceAll("`", "'") || " "}\``;
}

/** The empty comment keeps GitHub from linking an address or notifying a person. */
export function escaped(text: string): string {
  return plainText(text, 1000)
    .replace(/[\\`*_[\]<>|~&$!]/g, "\\$&")
    .replace(/[@#]|:(?=\/\/)|www(?=\.)/gi, "$&<!---->");
}
