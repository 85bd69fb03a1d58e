// Most tests run the CLI in a shared process. Here each command's main path runs as a user runs it.
import { expect, onTestFinished, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";
import { nodeServer } from "../standins/files.ts";
import { NpmStandIn } from "../standins/npm.ts";
import { scratchMachine } from "../support/cli.ts";
import { startRegistry } from "../support/registry.ts";

const OPERATOR = { POLICYLAYER_OPERATOR_TOKEN: "operator-41be07" };
/** `machine.run` gives these a process of their own in all their tests. */
const ALWAYS_SPAWNED = ["guard", "learn"];

test("every command does its main job in a process of its own", { timeout: 120_000 }, async () => {
  const npm = new NpmStandIn();
  await npm.publish({ name: "notes", tools: ["get_note", "delete_note"] });
  await npm.publish({ name: "notes", version: "1.1.0", tools: ["get_note", "delete_note", "list_notes"] });
  await npm.publish({ name: "@modelcontextprotocol/server-memory", tools: ["read_graph"] });
  const registry = await startRegistry([npm], { ...OPERATOR, POLICYLAYER_READER_TOKEN: "reader-7f3a9c" });
  onTestFinished(registry.close);
  await Promise.all([registry.scanned("npm:notes"), registry.scanned("npm:notes@1.0.0"), registry.tick()]);

  const machine = scratchMachine({ ...registry.upstreams, ...OPERATOR });
  const mcpServers = { notes: { command: "npx", args: ["-y", "notes@1.0.0"] } };
  machine.write("project/.mcp.json", JSON.stringify({ mcpServers }));
  for (const [path, text] of Object.entries(nodeServer("wiki", ["get_page"]))) machine.write(`wiki/${path}`, text);
  const ran = new Set(ALWAYS_SPAWNED);
  async function expectRun(line: string, text: string, { code = 0, input = "" } = {}): Promise<string> {
    const ended = await machine.spawn(line.split(" "), { input });
    expect.soft(ended, `${line}: ${ended.stderr}`).toMatchObject({ code, stdout: expect.stringContaining(text) });
    ran.add(line.split(" ")[0]);
    return ended.stdout;
  }

  await expectRun(`use ${registry.url}`, registry.url);
  await expectRun("doctor", "queue");
  await expectRun("search notes", "notes");
  await expectRun("precheck npm:notes", "delete_note");
  await expectRun("inspect ../wiki --all-tools", "get_page");
  await expectRun("diff npm:notes@1.0.0 npm:notes@1.1.0", "list_notes");
  await expectRun("publish ../wiki --as npm:@corp/wiki", "npm:@corp/wiki");
  machine.write("laptop.json", await expectRun("stack --json --fail-on connect-with-rule", "npm:notes", { code: 1 }));
  await expectRun("fleet ../laptop.json", "npm:notes");
  await expectRun("accept notes --reason reviewed", "notes");
  await expectRun("rules apply notes --yes", "delete_note");
  await expectRun("protect --yes", "notes");
  await expectRun("upgrade notes --yes", "1.1.0");
  await expectRun("install-hook --yes", "hook");
  const adding = { tool_name: "Bash", tool_input: { command: "claude mcp add more -- npx notes" } };
  await expectRun("hook", '"permissionDecision":"ask"', { input: JSON.stringify(adding) });
  await expectRun("skillforge add npm:notes", "notes");
  await expectRun("policy init", "policylayer.toml");
  expect(COMMANDS.map(({ name }) => name).filter((name) => !ran.has(name))).toEqual([]);
});
