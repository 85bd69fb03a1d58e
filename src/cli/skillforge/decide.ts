import { join } from "node:path";
import type { Client } from "../../clients/client.ts";
import { Files } from "../../clients/files.ts";
import { tablesOf } from "../../clients/find-servers.ts";
import { claudeCode } from "../../clients/supported/claude-code.ts";
import { codex } from "../../clients/supported/codex.ts";
import { cursor } from "../../clients/supported/cursor.ts";
import { prx } from "../../clients/supported/prx.ts";
import { vscode } from "../../clients/supported/vscode.ts";
import { plainText } from "../../model/text.ts";
import { type Approved, approve, type Review, review } from "../../skillforge/approval.ts";
import type { Plan } from "../../skillforge/integrate/integrator.ts";
import { MANIFEST } from "../../skillforge/integrate/manifest.ts";
import { FILES_PREFIX, reject } from "../../skillforge/queue.ts";
import { flagsFor } from "../../skillforge/setup/describe-needs.ts";
import { named } from "../../skillforge/store/store.ts";
import { EXIT, UsageError } from "../command.ts";
import { confirm } from "../terminal/confirm.ts";
import { layOut, layOutRows, type Row } from "../terminal/layout.ts";
import { bold, dim, red } from "../terminal/style.ts";
import { evaluationLines, fitnessRow, headingLines, nextStep, statusRows } from "./candidate-text.ts";
import { clientOf, destinationOf } from "./flags.ts";
import { installationJson, pendingJson } from "./json.ts";
import { installedLines, manifestLines, planJson, planLines } from "./plan-text.ts";
import { type Session, showProposal } from "./session.ts";
import { askForUnmet } from "./setup-input.ts";
import { offerTrial, trialLines, trialMilliseconds } from "./trial.ts";

export async function runReview(session: Session, name: string): Promise<number> {
  const { forge } = session;
  const chosen = clientOf(session);
  const clients = chosen ? [chosen] : await clientsInUse(new Files(forge.machine));
  const result = await review(
    forge,
    name,
    clients.map((client) => destinationOf(session, client)),
  );
  const approval = result.outcomes.map((outcome) =>
    "plan" in outcome ? planJson(outcome.plan) : { client: outcome.client.id, refusal: outcome.refusal },
  );
  const json = { ...pendingJson(result.candidate, forge.store), manifest: result.manifest, approval };
  session.answer(json, () => reviewLines(result, session));
  return EXIT.ran;
}

export async function runApprove(session: Session, name: string): Promise<number> {
  const { forge, values } = session;
  const client = clientOf(session);
  if (!client) throw new UsageError("Name the client to install it in, as in --client claude-code, codex or prx.");
  const [destination, timeoutMs] = [destinationOf(session, client), trialMilliseconds(session)];
  const [pending] = named(forge.store.read().pending, name);
  const given = pending ? await askForUnmet(session, pending, destination) : destination.given;
  const approved = await approve(forge, name, { ...destination, given }, (plan) => {
    showProposal(session, proposalLines(plan));
    return confirm(`Install ${plan.order.candidate.name} in ${client.name}?`, values.yes);
  });
  return concludeApproval(session, approved, "Installed", timeoutMs);
}

/** Offers the trial start, and reports. A server that does not start stays installed, for `configure` to mend. */
export async function concludeApproval(
  session: Session,
  approved: Approved,
  verb: string,
  timeoutMs: number,
  more: object = {},
): Promise<number> {
  const trial = await offerTrial(session, approved, timeoutMs);
  const json = { ...installationJson(approved.installation, session.forge.store), ...planJson(approved.plan), ...more };
  session.answer({ ...json, trial }, () =>
    installedLines(approved, verb, session, trialLines(trial, approved, session)),
  );
  return trial?.started === false ? EXIT.threshold : EXIT.ran;
}

export async function runReject(session: Session, typed: string): Promise<number> {
  const reason = session.values.reason?.trim();
  if (!reason) throw new UsageError('Say why, as in --reason "asks for too much". It goes in the log.');
  const { name, id, digest } = await reject(session.forge, typed, reason);
  const json = { status: "rejected", name, id, digest, reason };
  session.answer(json, () => [`Rejected ${name}. It will not be offered again until it changes.`]);
  return EXIT.ran;
}

/** Without `--client`, a review is for whichever of the usual ones have a config here. */
async function clientsInUse(files: Files): Promise<Client[]> {
  const found: Client[] = [];
  for (const client of [claudeCode, codex, cursor, vscode, prx]) {
    if ((await tablesOf(client, files)).some(({ file }) => files.resolve(file))) found.push(client);
  }
  return found.length > 0 ? found : [claudeCode];
}

function reviewLines({ candidate, manifest, outcomes }: Review, session: Session): string[] {
  const { name, held } = candidate;
  const { values, forge } = session;
  const folder = forge.store.pendingFolder(name);
  const placing = (["scope", "as", "network", "preset"] as const).flatMap((flag) =>
    values[flag] ? ` --${flag} ${values[flag]}` : [],
  );
  const flags = flagsFor(candidate.needs?.filter(({ required }) => required) ?? []);
  const possible = outcomes.filter((outcome) => "plan" in outcome).map(({ client }) => client.id);
  return [
    ...evaluationLines(candidate),
    "",
    ...manifestLines(manifest, join(folder, MANIFEST), values["all-tools"]),
    ...(held.some(([path]) => path.startsWith(FILES_PREFIX))
      ? ["", `${bold("Files to read")}  ${dim(plainText(join(folder, FILES_PREFIX), 2000))}`]
      : []),
    ...outcomes.flatMap((outcome) => [
      "",
      bold(`Approving it for ${outcome.client.name} would ${"plan" in outcome ? "write:" : "be refused:"}`),
      ...("plan" in outcome ? planLines(outcome.plan) : layOut({ text: plainText(outcome.refusal, 600), paint: red })),
    ]),
    "",
    ...possible.map((id) =>
      nextStep(
        "To install",
        `${session.command(`approve ${name} --client ${id}${placing.join("")}`)} ${flags}`.trimEnd(),
      ),
    ),
    nextStep("To decline", session.command(`reject ${name} --reason "…"`)),
  ];
}

export function proposalLines(plan: Plan, more: Row[] = []): string[] {
  const { candidate } = plan.order;
  const statusLines = layOutRows([fitnessRow(candidate), ...statusRows(candidate), ...more]);
  return [...headingLines(candidate), "", ...statusLines, "", ...planLines(plan), ""];
}
