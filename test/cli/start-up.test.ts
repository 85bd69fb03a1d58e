import { execFile } from "node:child_process";
import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { BIN, scratchMachine } from "../support/cli.ts";

function installedCopy() {
  const machine = scratchMachine();
  const root = join(machine.root, "package");
  for (const name of ["bin", "dist", "package.json"])
    cpSync(join(BIN, "../..", name), join(root, name), { recursive: true });
  machine.write(
    "project/.mcp.json",
    JSON.stringify({ mcpServers: { files: { command: "npx", args: ["@acme/files"] } } }),
  );
  const args = [join(root, "bin/policylayer.js"), "stack", "--list"];
  const list = () => promisify(execFile)(process.execPath, args, { cwd: machine.project, env: machine.env });
  return { cache: join(root, ".cache"), dist: join(root, "dist"), list };
}

test("a run leaves bytecode that the next uses, and a damaged file is replaced", async () => {
  const { cache, list } = installedCopy();
  const first = await list();
  const [file] = readdirSync(cache, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  const { ino } = statSync(file);
  expect(first.stdout).toContain("npm:@acme/files");
  expect([await list(), statSync(file).ino]).toEqual([first, ino]);

  writeFileSync(file, "damaged");
  expect(await list()).toEqual(first);
  expect(statSync(file).size).toBeGreaterThan(1000);
});

test("the CLI runs, and says nothing of it, where the cache cannot be written", async () => {
  const { cache, list } = installedCopy();
  writeFileSync(cache, "a file in the folder's place");
  expect(await list()).toEqual({ stdout: expect.stringContaining("npm:@acme/files"), stderr: "" });
});

test("stack loads none of Node's slow modules that it does not call", async () => {
  const machine = scratchMachine({ NODE_OPTIONS: "" });
  const report = 'process.on("exit", () => console.error(process.moduleLoadList.join()));';
  machine.write("project/report.cjs", report);
  const args = ["--require", "./report.cjs", BIN, "stack", "--list"];
  const { stderr } = await promisify(execFile)(process.execPath, args, { cwd: machine.project, env: machine.env });
  expect(stderr.split(",")).toContain("NativeModule http");
  expect(stderr.split(",")).not.toContain("NativeModule crypto");
  expect(stderr.split(",")).not.toContain("NativeModule child_process");
});

test("an install with files missing says that it did not run", async () => {
  const { dist, list } = installedCopy();
  for (const name of readdirSync(dist)) if (/^(stack|report-error)-/.test(name)) rmSync(join(dist, name));
  await expect(list()).rejects.toMatchObject({ code: 3, stderr: expect.stringContaining("did not run") });
});
