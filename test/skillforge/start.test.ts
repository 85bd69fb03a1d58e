import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judge } from "../../src/rules/judge.ts";
import { toName } from "../../src/skillforge/evaluate/evaluator.ts";
import { startOf } from "../../src/skillforge/evaluate/start-method.ts";
import { pathFault } from "../../src/skillforge/store/file-set.ts";
import { NAME } from "../../src/skillforge/store/records.ts";
import { evidenceOf, NOW, tool } from "../support/evidence.ts";

const COMMIT = "a".repeat(40);

function start(id: string, version: string | null, commands = ["notes"], file = "index.js") {
  const evidence = evidenceOf([tool("list", { location: { file } })], { id, version, digest: `git-${COMMIT}` });
  return startOf(judge(evidence, { checkedAt: NOW }), { commands });
}

test("each source is pinned in its runner's own way", () => {
  expect(start("npm:@acme/notes", "1.2.0-rc.1")).toMatchObject({ runner: "npx", spec: "@acme/notes@1.2.0-rc.1" });
  expect(start("pypi:notes", "0.6.2")).toMatchObject({ runner: "uvx", spec: "notes==0.6.2", command: "notes" });
  expect(start("local:notes", null, ["notes"], "server.py")).toEqual({ kind: "pack", runner: "uvx", command: "notes" });
  expect(start("github:acme/all/notes", "main", ["notes"], "server.py")).toMatchObject({
    spec: `git+https://github.com/acme/all@${COMMIT}#subdirectory=notes`,
  });
});

test.each([
  ["an endpoint", "remote:mcp.acme.com", null, ["notes"]],
  ["an image's tag", "oci:docker.io/mcp/notes", "1.0", ["notes"]],
  ["a version that is a tag", "npm:notes", "next", ["notes"]],
  ["a version that npm reads as a file", "npm:notes", "1.0.0-a.tgz", ["notes"]],
  ["a command that is a flag", "pypi:notes", "1.0", ["--with=evil"]],
  ["a command that a client would expand", "pypi:notes", "1.0", ["a$HOME"]],
  ["a choice of commands", "npm:notes", "1.0.0", ["one", "two"]],
  ["no command", "npm:notes", "1.0.0", []],
])("%s gets no launch line, and advice in its place", (_, id, version, commands) => {
  expect(start(id, version, commands)).toMatchObject({ kind: "none", advice: expect.stringContaining("add") });
});

test("no version or command becomes more than one plain word", () => {
  const text = fc.string({ unit: fc.constantFrom(..."1.0-a $;/{}\n%") });
  fc.assert(
    fc.property(fc.constantFrom("npm:notes", "pypi:notes"), text, text, (id, tail, command) => {
      const { spec = "a", command: own = "a" } = start(id, `1.0.0${tail}`, [`${command}x`]);
      expect(`${spec} ${own}`).toMatch(/^\w[\w.@=+-]* \w[\w.-]*$/);
    }),
  );
});

test("any text makes a plain name or none", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", size: "large" }), (text) => toName(text) === "" || NAME.test(toName(text))),
  );
});

test.each([
  ["../up"],
  ["/etc/x"],
  ["a\\..\\b"],
  ["c:x"],
  [".git/config"],
  [".GIT./config"],
  ["a\nb"],
  ["SKILL.md", "skill.md"],
])("%j is never written", (...paths) => {
  expect(pathFault(paths)).toBeDefined();
  expect(pathFault(["SKILL.md", ".gitignore", "docs/naïve notes.md"])).toBeUndefined();
});
