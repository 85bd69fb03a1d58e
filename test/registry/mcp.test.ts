import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { NpmStandIn } from "../standins/npm.ts";
import { scratchMachine } from "../support/cli.ts";
import { startRegistry, type TestRegistry } from "../support/registry.ts";

const INFO = { name: "test", version: "1" };
const LIMIT = 120;
let registry: TestRegistry;
let clients = 0;

beforeAll(async () => {
  const npm = new NpmStandIn();
  const reads = Array.from({ length: 45 }, (_, index) => `get_file_${index}`);
  await npm.publish({ name: "@acme/files", tools: [["delete_file", "A sentence of the author's."], ...reads] });
  await npm.publish({ name: "postgres-reader", tools: ["list_postgres_tables", "describe_table"] });
  await npm.publish({ name: "furniture", tools: ["list_tables"] });
  await npm.publish({ name: "sold", tools: ["get_tide"] });
  const publishedAt = new Date().toISOString();
  await npm.publish({ name: "sold", version: "2.0.0", tools: ["get_tide"], publisher: "eve", publishedAt });
  registry = await startRegistry([npm], { POLICYLAYER_LIMIT_MINUTE: String(LIMIT) });
  for (const name of ["@acme/files", "postgres-reader", "furniture", "sold"]) await registry.scanned(`npm:${name}`);
});
afterAll(() => registry.close());

/** Each client has an allowance of its own. */
const ownAddress = () => ({ "cf-connecting-ip": `192.0.2.${++clients}` });

const CLIENTS = {
  "the stateless revision": () => [
    new Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    StreamableHTTPClientTransport,
  ],
  "the initialize revision": () => [new Client(INFO), StreamableHTTPClientTransport],
  "the first SDK": () => [new FirstClient(INFO), FirstTransport],
};

async function connect(make, headers = ownAddress()) {
  const [client, Transport] = make();
  await client.connect(new Transport(new URL(`${registry.url}/mcp`), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  const call = async (name: string, args: object) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: args });
    if (isError) return { error: content[0].text };
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return structuredContent;
  };
  return { client, call };
}

describe.each(Object.entries(CLIENTS))("over %s", (_, make) => {
  it("lists its six tools and checks a server", async () => {
    const { client, call } = await connect(make);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
      ...[
        "check_mcp_server",
        "check_mcp_stack",
        "search_registry",
        "check_tool",
        "get_change_events",
        "find_capability",
        "compare_versions",
      ],
    ]);
    const answer = await call("check_mcp_server", { server: "npx -y @acme/files", key: "docs" });
    expect(answer).toMatchObject({
      status: "found",
      report: { toolCount: 46 },
      verdict: { action: "connect-with-rule" },
    });
    expect(answer.rules.claudeCode.permissions.deny).toEqual(["mcp__docs__delete_file"]);
    expect(JSON.stringify(answer)).not.toContain("A sentence of the author's.");
  });

  it("shares the HTTP API's allowance, at one unit a server", async () => {
    const headers = ownAddress();
    const { call } = await connect(make, headers);
    const left = async () =>
      Number((await fetch(`${registry.url}/v1/events`, { headers })).headers.get("ratelimit-remaining"));
    const before = await left();
    const servers = Array(70).fill("npm:sold");
    await call("check_mcp_stack", { servers });
    expect(await left()).toBe(before - 71);
    await expect(call("check_mcp_stack", { servers })).rejects.toThrow(`The limit is ${LIMIT} lookups a minute`);
    expect(await left()).toBe(before - 72);
  });
});

describe("its tools", () => {
  const connected = () => connect(CLIENTS["the stateless revision"]);

  it("check a stack in order, with no verdict for the unknown", async () => {
    const { call } = await connected();
    const { summary, results } = await call("check_mcp_stack", {
      servers: ["npm:sold", "npm:new", "@acme/files", "../.."],
    });
    expect(summary).toEqual({ "ask-first": 1, "connect-with-rule": 1, proceed: 0, unknown: 2 });
    expect(results).toMatchObject([
      { id: "npm:sold" },
      { queued: true, verdict: null },
      { flaggedToolNames: ["delete_file"] },
      { verdict: null },
    ]);
  });

  it("check a tool past the first 40, and know nothing of one that is not there", async () => {
    const { call } = await connected();
    const check = (tool: string) => call("check_tool", { server: "@acme/files", tool });
    expect((await check("get_file_9")).tool).toMatchObject({
      category: "Read",
      recommendedPolicy: { action: "allow" },
      handler: "read",
      effects: [],
      basis: "Judged by its wording and its code.",
    });
    expect((await check("mcp__files__delete_file")).tool.recommendedPolicy.action).toBe("deny");
    expect(await check("format_disk")).toMatchObject({ status: "unknown", tool: null });
  });

  it("give no verdict to an entry whose program is not its package's, beside one whose is", async () => {
    const { call } = await connected();
    const entry = (program) => ({ command: "npx", args: ["-p", "furniture", program] });
    const config = JSON.stringify({ mcpServers: { a: entry("furniture"), b: entry("furniture-mcp") } });
    const { results } = await call("check_mcp_stack", { servers: ["npm:furniture", config] });
    expect(results.map(({ status }) => status)).toEqual(["found", "found", "unknown"]);
  });

  it("read a pasted config, and compare versions", async () => {
    const { call } = await connected();
    const mcpServers = {
      a: { command: "npx", args: ["-y", "furniture", "s3cret"] },
      b: { command: "node", args: ["s3cret.js"] },
    };
    const stack = await call("check_mcp_stack", { servers: [JSON.stringify({ mcpServers })] });
    expect(stack.results).toMatchObject([{ id: "npm:furniture" }, { status: "unknown" }]);
    expect(JSON.stringify(stack)).not.toContain("s3cret");
    expect((await call("search_registry", { query: JSON.stringify(mcpServers) })).results).toMatchObject([
      { id: "npm:furniture" },
    ]);
    await registry.scanned("npm:sold@1.0.0");
    expect(await call("compare_versions", { server: "npm:sold", from: "1.0.0" })).toMatchObject({
      from: "1.0.0",
      changes: expect.arrayContaining([expect.objectContaining({ kind: "publisher" })]),
    });
  });

  it("search, rank by fitness and list changes", async () => {
    const { call } = await connected();
    expect((await call("search_registry", { query: "postgres", grade: "A" })).results).toMatchObject([
      { id: "npm:postgres-reader" },
    ]);
    const { keywords, candidates } = await call("find_capability", { need: "I need to see the tables in Postgres" });
    expect([keywords, candidates.map(({ id }) => id)]).toEqual([
      ["tables", "postgres"],
      ["npm:postgres-reader", "npm:furniture"],
    ]);
    expect(candidates[0].matchingTools).toEqual(["list_postgres_tables", "describe_table"]);
    expect((await call("get_change_events", { server: "npm:sold", severity: "High" })).events).toMatchObject([
      { rule: "change.publisher" },
    ]);
    expect((await call("get_change_events", { server: "npm:furniture" })).events).toEqual([]);
  });

  it.each([
    ["get_change_events", { server: "npm:never-seen" }, "Its changes are not known"],
    ["find_capability", { need: "please help me" }, "No word in that"],
    ["check_mcp_server", { server: "" }, "The name is empty"],
    ["check_mcp_stack", { servers: Array(101).fill("a") }, "servers"],
  ])("%s refuses what it cannot answer", async (name, args, message) => {
    expect((await (await connected()).call(name, args)).error).toContain(message);
  });
});

it("answers a bad body, a GET and a subscription at once", async () => {
  const headers = {
    ...ownAddress(),
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  const post = (body: string) => fetch(`${registry.url}/mcp`, { method: "POST", headers, body });
  expect((await (await post("{")).json()).error.code).toBe(-32700);
  expect((await post(" ".repeat(600_000))).status).toBe(413);
  expect((await fetch(`${registry.url}/mcp`, { headers })).status).toBe(405);
  const { client } = await connect(CLIENTS["the stateless revision"]);
  await expect(client.listen({ toolsListChanged: true })).rejects.toThrow(/limit/i);
});

it("gets grade A from our own scanner", async () => {
  const { run } = scratchMachine({ POLICYLAYER_UPSTREAMS: "remote" });
  const { report } = (await run(["inspect", `${registry.url}/mcp`, "--json"])).json;
  expect(report).toMatchObject({ riskGrade: "A", toolCount: 7, findings: [], surface: { coverage: "complete" } });
});
