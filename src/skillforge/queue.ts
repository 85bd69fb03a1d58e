import { rmSync } from "node:fs";
import { splitId, type Target } from "../model/identifier.ts";
import { plainText, someOf } from "../model/text.ts";
import { showScore } from "../rules/fitness/fitness.ts";
import type { Absent } from "../scan/outcome.ts";
import { checkedAddress } from "./evaluate/endpoint.ts";
import { type Evaluation, fitnessEvaluator, toName } from "./evaluate/evaluator.ts";
import { type Reading, readEndpoint, readFolder, readTarget } from "./evaluate/reading.ts";
import { addressOf, whyNotInstallable } from "./evaluate/start-method.ts";
import { type Forge, requireEnabled } from "./forge.ts";
import { MANIFEST, manifestOf } from "./integrate/manifest.ts";
import { Refusal } from "./refusal.ts";
import { reviewedFiles } from "./reviewed-files.ts";
import type { Criteria } from "./settings-schema.ts";
import type { Subject } from "./store/activity-log.ts";
import { type FileSet, hashesOf, writeFiles } from "./store/file-set.ts";
import { privateFiles } from "./store/private-files.ts";
import type { Candidate, Network, Pending, Records } from "./store/records.ts";
import { REPORT } from "./store/reviewed-report.ts";
import { named } from "./store/store.ts";

/** Within a candidate's pending folder. Its files are a level down, so that none can pose as the manifest. */
export const FILES_PREFIX = "files/";

export type CandidateTarget = (Target & { imageDigest?: string }) | { folder: string } | { url: string };

/** Finding out what a typed name means may take a lookup, whose failure belongs in the log too. */
type Resolve = () => Promise<CandidateTarget>;

export interface Prepared extends Evaluation {
  files: FileSet;
}

export function evaluate(forge: Forge, resolve: Resolve, criteria: Criteria): Promise<Evaluation> {
  return forge.log.attempt("evaluate", async (subject) => {
    const evaluation = await evaluateWanted(forge, resolve, criteria, subject);
    forge.log.append("evaluate", subject, evaluation.candidate.summary);
    return evaluation;
  });
}

/** Queues whatever is not blocked, and says what speaks against it. */
export function add(
  forge: Forge,
  resolve: Resolve,
  criteria: Criteria,
  network: Network,
): Promise<{ pending: Pending; warnings: string[] }> {
  return forge.log.attempt("add", async (subject) => {
    const evaluation = await evaluateWanted(forge, resolve, criteria, subject);
    const { security_status, summary } = evaluation.candidate;
    if (security_status === "blocked") throw new Refusal("blocked", `${summary} No option overrides this.`);
    const pending = await enqueue(forge, await prepare(forge, evaluation, criteria), network);
    const warnings = warningsFor(forge, pending);
    forge.log.append("add", subject, [`Queued as ${pending.name}.`, ...warnings].join(" "));
    return { pending, warnings };
  });
}

/** Takes a candidate off the pending list. Discovery does not offer it again until its digest changes. */
export function reject(forge: Forge, name: string, reason: string): Promise<Pending> {
  const { store, log } = forge;
  return log.attempt("reject", () =>
    store.exclusively(async () => {
      const candidate = store.pendingNamed(name);
      const { id, digest } = candidate;
      const rejection = { id, digest, reason: plainText(reason, 500), at: forge.now().toISOString() };
      await store.update(({ pending, rejected }) => ({
        pending: pending.filter((other) => other.name !== candidate.name),
        rejected: [...rejected.filter((other) => other.id !== id), rejection],
      }));
      rmSync(store.pendingFolder(candidate.name), { recursive: true, force: true });
      log.append("reject", candidate, reason);
      return candidate;
    }),
  );
}

/** Fetches the files to hold. If they show that it cannot be installed, the evaluation says so too. */
export async function prepare(forge: Forge, evaluation: Evaluation, criteria: Criteria): Promise<Prepared> {
  const { files, start } = await reviewedFiles(forge, evaluation.candidate);
  return { ...fitnessEvaluator(forge, criteria).evaluate(evaluation.reading, start), files };
}

/** Puts a candidate in the pending area, in place of any other version of it. */
export function enqueue({ store }: Forge, { candidate, reading, files }: Prepared, network: Network): Promise<Pending> {
  return store.exclusively(async () => {
    const records = store.read();
    const earlier = records.pending.find((other) => isSame(other, candidate));
    const queued = { ...candidate, name: earlier?.name ?? freeName(candidate, records) };
    const held: FileSet = new Map([...files].map(([path, bytes]) => [FILES_PREFIX + path, bytes]));
    held.set(MANIFEST, new TextEncoder().encode(manifestOf(queued, reading.report, network)));
    held.set(REPORT, new TextEncoder().encode(JSON.stringify(reading.report)));
    const folder = store.pendingFolder(queued.name);
    rmSync(folder, { recursive: true, force: true });
    writeFiles(folder, held, [...held.keys()]);
    const private_files = privateFiles(candidate.folder, files.keys());
    const pending: Pending = { ...queued, network, held: hashesOf(held), private_files, reviewed: earlier?.reviewed };
    await store.update((now) => ({ pending: [...now.pending.filter(({ name }) => name !== pending.name), pending] }));
    return pending;
  });
}

async function evaluateWanted(
  forge: Forge,
  resolve: Resolve,
  criteria: Criteria,
  subject: Subject,
): Promise<Evaluation> {
  requireEnabled(forge);
  const wanted = await resolve();
  if (!("url" in wanted)) subject.id = "folder" in wanted ? wanted.folder : wanted.id;
  const reading = await readWanted(forge, wanted);
  if (reading.status === "absent") {
    const members = someOf(reading.members ?? [], 200);
    throw new Refusal("not-found", members ? `${reading.message} Name one: ${members}.` : reading.message);
  }
  Object.assign(subject, { id: reading.report.id, digest: reading.report.digest });
  const imageDigest = "id" in wanted ? wanted.imageDigest : undefined;
  return fitnessEvaluator(forge, criteria).evaluate({ ...reading, imageDigest });
}

function readWanted(forge: Forge, wanted: CandidateTarget): Promise<Reading | Absent> {
  if ("url" in wanted) return readEndpoint(forge, checkedAddress(wanted.url));
  return "folder" in wanted
    ? readFolder(forge, wanted.folder)
    : readTarget(forge, { id: wanted.id, version: wanted.version });
}

function warningsFor({ store, settings }: Forge, { id, digest, fitness_score, start }: Pending): string[] {
  const rejection = store.read().rejected.find((each) => each.id === id && each.digest === digest);
  const clients = named(store.installed(), id).map(({ client }) => client);
  return [
    fitness_score < settings.min_fitness_score &&
      `Its fitness of ${showScore(fitness_score)} is below min_fitness_score, ${settings.min_fitness_score}.`,
    whyNotInstallable(start),
    rejection && `This very version was rejected on ${rejection.at.slice(0, 10)}: ${rejection.reason}`,
    clients.length > 0 && `It is already installed in ${clients.join(", ")}.`,
  ].filter((warning) => typeof warning === "string");
}

/** Two folders may share a name, or two endpoints a host, and so an identifier. */
function isSame(left: Candidate, right: Candidate): boolean {
  return left.id === right.id && left.folder === right.folder && addressOf(left.start) === addressOf(right.start);
}

/** One name never stands for two artefacts, so a newcomer cannot take the place of something that was reviewed. */
function freeName(candidate: Candidate, { pending, installed }: Records): string {
  const taken = new Set(
    [...pending, ...installed].filter((other) => !isSame(other, candidate)).map(({ name }) => name),
  );
  const [owner = ""] = splitId(candidate.id).name.split("/");
  const qualified = toName(owner).includes(candidate.name) ? candidate.name : toName(`${candidate.name}-${owner}`);
  let name = taken.has(candidate.name) ? qualified : candidate.name;
  for (let number = 2; taken.has(name); number++) name = `${qualified}-${number}`;
  return name;
}
