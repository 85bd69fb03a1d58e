import { formatTarget, InvalidName } from "../../model/identifier.ts";
import type { NoRecord } from "../../model/no-record.ts";
import { parsePastedQuery } from "../../model/pasted/read-pasted.ts";
import type { AsServer } from "../../model/query.ts";
import type { FoundResult, LookupQuery, Result } from "../../model/result.ts";
import { doubtAbout, withDoubt } from "../../rules/launch-caveats.ts";
import { isPending } from "../db/scans.ts";
import type { Meter } from "../limit/meter.ts";
import { fillArchivedVersions } from "../records/archived-versions.ts";
import { READ_AT_ONCE } from "../records/current-reports.ts";
import type { Registry } from "../registry.ts";
import { chunksOf } from "../runtime/chunks.ts";
import { noteDemand, wantedScans } from "./demand.ts";
import { type FoundAnswer, foundAnswer, isRecorded, type View } from "./found.ts";
import { readStates, type State } from "./read-states.ts";
import { type Plan, planOf, type Resolution } from "./resolve.ts";
import { explain, unknown } from "./unknown.ts";

/** In characters of JSON, for all the results of one request. */
const LARGEST_ANSWER = 16_000_000;

export interface LookupOptions extends View {
  /** The caller is waiting for scans: it is not answered from the cache, and asking again is not more demand. */
  polling?: boolean;
  /** Queues nothing and notes no demand. What would have been queued is answered with the reason `scan-limit`. */
  readOnly?: boolean;
  /** With `readOnly`: the records are put on the daily recheck all the same. */
  watching?: boolean;
  /** What it costs, if not a unit for each query. */
  units?: number;
}

/** `launch` is for a name that was taken from a longer text, whose entry starts it. */
export type RegistryQuery = LookupQuery & { launch?: AsServer };

export class AnswerTooLarge extends Error {
  override name = "AnswerTooLarge";
}

/** A result. One that is found is in JSON already. */
export type Answer = FoundAnswer | NoRecord;

/** A query needs nothing more read once it is resolved, or if its answer was cached. */
type Resolved = Resolution | FoundAnswer;

export function jsonOf(answer: Answer): string {
  return answer.status === "found" ? answer.json : JSON.stringify(answer);
}

/** `answerQueries`, for a caller that reads the results rather than sending them on. */
export async function lookUp(...lookup: Parameters<typeof answerQueries>): Promise<Result[]> {
  return (await answerQueries(...lookup)).map((answer) =>
    answer.status === "found" ? JSON.parse(answer.json) : answer,
  );
}

/**
 * Answers queries in order, and queues scans of what is unknown. It makes one call to the limiter, one round trip
 * to read, and one more if there is anything to write. Throws `RateLimited` when the whole batch does not fit.
 */
export async function answerQueries(
  registry: Registry,
  meter: Meter,
  queries: RegistryQuery[],
  options: LookupOptions,
): Promise<Answer[]> {
  const now = Date.now();
  const { polling = false, readOnly = false, watching = false } = options;
  meter.refuseIfSpent(polling ? 1 : queries.length);
  const keys = queries.map(({ q, version, launch }) =>
    JSON.stringify([options.origin, options.allTools, q, version, launch]),
  );
  const cached = keys.map((key) => (polling ? undefined : registry.answers.get(key, now)));
  const resolutions = await resolveAll(
    registry,
    queries.map((query, at) => cached[at] ?? planFor(query, polling)),
    options,
  );
  const states = resolutions.flatMap((resolution) => ("states" in resolution ? resolution.states : []));
  // Reading first lets one call charge for the lookups and for the scans that they turn out to need.
  const units = polling ? Math.max(1, resolutions.filter((each) => !isAwaited(each)).length) : queries.length;
  const wanted = readOnly ? states.filter((state) => watching && isRecorded(state)) : states;
  // The sweep rechecks what is watched, but it knows only current versions.
  const due = wantedScans(registry, readOnly ? wanted.filter(({ target }) => target.version !== null) : wanted, now);
  const granted = new Set(await meter.charge(options.units ?? units, due));
  await noteDemand(registry, { states: wanted, granted, polling }, now);

  const answers: Answer[] = [];
  let room = LARGEST_ANSWER;
  for (const some of chunksOf(resolutions, READ_AT_ONCE)) {
    const answered = await Promise.all(some.map((each) => answerOf(registry, each, granted, options, now)));
    for (const { answer, settled } of answered) {
      const at = answers.push(answer) - 1;
      if (answer.status !== "found") continue;
      room -= answer.json.length;
      if (room < 0 && at > 0) throw new AnswerTooLarge("These records are too large for one answer. Ask for fewer.");
      if (settled && !readOnly) registry.answers.set(keys[at] ?? "", answer, now);
    }
  }
  return answers;
}

/** `settled` says that no scan is about to change the answer. */
async function answerOf(
  registry: Registry,
  resolution: Resolved,
  granted: Set<string>,
  view: View,
  now: number,
): Promise<{ answer: Answer; settled?: boolean }> {
  if ("json" in resolution) return { answer: resolution };
  if ("result" in resolution) return { answer: resolution.result };
  const { states, note } = resolution;
  const endpoints = resolution.endpoints?.length ? resolution.endpoints : undefined;
  const isGranted = (state: State): boolean => granted.has(formatTarget(state.target));
  const recorded = states.find(isRecorded);
  if (!recorded) {
    const result = explain(registry.config, states, isGranted, now);
    if (result.status !== "unknown") return { answer: result };
    const message = note ? `${note} ${result.message}` : result.message;
    return { answer: { ...result, message, endpoints } };
  }
  const answer = await foundAnswer(registry, recorded, view, { note, endpoints }, now);
  const settled = !isGranted(recorded) && !isPending(recorded.scan);
  return { answer: resolution.launch ? forLaunch(answer, resolution.launch, now) : answer, settled };
}

function forLaunch(answer: FoundAnswer, launch: AsServer, now: number): Answer {
  const found: FoundResult = JSON.parse(answer.json);
  const result = withDoubt(found, doubtAbout(found.report, { launch }, now));
  return result.status === "found" ? { ...answer, json: JSON.stringify(result) } : result;
}

function planFor({ q, version, launch: given }: RegistryQuery, polling: boolean): Plan | Resolution {
  try {
    const query = parsePastedQuery(q, version);
    const plan = planOf(query, polling);
    const launch = given ?? (query.type === "target" ? query.launch : undefined);
    return launch ? { ...plan, resolve: (...read) => ({ ...plan.resolve(...read), launch }) } : plan;
  } catch (error) {
    if (!(error instanceof InvalidName)) throw error;
    return { result: unknown("invalid", error.message) };
  }
}

async function resolveAll({ env }: Registry, steps: (Plan | Resolved)[], { allTools }: View): Promise<Resolved[]> {
  const plans = steps.filter((step) => "probes" in step);
  const hosts = [...new Set(plans.flatMap(({ host }) => host ?? []))];
  const probes = plans.flatMap((plan) => plan.probes);
  const { byProbe, endpoints } = await readStates(env.DB, probes, { hosts, allTools });
  await fillArchivedVersions(env.BUCKET, byProbe.flat());
  return steps.map((step) => {
    if (!("probes" in step)) return step;
    return step.resolve(byProbe.splice(0, step.probes.length).flat(), endpoints.get(step.host ?? "") ?? []);
  });
}

/** The lookup that queued a scan has paid for it, so waiting on a whole stack does not use up the minute. */
function isAwaited(resolution: Resolved): boolean {
  return "states" in resolution && resolution.states.some((state) => !isRecorded(state) && isPending(state.scan));
}
