import { counted, plainText } from "../../model/text.ts";
import { showScore } from "../../rules/fitness/fitness.ts";
import { type Audit, audit } from "../../skillforge/audit.ts";
import { EXIT } from "../command.ts";
import { layOut, type Paragraph, terminalWidth } from "../terminal/layout.ts";
import { bold, dim, green, red, yellow } from "../terminal/style.ts";
import { nextStep, showVersion, sourceOf } from "./candidate-text.ts";
import type { Session } from "./session.ts";

export async function runAudit(session: Session): Promise<number> {
  const audits = await audit(session.forge);
  const withIssues = audits.filter(({ trouble }) => trouble.length > 0).length;
  const failed = audits.filter(({ failure }) => failure).length;
  const updates = audits.filter(({ update }) => update).length;
  const error =
    failed > 0 ? { code: "incomplete", message: `${failed} could not be checked at the source.` } : undefined;
  const summary = { installed: audits.length, withIssues, updates, failed };
  const totals = `${audits.length} audited: ${withIssues} with trouble, ${counted(updates, "update")}.`;
  session.answer({ audits, summary, error }, () =>
    audits.length > 0
      ? [...audits.flatMap((each) => auditLines(each, session)), "", [totals, error?.message].filter(Boolean).join(" ")]
      : ["Nothing has been installed through Skillforge."],
  );
  if (withIssues > 0) return EXIT.threshold;
  return error ? EXIT.didNotRun : EXIT.ran;
}

function auditLines(result: Audit, session: Session): string[] {
  const { name, client, trouble, update, not_checked, failure } = result;
  const isGoodUpdate = update && !trouble.some(({ kind }) => kind === "bad-update" || kind === "tools-changed");
  const isServer = result.kind === "server";
  const has = (...kinds: string[]): boolean => trouble.some(({ kind }) => kinds.includes(kind));
  const step = (what: string, verb: string): string =>
    nextStep(what, session.command(`${verb} ${name} --client ${client}`));
  const steps = [
    ...(has("edited", "will-not-start") ? [step("To set it up, or approve your edits", "configure")] : []),
    ...(isServer && update ? [step("To review the change", "upgrade")] : []),
  ];
  const said: (Paragraph | false | null | undefined | "")[] = [
    ...trouble.map(({ kind, detail }) => ({
      text: `${kind.replaceAll("-", " ")}: ${plainText(detail, 1000)}`,
      paint: red,
    })),
    trouble.length === 0 && !failure && { text: "no trouble found", paint: green },
    failure && { text: `could not be checked at its source: ${failure}`, paint: yellow },
    isGoodUpdate && {
      text: `update: ${updateText(update)}.${isServer ? "" : " To take it: add, review, remove, approve."}`,
    },
    not_checked.length > 0 && { text: `not checked: ${plainText(not_checked.join("; "), 600)}`, paint: dim },
  ];
  const lines = said.flatMap((paragraph) => (paragraph ? layOut({ ...paragraph, hang: 2 }, terminalWidth() - 2) : []));
  return [
    `${bold(name)}  ${sourceOf(result)}  ${dim(`in ${client}`)}`,
    ...[...lines, ...steps].map((line) => `  ${line}`),
  ];
}

function updateText({ version, fitness_score }: NonNullable<Audit["update"]>): string {
  return `${showVersion(version ?? "a newer copy")}, fitness ${showScore(fitness_score)}`;
}
