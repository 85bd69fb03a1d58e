import type { Child } from "hono/jsx";
import type { RecordSummary } from "../../model/search.ts";
import type { Stats } from "../../model/stats.ts";
import { counted } from "../../model/text.ts";
import { brandBySlug } from "../../rules/brands/brands.ts";
import { readEvents } from "../records/events.ts";
import { readSummaries } from "../records/read-record.ts";
import { readStats } from "../records/stats.ts";
import type { Registry } from "../registry.ts";
import { searchRecords } from "../search/search.ts";
import { readRelease } from "../served/release.ts";
import { Layout } from "./layout.tsx";
import { recordPath } from "./links.ts";
import { RecordList } from "./parts/record-list.tsx";
import { SearchBox } from "./parts/search-box.tsx";
import { figure, Section, Snippet } from "./parts/text.tsx";
import { Timeline } from "./parts/timeline.tsx";
import { type Markup, type PageContext, sendPage } from "./respond.ts";

const SHOWN = 5;
const EXAMPLES = ["github", "playwright", "supabase", "notion", "sentry"];

export async function showHome(c: PageContext): Promise<Response> {
  const { registry, origin } = c.var;
  const [release, stats, { events }, featured] = await Promise.all([
    readRelease(registry.env.BUCKET),
    readStats(registry),
    readEvents(registry, { order: "date", limit: SHOWN }),
    readFeatured(registry),
  ]);
  return sendPage(
    c,
    <Layout searches feed="/changes.atom">
      <div class="hero">
        <h1>Look a server up before your agent connects to it</h1>
        <p class="lead">
          An open registry of MCP servers and agent skills. It reads their tools without running them, traces who
          published them, and gives you deny rules for the dangerous ones. Every judgement cites its rule.
        </p>
        <SearchBox large />
        <p class="note">
          Try {EXAMPLES.map((slug, at) => [at > 0 && ", ", <a href={recordPath(slug)}>{slug}</a>])}, or any npm or PyPI
          package.
        </p>
      </div>
      <Counts stats={stats} />
      <Commands served={release !== undefined} origin={origin} />
      <div class="columns">
        <Section id="verified" title="From verified publishers">
          {featured.length > 0 ? <RecordList records={featured} /> : <p class="empty">There are none yet.</p>}
          <p class="more">
            <a href="/registry">Browse all records</a>
          </p>
        </Section>
        <Section id="changes" title="Latest changes">
          {events.length > 0 ? (
            <Timeline changes={events} named />
          ) : (
            <p class="empty">
              None yet. New tools, new publishers and lost provenance appear here as they are noticed.
            </p>
          )}
          <p class="more">
            <a href="/changes">See all changes</a>
          </p>
        </Section>
      </div>
    </Layout>,
  );
}

function Counts({ stats: { byKind, byIdentity, byAction, backlog } }: { stats: Stats }): Markup {
  const counts = [
    { label: "MCP servers", count: byKind.server, filter: "kind=server" },
    { label: "agent skills", count: byKind.skill, filter: "kind=skill" },
    { label: "with a verified publisher", count: byIdentity.verified, filter: "identity=verified" },
    { label: "to ask about first", count: byAction["ask-first"], filter: "action=ask-first" },
  ];
  return (
    <>
      <ul class="counts">
        {counts.map(({ label, count = 0, filter }) => (
          <li>
            <a href={`/registry?${filter}`}>
              <b>{figure(count)}</b> {label}
            </a>
          </li>
        ))}
      </ul>
      {backlog > 0 && <p class="note">{counted(backlog, "scan")} in line.</p>}
    </>
  );
}

function Commands({ served, origin }: { served: boolean; origin: string }): Markup {
  return (
    <Section id="commands" title="From a terminal">
      <div class="commands">
        {served && (
          <Use title="Install it" what="This registry's own CLI. It needs Node 20 or later.">
            <Snippet text={`npm i -g --allow-remote=root ${origin}/cli.tgz`} label="the command that installs it" />
          </Use>
        )}
        <Use title="Use this registry" what="Only server names and versions are sent.">
          <Snippet text={`policylayer use ${origin}`} label="the command that chooses this registry" />
        </Use>
        <Use title="Check one server" what="Its record, and deny rules for your client.">
          <Snippet text="policylayer precheck github --rules" label="the command that checks a server" />
        </Use>
        <Use title="Protect this machine" what="Checks every client's servers, and asks before it changes anything.">
          <Snippet text="policylayer protect" label="the command that protects this machine" />
        </Use>
        <Use title="Teach your agent" what="A skill that makes it look before it connects.">
          <Snippet text={`npx skills add ${origin} -a claude-code -y`} label="the command that adds the skill" />
        </Use>
      </div>
    </Section>
  );
}

function Use({ title, what, children }: { title: string; what: string; children: Child }): Markup {
  return (
    <div>
      <div>
        <h3>{title}</h3>
        <p class="note">{what}</p>
      </div>
      {children}
    </div>
  );
}

/** A new registry knows no stars to rank by, so servers that most people have heard of go first. */
async function readFeatured(registry: Registry): Promise<RecordSummary[]> {
  const ids = EXAMPLES.flatMap((slug) => brandBySlug(slug)?.server ?? []);
  const [known, { results }] = await Promise.all([
    readSummaries(registry, ids),
    searchRecords(registry, { identity: "verified", limit: SHOWN }),
  ]);
  const verified = [...ids.flatMap((id) => known.get(id) ?? []), ...results].filter(
    ({ identity }) => identity === "verified",
  );
  return [...new Map(verified.map((record) => [record.id, record])).values()].slice(0, SHOWN);
}
