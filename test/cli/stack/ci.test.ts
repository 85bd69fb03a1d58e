import { execFile, execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { writeCliProject } from "../../../scripts/cli-dependencies.js";
import { BIN, scratchMachine } from "../../support/cli.ts";
import { npx, stackWorld } from "./world.ts";

const ALL = "alarm,ask-first,connect-with-rule,unknown,drift";
const lockOf = (world) => readFileSync(join(world.project, "policylayer.lock"), "utf8");
const failedOn = async (world, ...args) =>
  (await world.stack("--json", "--fail-on", ALL, ...args)).json.summary.failedOn;

/** The reason is given on another machine, so that only the lock carries it here. */
async function lockWithReason(world, name) {
  const colleague = { env: { POLICYLAYER_HOME: join(world.root, "colleague") } };
  await world.run(["accept", name, "--reason", "Vendored"], colleague);
  await world.run(["stack", "--lock"], colleague);
}

describe("--fail-on", () => {
  test.each([
    [npx("reader"), []],
    [npx("files"), ["connect-with-rule"]],
    [npx("partial"), ["ask-first", "connect-with-rule"]],
    [npx("gone"), ["alarm", "ask-first", "connect-with-rule"]],
    [npx("fresh"), ["unknown"]],
    [{ command: "./serve" }, ["unknown"]],
  ])("%j meets %j", async (entry, expected) => {
    const { code, json } = await (await stackWorld({ entry })).stack("--json", "--fail-on", ALL);
    expect([code, json.summary.failedOn]).toEqual([Math.min(expected.length, 1), expected]);
  });

  test("connect-with-rule passes once the rules are in place", async () => {
    const world = await stackWorld({ files: npx("files") });
    const { rules } = (await world.stack("--json")).json.servers[0];
    world.write("project/.claude/settings.json", JSON.stringify(rules.claudeCode));
    expect(await world.exitOn("connect-with-rule")).toBe(0);
  });

  test("drift on a new runner with no lock did not run, and an empty base is no lock", async () => {
    for (const base of [[], ["--base", "../base.lock"]]) {
      const world = await stackWorld({ reader: npx("reader") });
      world.write("base.lock", "");
      const { code, stderr } = await world.stack("--project", "--fail-on", "drift", ...base);
      expect([code, stderr]).toEqual([3, expect.stringContaining("drift cannot be told")]);
      await world.stack("--lock");
      const runner = { env: { POLICYLAYER_HOME: join(world.root, "runner") } };
      expect((await world.run(["stack", "--project", "--fail-on", "drift", ...base], runner)).code).toBe(0);
    }
  });

  test.each([
    ["--fail-on", "alarms"],
    ["--fail-on", ""],
    ["--fail-on", "alarm", "--list"],
    ["--format", "xml"],
  ])("%s %s is a usage error", async (...args) => expect((await (await stackWorld()).stack(...args)).code).toBe(2));
});

describe("--lock", () => {
  const servers = { partial: npx("partial"), files: npx("files"), gone: npx("gone"), mine: { command: "./canary" } };

  test("records the project alone, sorted and the same each time", async () => {
    const world = await stackWorld(servers);
    world.configure({ personal: npx("reader") }, "home/.cursor/mcp.json");
    await world.run(["accept", "gone", "--reason", "Vendored"]);
    await world.stack("--lock");
    const first = lockOf(world);
    const locked = JSON.parse(first).servers;
    expect(locked.map(({ name }) => name)).toEqual(["files", "gone", "mine", "partial"]);
    expect(locked[0]).toMatchObject({ file: ".mcp.json", tools: ["delete_file", "read_file", "run_command"] });
    expect(locked[1].accepted).toContainEqual(expect.objectContaining({ rule: "signal.removed", reason: "Vendored" }));
    expect(first).not.toMatch(new RegExp(`canary|${world.root}`));
    await world.run(["stack", "--lock"], { env: { POLICYLAYER_HOME: join(world.root, "colleague") } });
    expect(lockOf(world)).toBe(first);
  });

  test("later runs fail only on what is new, though an alarm is still shown", async () => {
    const world = await stackWorld(servers);
    await lockWithReason(world, "gone");
    expect(await failedOn(world)).toEqual([]);
    expect((await world.stack()).stdout).toMatch(/Alarms[^$]*accepted in policylayer.lock/);
    world.publish("files", ["read_file", "delete_file", "run_command", "list_files"]);
    expect(await failedOn(world)).toEqual(["drift"]);
    world.publish("files", ["read_file", "delete_file", "drop_database"]);
    expect(await failedOn(world)).toEqual(["connect-with-rule", "drift"]);
  });

  test("accepts no alarm and no secret without a reason, even from a lock that lists them", async () => {
    const world = await stackWorld({ gone: npx("gone", { env: { API_TOKEN: "canary-1" } }) });
    const failures = async () => (await world.stack("--json", "--fail-on", "alarm,config,drift")).json.summary.failedOn;
    expect((await world.stack("--lock")).stdout).toContain("needs a reason");
    expect(await failures()).toEqual(["alarm", "config"]);
    await lockWithReason(world, "gone");
    expect(await failures()).toEqual([]);
    world.write("project/policylayer.lock", lockOf(world).replaceAll('"reason": "Vendored"', '"reason": ""'));
    expect(await failures()).toEqual(["alarm", "config"]);
  });

  test("a new server, or another artefact under a locked key, is new", async () => {
    const world = await stackWorld({ tools: npx("partial") });
    await world.stack("--lock");
    world.publish("other", [], { content: { surface: { coverage: "partial", method: "static", reasons: [] } } });
    world.configure({ tools: npx("other") });
    expect(await failedOn(world)).toEqual(["ask-first", "connect-with-rule", "drift"]);
    world.configure({ tools: npx("partial"), added: npx("reader") });
    expect(await failedOn(world)).toEqual(["drift"]);
  });

  test("is not written from a check that did not run", async () => {
    const world = await stackWorld(servers);
    await world.registry.close();
    expect((await world.stack("--lock")).code).toBe(3);
    expect(existsSync(join(world.project, "policylayer.lock"))).toBe(false);
  });

  test.each(["<<<<<<< HEAD", '{"format": 2}'])("a lock holding %s is a problem, and is left alone", async (text) => {
    const world = await stackWorld(servers);
    world.write("project/policylayer.lock", text);
    expect([await world.exitOn("drift"), (await world.stack("--lock")).code, lockOf(world)]).toEqual([3, 3, text]);
  });
});

test("SARIF points at the entry's line, defines its rules and reports what did not run", async () => {
  const world = await stackWorld({ reader: npx("reader@1.2.0"), "[x](y)": npx("gone@1.2.0") });
  world.write("project/.cursor/mcp.json", "{");
  const [run] = (await world.stack("--format", "sarif")).json.runs;
  const startLine =
    readFileSync(join(world.project, ".mcp.json"), "utf8")
      .split("\n")
      .findIndex((line) => line.includes("[x]")) + 1;
  const physicalLocation = { artifactLocation: { uri: ".mcp.json" }, region: { startLine } };
  expect(run.results).toMatchObject([{ ruleId: "signal.removed", level: "error", locations: [{ physicalLocation }] }]);
  expect(run.results[0].message.text).toContain("\\[x\\](y)");
  expect(run.tool.driver.rules.map(({ id }) => id)).toEqual(["signal.removed"]);
  expect(run.invocations).toMatchObject([
    { executionSuccessful: false, toolExecutionNotifications: [{ level: "error" }] },
  ]);
});

test("Markdown keeps a hostile name inside its code span and its cell", async () => {
  const world = await stackWorld({ "`|\n# <img src=x> @all": npx("gone@1.2.0"), twin: npx("gone@1.2.0") });
  const { stdout } = await world.stack("--format", "markdown");
  expect(stdout.replace(/`[^`\n]*`/g, "")).not.toMatch(/[^\\]<img|@all|^# /m);
  expect(new Set(stdout.match(/^\|.*/gm).map((row) => row.split("|").length))).toEqual(new Set([7]));
});

describe("the GitHub Action", () => {
  const root = join(BIN, "../..");
  const [step] = parse(readFileSync(join(root, "action.yml"), "utf8")).runs.steps;

  test("takes the workflow's token only on github.com", () => {
    const { inputs } = parse(readFileSync(join(root, "action.yml"), "utf8"));
    expect(inputs["github-token"].default).toContain("github.server_url == 'https://github.com' && github.token || ''");
  });

  test("installs what the CLI is built from, and none of the Worker's or the tests' tools", () => {
    const folder = scratchMachine().project;
    writeCliProject(root, folder);
    const names = Object.keys(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).devDependencies);
    expect(names).toEqual(expect.arrayContaining(["esbuild", "zod", "@noble/hashes", "ae-cvss-calculator"]));
    expect(names.filter((name) => /wrangler|miniflare|vitest|biome|playwright|drizzle|^typescript/.test(name))).toEqual(
      [],
    );
  });

  /** Runs the action's script as a runner does, on a pull request whose base has `files` locked. */
  async function pullRequest(change, inputs = {}, inBase = {}) {
    const world = await stackWorld({ files: npx("files@1.2.0") });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
        cwd: world.project,
        env: world.env,
        stdio: "pipe",
      });
    world.configure({ personal: npx("gone") }, "home/.cursor/mcp.json");
    await world.stack("--lock");
    for (const file of Object.entries(inBase)) world.write(...file);
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Base"]]) git(...args);
    await change(world);
    const [summary, output] = [world.write("summary", ""), world.write("output", "")];
    const runner = {
      RUNNER_TEMP: world.root,
      GITHUB_ACTION_PATH: root,
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_OUTPUT: output,
    };
    const given = {
      FAIL_ON: "alarm",
      REGISTRY: world.registry.url,
      TIMEOUT: "5",
      BASE_COMMIT: String(git("rev-parse", "HEAD")).trim(),
    };
    const settings = { cwd: world.project, env: { ...world.env, ...runner, ...given, ...inputs } };
    const code = await new Promise((done) =>
      execFile("bash", ["-eo", "pipefail", "-c", step.run], settings, (error) => done(error?.code ?? 0)),
    );
    return { code, summary: readFileSync(summary, "utf8"), output: readFileSync(output, "utf8") };
  }
  const addAlarm = (world) => world.configure({ files: npx("files@1.2.0"), old: npx("gone@1.2.0") });
  const acceptAlarm = (world) => addAlarm(world) && lockWithReason(world, "old");

  test("passes an unchanged project, whatever is in the runner's home", async () => {
    const { code, summary, output } = await pullRequest(() => {}, { FAIL_ON: `${ALL},newly-accepted` });
    expect(code).toBe(0);
    expect(summary).not.toMatch(/personal|Newly accepted/);
    expect(JSON.parse(readFileSync(/^sarif-file=(.*)/m.exec(output)[1], "utf8")).version).toBe("2.1.0");
  });

  test("fails on a new alarm", async () => {
    expect(await pullRequest(addAlarm)).toMatchObject({ code: 1, summary: expect.stringContaining("### Alarms") });
  });

  test("lists what a pull request newly accepts, and fails on it if asked to", async () => {
    const { code, summary } = await pullRequest(acceptAlarm);
    expect(code).toBe(0);
    expect(summary.split("### Newly accepted")[1].split("###")[0].trim().split("\n")).toEqual([
      expect.stringMatching(/`old`.*signal.removed/),
    ]);
    expect((await pullRequest(acceptAlarm, { FAIL_ON: "newly-accepted" })).code).toBe(1);
  });

  const DENY = 'version = 1\n[servers]\ndeny = ["npm:files"]\n';
  const extending = (parent) => `version = 1\nextends = ["${parent}"]\n`;
  test.each([
    ["is left as it is", { "project/policylayer.toml": DENY }, () => {}],
    ["is deleted", { "project/policylayer.toml": DENY }, ({ project }) => rmSync(join(project, "policylayer.toml"))],
    [
      "has a parent that is emptied",
      { "project/policylayer.toml": extending("team/base.toml"), "project/team/base.toml": DENY },
      ({ write }) => write("project/team/base.toml", "version = 1\n"),
    ],
    [
      "loses its parent beside the repository",
      { "project/policylayer.toml": extending("../company/base.toml"), "company/base.toml": DENY },
      ({ write }) => write("project/policylayer.toml", "version = 1\n"),
    ],
    [
      "loses its parent that the workflow checks out",
      { "project/policylayer.toml": extending("company/base.toml") },
      ({ write }) => write("project/company/base.toml", DENY) && write("project/policylayer.toml", "version = 1\n"),
    ],
  ])("fails, once, on the base branch's policy when it %s", async (_, inBase, change) => {
    const { code, summary } = await pullRequest(change, {}, inBase);
    expect([code, summary.match(/policy\.servers\.deny/g)?.length], summary).toEqual([1, 1]);
  });

  test("does not pass when the base cannot be read", async () => {
    expect((await pullRequest(() => {}, { BASE_COMMIT: "1".repeat(40) })).code).toBe(3);
  });
});
