import { unknownResult } from "../../model/no-record.ts";
import type { Query } from "../../model/query.ts";
import { briefReport } from "../../model/report.ts";
import type { Result } from "../../model/result.ts";
import { CommandFailure } from "../command.ts";
import { tokenFor } from "../state/registry-token.ts";
import type { Checked, CheckOptions, Lookup } from "./checked.ts";
import { fillHiddenTools } from "./endpoints/hidden-tools.ts";
import { matchEndpoints } from "./endpoints/match-endpoints.ts";
import { registryLookup } from "./lookups/registry-lookup.ts";

/**
 * Checks servers and skills, from a snapshot, a registry or scans in this process. A failure is returned in the
 * place of its result, never thrown, and a registry that fails is never replaced by a local scan.
 */
export async function check(queries: readonly Query[], options: CheckOptions): Promise<Checked[]> {
  try {
    const internal = await checkInternal(queries, options);
    const rest = await checkPublic(
      queries.filter((_, at) => !internal[at]),
      options,
    );
    const results = await withDoubts(
      queries,
      internal.flatMap((answer) => answer ?? rest.splice(0, 1)),
    );
    return results.map((each) =>
      each.status === "found" && !options.allTools ? { ...each, report: briefReport(each.report) } : each,
    );
  } finally {
    options.progress?.clear();
  }
}

/** Checks one server or skill, and throws if the check did not run. */
export async function checkOne(query: Query, options: CheckOptions): Promise<Result> {
  const [checked] = await check([query], options);
  if (checked && checked.status !== "failed") return checked;
  throw new CommandFailure(checked?.error.code ?? "internal", checked?.error.message ?? "There was no answer.");
}

/** A private name always gets its answer here, so no other lookup ever sees one. */
async function checkInternal(queries: readonly Query[], options: CheckOptions): Promise<(Checked | undefined)[]> {
  const { registry } = options;
  const records =
    registry && tokenFor(registry)
      ? await (await import("./lookups/internal-lookup.ts")).lookUpInternal(queries, registry, options)
      : [];
  return queries.map((query, at) => {
    const reason = query.type === "target" ? query.privateReason : undefined;
    return records[at] ?? (reason ? unknownResult("local", "not-readable", reason) : undefined);
  });
}

async function checkPublic(queries: Query[], options: CheckOptions): Promise<Checked[]> {
  if (queries.length === 0) return [];
  const lookup = await lookupFor(queries, options);
  return fillHiddenTools(queries, await matchEndpoints(queries, lookup), lookup, options);
}

async function withDoubts(queries: readonly Query[], results: Checked[]): Promise<Checked[]> {
  const targets = queries.map((query) => (query.type === "target" ? query : undefined));
  const hasSkill = results.some((result) => result.status === "found" && result.report.kind === "skill");
  if (!hasSkill && !targets.some((query) => query?.doubt || query?.cutoff || query?.launch?.program)) return results;
  const { doubtAbout, withDoubt } = await import("../../rules/launch-caveats.ts");
  return results.map((result, at) =>
    result.status === "found" ? withDoubt(result, doubtAbout(result.report, targets[at] ?? {}, Date.now())) : result,
  );
}

/** The scanner is most of the bundle, and a lookup in a registry or a snapshot needs none of it. */
async function lookupFor(queries: readonly Query[], options: CheckOptions): Promise<Lookup> {
  if (options.snapshot)
    return (await import("./snapshot/snapshot-lookup.ts")).snapshotLookup(options.snapshot, queries);
  if (options.registry) return registryLookup(options.registry, options);
  return (await import("./lookups/local-lookup.ts")).localLookup(options);
}
