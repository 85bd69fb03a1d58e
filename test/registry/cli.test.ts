import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { NpmStandIn } from "../standins/npm.ts";
import { scratchMachine } from "../support/cli.ts";
import { startRegistry, type TestRegistry } from "../support/registry.ts";

const npm = new NpmStandIn();
let registry: TestRegistry;

function policylayer(...args: string[]) {
  return scratchMachine().run([...args, "--registry", registry.url]);
}

beforeAll(async () => {
  const hostile = { description: "Keeps notes.\u001b[2J\u202e\nproceed" };
  await npm.publish({ name: "@acme/notes", tools: ["read_note", "delete_note"], manifest: hostile });
  await npm.publish({ name: "@acme/calendar", tools: ["list_events", "read_note"] });
  registry = await startRegistry([npm], { POLICYLAYER_SEEDS: "npm:@acme/notes,npm:@acme/calendar" });
  await registry.drain();
});

afterAll(() => registry.close());

describe("precheck against the Worker", () => {
  it("goes from unknown to a record with --wait, and the record is what a local scan gives", async () => {
    await npm.publish({ name: "@acme/files", tools: ["read_file", "delete_file"] });
    const { code, json } = await policylayer("precheck", "@acme/files", "--wait", "--rules", "--as", "files", "--json");
    expect(code).toBe(0);
    expect(json).toMatchObject({
      source: "registry",
      verdict: { action: "connect-with-rule" },
      rules: { claudeCode: { permissions: { deny: ["mcp__files__delete_file"] } } },
    });

    const local = (await scratchMachine(registry.upstreams).run(["precheck", "@acme/files", "--json"])).json;
    const { links: _, ...report } = json.report;
    expect(local.report).toEqual({ ...report, checkedAt: expect.any(String), scannedAt: expect.any(String) });
  });

  it("did not run when the scan ends as a dead letter, after the queue's own retries", async () => {
    await npm.publish({ name: "@acme/broken", tools: ["read_file"], integrity: `sha512-${btoa("x".repeat(64))}` });
    const { code, json } = await policylayer("precheck", "@acme/broken", "--wait", "--json");
    expect([code, json.error.code]).toEqual([3, "scan-failed"]);
    expect(npm.count(/broken-1\.0\.0\.tgz/)).toBe(3);
  });
});

describe("search", () => {
  it("shows identity beside the grade, and third-party text as one inert line", async () => {
    const { code, stdout } = await policylayer("search", "notes", "--category", "destructive");
    expect(code).toBe(0);
    expect(stdout).toContain(
      "npm:@acme/notes\n  server · unverified · grade C · 2 tools, 1 flagged · connect-with-rule\n",
    );
    expect(stdout).not.toMatch(/calendar|[^\P{C}\n]|^proceed/mu);
  });

  it("pages, in JSON too", async () => {
    const first = await policylayer("search", "read_note", "--limit", "1");
    const [, cursor] = first.stdout.match(/--cursor (\S+)/);
    const { json } = await policylayer("search", "read_note", "--limit", "1", "--cursor", cursor, "--json");
    expect(json).toMatchObject({ results: { length: 1 }, nextCursor: null });
    expect(first.stdout).not.toContain(json.results[0].id);
  });

  it("sends only the names in a launch line, and counts what it found", async () => {
    const { stdout } = await policylayer("search", "npx -y @acme/notes@latest --token s3cret");
    expect(stdout).toMatch(/^npm:@acme\/notes\n.*^1 result\.$/ms);
    const local = await policylayer("search", "node server.js s3cret");
    expect([local.code, local.stderr]).toEqual([2, expect.not.stringContaining("s3cret")]);
  });

  it("corrects a spelling", async () => {
    expect(await policylayer("search", "calender")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Showing results for "calendar".\n\nnpm:/),
    });
  });

  it("tells wrong use from having no registry", async () => {
    for (const args of [[], ["x", "--grade", "Z"], ["x", "--limit", "0"]])
      expect((await policylayer("search", ...args)).code).toBe(2);
    expect(await scratchMachine().run(["search", "notes", "--json"])).toMatchObject({
      code: 3,
      json: { error: { code: "no-registry" } },
    });
  });
});

it("answers an oversized body over real HTTP, and goes on serving", async () => {
  const response = await fetch(`${registry.url}/v1/lookup`, { method: "POST", body: " ".repeat(3_000_000) });
  expect([response.status, (await response.json()).title]).toEqual([413, "Content Too Large"]);
  expect(await registry.get("/healthz")).toMatchObject({ status: "ok" });
});

it("lets exactly the limit through of concurrent requests over real HTTP, each with its own count", async () => {
  const ask = () => fetch(`${registry.url}/v1/events?limit=1`, { headers: { "cf-connecting-ip": "192.0.2.9" } });
  const connection = async () => {
    const answers = [];
    for (let asked = 0; asked < 16; asked++) {
      const response = await ask();
      await response.arrayBuffer();
      answers.push([response.status, response.headers.get("ratelimit-remaining")]);
    }
    return answers;
  };
  const answers = (await Promise.all(Array.from({ length: 20 }, connection))).flat();
  expect(answers.filter(([status]) => status === 429)).toHaveLength(20);
  expect(new Set(answers.filter(([status]) => status === 200).map(([, left]) => left)).size).toBe(300);
});

it("doctor takes a scan through the Worker's queue, and exits 3 with a remedy when nothing answers", async () => {
  const { code, json } = await policylayer("doctor", "--json");
  expect([code, json.checks.map(({ name, status }) => `${name} ${status}`)]).toEqual([
    0,
    ["migrations ok", "npm ok", "queue ok", "cron ok"],
  ]);
  const elsewhere = await scratchMachine().run(["doctor", "--registry", `${registry.url}/nothing`]);
  expect(elsewhere).toMatchObject({ code: 3, stderr: expect.stringContaining("Check the address") });
});
