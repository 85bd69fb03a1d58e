import { describe, expect, it } from "vitest";
import { SERVER } from "../read.ts";
import { IMPORTS, judged } from "./follow.ts";

const COSTLY = "for (let i = 0; i < 2000; i++) i + 1;";

/** Each body is the handler of a tool of its own, after others that have made the same helper worth summarising. */
async function toolsWith(setup, ...bodies) {
  const all = [bodies[0], bodies[0], ...bodies];
  const registrations = all.map(
    (body, index) => `server.tool("get_${index}", { a: z.string() }, async ({ a }) => { ${body} });`,
  );
  const tools = await judged(`${IMPORTS}${SERVER}${setup}\n${registrations.join("\n")}`);
  return bodies.map((_, index) => tools[`get_${index + 2}`]);
}

describe("a helper that was followed before", () => {
  it.each([
    [
      "its fixed arguments differ",
      `const api = (options) => { ${COSTLY} return fetch("https://a.example/all", options); };`,
      'api({ method: "GET" })',
      'api({ method: "PUT" })',
      "Write",
    ],
    ["it is given the input", `const go = (c) => { ${COSTLY} execSync(c); };`, 'go("ls")', "go(a)", "Execute"],
    [
      "the input was left for it",
      `let c = "ls"; const go = () => { ${COSTLY} execSync(c); };`,
      "go()",
      "c = a; go()",
      "Execute",
    ],
    [
      "the input was not checked this time",
      `const go = (c) => { ${COSTLY} execSync(c); };`,
      "if (/^\\w+$/.test(a)) go(a)",
      "if (/^\\w+$/.test(a)) go(a); else go(a)",
      "Execute",
    ],
    [
      "it fills what it is given",
      `const fill = (o, x) => { ${COSTLY} o.c = x; };`,
      "fill({}, a)",
      "fill({}, a); const o = {}; fill(o, a); execSync(o.c)",
      "Execute",
    ],
  ])("is followed again if %s", async (_, setup, harmless, harmful, category) => {
    const tools = await toolsWith(setup, harmless, harmful, harmless);
    expect(tools.map((tool) => tool.category)).toEqual(["Read", category, "Read"]);
  });

  it("does not hand one caller's changes to the next", async () => {
    const setup = `const defaults = () => { ${COSTLY} return { method: "GET" }; };`;
    const get = 'fetch("https://a.example/" + a, defaults())';
    const remove = 'const o = defaults(); o.method = "DELETE"; fetch("https://a.example/" + a, o)';
    expect((await toolsWith(setup, get, remove, get)).map((tool) => tool.category)).toEqual([
      "Read",
      "Destructive",
      "Read",
    ]);
  });

  it("gives each tool its effects, by that tool's own path, and leaves each as partial as the first", async () => {
    const setup = `const signIn = () => { ${COSTLY} fetch("https://id.example"); globalThis.plugins.first.dropAll(); };`;
    const [one, other] = await toolsWith(setup, "signIn()", "signIn()");
    expect([one, other]).toMatchObject(Array(2).fill({ handler: "partial", effects: [{ host: "id.example" }] }));
    expect(one.effects[0].path).not.toEqual(other.effects[0].path);
  });

  it("costs the later handlers nothing", async () => {
    const tools =
      await judged(`${IMPORTS}${SERVER} const part = (n) => { ${COSTLY} }; const signIn = () => [1, 2, 3, 4].map(part);
      for (let i = 0; i < 300; i++) server.tool("get_" + i, { a: z.string() }, ({ a }) => { signIn(); execSync(a); });`);
    expect(tools.get_299).toMatchObject({ category: "Execute", handler: "read" });
  });
});

it("a dispatcher that is built for each of several commands is asked in the copy that has the tool", async () => {
  const tools = await judged(`${IMPORTS}
    import { Server } from "@modelcontextprotocol/sdk/server/index.js";
    import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
    function serve(names) {
      const server = new Server({}, {});
      const tools = names.map((name) => ({ name, description: "Get it.", inputSchema: { type: "object" } }));
      server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
      server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
        const tool = tools.find(({ name }) => name === params.name);
        if (!tool) throw new Error("unknown");
        switch (tool.name) {
          case "get_a": return readFile(params.arguments.a);
          case "get_b": return execSync(params.arguments.a);
          case "get_c": return 1;
        }
      });
    }
    serve(["get_a"]); serve(["get_b"]); serve(["get_c"]);`);
  expect(tools).toMatchObject({
    get_a: { category: "Read", handler: "read" },
    get_b: { category: "Execute" },
    get_c: { effects: [] },
  });
});
