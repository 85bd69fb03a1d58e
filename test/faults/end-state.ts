import type { Runtime } from "./runtime.ts";

/** When something was looked at depends on the weather. Publish times do not, and are in `at` and `publishedAt`. */
const WHEN_SEEN = ["checkedAt", "scannedAt", "issuesReadAt"];

/** All that a registry has stored, apart from when it saw things and in which order. */
export async function endState(runtime: Runtime) {
  const rows = await runtime.rows(`
    select records.id, slug, visibility, current, version, interrupted, evidence_key, whole_key,
      records.summary = reports.summary as summarised, verdict, report, tool_texts
    from records left join reports using (id) order by records.id, version`);
  const objects = await runtime.objects(rows.flatMap((row) => [row.evidence_key, row.whole_key]).filter(Boolean));
  const reports = rows.map(({ evidence_key, whole_key, report, verdict, tool_texts, ...row }) => {
    const { answers: _, ...origin } = objects[evidence_key]?.origin ?? {};
    // Whether an old version's report has moved to R2 yet depends on the faults too.
    const prepared = row.version === row.current ? { report: JSON.parse(report), verdict: JSON.parse(verdict) } : {};
    const whole = whole_key ? objects[whole_key] : withTexts(JSON.parse(report), JSON.parse(tool_texts));
    const evidence = { ...objects[evidence_key], origin };
    return [`${row.id} ${row.version}`, timeless({ ...row, ...prepared, evidence, whole })];
  });
  const events = await runtime.rows("select id, change from events");
  return {
    reports: Object.fromEntries(reports),
    events: events.map(({ id, change }) => `${id} ${describe(JSON.parse(change))}`).sort(),
    absent: await runtime.rows("select id, state, reason, members from scans order by id"),
    listings: await runtime.rows("select * from listings order by name, id"),
    counts: await runtime.rows("select * from counts where count <> 0 order by 1, 2, 3"),
    indexed: await runtime.rows(
      "select id, search_hash from search left join records on search_key = search.rowid order by id",
    ),
  };
}

function withTexts(report, texts) {
  return report && { ...report, tools: report.tools.map((tool, at) => ({ ...tool, ...texts[at] })) };
}

function timeless(value: unknown) {
  const text = JSON.stringify(value, (key, held) => {
    if (key === "changes") return held.map(describe).sort();
    if (key === "summary" || key === "detail") return held.replace(/\d{4}-\d\d-\d\d/g, "(day)");
    return WHEN_SEEN.includes(key) ? undefined : held;
  });
  return JSON.parse(text);
}

function describe({ rule, severity, version, detail }): string {
  return `${rule} ${severity} ${version} ${detail}`;
}
