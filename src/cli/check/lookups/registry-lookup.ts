import { splitId } from "../../../model/identifier.ts";
import { isPublicHost } from "../../../model/launch/address.ts";
import { unknownResult } from "../../../model/no-record.ts";
import type { Query } from "../../../model/query.ts";
import type { Report } from "../../../model/report.ts";
import { BATCH_SIZE, LookupAnswers, type LookupQuery, Result } from "../../../model/result.ts";
import { counted } from "../../../model/text.ts";
import { CommandFailure } from "../../command.ts";
import { askRegistry } from "../../net/registry-client.ts";
import { problemOf } from "../../report-error.ts";
import type { Checked, CheckOptions, Lookup } from "../checked.ts";

const POLL_MS = 1000;
const PRIVATE_HOST =
  "Its host is local or private, so no registry is told of it. To read it: policylayer inspect <url>";
const SCAN_DID_NOT_RUN = ["scan-failed", "scan-limit"];

export function registryLookup(registry: string, options: CheckOptions): Lookup {
  const deadline = Date.now() + (options.waitSeconds ?? 0) * 1000;
  return async (queries) => {
    const asked = queries.map(toLookupQuery);
    const answers = new Map<string, Checked>();
    for (const query of asked.filter(isPrivateEndpoint)) {
      answers.set(keyOf(query), unknownResult("local", "not-readable", PRIVATE_HOST, query.q));
    }
    let pending = [...new Map(asked.map((query) => [keyOf(query), query])).values()];
    pending = pending.filter((query) => !answers.has(keyOf(query)));
    options.progress?.show("Asking the registry");
    for (let fresh = false; pending.length > 0; fresh = true) {
      for (const [query, answer] of await askAll(registry, pending, options, fresh)) answers.set(keyOf(query), answer);
      pending = pending.filter((query) => isQueued(answers.get(keyOf(query))));
      if (pending.length === 0 || Date.now() >= deadline) break;
      options.progress?.show(`Waiting for the registry to scan ${counted(pending.length, "server")}`);
      await new Promise((resolve) => setTimeout(resolve, Math.min(POLL_MS, deadline - Date.now())));
    }
    return asked.flatMap((query) => answers.get(keyOf(query)) ?? []).map((answer) => afterWaiting(answer, options));
  };
}

function toLookupQuery(query: Query): LookupQuery {
  const { q, version } =
    query.type === "target" ? { q: query.target.id, ...query.target } : { q: query.name, ...query };
  return version === null ? { q } : { q, version };
}

function isPrivateEndpoint({ q }: LookupQuery): boolean {
  const { source, name } = splitId(q);
  return source === "remote" && !isPublicHost(name.replace(/[:/].*/, ""));
}

function keyOf({ q, version }: LookupQuery): string {
  return `${q} ${version ?? ""}`;
}

function isQueued(answer: Checked | undefined): boolean {
  return answer?.status === "unknown" && answer.queued;
}

/** Someone who waits wants a scan. Without one by the end, the check did not run. */
function afterWaiting(answer: Checked, { waitSeconds }: CheckOptions): Checked {
  if (!waitSeconds || answer.status !== "unknown") return answer;
  if (answer.queued) {
    const message = `The registry's scan was still pending after ${counted(waitSeconds, "second")}. It stays queued.`;
    return { status: "failed", error: { code: "scan-pending", message } };
  }
  const code = SCAN_DID_NOT_RUN.find((reason) => reason === answer.reason);
  return code ? { status: "failed", error: problemOf(new CommandFailure(code, answer.message)) } : answer;
}

async function askAll(
  registry: string,
  queries: LookupQuery[],
  options: CheckOptions,
  fresh: boolean,
): Promise<[LookupQuery, Checked][]> {
  const answered: [LookupQuery, Checked][] = [];
  for (let start = 0; start < queries.length; start += BATCH_SIZE) {
    const batch = queries.slice(start, start + BATCH_SIZE);
    const answers = await askBatch(registry, batch, options, fresh).catch((error: unknown): Checked[] =>
      batch.map(() => ({ status: "failed", error: problemOf(error) })),
    );
    for (const [index, query] of batch.entries()) answered.push([query, await checkedAnswer(query, answers[index])]);
  }
  return answered;
}

async function askBatch(
  registry: string,
  queries: LookupQuery[],
  options: CheckOptions,
  fresh: boolean,
): Promise<Result[]> {
  const request = { fresh, timeoutMs: options.timeoutMs, progress: options.progress };
  const tools: Record<string, string> = options.allTools ? { tools: "all" } : {};
  const [only] = queries;
  if (only && queries.length === 1) {
    const search = new URLSearchParams({ ...(only.version && { version: only.version }), ...tools });
    // Colons, slashes and at signs are legal in a query, and leave the address readable in a log.
    const q = encodeURIComponent(only.q).replace(/%(?:3A|2F|40)/g, decodeURIComponent);
    const path = `/v1/lookup?${[`q=${q}`, String(search)].filter(Boolean).join("&")}`;
    return [await askRegistry(registry, { ...request, path }, Result)];
  }
  const { results } = await askRegistry(
    registry,
    { ...request, path: "/v1/lookup", body: { queries, ...tools } },
    LookupAnswers,
  );
  if (results.length === queries.length) return results;
  throw new CommandFailure(
    "bad-answer",
    `${registry} gave ${counted(results.length, "result")} for ${queries.length} queries.`,
  );
}

/** A package's record must be of the package and the range that were asked for, or its verdict would be lent to another. */
async function checkedAnswer({ q, version }: LookupQuery, answer: Checked | undefined): Promise<Checked> {
  const isPackage = answer?.status === "found" && /^(?:npm|pypi):/.test(q);
  const isOfAnother = isPackage && (answer.report.id !== q || (await missesRange(version, answer.report)));
  if (answer && !isOfAnother) return answer;
  return {
    status: "failed",
    error: { code: "bad-answer", message: "The registry answered with the record of another package or version." },
  };
}

async function missesRange(wanted: LookupQuery["version"], { id, version }: Report): Promise<boolean> {
  if (!wanted || version === null || wanted === version) return false;
  const { fitsRange, isRange } = await import("../../../sources/versions.ts");
  const { source } = splitId(id);
  return isRange(source, wanted) && !fitsRange(source, wanted, version);
}
