import { plainText } from "../../model/text.ts";
import type { ReportComparison } from "../../rules/changes/compare-reports.ts";
import { type Change, configure, upgrade } from "../../skillforge/change.ts";
import { EXIT } from "../command.ts";
import { confirm } from "../terminal/confirm.ts";
import { layOutRows, type Row } from "../terminal/layout.ts";
import { dim } from "../terminal/style.ts";
import { headingLines, needsRow, sourceOf } from "./candidate-text.ts";
import { concludeApproval, proposalLines } from "./decide.ts";
import { networkOf } from "./flags.ts";
import { planLines } from "./plan-text.ts";
import { type Session, showProposal } from "./session.ts";
import { restrictionsOf, setupInputOf } from "./setup-input.ts";
import { trialMilliseconds } from "./trial.ts";

export async function runConfigure(session: Session, name: string): Promise<number> {
  const timeoutMs = trialMilliseconds(session);
  const changed = await configure(session.forge, changeOf(session, name), (plan) => {
    const { candidate, client } = plan.order;
    showProposal(session, [
      ...headingLines(candidate),
      "",
      ...layOutRows([needsRow(candidate)]),
      ...planLines(plan),
      "",
    ]);
    return confirm(`Approve these settings for ${candidate.name} in ${client.name}?`, session.values.yes);
  });
  return concludeApproval(session, changed, "Configured", timeoutMs);
}

export async function runUpgrade(session: Session, name: string): Promise<number> {
  const { forge, values } = session;
  const timeoutMs = trialMilliseconds(session);
  const upgraded = await upgrade(forge, { ...changeOf(session, name), to: values.to }, (plan, comparison) => {
    const { candidate, client } = plan.order;
    showProposal(session, proposalLines(plan, comparisonRow(comparison)));
    return confirm(`Move ${candidate.name} in ${client.name} to ${sourceOf(candidate)}?`, values.yes);
  });
  if (upgraded) return concludeApproval(session, upgraded, "Upgraded", timeoutMs, { comparison: upgraded.comparison });
  session.answer({ status: "current", name }, () => [`There is nothing newer than ${name}. Nothing was changed.`]);
  return EXIT.ran;
}

function changeOf(session: Session, name: string): Change {
  const { client } = session.values;
  return {
    name,
    client,
    given: setupInputOf(session),
    restrictions: restrictionsOf(session),
    network: networkOf(session),
  };
}

function comparisonRow(comparison: ReportComparison | undefined): Row[] {
  const { changes = [], limits = ["The installed version could not be read, so nothing was compared."] } =
    comparison ?? {};
  const paragraphs = [
    ...changes.map(({ severity, detail }) => ({ text: `- ${severity}: ${plainText(detail, 600)}`, hang: 2 })),
    ...(comparison && changes.length === 0 ? ["None in what was compared."] : []),
    ...limits.map((text) => ({ text, paint: dim })),
  ];
  return [{ label: "Changes", paragraphs }];
}
