import * as z from "zod/mini";
import { splitId } from "../../../model/identifier.ts";
import type { LookupQuery, Result } from "../../../model/result.ts";
import { Problem } from "../../api/problem.ts";
import { readParameters } from "../../api/request.ts";
import { CompareParameters } from "../../api/schemas.ts";
import { lookUp } from "../../lookup/lookup.ts";
import { compareVersions, queriesToCompare } from "../../records/compare.ts";
import { findRecord, readVersions } from "../../records/read-record.ts";
import { Layout } from "../layout.tsx";
import { comparePath, pinOf, recordPath } from "../links.ts";
import { isQueued, lacksScan, refreshHeader } from "../lookups.ts";
import { shortVersion } from "../parts/text.tsx";
import { type Markup, type PageContext, redirect, sendPage } from "../respond.ts";
import { CompareForm, Differences } from "./comparison.tsx";

const RELOAD_SECONDS = 2;
const MOST_VERSIONS = 200;

export async function showComparison(c: PageContext): Promise<Response> {
  const { id, slug, queries } = await readRequest(c);
  const { registry, meter, origin } = c.var;
  const [from, to] = queries.map(({ version }) => version);
  const results = from
    ? await lookUp(registry, meter, queries, { origin, allTools: true, polling: true, readOnly: true })
    : [];
  const { versions } = await readVersions(registry, id, { limit: MOST_VERSIONS });
  const [before, after] = results.map(({ report }) => report);
  const comparison = before && after && (await compareVersions(registry, before, after));
  const { name } = splitId(id);
  return sendPage(
    c,
    <Layout title={`Versions of ${name}`} unindexed>
      <div class="comparison">
        <h1>
          Versions of <a href={recordPath(slug)}>{name}</a>
        </h1>
        <CompareForm slug={slug} from={from} to={to} versions={versions.map(({ version }) => version)} />
        {results.map((result, at) => (
          <Side result={result} version={queries[at]?.version} />
        ))}
        {results.some(lacksScan) && (
          <form class="replaces" method="post" action={comparePath(slug, { from, to, now: 1 })}>
            <button type="submit">Read and compare</button>
          </form>
        )}
        {results.some(isQueued) && <progress aria-label="Waiting for the scan" />}
        {comparison && <Differences comparison={comparison} />}
      </div>
    </Layout>,
    { headers: results.some(isQueued) ? refreshHeader(c, RELOAD_SECONDS) : undefined },
  );
}

export async function queueComparison(c: PageContext): Promise<Response> {
  const { slug, queries } = await readRequest(c);
  const { registry, meter, origin } = c.var;
  const refused = (await lookUp(registry, meter, queries, { origin })).find(lacksScan);
  if (refused) throw new Problem(429, refused.message);
  const [from, to] = queries.map(({ version }) => version);
  return redirect(c, comparePath(slug, { from, to, since: Date.now() }));
}

async function readRequest(c: PageContext): Promise<{ id: string; slug: string; queries: LookupQuery[] }> {
  const { from, to } = readParameters(c, z.partial(CompareParameters));
  const { registry } = c.var;
  const name = c.req.param("slug") ?? "";
  const state = (await findRecord(registry, name)) ?? (await findRecord(registry, name, { version: to ?? from }));
  if (!state) throw new Problem(404, "There is no such record.");
  return { id: state.target.id, slug: state.record.slug, queries: queriesToCompare(state.target.id, [from, to]) };
}

function Side({ result, version }: { result: Result; version?: string | null }): Markup {
  if (result.status !== "found") {
    return (
      <p>
        <b>{shortVersion(version ?? "The current version")}</b>:{" "}
        {lacksScan(result) ? "It has not been read yet." : result.message}
      </p>
    );
  }
  const { report, verdict } = result;
  return (
    <p>
      <a href={recordPath(report.slug, pinOf(report))}>{shortVersion(report.version ?? "The current version")}</a>:{" "}
      {verdict.summary}
    </p>
  );
}
