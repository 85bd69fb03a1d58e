import type { Client } from "../clients/client.ts";
import { ScanFailure } from "../model/failure.ts";
import type { Target } from "../model/identifier.ts";
import { messageOf, plainText } from "../model/text.ts";
import { ownRepository } from "../rules/fitness/facts.ts";
import { byFitness, isRelevant } from "../rules/fitness/fitness.ts";
import { speaksOf } from "../rules/fitness/relevance.ts";
import type { Absent } from "../scan/outcome.ts";
import { installUnattended } from "./approval.ts";
import { unmetCriterion } from "./evaluate/criteria.ts";
import { type Evaluation, fitnessEvaluator } from "./evaluate/evaluator.ts";
import { isPackage, type Reading, readBeside, readingOfRecord, readPublished } from "./evaluate/reading.ts";
import type { Forge } from "./forge.ts";
import { enqueue, prepare } from "./queue.ts";
import { likeliestFirst, type SourcedSearchHit } from "./scout/gather.ts";
import type { Criteria } from "./settings-schema.ts";
import { Candidate } from "./store/records.ts";

type Outcome = "queued" | "installed" | "already-pending" | "already-installed" | "rejected" | "blocked" | "left-out";

export interface Found extends Candidate {
  outcome: Outcome;
  reason?: string;
  sources: string[];
}

export interface Screened {
  /** Everything that was evaluated, best first. */
  candidates: Found[];
  /** Leads that turned out to be no server or skill. */
  skipped: { id: string; reason: string }[];
  /** Leads that could not be evaluated. `budget` marks those that only wait for GitHub requests. */
  unevaluated: { id: string; reason: string; budget: boolean }[];
  /** How many more leads there were than `max_candidates`. */
  beyond_limit: number;
}

/** One pass over the leads. They are read one at a time, since each may hold tens of megabytes. */
export class Screening {
  readonly #forge: Forge;
  readonly #criteria: Criteria;
  readonly #client: Client | undefined;
  /** By identifier. A package is also listed under its repository, so that one server is offered once. */
  readonly #found = new Map<string, Found>();
  readonly #skipped: Screened["skipped"] = [];
  readonly #unevaluated: Screened["unevaluated"] = [];

  constructor(forge: Forge, criteria: Criteria, client: Client | undefined) {
    this.#forge = forge;
    this.#criteria = criteria;
    this.#client = client;
  }

  async follow(leads: SourcedSearchHit[]): Promise<Screened> {
    const { deferred } = this.#forge.store.read();
    const inOrder = (all: SourcedSearchHit[]): SourcedSearchHit[] =>
      likeliestFirst(all, this.#criteria).sort(
        (a, b) => Number(deferred.includes(b.id)) - Number(deferred.includes(a.id)),
      );
    let waiting = inOrder(leads);
    const seen = new Set(leads.map(({ id }) => id));
    for (let room = this.#forge.settings.max_candidates; room > 0; ) {
      const lead = waiting.shift();
      if (!lead) break;
      if (this.#isKnown(lead.id, lead)) continue;
      const members = (await this.#attempt(lead)).filter((id) => !seen.has(id));
      for (const id of members) seen.add(id);
      const inside = members.map((id) => ({ id, sources: lead.sources }));
      if (inside.length > 0) waiting = inOrder([...waiting, ...inside]);
      room--;
    }
    const candidates = [...new Set(this.#found.values())].sort(byFitness);
    return { candidates, skipped: this.#skipped, unevaluated: this.#unevaluated, beyond_limit: waiting.length };
  }

  /** Merges a lead into what this run or an earlier one has found. That costs no request. */
  #isKnown(id: string, { sources }: SourcedSearchHit): boolean {
    const { store } = this.#forge;
    const pending = store.read().pending.find((each) => each.id === id);
    const stored = store.installed().find((each) => each.id === id) ?? pending;
    const outcome = stored === pending ? "already-pending" : "already-installed";
    const found = this.#found.get(id) ?? (stored && { ...Candidate.parse(stored), outcome, sources });
    if (found) this.#found.set(id, Object.assign(found, { sources: [...new Set([...found.sources, ...sources])] }));
    return found !== undefined;
  }

  /** Gives the identifiers of the servers and skills inside a lead that is itself neither. */
  async #attempt(lead: SourcedSearchHit): Promise<string[]> {
    const { budget } = this.#forge;
    const denied = budget.denied;
    try {
      const reading = await this.#read({ id: lead.id, version: null });
      if (reading.status === "absent") {
        if (reading.reason === "upstream-off") throw new ScanFailure("unreachable", reading.message);
        this.#skipped.push({ id: lead.id, reason: reading.message });
        return reading.members ?? [];
      }
      // A score from half the evidence would leave out a candidate that might have passed.
      if (budget.denied > denied) throw new ScanFailure("rate-limited", budget.explain());
      await this.#consider(await this.#preferred(reading), lead);
    } catch (error) {
      const reason = plainText(messageOf(error), 300);
      this.#unevaluated.push({ id: lead.id, reason, budget: budget.denied > denied });
    }
    return [];
  }

  /** A record answers for a package. Anything else is downloaded only if its record does not rule it out. */
  async #read(target: Target): Promise<Reading | Absent> {
    const record = await this.#forge.registry?.lookup(target);
    if (!record) return readBeside(this.#forge, target, record);
    const recorded = isPackage(target) && readingOfRecord(record);
    if (recorded) return recorded;
    const reading: Reading = { status: "read", report: record, isFromRecord: true };
    const evaluation = fitnessEvaluator(this.#forge, this.#criteria).evaluate(reading);
    return this.#ruledOut(evaluation) ? reading : readBeside(this.#forge, target, record);
  }

  /** A published package starts faster than its repository, and is what its users run. It never hides a blocker. */
  async #preferred(reading: Reading): Promise<Evaluation> {
    const evaluator = fitnessEvaluator(this.#forge, this.#criteria);
    const own = evaluator.evaluate(reading);
    const published =
      own.candidate.security_status !== "blocked" &&
      !reading.isFromRecord &&
      (await readPublished(this.#forge, reading));
    return published ? evaluator.evaluate(published) : own;
  }

  async #consider(evaluation: Evaluation, lead: SourcedSearchHit): Promise<void> {
    const { report, manifest } = evaluation.reading;
    if (this.#isKnown(report.id, lead)) return;
    const found = { ...(this.#passOver(evaluation) ?? (await this.#queue(evaluation))), sources: lead.sources };
    this.#found.set(report.id, found);
    const pointsTo = ownRepository(report)?.pointsTo;
    const repository = pointsTo?.length === 1 && pointsTo[0] === report.id && manifest?.repository;
    if (repository && !this.#found.has(repository)) this.#found.set(repository, found);
    if (found.outcome === "blocked") this.#forge.log.append("discover", found, found.summary, { outcome: "refused" });
  }

  #passOver(evaluation: Evaluation): Omit<Found, "sources"> | undefined {
    const { candidate } = evaluation;
    const { fitness_score, start } = candidate;
    const least = this.#forge.settings.min_fitness_score;
    const reason =
      start.kind === "none"
        ? `it cannot be installed: ${start.reason}`
        : fitness_score < least && `it scores below min_fitness_score, ${least}`;
    return this.#ruledOut(evaluation) ?? (reason ? { ...candidate, outcome: "left-out", reason } : undefined);
  }

  /** Whatever its files turn out to hold. */
  #ruledOut({ candidate, reading }: Evaluation): Omit<Found, "sources"> | undefined {
    const { id, digest, security_status } = candidate;
    if (security_status === "blocked") return { ...candidate, outcome: "blocked", reason: candidate.concerns[0] };
    const rejection = this.#forge.store.read().rejected.find((each) => each.id === id && each.digest === digest);
    if (rejection) return { ...candidate, outcome: "rejected", reason: `rejected, and unchanged: ${rejection.reason}` };
    const reason =
      unmetCriterion(reading.report, this.#criteria) ?? whyIrrelevant({ candidate, reading }, this.#criteria);
    return reason === undefined ? undefined : { ...candidate, outcome: "left-out", reason };
  }

  async #queue(evaluation: Evaluation): Promise<Omit<Found, "sources">> {
    const forge = this.#forge;
    const prepared = await prepare(forge, evaluation, this.#criteria);
    const passedOver = this.#passOver(prepared);
    if (passedOver) return passedOver;
    const pending = await enqueue(forge, prepared, "restricted");
    const candidate = { ...prepared.candidate, name: pending.name };
    forge.log.append("queue", pending, `Queued as ${pending.name}. ${pending.summary}`);
    if (forge.settings.require_approval) return { ...candidate, outcome: "queued" };
    const result = await installUnattended(forge, pending, this.#client);
    return typeof result === "string"
      ? { ...candidate, outcome: "queued", reason: `not installed by itself: ${result}` }
      : { ...candidate, outcome: "installed" };
  }
}

/** Someone who needs Postgres has no use for MySQL, however well "query" and "database" match. */
function whyIrrelevant({ candidate, reading }: Evaluation, { names = [] }: Criteria): string | undefined {
  const fits = names.length > 0 ? speaksOf(reading.report, names) : isRelevant(candidate);
  return fits ? undefined : `its name, description and tools do not match ${names.join(" or ") || "the keywords"}`;
}
