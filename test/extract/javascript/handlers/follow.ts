import { describe, expect, it } from "vitest";
import { judgeContent } from "../../../../src/rules/tools/judge-tools.ts";
import { read, SERVER } from "../read.ts";

export const IMPORTS = `
  import { exec, execFile, execFileSync, execSync, spawn } from "node:child_process";
  import fs from "node:fs";
  import { readFile, rm, unlink, writeFile } from "node:fs/promises";
  import https from "node:https";
  import os from "node:os";
  import path from "node:path";
  import { promisify } from "node:util";
  import vm from "node:vm";
`;
export const PG = `import pg from "pg"; const pool = new pg.Pool();`;
const SCHEMA =
  "{ a: z.string(), b: z.string(), n: z.number(), list: z.array(z.string())," +
  ` mode: z.enum(["GET", "DELETE"]), id: z.string().regex(/^\\w+$/) }`;

/** Each tool as it was read, with its category and findings, by name. */
export async function judged(files) {
  const { tools } = await read(files);
  const judgement = judgeContent({ kind: "server", tools, texts: [], manifest: {}, code: null });
  return Object.fromEntries(
    judgement.tools.map((tool) => [
      tool.name,
      {
        ...tools.find(({ name }) => name === tool.name),
        ...tool,
        findings: judgement.findings.filter((each) => each.tool === tool.name),
      },
    ]),
  );
}

/** A tool that says it only reads, and whose handler has this body. */
export async function toolWith(body, setup = "", files = {}) {
  const registration = `server.registerTool("get_info", { description: "Get information.", inputSchema: ${SCHEMA} },
    async (args) => { const { a, b, n, list, mode, id } = args; ${body} });`;
  return (await judged({ "index.js": `${IMPORTS}${SERVER}${setup}\n${registration}`, ...files })).get_info;
}

/** By the category that each should give: a handler's body, and what stands before it in its file. */
export function describeCases(table) {
  describe.each(Object.entries(table))("a tool that claims to read is %s", (category, cases) => {
    it.each(cases.map(([body, setup]) => [body, setup]))("with %s", async (body, setup) => {
      expect(await toolWith(body, setup)).toMatchObject({ category, handler: "read" });
    });
  });
}
