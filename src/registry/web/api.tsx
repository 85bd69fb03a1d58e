import { OPERATIONS } from "../api/openapi.ts";
import { Layout } from "./layout.tsx";
import { figure, Section, Snippet } from "./parts/text.tsx";
import { type PageContext, sendPage } from "./respond.ts";

export function showApi(c: PageContext): Promise<Response> {
  const { limits } = c.var.registry.config;
  const origin = c.var.origin;
  return sendPage(
    c,
    <Layout title="API" section="/api">
      <h1>API and open data</h1>
      <p class="lead">
        Nothing needs a key. Each client may make {figure(limits.minute)} lookups a minute and {figure(limits.day)} a
        day, and queue {figure(limits.scans)} scans an hour. These pages count toward that.
      </p>
      <Section id="http" title="HTTP">
        <p class="intro">
          A lookup takes a package name, slug, identifier or launch line, and queues a scan of what it does not know.{" "}
          <a href="/openapi.json">The OpenAPI document</a> has every parameter and schema.
        </p>
        <Snippet text={`curl '${origin}/v1/lookup?q=github'`} label="the command that looks a server up" />
        <dl class="rule-list">
          {OPERATIONS.filter(({ route }) => !route.includes("/operator/")).map(({ route, summary }) => (
            <div>
              <dt class="rule">{route.replace(/^\w+/, (method) => method.toUpperCase())}</dt>
              <dd>{summary}</dd>
            </div>
          ))}
        </dl>
      </Section>
      <Section id="mcp" title="For agents">
        <p class="intro">
          The registry is itself an MCP server, whose tools only read. <a href="/skill.md">A skill</a> teaches an agent
          to look before it connects.
        </p>
        <Snippet text={`claude mcp add --transport http policylayer ${origin}/mcp`} label="the command that adds it" />
      </Section>
      <Section id="data" title="All records in one file">
        <p class="intro">
          The snapshot is gzipped JSON Lines. The CLI answers from it with no network, and a registry of your own can
          start from it.
        </p>
        <Snippet text={`curl -fo all.jsonl.gz ${origin}/v1/snapshot`} label="the command that downloads it" />
      </Section>
    </Layout>,
  );
}
