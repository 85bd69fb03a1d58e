import { clientById } from "../clients/list.ts";
import { splitId } from "../model/identifier.ts";
import type { Report } from "../model/report.ts";
import { compareReports, type ReportComparison } from "../rules/changes/compare-reports.ts";
import { precedesNpm, precedesPython } from "../sources/versions.ts";
import type { Approved, Request } from "./approval.ts";
import { fitnessEvaluator } from "./evaluate/evaluator.ts";
import { pinOf, type Reading, readAgain } from "./evaluate/reading.ts";
import { whyNotInstallable } from "./evaluate/start-method.ts";
import { type Forge, requireEnabled } from "./forge.ts";
import type { InstallRequest, Plan } from "./integrate/integrator.ts";
import { replace } from "./integrate/replace.ts";
import { serverIntegrator } from "./integrate/server.ts";
import { prepare } from "./queue.ts";
import { Refusal } from "./refusal.ts";
import { requireNeedsMet } from "./setup/describe-needs.ts";
import type { Subject } from "./store/activity-log.ts";
import { privateFiles } from "./store/private-files.ts";
import { Candidate, type Installation } from "./store/records.ts";
import { reviewedReport } from "./store/reviewed-report.ts";

/** Which installation to change, and how. */
export interface Change extends Request {
  name: string;
  client?: string;
}

export interface Upgraded extends Approved {
  comparison?: ReportComparison;
}

type Artefact = Pick<InstallRequest, "candidate" | "report" | "files" | "privateFiles">;

const PRECEDES: Record<string, typeof precedesNpm> = { npm: precedesNpm, pypi: precedesPython };

/** Changes an installed server's settings and rules, and takes in what was edited by hand. It needs no network. */
export function configure(forge: Forge, change: Change, agree: (plan: Plan) => Promise<boolean>): Promise<Approved> {
  return forge.log.attempt("configure", async (subject) => {
    const installation = serverNamed(forge, change, subject);
    const report = await installedReport(forge, installation);
    const { needs = report?.needs } = installation;
    const candidate = {
      ...Candidate.parse(installation),
      needs,
      flagged_tools: report?.flaggedToolNames ?? installation.flagged_tools,
    };
    return apply(
      forge,
      "configure",
      installation,
      { candidate, report, files: new Map(), privateFiles: [] },
      change,
      agree,
    );
  });
}

/** Moves an installed server to its newest version, or to `to`, with its settings. Undefined when there is none newer. */
export function upgrade(
  forge: Forge,
  change: Change & { to?: string },
  agree: (plan: Plan, comparison?: ReportComparison) => Promise<boolean>,
): Promise<Upgraded | undefined> {
  return forge.log.attempt("upgrade", async (subject) => {
    const installation = serverNamed(forge, change, subject);
    const reading = await readNewer(forge, installation, change.to);
    if (!reading) return void forge.log.append("upgrade", subject, "There is nothing newer.");
    const { criteria } = forge.settings;
    const evaluation = fitnessEvaluator(forge, criteria).evaluate(reading);
    const { report } = reading;
    subject.digest = report.digest;
    if (evaluation.candidate.security_status === "blocked")
      throw new Refusal("blocked", `${evaluation.candidate.summary} No option overrides this.`);
    const { candidate, files } = await prepare(forge, evaluation, criteria);
    const obstacle = whyNotInstallable(candidate.start) ?? (candidate.kind === "skill" && "It is now a skill.");
    if (obstacle) throw new Refusal("cannot-install", obstacle);
    const before = await installedReport(forge, installation);
    const comparison = before && compareReports(before, report);
    const artefact = { candidate, report, files, privateFiles: privateFiles(candidate.folder, files.keys()) };
    return {
      ...(await apply(forge, "upgrade", installation, artefact, change, (plan) => agree(plan, comparison))),
      comparison,
    };
  });
}

async function apply(
  outer: Forge,
  action: "configure" | "upgrade",
  installation: Installation,
  artefact: Artefact,
  request: Request,
  agree: (plan: Plan) => Promise<boolean>,
): Promise<Approved> {
  const { name, scope, sandbox, cwd } = installation;
  const forge = { ...outer, machine: { ...outer.machine, cwd } };
  const client = clientById(installation.client);
  if (!client) throw new Refusal("cannot-install", `This release does not know the client ${installation.client}.`);
  const { given, restrictions, network = installation.network } = request;
  const candidate = { ...artefact.candidate, name };
  const order = {
    ...artefact,
    candidate,
    client,
    scope,
    sandbox,
    network,
    given,
    restrictions,
    replaces: installation,
  };
  const shown = await serverIntegrator(forge).plan(order);
  if (shown.setup) requireNeedsMet(candidate.needs ?? [], shown.setup);
  if (!(await agree(shown))) throw new Refusal("declined", "Nothing was changed.");
  return forge.store.exclusively(async () => {
    const [now] = forge.store.installedNamed(name, client.id);
    const plan = await serverIntegrator(forge).plan(order);
    // Edits by hand are taken in, so one that was made while the question was open would be approved unseen.
    if (JSON.stringify([now, plan.setup]) !== JSON.stringify([installation, shown.setup]))
      throw new Refusal("changed", "It was changed in the meantime. Run the command again.");
    return { installation: await replace(forge, action, plan, installation), plan };
  });
}

function serverNamed(forge: Forge, { name, client }: Change, subject: Subject): Installation {
  requireEnabled(forge);
  const [installation, ...others] = forge.store.installedNamed(name, client);
  if (!installation || others.length > 0)
    throw new Refusal("no-such-name", "It is installed in several clients. Name one with --client.");
  Object.assign(subject, { id: installation.id, digest: installation.digest });
  if (installation.kind === "server") return installation;
  throw new Refusal("cannot-install", "A skill has no settings. To update it: add, review, remove, approve.");
}

async function readNewer(
  forge: Forge,
  installation: Installation,
  to: string | undefined,
): Promise<Reading | undefined> {
  const [version = null, imageDigest] = to?.split(/@(?=sha256:)/) ?? [];
  if (to !== undefined && pinOf(installation) === null && !imageDigest)
    throw new Refusal("cannot-install", "It has no versions to choose from, so it takes no --to.");
  const reading = await readAgain(forge, installation, version);
  if (reading.status === "absent") throw new Refusal("not-found", reading.message);
  const [newest, installed] = [reading.report.version ?? "", installation.version ?? ""];
  const precedes = PRECEDES[splitId(installation.id).source];
  // The same bytes gain flagged tools when a dependency that holds them changes, or the rules do.
  const hasGained = reading.report.flaggedToolNames.some((tool) => !installation.flagged_tools.includes(tool));
  if (reading.report.digest === installation.digest && !imageDigest) return hasGained ? reading : undefined;
  return to === undefined && precedes && !precedes(installed, newest) ? undefined : { ...reading, imageDigest };
}

/** What the first release installed has no report beside it, so that version is read again if it can be. */
async function installedReport(forge: Forge, installation: Installation): Promise<Report | undefined> {
  const held = reviewedReport(forge.store.installedFolder(installation));
  if (held?.digest === installation.digest) return held;
  const reading = await readAgain(forge, installation, pinOf(installation)).catch(() => undefined);
  return reading?.status === "read" && reading.report.digest === installation.digest ? reading.report : undefined;
}
