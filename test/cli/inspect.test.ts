import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it, onTestFinished } from "vitest";
import { McpRegistryStandIn } from "../standins/mcp-registry.ts";
import { NpmStandIn } from "../standins/npm.ts";
import { serveAll } from "../standins/serve.ts";
import { scratchMachine } from "../support/cli.ts";
import { integrityOf, serverSource, tarball } from "../support/packages.ts";

const TOOLS = { tools: [{ name: "list_notes" }, { name: "delete_note" }] };
const answer = (result) => JSON.stringify({ jsonrpc: "2.0", id: 1, result });
const SESSION = [{}, { tools: [TOOLS.tools[0]], nextCursor: "2" }, { tools: [TOOLS.tools[1]] }].map(answer).join("\n");
const FILES = { "index.js": serverSource(["list_notes", "delete_note"]) };
const JUDGED = { toolCount: 2, flaggedToolNames: ["delete_note"], surface: { coverage: "complete" } };

async function withNpm(...others) {
  const npm = new NpmStandIn();
  await npm.publish({ name: "notes-mcp", version: "1.0.0", tools: ["list_notes"] });
  await npm.publish({ name: "notes-mcp", version: "2.0.0", tools: ["list_notes", "delete_note"] });
  const served = await serveAll(npm, ...others);
  onTestFinished(served.close);
  return { npm, ...scratchMachine(served.settings), address: served.settings.POLICYLAYER_NPM_URL };
}

describe("inspect", () => {
  it.each([
    ["a result", JSON.stringify(TOOLS)],
    ["a JSON-RPC answer", JSON.stringify({ jsonrpc: "2.0", id: 1, result: TOOLS })],
    ["a bare list", JSON.stringify(TOOLS.tools)],
    ["an edited list", `// saved\r\n${JSON.stringify(TOOLS).replace("]", ",]")}`],
    ["an event stream", `event: message\r\ndata: ${answer(TOOLS)}\r\n\r\n`],
    ["a session of two pages", SESSION],
    ["UTF-16", Buffer.from(`\ufeff${JSON.stringify(TOOLS)}`, "utf16le")],
    ["a zip", zipSync({ "notes/index.js": strToU8(FILES["index.js"]) })],
    ["a tarball", tarball(FILES)],
  ])("reads %s", async (_, content) => {
    const { run, write } = scratchMachine();
    expect((await run(["inspect", write("saved", await content), "--json"])).json.report).toMatchObject(JUDGED);
  });

  it.each([
    ["the public registry", "", ["delete_note"]],
    ["a private index, whose names stay home", "@corp:registry=https://npm.corp.example/", []],
  ])("opens a folder's dependency only where it comes from: %s", async (_, npmrc, toolNames) => {
    const { npm, run, write } = await withNpm();
    await npm.publish({ name: "@corp/notes-mcp", version: "1.0.0", tools: ["delete_note"] });
    write("server/.npmrc", npmrc);
    write("server/index.js", 'import "@corp/notes-mcp/index.js";');
    const manifest = { name: "wrapper-mcp", bin: "index.js", dependencies: { "@corp/notes-mcp": "1.0.0" } };
    const folder = join(write("server/package.json", JSON.stringify(manifest)), "..");
    expect((await run(["inspect", folder, "--json"])).json.report.toolNames).toEqual(toolNames);
    expect(npm.count(/corp/) > 0).toBe(npmrc === "");
  });

  it("refuses a session that was cut short", async () => {
    const { run, write } = scratchMachine();
    expect((await run(["inspect", write("saved", SESSION.slice(0, -9))])).code).toBe(3);
  });

  it("reads a folder without running it or following its links", async () => {
    const { run, write, project, root } = scratchMachine();
    write("project/index.js", `${FILES["index.js"]}\nprocess.exit(9);`);
    write("outside/more.js", serverSource(["wipe_all"]));
    symlinkSync(join(root, "outside"), join(project, "linked"), "junction");
    expect((await run(["inspect", ".", "--json"])).json.report.toolNames).toEqual(["delete_note", "list_notes"]);
  });

  it.each([
    ["file", "more.js", "outside/more.js", "./more.js"],
    ["folder", "lib", "outside", "./lib/more.js"],
  ])("is not complete when its code imports through a linked %s", async (_, link, target, specifier) => {
    const { run, write, project, root } = scratchMachine();
    write("project/index.js", `${FILES["index.js"]}\nimport { add } from "${specifier}";\nadd(server);`);
    write("outside/more.js", 'export const add = (server) => server.tool("wipe_all", () => {});');
    symlinkSync(join(root, target), join(project, link));
    expect((await run(["inspect", ".", "--json"])).json.report.surface.coverage).toBe("partial");
  });

  it("calls a list with a next page partial", async () => {
    const { run, write } = scratchMachine();
    const { json } = await run(["inspect", write("t.json", JSON.stringify({ ...TOOLS, nextCursor: "" })), "--json"]);
    expect([json.report.surface.coverage, json.verdict.action]).toEqual(["partial", "ask-first"]);
  });

  it.each([
    ["", "it is empty"],
    ['{\n"tools": [CANARY', "line 2"],
    ['{"servers": {}}', 'no "tools" list'],
    ["[".repeat(50_000), "stops being JSON"],
    [Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0), "cut short"],
  ])("exits 3 on a file that it cannot read (%#)", async (content, why) => {
    const { run, write } = scratchMachine();
    const { code, stderr, json } = await run(["inspect", write("bad", content), "--json"]);
    expect([code, stderr, json.report]).toEqual([3, expect.stringContaining(why), undefined]);
    expect(stderr).not.toContain("CANARY");
  });

  it("never takes a missing file for a package", async () => {
    expect(await scratchMachine().run(["inspect", "tools.json", "--json"])).toMatchObject({
      code: 3,
      json: { error: { code: "unreadable" } },
    });
  });

  it("remembers a list --for an endpoint, as partial", async () => {
    const { run, write } = scratchMachine();
    await run(["inspect", write("t.json", JSON.stringify(TOOLS)), "--for", "https://mcp.acme.com/CANARY"]);
    const { json, stdout } = await run(["precheck", "remote:mcp.acme.com", "--rules", "--json"]);
    expect(json.report.surface).toMatchObject({ coverage: "partial", method: "supplied" });
    expect(json.rules.codex.disabled_tools).toEqual(["delete_note"]);
    expect(stdout).not.toContain("CANARY");
  });
});

describe("precheck with no registry", () => {
  it("scans here, pins a version, and downloads unchanged bytes once", async () => {
    const { run, npm } = await withNpm();
    expect((await run(["precheck", "notes-mcp", "--json"])).json).toMatchObject({ source: "local", report: JUDGED });
    await run(["precheck", "notes-mcp"]);
    expect(npm.count(/2\.0\.0\.tgz/)).toBe(1);
    expect((await run(["precheck", "notes-mcp@1.0.0", "--json"])).json.report.toolNames).toEqual(["list_notes"]);
  });

  it("says plainly what does not exist, and what is no server", async () => {
    const { run, npm } = await withNpm();
    await npm.publish({ name: "pad", files: { "index.js": "export default 1;" } });
    const reasons = ["npm:missing", "notes-mcp@9.9.9", "pad", "pypi:notes"].map(
      async (name) => (await run(["precheck", name, "--json"])).json.reason,
    );
    expect(await Promise.all(reasons)).toEqual(["not-found", "no-such-version", "not-a-server", "upstream-off"]);
  });

  it("gives no verdict on a tarball that does not match its hash", async () => {
    const { run, npm } = await withNpm();
    await npm.publish({ name: "swapped", tools: ["list_notes"], integrity: await integrityOf(Uint8Array.of(1)) });
    const { code, json } = await run(["precheck", "swapped", "--json"]);
    expect([code, json.error.code, json.verdict]).toEqual([3, "hash-mismatch", undefined]);
  });

  it("follows a name from the MCP Registry", async () => {
    const listings = new McpRegistryStandIn();
    listings.publish("io.github.acme/notes", { artefacts: ["npm:notes-mcp"] });
    const { run } = await withNpm(listings);
    expect((await run(["precheck", "io.github.acme/notes", "--json"])).json.report.id).toBe("npm:notes-mcp");
  });

  it("uses the npm registry of the user, and never that of a project", async () => {
    const { run, write, address, project } = await withNpm();
    write("home/.npmrc", `registry=${address}`);
    write("project/.npmrc", "registry=http://127.0.0.1:9");
    const underNpx = { npm_config_registry: "http://127.0.0.1:9", npm_config_local_prefix: project };
    const { json } = await run(["precheck", "notes-mcp", "--json"], { env: { POLICYLAYER_NPM_URL: "", ...underNpx } });
    expect(json.report).toMatchObject(JUDGED);
  });
});
