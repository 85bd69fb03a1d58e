import type { Child } from "hono/jsx";
import type { Posture } from "../../../model/content.ts";
import { formatTarget, splitId } from "../../../model/identifier.ts";
import type { Report } from "../../../model/report.ts";
import { apiPath, badgePath, pathWith, recordPath, SOURCE_NAMES, scanPath, upstreamUrl } from "../links.ts";
import { gradeText, IdentityGradeBadge } from "../parts/badges.tsx";
import { Command, Day, figure, Names, Outside, Snippet } from "../parts/text.tsx";
import type { Markup } from "../respond.ts";
import type { RecordView } from "./read-view.ts";

const AUTH: Record<Posture["auth"], string> = {
  open: "Lists its tools without signing in",
  gated: "Needs signing in",
  credentials: "Reads credentials",
  none: "No credentials were recognised",
  unknown: "Unknown",
};

export function Sidebar({ view }: { view: RecordView }): Markup {
  const { origin, cli, report, summary, pin, related } = view;
  const { id, slug } = report;
  const badge = `[![Its record in the registry](${origin + badgePath(slug)})](${origin + recordPath(slug)})`;
  return (
    <div class="sidebar">
      <h2>Facts</h2>
      <Facts view={view} />
      {related.length > 0 && <Related related={related} />}
      <h2>From a terminal</h2>
      <Command cli={cli} words={["precheck", formatTarget({ id, version: pin })]} label="the command" />
      {pin === null && (
        <>
          <h2>Badge</h2>
          <details>
            <summary>
              <img src={badgePath(slug)} alt={`${summary.identity}, ${gradeText(summary)}`} height="20" /> Markdown
            </summary>
            <Snippet text={badge} label="the badge's Markdown" />
          </details>
        </>
      )}
    </div>
  );
}

function Facts({ view: { report, listed, pin } }: { view: RecordView }): Markup {
  const { id, slug, lifecycle, posture, code, skill, repository, hub } = report;
  // An unlisted package may be a private mirror's, and its namesake in public a stranger's.
  const upstream = listed ? upstreamUrl(id) : undefined;
  const facts: Record<string, Child> = {
    Identifier: <code>{id}</code>,
    Published: upstream && <Outside url={upstream}>On {SOURCE_NAMES[splitId(id).source]}</Outside>,
    Status: lifecycle,
    Licence: code?.license ?? repository?.license,
    Stars: repository && id.startsWith("github:") && figure(repository.stars),
    ClawHub: hub && `Its review says "${hub.scanStatus}"`,
    Access: AUTH[posture.auth] + (posture.scheme ? ` (${posture.scheme})` : ""),
    Secrets: namesOf(code?.credentials),
    "Code uses": usesOf(report),
    "On install": namesOf(code?.installScripts),
    Programs: namesOf(skill?.programs),
    Variables: namesOf(skill?.variables),
    "Agent tools": namesOf(skill?.allowedTools),
    Scanned: <Day at={report.scannedAt} />,
    Digest: <code>{report.digest}</code>,
    "Judged by": `Rules ${report.rulesVersion}, extractor ${report.extractorVersion}`,
    Data: <a href={pathWith(apiPath(slug), { version: pin, tools: "all" })}>This record as JSON</a>,
  };
  return (
    <dl class="facts">{Object.entries(facts).map(([name, value]) => value && [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>
  );
}

function Related({ related }: Pick<RecordView, "related">): Markup {
  return (
    <>
      <h2>Related records</h2>
      <ul class="plain">
        {related.map(({ id, summary }) => (
          <li>
            <a href={summary ? recordPath(summary.slug) : scanPath(id)} rel={summary ? undefined : "nofollow"}>
              {id}
            </a>
            {summary && <IdentityGradeBadge record={summary} />}
          </li>
        ))}
      </ul>
      <p class="note">
        Each is judged on its own. None lends its standing to another.{" "}
        {related.some(({ summary }) => !summary) && "Those without a mark have no listed record."}
      </p>
    </>
  );
}

function namesOf(names: string[] = []): Child {
  return names.length > 0 && <Names names={names} />;
}

function usesOf({ code }: Report): string {
  return [...new Set(code?.uses.map(({ kind }) => kind))].join(", ");
}
