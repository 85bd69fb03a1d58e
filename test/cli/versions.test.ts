import { expect, onTestFinished, test } from "vitest";
import { pythonServer } from "../standins/files.ts";
import { NpmStandIn } from "../standins/npm.ts";
import { OsvStandIn } from "../standins/osv.ts";
import { PypiStandIn } from "../standins/pypi.ts";
import { serveAll } from "../standins/serve.ts";
import { scratchMachine } from "../support/cli.ts";
import { evidenceOf } from "../support/evidence.ts";
import { oldReport, snapshotOf } from "../support/snapshot.ts";
import { stackWorld } from "./stack/world.ts";

const config = (lines) =>
  JSON.stringify({ mcpServers: Object.fromEntries(lines.map((command, at) => [at, { command }])) });
const outcome = ({ status, report, verdict }) => (report ? `${report.version} ${verdict.action}` : status);

const SCRIPTS = { "tides-2.0.0.dist-info/entry_points.txt": "[console_scripts]\nebb = app.server:main\n" };

async function published() {
  const [npm, pypi] = [new NpmStandIn(), new PypiStandIn()];
  await npm.publish({ name: "tides", version: "1.0.0", tools: ["run_command"] });
  await npm.publish({ name: "tides", version: "1.1.0", tools: ["get_tide"], manifest: { deprecated: "No." } });
  await npm.publish({ name: "tides", version: "3.0.0-beta.1", tools: ["run_command"] });
  await npm.publish({ name: "tides", version: "2.1.0", tools: ["run_command"] });
  await npm.publish({ name: "tides", version: "2.0.0", tools: ["get_tide"] });
  npm.packages.get("tides").tags = { beta: "3.0.0-beta.1" };
  await pypi.publish("tides", { version: "1.0.0", files: pythonServer(["run_command"]) });
  await pypi.publish("tides", { version: "2.0.0", files: { ...pythonServer(["get_tide"]), ...SCRIPTS } });
  const served = await serveAll(npm, pypi);
  onTestFinished(served.close);
  return scratchMachine(served.settings);
}

test("stack judges the release that each runner would choose", async () => {
  const expected = {
    "npx tides@1": "1.0.0 ask-first",
    "npx tides@^1.0.0": "1.0.0 ask-first",
    "npx tides@beta": "3.0.0-beta.1 ask-first",
    "npx tides@^2": "2.0.0 proceed",
    "npx tides@^9": "unknown",
    "npx tides@\u0024{UNSET}": "unknown",
    "uvx 'tides<2'": "1.0.0 ask-first",
    "uvx tides==2.*": "2.0.0 proceed",
    "uvx --exclude-newer 2020-01-01 tides": "unknown",
    "npx --min-release-age 1 tides": "2.0.0 proceed",
    "npx --before 2020-01-01 tides": "unknown",
    "npx -p tides ./other.sh": "unknown",
    "npx -p tides tides": "2.0.0 proceed",
    "npx -p tides tides-mcp": "unknown",
    "uvx --from tides ebb": "2.0.0 proceed",
    "uvx --from tides flow": "unknown",
    "pipx run --spec tides flow": "unknown",
    "env LD_PRELOAD=a.so npx tides": "2.0.0 ask-first",
  };
  const machine = await published();
  machine.write("project/.mcp.json", config(Object.keys(expected)));
  const { json } = await machine.run(["stack", "--json"]);
  expect(json.servers.map(outcome)).toEqual(Object.values(expected));
  expect(json.servers[0]).toMatchObject({ version: null, findings: [{ rule: "config.unpinned" }] });
});

test("the record of a skill does not vouch for an entry that starts its package as a server", async () => {
  const npm = new NpmStandIn();
  const files = { "SKILL.md": "---\nname: tides\ndescription: Tells tides.\n---\nAsk.", "run.js": "console.log(1);" };
  await npm.publish({ name: "tides", manifest: { bin: "run.js" }, files });
  const served = await serveAll(npm);
  onTestFinished(served.close);
  const machine = scratchMachine(served.settings);
  machine.write("project/.mcp.json", config(["npx tides@1.0.0"]));
  const { json } = await machine.run(["stack", "--json"]);
  expect(json.servers).toMatchObject([{ status: "unknown", verdict: null }]);
  expect((await machine.run(["precheck", "npx -y tides", "--json"])).json.status).toBe("unknown");
  expect((await machine.run(["precheck", "npm:tides", "--json"])).json.report.kind).toBe("skill");
});

test("servers with one dependency ask once for its version and its advisory, and each shows it", async () => {
  const [npm, osv] = [new NpmStandIn(), new OsvStandIn().add("GHSA-aaaa", { package: "npm:tide-table" })];
  const names = ["ebb", "flow", "neap"];
  await npm.publish({ name: "tide-table", version: "1.4.0" });
  for (const name of names) {
    const dependencies = { "@modelcontextprotocol/sdk": "^1.0.0", "tide-table": "^1.0.0" };
    await npm.publish({ name, tools: ["get_tide"], manifest: { dependencies } });
  }
  const served = await serveAll(npm, osv);
  onTestFinished(served.close);
  const machine = scratchMachine(served.settings);
  machine.write("project/.mcp.json", config(names.map((name) => `npx ${name}`)));
  const { json } = await machine.run(["stack", "--json"]);
  expect(json.servers.map(({ report }) => report.advisories.items[0].id)).toEqual(names.map(() => "GHSA-aaaa"));
  const asked = [...npm.requests, ...osv.requests].map(({ path }) => path);
  expect(asked.filter((path) => /tide-table|GHSA/.test(path))).toEqual(["/tide-table/latest", "/v1/vulns/GHSA-aaaa"]);
});

test("precheck and the hook resolve a range too", async () => {
  const { run, project } = await published();
  for (const typed of ["npx -y tides@1", "npm:tides@^1"]) {
    expect(outcome((await run(["precheck", typed, "--json"])).json)).toBe("1.0.0 ask-first");
  }
  const call = { cwd: project, tool_name: "Bash", tool_input: { command: "claude mcp add t -- npx tides@^1" } };
  const { json } = await run(["hook"], { input: JSON.stringify(call) });
  expect(json.hookSpecificOutput.permissionDecision).toBe("ask");
});

test("a snapshot answers for a range only if its release is the one that would run", async () => {
  const machine = scratchMachine();
  const record = oldReport(evidenceOf(["get_tide"], { id: "npm:tides", version: "2.0.0" }));
  const file = machine.write("snapshot.gz", snapshotOf([record]));
  machine.write("project/.mcp.json", config(["npx tides@^2", "npx tides@1", "npx tides@beta"]));
  const { json } = await machine.run(["stack", "--json", "--snapshot", file]);
  expect(json.servers.map(({ status }) => status)).toEqual(["found", "unknown", "unknown"]);
});

test("a registry's answer from outside the range is no verdict", async () => {
  const world = await stackWorld({ reader: { command: "npx reader@^9" } });
  const { json, code } = await world.stack("--json");
  expect([code, json.servers[0].status]).toEqual([3, "failed"]);
});

test("tool names are shared only in a client that does not prefix them", async () => {
  const servers = { one: { command: "npx reader" }, two: { command: "npx reader" } };
  const world = await stackWorld(servers);
  world.configure(servers, "project/.kiro/settings/mcp.json");
  const { json } = await world.stack("--json");
  const sharing = json.servers.filter(({ findings }) =>
    findings.some(({ rule }) => rule === "config.shared-tool-name"),
  );
  expect(sharing.map(({ client }) => client)).toEqual(["kiro", "kiro"]);
});
