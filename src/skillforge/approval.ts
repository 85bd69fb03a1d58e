import type { Client } from "../clients/client.ts";
import { decodeText } from "../model/decode-text.ts";
import type { Report } from "../model/report.ts";
import { messageOf, someOf } from "../model/text.ts";
import { whyNotInstallable } from "./evaluate/start-method.ts";
import { actingAs, type Forge, requireEnabled } from "./forge.ts";
import { install } from "./integrate/install.ts";
import type { InstallRequest, Plan } from "./integrate/integrator.ts";
import { hasSandbox } from "./integrate/limits.ts";
import { MANIFEST, settledManifest } from "./integrate/manifest.ts";
import { serverIntegrator } from "./integrate/server.ts";
import { skillIntegrator } from "./integrate/skill.ts";
import type { Restrictions } from "./protector.ts";
import { FILES_PREFIX } from "./queue.ts";
import { changedRefusal, fingerprintOf, reconfirmed } from "./reconfirm.ts";
import { Refusal } from "./refusal.ts";
import { requireNeedsMet } from "./setup/describe-needs.ts";
import { NOTHING_GIVEN, type SetupInput } from "./setup/setup.ts";
import { type FileSet, readAndCompare } from "./store/file-set.ts";
import { privateFiles } from "./store/private-files.ts";
import type { Installation, Network, Pending } from "./store/records.ts";
import { reviewedReport } from "./store/reviewed-report.ts";

/** How a server is to be set up and held back. */
export interface Request {
  given: SetupInput;
  restrictions: Restrictions;
  network?: Network;
}

/** Where an approval puts a candidate. */
export interface Destination extends Request {
  client: Client;
  scope: InstallRequest["scope"];
  /** In place of the name that it was queued under. */
  name?: string;
}

export interface Review {
  candidate: Pending;
  manifest: string;
  /** What approval would do in each destination, or why it would refuse. */
  outcomes: ({ client: Client; plan: Plan } | { client: Client; refusal: string })[];
}

export interface Approved {
  installation: Installation;
  plan: Plan;
}

interface Held {
  files: FileSet;
  manifest: string;
  report: Report | undefined;
}

/** Shows what is held and what approval would change, and notes the digest that was shown. It needs no network. */
export function review(forge: Forge, name: string, destinations: Destination[]): Promise<Review> {
  return forge.log.attempt("review", async (subject) => {
    const candidate = forge.store.pendingNamed(name);
    Object.assign(subject, { id: candidate.id, digest: candidate.digest });
    const held = heldFiles(forge, candidate);
    const { manifest } = held;
    const outcomes: Review["outcomes"] = [];
    for (const destination of destinations) {
      const { client } = destination;
      const planned = planFor(forge, candidate, held, destination).then((plan) => ({ client, plan }));
      outcomes.push(await planned.catch((error) => ({ client, refusal: messageOf(error) })));
    }
    await forge.store.update(({ pending }) => ({
      pending: pending.map((each) =>
        each.name === candidate.name ? { ...each, reviewed: fingerprintOf(candidate) } : each,
      ),
    }));
    forge.log.append("review", subject, candidate.summary);
    const plan = outcomes.find((outcome) => "plan" in outcome)?.plan;
    return { candidate, outcomes, manifest: plan ? settledManifest(manifest, plan, candidate.evaluated_at) : manifest };
  });
}

/** Installs exactly what was reviewed, once `agree` has seen the plan. */
export function approve(
  forge: Forge,
  name: string,
  destination: Destination,
  agree: (plan: Plan) => Promise<boolean>,
): Promise<Approved> {
  const { store, log } = forge;
  return log.attempt("approve", async (subject) => {
    requireEnabled(forge);
    const queued = store.pendingNamed(name);
    Object.assign(subject, { id: queued.id, digest: queued.digest });
    const first = heldFiles(forge, queued);
    const report = (await reconfirmed(forge, queued)) ?? first.report;
    const candidate = { ...queued, needs: queued.needs ?? report?.needs };
    const shown = await planFor(forge, candidate, { ...first, report }, destination);
    if (shown.setup) requireNeedsMet(candidate.needs ?? [], shown.setup);
    if (!(await agree(shown))) throw new Refusal("declined", "Nothing was installed.");
    // A person may take minutes to answer, in which other commands and the client itself go on writing.
    return store.exclusively(async () => {
      if (fingerprintOf(store.pendingNamed(queued.name)) !== fingerprintOf(queued))
        throw changedRefusal("Another version has been queued.");
      const held = heldFiles(forge, queued);
      const plan = await planFor(forge, candidate, { ...held, report }, destination);
      return { installation: await install(forge, plan, held.manifest, queued.name), plan };
    });
  });
}

/** With `require_approval = false`: installs a candidate that raises no concern, or says why it waits for a person. */
export async function installUnattended(forge: Forge, candidate: Pending, client?: Client): Promise<Approved | string> {
  const { settings, machine } = forge;
  if (candidate.security_status !== "safe") return "it has concerns";
  if (candidate.fitness_score < settings.min_fitness_score) return "it scores below min_fitness_score";
  if (forge.store.read().rejected.some(({ digest }) => digest === candidate.digest)) return "it was rejected before";
  if (candidate.start.kind === "endpoint") return "no sandbox holds an endpoint";
  if (candidate.kind === "server" && !hasSandbox(settings.sandbox, machine)) return "there is no sandbox to run it in";
  if (candidate.kind === "server" && candidate.variables.length > 0) return "it would be handed credentials";
  if (!client) return "no client is named, by --client or the client setting";
  const unattended = actingAs(forge, `policy (require_approval = false), run by ${forge.actor}`);
  const destination: Destination = { client, scope: "user", given: NOTHING_GIVEN, restrictions: { tools: {} } };
  return approve(unattended, candidate.name, destination, async () => true).catch(messageOf);
}

/** The held files, if they are still those that were evaluated. */
function heldFiles({ store }: Forge, { name, held }: Pending): Held {
  const { files, differences } = readAndCompare(store.pendingFolder(name), held);
  if (differences.length > 0) throw changedRefusal(`In the pending area, ${someOf(differences, 100)}.`);
  const own = [...files].filter(([path]) => path.startsWith(FILES_PREFIX));
  return {
    files: new Map(own.map(([path, bytes]) => [path.slice(FILES_PREFIX.length), bytes])),
    report: reviewedReport(store.pendingFolder(name)),
    manifest: decodeText(files.get(MANIFEST) ?? new Uint8Array()),
  };
}

async function planFor(
  forge: Forge,
  pending: Pending,
  { files, report }: Held,
  destination: Destination,
): Promise<Plan> {
  const { client, scope, name = pending.name, network = pending.network } = destination;
  const { start, kind, id, security_status, summary } = pending;
  if (security_status === "blocked") throw new Refusal("blocked", summary);
  const obstacle = whyNotInstallable(start);
  if (obstacle) throw new Refusal("cannot-install", obstacle);
  const installed = forge.store.read().installed.filter((other) => other.name === name);
  const namesake = installed.find((other) => other.client === client.id || other.id !== id);
  if (namesake) {
    const advice = "Use configure or upgrade, remove it first, or choose another name with --as.";
    throw new Refusal(
      "exists",
      `${name} is already installed in ${namesake.client}, and nothing is overwritten. ${advice}`,
    );
  }
  const integrator = kind === "skill" ? skillIntegrator(forge) : serverIntegrator(forge);
  const candidate = { ...pending, name };
  const closed = [...new Set([...(pending.private_files ?? []), ...privateFiles(pending.folder, files.keys())])];
  const { given, restrictions } = destination;
  const { sandbox } = forge.settings;
  return integrator.plan({
    candidate,
    report,
    files,
    privateFiles: closed,
    client,
    scope,
    sandbox,
    network,
    given,
    restrictions,
  });
}
