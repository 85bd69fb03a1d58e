import { formatTarget, splitId } from "../../../model/identifier.ts";
import { nameOf } from "../../../model/pasted/names.ts";
import { parseQuery } from "../../../model/query.ts";
import { Problem } from "../../api/problem.ts";
import { Layout } from "../layout.tsx";
import { pathWith, recordPath } from "../links.ts";
import { namesIn } from "../lookups.ts";
import { IdentityGradeBadge } from "../parts/badges.tsx";
import { Day, SourceTag, shortVersion } from "../parts/text.tsx";
import { type Markup, type PageContext, sendPage } from "../respond.ts";
import { ScanButton, showName } from "../scan.tsx";
import { Coverage } from "./coverage.tsx";
import { DenyRules, hasRules } from "./deny-rules.tsx";
import { Dispute } from "./dispute.tsx";
import { Advisories, Findings } from "./findings.tsx";
import { Changes, Versions } from "./history.tsx";
import { IdentityAndGrade, VerdictPanel } from "./judgement.tsx";
import { type RecordView, readRecordView } from "./read-view.ts";
import { Sidebar } from "./sidebar.tsx";
import { Tools } from "./tools.tsx";

const RECHECKS = { possible: "", pending: "One is in line.", off: "This registry does not contact its source." };

export async function showRecord(c: PageContext): Promise<Response> {
  const slug = c.req.param("slug") ?? "";
  const view = await readRecordView(c, slug);
  if (view) return sendPage(c, <RecordPage view={view} />);
  const version = c.req.query("version");
  const [name] = (await namesIn(c, [slug])).names;
  if (name === undefined) throw new Problem(404, "That is neither a record nor a name that could have one.");
  return showName(c, version ? nameOf(parseQuery(name, version)) : name, 404);
}

function RecordPage({ view }: { view: RecordView }): Markup {
  const { report, verdict, listed, pin } = view;
  const feed = pathWith("/watch.atom", { id: report.id });
  return (
    <Layout
      title={splitId(report.id).name}
      description={`${report.id}: ${verdict.summary}.`}
      unindexed={!listed || pin !== null}
      feed={feed}
    >
      <Heading view={view} />
      <Contents view={view} />
      <div class="record">
        <div>
          <Notices view={view} />
          <VerdictPanel view={view} />
          <IdentityAndGrade view={view} />
          <Coverage view={view} />
          <div class="columns">
            <Findings report={report} />
            <Advisories report={report} />
          </div>
          <DenyRules view={view} />
        </div>
        <Sidebar view={view} />
      </div>
      <Tools report={report} />
      <div class="columns">
        <Changes view={view} feed={feed} />
        <Versions view={view} />
      </div>
      <Dispute view={view} />
    </Layout>
  );
}

function Heading({ view: { report, summary } }: { view: RecordView }): Markup {
  const { id, kind, version, publishedAt, description } = report;
  return (
    <div class="record-heading">
      <div class="title-row">
        <h1>{splitId(id).name}</h1>
        <IdentityGradeBadge record={summary} />
      </div>
      <p class="row-facts">
        <SourceTag id={id} /> {kind === "skill" ? "Agent skill" : "MCP server"}
        {version && ` · ${shortVersion(version)}`}
        {publishedAt && [" · published ", <Day at={publishedAt} />]} · checked <Day at={report.checkedAt} />
      </p>
      {description && (
        <p class="claim">
          <span class="note">Described as:</span> <q>{description}</q>
        </p>
      )}
    </div>
  );
}

function Contents({ view: { report } }: { view: RecordView }): Markup {
  const sections = {
    verdict: "Verdict",
    coverage: "Coverage",
    findings: "Findings",
    ...(hasRules(report) && { deny: "Deny rules" }),
    tools: "Tools",
    changes: "Changes",
    versions: "Versions",
    dispute: "Dispute",
  };
  return (
    <nav class="contents" aria-label="On this page">
      {Object.entries(sections).map(([id, name]) => (
        <a href={`#${id}`}>{name}</a>
      ))}
    </nav>
  );
}

function Notices({ view: { report, pin, listed, recheck } }: { view: RecordView }): Markup {
  const { id, slug, stale, lastFailure, checkedAt } = report;
  return (
    <>
      {pin !== null && (
        <p class="notice">
          This is the record of {shortVersion(pin)} alone. <a href={recordPath(slug)}>See the current version</a>.
        </p>
      )}
      {stale && (
        <div class="notice with-button">
          <span>
            It was last checked on <Day at={checkedAt} />, and is overdue for a recheck. {RECHECKS[recheck]}
          </span>
          {recheck === "possible" && <ScanButton name={formatTarget({ id, version: pin })}>Queue a recheck</ScanButton>}
        </div>
      )}
      {lastFailure && (
        <p class="notice">
          A rescan on <Day at={lastFailure.at} /> failed, so this is the last good record. {lastFailure.message}
        </p>
      )}
      {!listed && <p class="notice">This record is unlisted. It is shown only to those who know its name.</p>}
    </>
  );
}
