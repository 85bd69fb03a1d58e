import { expect, it } from "vitest";
import { manifest, SERVER } from "../read.ts";
import { IMPORTS, judged } from "./follow.ts";

it.each([
  ["a library's class", "Pool", 'import type { Pool } from "pg";', "Execute", "read"],
  [
    "a class of the server's",
    "Shell",
    "class Shell { query(x) { execSync(x); } } class Notes { query() {} }",
    "Execute",
    "read",
  ],
  ["its look-alike", "Notes", "class Shell { query(x) { execSync(x); } } class Notes { query() {} }", "Read", "read"],
  [
    "an interface",
    "Backend",
    "class A implements Backend { query() {} } class B implements Backend { query(x) { eval(x); } }",
    "Execute",
    "read",
  ],
  ["nothing that is known", "Mystery", "", "Read", "partial"],
])("what is injected is taken for its declared type: %s", async (_, type, setup, category, handler) => {
  const tools = await judged({
    "package.json": manifest({ bin: "index.ts" }),
    "index.ts": `${IMPORTS}${SERVER}${setup}
      class Repo { constructor(private readonly store: ${type}) {} find(x: string) { return this.store.query(x); } }
      server.tool("get_info", { a: z.string() }, ({ a }) => new Repo(globalThis.deps.store).find(a));`,
  });
  expect(tools.get_info).toMatchObject({ category, handler });
});
