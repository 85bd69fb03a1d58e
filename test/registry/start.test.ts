import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { NpmStandIn } from "../standins/npm.ts";
import { serve, serveAll } from "../standins/serve.ts";
import { scratchMachine } from "../support/cli.ts";
import { QUICK_SCRIPT } from "../support/quick-start.ts";

const ROOT = join(import.meta.dirname, "../..");
const FILESYSTEM = "@modelcontextprotocol/server-filesystem";

function start(env: Record<string, string | undefined>, args: string[] = []) {
  const child = spawn(process.execPath, ["scripts/start.ts", ...args], {
    cwd: ROOT,
    env: { PORT: "0", ...QUICK_SCRIPT, ...env },
  });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const exited = once(child, "close").then(([code]) => ({ code, output }));
  const shows = async (text: string) => {
    await vi.waitFor(() => expect(output).toContain(text), { timeout: 45_000, interval: 100 });
    return { output, url: output.match(/http:\/\/127\.0\.0\.1:\d+/)[0] };
  };
  const stop = (signal: NodeJS.Signals) => (child.kill(signal) ? exited : Promise.reject(new Error(output)));
  return { exited, shows, stop };
}

it("scans the starter list, keeps its data, finishes interrupted work and leaves nothing behind", {
  timeout: 120_000,
}, async () => {
  const npm = new NpmStandIn();
  await npm.publish({ name: FILESYSTEM, tools: ["read_file", "delete_file"] });
  await npm.publish({ name: "@acme/slow", tools: ["read_file"] });
  const upstreams = await serveAll(npm);
  onTestFinished(upstreams.close);
  const machine = scratchMachine(upstreams.settings);
  const temporary = join(machine.root, "tmp");
  mkdirSync(temporary);
  const env = {
    ...machine.env,
    TMPDIR: temporary,
    POLICYLAYER_DATA: join(machine.root, "data"),
    GITHUB_TOKEN: "github-test-token",
  };

  const first = start(env, ["--seed", "none"]);
  const { output, url } = await first.shows("--registry");
  expect(output).toContain(`[1/11] npm:${FILESYSTEM}@1.0.0: 2 tools`);
  expect(output).toContain("Starter list: 1 of 11 have a record.");
  expect(output).not.toMatch(/npx|github-test-token/);
  const [, command] = output.match(/node bin\/policylayer\.js (.+)/);
  expect(await machine.run(command.split(" "))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("connect-with-rule"),
  });
  expect(await start(env).exited).toMatchObject({ code: 1, output: expect.stringContaining("is already serving") });

  npm.fail("hang", { path: /slow/, times: 1 });
  await fetch(`${url}/v1/lookup?q=@acme/slow`);
  await vi.waitFor(() => expect(npm.count(/slow/)).toBe(1), { timeout: 10_000 });
  expect((await first.stop("SIGINT")).code).toBe(0);
  await expect(fetch(`${url}/healthz`)).rejects.toThrow();

  const second = start(env, ["--seed", "none"]);
  const again = await second.shows("npm:@acme/slow@1.0.0: 1 tool");
  expect((await (await fetch(`${again.url}/v1/stats`)).json()).records).toBe(2);
  expect(npm.count(/server-filesystem-.*tgz/)).toBe(1);
  await second.stop("SIGTERM");
  await expect(fetch(`${again.url}/healthz`)).rejects.toThrow();
  expect([...readdirSync(machine.home, { recursive: true }), ...readdirSync(temporary)]).toEqual([]);
});

it("has the starter snapshot, the skill and an export from the start, with every upstream off", {
  timeout: 120_000,
}, async () => {
  const machine = scratchMachine();
  const env = { ...machine.env, POLICYLAYER_DATA: join(machine.root, "data") };
  const cut = await start(env, ["--seed", machine.write("cut.gz", Uint8Array.of(0x1f, 0x8b))]).exited;
  expect(cut).toEqual({ code: 1, output: expect.stringContaining("is cut short") });

  const registry = start(env);
  const { url } = await registry.shows("The registry is at");
  const { json } = await machine.run(["precheck", "github", "--rules", "--json", "--registry", url]);
  expect(json).toMatchObject({ source: "registry", report: { slug: "github", identity: { confidence: "verified" } } });
  expect(json.rules.codex.disabled_tools).toContain("delete_file");
  expect(await (await fetch(`${url}/skill.md`)).text()).toContain(`--registry ${url}`);

  await registry.shows("Ready");
  const file = machine.write("all.gz", await (await fetch(`${url}/v1/snapshot`)).bytes());
  const offline = await machine.run(["precheck", "github", "--json", "--snapshot", file]);
  expect(offline.json.report.tools).toEqual(json.report.tools);
  await registry.stop("SIGTERM");
});

it.skipIf(process.platform === "win32")("leaves no workerd when it is killed outright", async () => {
  const machine = scratchMachine();
  const registry = start({ ...machine.env, POLICYLAYER_DATA: join(machine.root, "data") }, ["--seed", "none"]);
  const { url } = await registry.shows("The registry is at");
  await registry.stop("SIGKILL");
  await vi.waitFor(() => expect(fetch(`${url}/healthz`)).rejects.toThrow(), { timeout: 10_000 });
});

it("says plainly that its port is taken", async () => {
  const squatter = await serve({ handle: async () => new Response() });
  onTestFinished(squatter.close);
  const { port } = new URL(squatter.url);
  const { code, output } = await start({ ...scratchMachine().env, PORT: port }).exited;
  expect([code, output]).toEqual([
    1,
    expect.stringMatching(new RegExp(`^Port ${port} is already in use.*PORT=\\d+ npm start\n$`)),
  ]);
});

it.each([
  [{ PORT: "http" }, [], "PORT must be a number"],
  [{ POLICYLAYER_UPSTREAMS: "nmp" }, [], "POLICYLAYER_UPSTREAMS takes"],
  [{ POLICYLAYER_LIMIT_EXEMPT: "the office" }, [], "POLICYLAYER_LIMIT_EXEMPT takes"],
  [{}, ["--crawll"], "Usage: npm start"],
])("refuses %j %j before it starts", async (settings, args, message) => {
  const { env } = scratchMachine(settings);
  expect(await start(env, args).exited).toEqual({ code: 2, output: expect.stringContaining(message) });
});
