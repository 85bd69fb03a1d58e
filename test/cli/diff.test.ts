import { expect, it } from "vitest";
import { scratchMachine } from "../support/cli.ts";

function machine(lists: Record<string, string[]>) {
  const { run, write } = scratchMachine();
  for (const [name, tools] of Object.entries(lists)) {
    write(`project/${name}.json`, JSON.stringify({ tools: tools.map((name) => ({ name, inputSchema: {} })) }));
  }
  return { run, write };
}

it("lists what changed, most severe first, and fails only when asked to", async () => {
  const { run } = machine({ old: ["get_row", "list_rows"], new: ["get_row", "delete_row"] });
  const { code, json } = await run(["diff", "old.json", "new.json", "--json"]);
  expect(code).toBe(0);
  expect(json.changes).toMatchObject([
    { kind: "tool-added", severity: "Medium", tool: "delete_row", flagged: true },
    { kind: "grade", severity: "Medium", tool: null },
    { kind: "tool-removed", severity: "Low", tool: "list_rows" },
  ]);
  expect((await run(["diff", "old.json", "new.json", "--fail-on", "high"])).code).toBe(0);
  const gated = await run(["diff", "old.json", "new.json", "--fail-on", "flagged"]);
  expect([gated.code, gated.stdout]).toEqual([1, expect.stringContaining('"delete_row" was added')]);
});

it("never answers that nothing changed for what it could not read", async () => {
  const { run, write } = machine({ old: ["get_row"] });
  write(
    "project/proxy/package.json",
    JSON.stringify({ bin: "a.js", dependencies: { "@modelcontextprotocol/sdk": "1" } }),
  );
  write("project/proxy/a.js", "export {};");
  for (const other of ["missing.json", "npm:@acme/files", "proxy"]) {
    const { code, json } = await run(["diff", "old.json", other, "--json"]);
    expect([code, json.error.code], other).toEqual([3, expect.any(String)]);
  }
  expect((await run(["diff", "old.json"])).code).toBe(2);
});
