import { createHash } from "node:crypto";
import { chmodSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../standins/serve.ts";
import { NOTES, protectWorld, TOOLS } from "./protection/world.ts";

const POLICY = "project/policylayer.toml";
const DESTRUCTIVE =
  '[[tools]]\nnames = ["x"]\naction = "ask"\n\n[[tools]]\ncategories = ["Destructive"]\naction = "deny"\n';
const OTHER = { command: "npx", args: ["-y", "other"] };

async function policyWorld(text, servers = { notes: NOTES }) {
  const world = await protectWorld();
  world.publish("other", "2.0.0", ["get_tide"]);
  world.configure(servers);
  const policy = (body, file = POLICY) => world.write(file, `version = 1\n${body}`);
  if (text !== undefined) policy(text);
  const hook = async (event) =>
    JSON.parse(
      (
        await world.run(["hook", ...(event.tool_input ? [] : ["--client", "claude-code"])], {
          input: JSON.stringify({ cwd: world.project, ...event }),
        })
      ).stdout || "{}",
    ).hookSpecificOutput?.permissionDecision;
  return { ...world, policy, hook, gate: (...args) => world.run(["stack", "--fail-on", "policy", ...args]) };
}

describe("a fault names its file and line, and is never an empty policy", () => {
  test.each([
    ["[servers]\nalow = []", /policylayer.toml:3: servers.alow is no key/],
    [
      '[[tools]]\naction = "ask"\n[[tools]]\nnames = ["a"]\naction = "block"',
      /:6: tools\[1\].action must be "ask" or "deny"/,
    ],
    ['[servers]\n\ndeny = ["@corp/notes"]', /:4: servers.deny\[0\] is no pattern/],
    ['\nextends = ["gone.toml"]', /:3: Its parent .*gone.toml does not exist/],
    ['extends = ["policylayer.toml"]', /:2: Its parents lead back to itself/],
    ['extends = ["https://policy.invalid/a.toml"]', /:2: A parent's address needs its hash/],
    ["preset = ", /:2: It is not valid TOML/],
  ])("%j", async (text, message) => {
    const { code, stderr } = await (await policyWorld(text)).gate();
    expect([code, stderr]).toEqual([3, expect.stringMatching(message)]);
  });
});

test("a parent is fetched once, by its hash, and then works offline", async () => {
  const parent = 'version = 1\n[servers]\ndeny = ["npm:notes"]\n';
  const host = await serve({ handle: async () => new Response(parent) });
  onTestFinished(() => host.close().catch(() => {}));
  const world = await policyWorld(`extends = ["${host.url}/a.toml#sha256=${"0".repeat(64)}"]`);
  expect((await world.gate()).stderr).toMatch(
    /policylayer.toml:2: Its parent has the sha256 \w+, which is not the one given/,
  );
  world.policy(
    `extends = [{ url = "${host.url}/a.toml", sha256 = "${createHash("sha256").update(parent).digest("hex")}" }]`,
  );
  expect((await world.gate()).code).toBe(1);
  await host.close();
  expect((await world.gate("--json")).json.violations).toMatchObject([{ policy: `${host.url}/a.toml`, policyLine: 3 }]);
});

test("a violation names the rule, the policy and the entry's line in every format, and nothing accepts it", async () => {
  const world = await policyWorld('[servers]\nallow = ["npm:other"]');
  await world.run(["accept", "notes", "--reason", "Mine"]);
  await world.run(["stack", "--lock"]);
  const { code, json } = await world.gate("--json");
  const place = { client: "claude-code", name: "notes", file: join(world.project, ".mcp.json"), line: 3 };
  expect([code, json.violations]).toMatchObject([
    1,
    [{ rule: "policy.servers.allow", ...place, policy: join(world.root, POLICY) }],
  ]);
  for (const format of ["text", "markdown", "sarif"]) {
    const { stdout } = await world.gate("--format", format);
    expect(stdout).toMatch(/policy\.servers\.allow,\s+policylayer\.toml:3/);
    expect(stdout).toMatch(/\.mcp\.json:3|"startLine": 3/);
  }
  expect((await world.run(["precheck", "npm:notes", "--fail-on", "policy"])).code).toBe(1);
  expect((await world.run(["precheck", "npm:other", "--fail-on", "policy"])).code).toBe(0);
});

test("private hosts and skills answer to it too", async () => {
  const servers = {
    wiki: { url: "https://wiki.corp.example/mcp" },
    near: { url: "https://wiki.corp.example.test/mcp" },
  };
  const world = await policyWorld(
    '[servers]\nallow = ["remote:*.corp.example"]\nlocal = "deny"\n[skills]\ndeny = ["clawhub:*"]',
    servers,
  );
  for (const name of ["own", "fetched"])
    world.write(`project/.claude/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: Helps.\n---\nHi.\n`);
  world.write("project/.claude/skills/fetched/.clawhub/origin.json", '{"slug": "fetched"}');
  expect((await world.gate("--json")).json.violations.map(({ name, rule }) => `${name} ${rule}`)).toEqual([
    "near policy.servers.allow",
    "fetched policy.skills.deny",
  ]);
});

test("a private name answers to the allow list, and an installed package to the deny list", async () => {
  const world = await policyWorld('[servers]\nallow = ["remote:*.corp.example"]\ndeny = ["npm:@acme/old"]', {
    wiki: { url: "https://wiki.corp.example/mcp" },
    own: { url: "http://localhost:3000/mcp" },
    script: { command: "node", args: ["server.js"] },
    host: { url: "http://10.0.0.5/mcp" },
    index: { command: "npx", args: ["--registry", "https://npm.other.example", "other"] },
    installed: { command: "node", args: ["node_modules/@acme/old/index.js"] },
  });
  expect((await world.gate("--json")).json.violations.map(({ name, rule }) => `${name} ${rule}`)).toEqual([
    "host policy.servers.allow",
    "index policy.servers.allow",
    "installed policy.servers.deny",
  ]);
});

test("a denied package stays denied as a command or a module that it installed", async () => {
  const world = await policyWorld('[servers]\ndeny = ["npm:@acme/old", "pypi:acme-tides"]', {});
  const at = (path) => join(world.root, "prefix", path);
  const packages = "prefix/lib/python3.12/site-packages";
  for (const name of ["old", "new"]) {
    world.write(`prefix/lib/node_modules/@acme/${name}/cli.js`, "#!/usr/bin/env node\n");
    world.write(
      `${packages}/acme_${name === "old" ? "tides" : name}-1.0.dist-info/RECORD`,
      `acme/${name}/__init__.py,,\n`,
    );
    world.write(
      `prefix/bin/py-${name}`,
      `#!/usr/bin/python3\nimport sys\nfrom acme.${name} import main\nif __name__ == "__main__":\n    sys.exit(main())\n`,
    );
    symlinkSync(at(`lib/node_modules/@acme/${name}/cli.js`), at(`bin/js-${name}`));
  }
  world.write("prefix/bin/python", "");
  world.write(
    "prefix/bin/shim",
    '#!/bin/sh\nbasedir=$(dirname "$0")\nexec node "$basedir/../lib/node_modules/@acme/old/cli.js" "$@"\n',
  );
  const lines = ["js-old", "js-new", "shim", "py-old", "py-new", "python -m acme.old", "python -m acme.new"];
  const entry = ([command, ...args]) => ({ command, args, env: { PATH: at("bin") } });
  world.configure(Object.fromEntries(lines.map((line) => [line, entry(line.split(" "))])));
  const { violations } = (await world.gate("--json")).json;
  expect(violations.map(({ name }) => name).sort()).toEqual(["js-old", "py-old", "python -m acme.old", "shim"]);
  const guarded = await world.run(["guard", "--", at("bin/js-old")]);
  expect(guarded.stderr).toContain("The server was not started. The policy denies it.");
});

test("a link to a policy that is gone is an error", async () => {
  const world = await policyWorld(undefined);
  symlinkSync("../company/policylayer.toml", join(world.root, POLICY));
  expect(await world.run(["stack"])).toMatchObject({ code: 3, stderr: expect.stringContaining("does not exist") });
});

test("protect obeys it over the user's choice, switches off what it forbids, and the check then passes", async () => {
  const world = await policyWorld(`[servers]\ndeny = ["npm:other"]\nrequire.pinned = true\n${DESTRUCTIVE}`, {
    notes: NOTES,
    other: OTHER,
  });
  expect((await world.gate()).code).toBe(1);
  expect((await world.protect("--keep", "notes:delete_note")).stdout).toContain(
    "Against policy: The policy denies it.",
  );
  expect(world.json("project/.claude/settings.json").permissions.deny).toContain("mcp__notes__delete_note");
  expect((await world.gate()).code).toBe(0);
});

test("both hooks and guard obey a policy that came after protect", async () => {
  const world = await policyWorld(undefined);
  await world.protect();
  const calls = ["mcp__notes__delete_note", "mcp__notes__get_note", "mcp__notes__added"];
  const answers = () => Promise.all(calls.map((tool_name) => world.hook({ tool_name })));
  const adding = () =>
    world.hook({ tool_name: "Bash", tool_input: { command: "claude mcp add other -- npx -y other" } });
  expect([await answers(), await adding()]).toEqual([["ask", undefined, "ask"], undefined]);
  world.policy(`[servers]\ndeny = ["npm:other"]\n${DESTRUCTIVE}`, "state/policylayer.toml");
  expect([await answers(), await adding()]).toEqual([["deny", undefined, "deny"], "deny"]);
  const guarded = await world.run(["guard", "--", join(world.root, "npx"), "-y", "other"]);
  expect([guarded.code, guarded.stderr]).toEqual([3, expect.stringContaining("policy.servers.deny")]);
  world.policy("oops = 1", "state/policylayer.toml");
  expect([(await answers())[1], await adding()]).toEqual(["ask", "ask"]);
});

test("init writes a policy that the stack passes, once, and check explains it", async () => {
  const world = await policyWorld(undefined);
  expect([
    (await world.run(["policy", "init"])).code,
    (await world.gate()).code,
    (await world.run(["policy", "init"])).code,
  ]).toEqual([0, 0, 3]);
  expect(parse(world.read(POLICY)).servers).toMatchObject({ allow: ["npm:notes"], local: "deny" });
  world.policy(`[servers]\nallow = ["npm:notes"]\n${DESTRUCTIVE}`);
  const check = async (...args) => (await world.run(["policy", "check", ...args])).stdout;
  expect(await check("notes", "delete_note")).toMatch(
    /delete_note: deny\n.*policylayer.toml:8 {2}policy.tools {2}It is Destructive/,
  );
  expect(await check("npm:notes", "get_note")).toMatch(/get_note: allow\n.*policylayer.toml:3 {2}policy.servers.allow/);
  expect(await check("npm:other")).toMatch(/server: deny\n.*policylayer.toml:3/);
});

describe("compile", () => {
  const compile = async (world, client) => (await world.run(["policy", "compile", "--client", client, "--json"])).json;
  const servers = {
    notes: NOTES,
    other: OTHER,
    bridged: {
      command: "npx",
      args: ["mcp-remote", "https://a.corp.example/3f2b8c1e-9a4d-4c7e-8b1f-2d6e0a5c7b93/sse"],
    },
    leaky: { command: "npx", args: ["notes", "--token", "sk-live-0123456789abcdefghij"] },
  };
  const text = `[servers]\nallow = ["npm:notes", "remote:*.corp.example"]\n${DESTRUCTIVE}`;

  test("admits the line that protect writes, and nothing that the policy does not", async () => {
    const world = await policyWorld(text, servers);
    const [claude, codex, gemini, copilot] = await Promise.all(
      ["claude-code", "codex", "gemini", "copilot-cli"].map((id) => compile(world, id)),
    );
    await world.protect();
    const { command, args } = world.json("project/.mcp.json").mcpServers.notes;
    const allowedMcpServers = [{ serverCommand: [command, ...args] }, { serverUrl: "https://*.corp.example/*" }];
    expect(JSON.parse(claude.files[0].text)).toMatchObject({
      allowManagedMcpServersOnly: true,
      allowedMcpServers,
      permissions: { deny: ["mcp__notes__delete_note"] },
    });
    expect(JSON.parse(copilot.files[0].text).allowedMcpServers).toEqual(allowedMcpServers);
    expect(parse(codex.files[0].text).mcp_servers).toEqual({
      notes: { identity: { command: { executable: command, args: args.map((value) => ({ match: "exact", value })) } } },
    });
    expect(JSON.parse(gemini.files[0].text)).toMatchObject({
      mcp: { allowed: ["notes"] },
      mcpServers: { notes: { args, excludeTools: ["delete_note"] } },
    });
    expect(parse(gemini.files[1].text).rule).toMatchObject([{ mcpName: "notes", toolName: "*", decision: "ask_user" }]);
    expect(claude.differences.join()).toMatch(
      /other is left out.*leaky is left out: its launch line may hold a secret/,
    );
    expect(JSON.stringify([claude, codex, gemini, copilot])).not.toMatch(/sk-live|3f2b8c1e/);
  });

  test("admits the line that protect writes for VS Code, whose guard then follows the agreement", async () => {
    const world = await policyWorld(DESTRUCTIVE, {});
    const file = "project/.vscode/mcp.json";
    world.write(file, JSON.stringify({ servers: { notes: { ...NOTES, env: { API_TOKEN: "hunter2-hunter2" } } } }));
    const before = world.files();
    const tools = TOOLS.map((name) => ({ name, inputSchema: { type: "object" } }));
    const answer = JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools } });
    chmodSync(world.write("bin/npx", `#!/bin/sh\nread request\necho '${answer}'\n`), 0o755);
    const env = { PATH: `${dirname(world.write("bin/policylayer", ""))}:${process.env.PATH}` };
    const [{ serverCommand }] = JSON.parse((await compile(world, "vscode")).files[0].text).allowedMcpServers;
    const shown = async () => {
      const input = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
      return JSON.parse((await world.run(serverCommand.slice(1), { env, input })).stdout).result.tools.map(
        ({ name }) => name,
      );
    };
    expect(await shown()).toEqual(["get_note"]);
    await world.run(["protect", "--yes"], { env });
    const { command, args } = world.json(file).servers.notes;
    expect([[command, ...args], await shown(), (await world.gate()).code]).toEqual([serverCommand, TOOLS.slice(2), 0]);
    expect((await world.run(["protect", "--yes"], { env })).stdout).toContain("Nothing was changed.");
    await world.protect("--remove");
    expect(world.files()).toEqual(before);
  });

  test("is stricter where the client has no rule for a tool", async () => {
    const { files, differences } = await compile(await policyWorld(text, servers), "vscode");
    expect(JSON.parse(files[0].text).allowedMcpServers).toEqual([
      { serverCommand: ["policylayer", "guard", "--server", "vscode", "--", "npx", "-y", "notes@1.0.0"] },
    ]);
    expect(differences.join()).toContain("admitted only as `policylayer guard");
  });
});
