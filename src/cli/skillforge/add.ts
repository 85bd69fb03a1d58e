import { formatTarget } from "../../model/identifier.ts";
import { plainText } from "../../model/text.ts";
import { installUnattended } from "../../skillforge/approval.ts";
import { addressOf, imageOf } from "../../skillforge/evaluate/start-method.ts";
import { add, evaluate } from "../../skillforge/queue.ts";
import type { Candidate } from "../../skillforge/store/records.ts";
import { EXIT } from "../command.ts";
import { layOut, shellWord } from "../terminal/layout.ts";
import { yellow } from "../terminal/style.ts";
import { evaluationLines, nextStep } from "./candidate-text.ts";
import { clientOf, criteriaOf, networkOf } from "./flags.ts";
import { installationJson, pendingJson } from "./json.ts";
import { installedLines, planJson } from "./plan-text.ts";
import { resolveCandidateTarget } from "./resolve-target.ts";
import type { Session } from "./session.ts";

export async function runEvaluate(session: Session, typed: string): Promise<number> {
  const { candidate } = await evaluate(
    session.forge,
    () => resolveCandidateTarget(typed, session),
    criteriaOf(session),
  );
  session.answer(candidate, () => [...evaluationLines(candidate), ...afterEvaluation(candidate, session)]);
  return EXIT.ran;
}

/** The command names the version that was scored, so that following it queues nothing else. */
function afterEvaluation({ security_status, start, folder, id, version }: Candidate, session: Session): string[] {
  if (security_status === "blocked") return [];
  if (start.kind === "none") return start.advice ? ["", ...layOut(plainText(start.advice, 600))] : [];
  const imageDigest = imageOf(start)?.replace(/^.*@/, "@") ?? "";
  const source = folder ?? addressOf(start) ?? formatTarget({ id, version }) + imageDigest;
  return ["", nextStep("To queue it", session.command(`add ${shellWord(source)}`))];
}

export async function runAdd(session: Session, typed: string): Promise<number> {
  const { forge } = session;
  const [criteria, network, client] = [criteriaOf(session), networkOf(session) ?? "restricted", clientOf(session)];
  const { pending, warnings } = await add(forge, () => resolveCandidateTarget(typed, session), criteria, network);
  const unattended = forge.settings.require_approval ? undefined : await installUnattended(forge, pending, client);
  if (typeof unattended === "object") {
    const json = { ...installationJson(unattended.installation, forge.store), ...planJson(unattended.plan) };
    session.answer(json, () => [...evaluationLines(pending), "", ...installedLines(unattended, "Installed", session)]);
    return EXIT.ran;
  }
  if (unattended) warnings.push(`It was not installed by itself: ${unattended.replace(/\.$/, "")}.`);
  const statusText =
    pending.start.kind === "none" ? "It can only be reviewed." : "Nothing is installed until you approve it.";
  session.answer({ ...pendingJson(pending, forge.store), warnings }, () => [
    ...evaluationLines(pending),
    "",
    ...warnings.flatMap((text) => layOut({ text: `warning: ${text}`, paint: yellow, hang: 2 })),
    `Queued as ${pending.name}. ${statusText}`,
    nextStep("Next", session.command(`review ${pending.name}`)),
  ]);
  return EXIT.ran;
}
