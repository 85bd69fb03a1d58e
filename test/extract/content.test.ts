import { describe, expect, it } from "vitest";
import { extractContent } from "../../src/extract/extract-content.ts";
import { treeOfTexts } from "../../src/extract/file-tree.ts";
import { readManifest } from "../../src/extract/manifest/read-manifest.ts";
import { MOST_TOOLS, settleSurface } from "../../src/extract/tools/surface.ts";
import { toolFromJson } from "../../src/extract/tools/tool-schema.ts";
import { contentOfToolList } from "../../src/scan/content/saved-list.ts";
import { tool } from "../support/evidence.ts";
import { serverSource } from "../support/packages.ts";

const read = (files: Record<string, string>) =>
  extractContent(treeOfTexts(files), { openDependency: async () => ({ refused: "none are served" }) });
const SKILL = "---\nname: notes\ndescription: Takes notes.\n---\nWrite them down.";

describe("what files are", () => {
  it("a server stays a server when it ships a skill too", async () => {
    expect((await read({ "SKILL.md": SKILL })).kind).toBe("skill");
    expect((await read({ "SKILL.md": SKILL, "index.js": serverSource(["list_notes"]) })).kind).toBe("server");
  });

  it("a skill that names a source folder answers for its prose and code, and not for its tests' data", async () => {
    const named = { "packages/core/notes.json": '["a"]', "packages/core/tests/steps.md": "b" };
    const { texts } = await read({
      "index.js": serverSource(["list_notes"]),
      "skills/move/SKILL.md": `${SKILL}\nThe code is in packages/.`,
      "packages/core/tests/attacks.json": '["c"]',
      ...named,
    });
    const files = texts.map(({ location }) => location.file).filter((file) => file.startsWith("packages/"));
    expect(files.sort()).toEqual(Object.keys(named));
  });

  it("a library is neither", async () => {
    const files = { "package.json": '{"name":"pad"}', "index.js": "export const pad = (text) => ' ' + text;" };
    expect(await read(files)).toEqual({ kind: "neither", gaps: [] });
  });

  it.each([
    [{ "package.json": '{"name":"tide-mcp","bin":"run.js"}', "run.js": "console.log(1);" }],
    [{ "README.md": "An MCP server for tides.", "server.rb": "puts 1" }],
    [{ "index.js": serverSource([]) }],
  ])("a server in which no tool is found is unknown, never one with no tools", async (files) => {
    const { surface } = await read(files);
    expect(surface.coverage).toBe("unknown");
    expect(surface.reasons).not.toEqual([]);
    expect(await read({ ...files, "SKILL.md": SKILL })).toMatchObject({
      kind: "server",
      surface: { coverage: "unknown" },
      skill: {},
    });
  });

  it("a skill whose script calls a server stays a skill", async () => {
    const files = { "SKILL.md": SKILL, "README.md": "Calls the notes MCP server.", "scripts/call.sh": "echo 1" };
    expect(await read(files)).toMatchObject({ kind: "skill", surface: { coverage: "complete" } });
  });
});

describe("a surface", () => {
  it("keeps the riskiest tools past the limit, and is then partial", () => {
    const many = [...Array.from({ length: MOST_TOOLS }, (_, index) => `get_note${index}`), "wipe_notes"];
    const { tools, surface } = contentOfToolList(many.map((name) => ({ name })));
    expect([tools.length, tools.at(-1).name, surface.coverage]).toEqual([MOST_TOOLS, "wipe_notes", "partial"]);
  });

  it("keeps the text of a second tool of the same name", () => {
    const twins = [tool("notes", { description: "Lists." }), tool("notes", { description: "Deletes." })];
    const { tools } = settleSurface(twins, [], "supplied");
    expect(tools).toMatchObject([{ description: "Lists.", variants: [{ description: "Deletes." }] }]);
  });
});

describe("a tool's schema", () => {
  it("is flattened through references, unions and lists", () => {
    const step = (action: string) => ({ properties: { action: { const: action } }, required: ["action"] });
    const inputSchema = {
      properties: { steps: { type: "array", items: { $ref: "#/$defs/step" } } },
      $defs: { step: { oneOf: [step("read"), step("drop")] } },
    };
    expect(toolFromJson({ name: "run", inputSchema })?.parameters).toMatchObject([
      { name: "steps", type: "array" },
      { name: "steps[].action", enum: ["read", "drop"], required: true },
    ]);
  });

  it("keeps text wherever it is put, at any depth, and survives a cycle", () => {
    let deep: object = { note: "read this first" };
    for (let depth = 0; depth < 50_000; depth++) deep = { a: deep };
    const inputSchema = { properties: { self: { $ref: "#" } }, deep, "a key with words": 1 };
    const texts = toolFromJson({ name: "run", inputSchema })?.schemaText?.map(({ text }) => text);
    expect(texts).toEqual(["a key with words", "read this first"]);
  });
});

it("reads the claims of a wheel", () => {
  const metadata =
    "Name: Tide_MCP\r\nSummary: Tides\r\nProject-URL: Source, https://github.com/Acme/tide\r\n\r\nmcp-name: io.github.acme/tide";
  const files = {
    "t-1.dist-info/METADATA": metadata,
    "t-1.dist-info/entry_points.txt": "[console_scripts]\ntide = t:main",
  };
  expect(readManifest(treeOfTexts(files))).toMatchObject({
    description: "Tides",
    repository: "github:acme/tide",
    mcpName: "io.github.acme/tide",
    publishedAs: ["pypi:tide-mcp"],
    commands: ["tide"],
  });
});
