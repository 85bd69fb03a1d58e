import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitChanges } from "../../../src/clients/edit/commit.ts";
import { planChange, priorStructureAt } from "../../../src/clients/edit/plan.ts";
import { scratchMachine } from "../../support/cli.ts";

const ADD = { action: "add", path: ["deny"], items: ["é"] } as const;
const plan = (file, ...edits) => planChange({ file, format: "json" }, edits);
const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16 LE", (text) => utf16(`\uFEFF${text}`)],
  ["UTF-16 BE", (text) => utf16(`\uFEFF${text}`).swap16()],
  ["UTF-16 without a mark", utf16],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("keeps %s", async (_, encode) => {
  const { write, state } = scratchMachine();
  const file = write("home/a.json", encode('// café\r\n{"deny": ["a"]}\r\n'));
  await commitChanges([await plan(file, ADD)], state);
  expect(readFileSync(file)).toEqual(encode('// café\r\n{"deny": ["a", "\\u00e9"]}\r\n'));
});

test("writes through a link, keeps the mode, and leaves only a private backup", async () => {
  const { write, state, home, project } = scratchMachine();
  const real = write("home/real.json", "{}");
  chmodSync(real, 0o664);
  symlinkSync(real, join(project, "link.json"));
  const [{ backup }] = await commitChanges([await plan(join(project, "link.json"), ADD)], state);
  expect(lstatSync(join(project, "link.json")).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(real, "utf8"))).toEqual({ deny: ["é"] });
  expect([real, backup, state].map((path) => statSync(path).mode & 0o777)).toEqual([0o664, 0o600, 0o700]);
  expect(readFileSync(backup, "utf8")).toBe("{}");
  expect([...readdirSync(home), ...readdirSync(project)]).toEqual(["real.json", "link.json"]);
});

test("keeps a hard link whole, as the file grows and shrinks", async () => {
  const { write, state, project } = scratchMachine();
  const [file, twin] = [write("home/a.json", '{"deny": ["a"]}'), join(project, "twin.json")];
  linkSync(file, twin);
  await commitChanges([await plan(file, ADD)], state);
  expect(JSON.parse(readFileSync(twin, "utf8"))).toEqual({ deny: ["a", "é"] });
  await commitChanges([await plan(file, { ...ADD, action: "remove" })], state);
  expect([readFileSync(twin, "utf8"), statSync(file).nlink]).toEqual(['{"deny": ["a"]}', 2]);
});

test("creates what a dangling link points at, and deletes it when the addition is undone", async () => {
  const { state, home } = scratchMachine();
  const file = join(home, "link.json");
  symlinkSync("dotfiles/real.json", file);
  const footing = await priorStructureAt({ file, format: "json" }, ["deny"]);
  await commitChanges([await plan(file, ADD)], state);
  expect(existsSync(join(home, "dotfiles/real.json"))).toBe(true);
  await commitChanges([await plan(file, { ...ADD, action: "remove", footing })], state);
  expect(readdirSync(join(home, "dotfiles"))).toEqual([]);
});

test("changes no file when one of them changed meanwhile", async () => {
  const { write, state } = scratchMachine();
  const files = [write("home/a.json", "{}"), write("home/b.json", "{}")];
  const changes = await Promise.all(files.map((file) => plan(file, ADD)));
  write("home/b.json", '{"new": 1}');
  await expect(commitChanges(changes, state)).rejects.toMatchObject({ code: "changed" });
  expect(files.map((file) => readFileSync(file, "utf8"))).toEqual(["{}", '{"new": 1}']);
});

test("names the line of a file that does not parse, and quotes nothing", async () => {
  const file = scratchMachine().write("home/a.json", '{\n"token": hunter2}');
  await expect(plan(file, ADD)).rejects.toThrow(
    `${file} was left alone. It is not valid JSON: something is not in straight double quotes (line 2).`,
  );
});

test("a diff shows no value from the file, even from one long line", async () => {
  const file = scratchMachine().write("home/a.json", '{"a":"hunter2","deny":["hunter2"],"b":{"c":"hunter2"}}');
  const { diff } = await plan(file, ADD, { action: "set", path: ["a"], value: 1 }, { action: "delete", path: ["b"] });
  expect(diff).toEqual([
    "@@ deny, line 1 @@",
    '+ "\\u00e9"',
    "@@ top level, line 1 @@",
    '- "a": …',
    '+ "a": 1',
    '- "b": …',
  ]);
});
