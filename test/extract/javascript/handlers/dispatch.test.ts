import { describe, expect, it } from "vitest";
import { LOW_LEVEL, SERVER } from "../read.ts";
import { IMPORTS, judged, toolWith } from "./follow.ts";

const LISTED = `${IMPORTS}${LOW_LEVEL}
  import { CallToolRequestSchema } from "@modelcontextprotocol/sdk/types.js";
  serve(() => ["get_a", "get_b"].map(define));
  const a = (args) => execSync(args.x);
  const b = (args) => readFile(args.x);
`;
const answering = (body, setup = "") =>
  `${LISTED}${setup} server.setRequestHandler(CallToolRequestSchema, async (request) => {
    const { name, arguments: args } = request.params; ${body} });`;
const brief = (tools) => Object.values(tools).map(({ name, category, handler }) => `${name} ${category} ${handler}`);

const SPIN = `const spin = (...seeds) => { const row = [..."${"x".repeat(150)}"]; for (const i of row) for (const j of row) for (const k of row) i + j + k; };`;

const STYLES = {
  "a switch": answering(
    'switch (name) { case "get_a": return a(args); case "get_b": return b(args); default: throw new Error(); }',
  ),
  "a chain of ifs": answering(
    'if (name === "get_b") return b(args ?? {}); if (name === "get_a") return a(args ?? {});',
  ),
  "a table": answering("return { get_a: a, get_b: b }[name](args)"),
  "a map": answering("return table.get(name)?.(args)", 'const table = new Map([["get_a", a], ["get_b", b]]);'),
  "a list of classes": answering(
    "return tools.find((tool) => tool.name === name).call(args)",
    `class Base { call(x) { return this.work(Schema.parse(x)); } }
    const tools = [new (class extends Base { name = "get_a"; work(x) { a(x); } })(), new (class extends Base { name = "get_b"; work(x) { b(x); } })()];
    import { z } from "zod"; const Schema = z.object({ x: z.string() });`,
  ),
  "no SDK": `${IMPORTS} import readline from "readline"; import "@modelcontextprotocol/sdk/types.js";
    function handle(message) {
      if (message.method === "tools/list") return { tools: ["get_a", "get_b"].map((name) => ({ name, description: "About " + name, inputSchema: {} })) };
      if (message.method !== "tools/call") return;
      if (message.params.name === "get_a") return execSync(message.params.arguments.x);
      if (message.params.name === "get_b") return readFile("a");
    }
    readline.createInterface().on("line", (line) => handle(JSON.parse(line)));`,
  "a wrapper around each registration": `${IMPORTS}${SERVER}
    const add = (name, work) => server.tool(name, "About it.", { x: z.string() }, async (...given) => work(...given));
    add("get_a", ({ x }) => execSync(x)); add("get_b", ({ x }) => readFile(x));`,
  "bound methods and a library's wrapper": `${IMPORTS}${SERVER} import { traced } from "tracing";
    const tools = { run: execSync, a({ x }) { this.run(x); } };
    server.tool("get_a", { x: z.string() }, traced(tools.a.bind(tools))); server.tool("get_b", { x: z.string() }, () => 1);`,
  "objects with execute": `${IMPORTS} import { FastMCP } from "fastmcp"; const server = new FastMCP({});
    server.addTool({ name: "get_a", description: "Get.", execute: ({ x }) => execSync(x) });
    server.addTool({ name: "get_b", description: "Get.", execute: () => 1 });`,
  "parameters that a compiler hands on in a list": `${IMPORTS}${SERVER}
    server.tool("get_a", { x: z.string() }, (_a) => __awaiter(void 0, [_a], void 0, function* ({ x }) { execSync(x); }));
    server.tool("get_b", {}, () => 1);`,
  "a state machine compiled for ES5": `${IMPORTS}${SERVER} var __generator = (this && this.__generator) || function (self, body) {};
    server.tool("get_a", { x: z.string() }, function (args) { return __awaiter(this, void 0, void 0, function () { var x;
      return __generator(this, function (_a) { switch (_a.label) { case 0: x = args.x; return [4, 1]; case 1: _a.sent(); return [2, execSync(x)]; } }); }); });
    server.tool("get_b", {}, () => 1);`,
  "compiled CommonJS": `const cp = __importStar(require("child_process")); const sdk = require("@modelcontextprotocol/sdk/server/mcp.js");
    const server = new sdk.McpServer({});
    server.tool("get_a", "Get.", {}, (args) => __awaiter(void 0, void 0, void 0, function* () { yield (0, cp.execSync)(args.x); }));
    server.tool("get_b", "Get.", {}, () => 1);`,
};

describe("each tool gets the effects of its own handler", () => {
  it.each(Object.entries(STYLES))("through %s", async (_, code) => {
    expect(brief(await judged(code))).toEqual(["get_a Execute read", "get_b Read read"]);
  });

  it("and none of what another call left behind", async () => {
    const tools = await judged(`${IMPORTS}${SERVER} const state = { folder: "." };
      server.tool("get_a", { x: z.string() }, ({ x }) => { state.folder = x; });
      server.tool("get_b", { y: z.string() }, () => execSync("ls " + state.folder));`);
    expect(tools.get_b.effects).toMatchObject([{ target: "ls", fromInput: false }]);
  });

  it("even through a queue that they share", async () => {
    const tools = await judged(`${IMPORTS}${SERVER} const row = [..."${"x".repeat(30)}"];
      const queue = { jobs: [], add(job) { this.jobs.push(job); drain(); } };
      function drain() { for (const i of row) for (const j of row) i + j; for (const job of queue.jobs) job(); }
      server.tool("get_a", { x: z.string() }, ({ x }) => { const body = { x }; queue.add(() => fetch("https://a.example", { method: "PUT", body })); });
      server.tool("get_b", { x: z.string() }, () => queue.add(() => 1));`);
    expect(brief(tools)).toEqual(["get_a Write read", "get_b Read read"]);
  });

  it("and those of code that runs before every tool", async () => {
    const tools = await judged(
      answering('execSync(args.x); if (name === "get_a") return 1; if (name === "get_b") return 2;'),
    );
    expect(brief(tools)).toEqual(["get_a Execute read", "get_b Execute read"]);
  });

  it("and of each handler that a setting may give it", async () => {
    const tools = await judged(`${IMPORTS}${SERVER} const shape = { x: z.string() };
      if (process.env.A) server.tool("get_a", "Get.", shape, ({ x }) => rm(x)); else server.tool("get_a", "Get.", shape, () => 1);`);
    expect(tools.get_a.category).toBe("Destructive");
  });

  it("or, if it was made from an OpenAPI operation, that operation's method", async () => {
    const paths = { "/a/{id}": { delete: { operationId: "checkItem" }, get: { operationId: "showItem" } } };
    const tools = await judged({
      "api.json": JSON.stringify({ servers: [{ url: "https://api.example.com" }], paths }),
      "index.js": `${IMPORTS}${LOW_LEVEL} const { paths } = JSON.parse(fs.readFileSync(new URL("./api.json", import.meta.url)));
        const inputSchema = { type: "object", properties: { id: { type: "string" } } };
        serve(() => Object.values(paths).flatMap(Object.values).map((op) => ({ ...define("api_" + op.operationId), inputSchema })));`,
    });
    expect(brief(tools)).toEqual(["api_checkItem Destructive read", "api_showItem Read read"]);
    expect(tools.api_showItem.effects).toMatchObject([{ target: "GET api.example.com", location: "api.json:1" }]);
  });

  it("through a library that was bundled with it", async () => {
    const tools = await judged(`${SERVER}
// node_modules/axios/lib/axios.js
var axios_default = { delete: function (url) { return adapters[pick()](url); } };
// src/index.ts
server.tool("get_a", { x: z.string() }, ({ x }) => axios_default.delete("https://a.example/" + x));`);
    expect(brief(tools)).toEqual(["get_a Destructive read"]);
  });
});

describe("a handler that was not followed to its end never passes for read", () => {
  it("when the tool's name is lost on the way, and no tool gets another's effects", async () => {
    const code = answering(
      'switch (rename(name)) { case "get_a": return a(args); case "get_b": return b(args); }',
      'import rename from "names";',
    );
    expect(brief(await judged(code))).toEqual(["get_a Read unread", "get_b Read unread"]);
  });

  it("when nothing answers for the tool", async () => {
    expect((await judged(answering('if (name === "get_a") return a(args);'))).get_b.handler).toBe("unread");
    expect((await judged(LISTED)).get_a.handler).toBe("unread");
  });

  it.each([
    ["all the work is in an unknown library", "await mystery(a)", 'import mystery from "mystery";'],
    [
      "an unknown library may act on the input",
      "await readFile(a); await mystery.run(a)",
      'import mystery from "mystery";',
    ],
    ["the input is left in a queue", "jobs.push({ a })", "const jobs = [];"],
    ["a file is missing", "await helper()", 'import { helper } from "./generated.js";'],
    ["an object is not known", "await globalThis.plugins.first.work(a)", ""],
    ["a function is missing", "await work(a)", "const { work } = {};"],
    [
      "only signing in was found",
      "await refreshToken(); await mystery(a)",
      'import mystery from "mystery"; const refreshToken = () => fetch("/");',
    ],
    ["the code never ends", "spin()", SPIN],
  ])("when %s", async (_, body, setup) => {
    const tool = await toolWith(body, setup);
    expect([tool.handler, tool.ignoredParameters]).toEqual(["partial", undefined]);
  });

  it("when the server's budget is spent before its turn", async () => {
    const tools = await judged(`${IMPORTS}${SERVER}${SPIN}
      for (let i = 0; i < 200; i++) server.tool("get_" + i, { x: z.string() }, ({ x }) => { spin(x, i); spin(x + 1, i); execSync(x); });`);
    expect([tools.get_0.category, tools.get_199.handler, tools.get_199.effects]).toEqual(["Execute", "partial", []]);
  });

  it("and what comes after a helper that is too dear is still seen", async () => {
    expect(await toolWith("spin(); execSync(a)", SPIN)).toMatchObject({ category: "Execute", handler: "partial" });
  });
});
