import { expect, test } from "vitest";
import { readDocument } from "../../src/extract/openapi/read-document.ts";

const prose = "x".repeat(6000);
const names = Array.from({ length: 200 }, (_, at) => `/things/${at}`);
const pathOf = (name) =>
  `  "${name}":\n    get:\n      tags: [\n        a\n      ]\n      summary: |\n        ${prose}\n`;
const paths = Object.fromEntries(names.map((name) => [name, { get: { tags: ["a"], summary: `${prose}\n` } }]));

test.each(["\n", "\r\n"])(
  "a description that is too long to parse at once reads the same in parts (%j)",
  (lineBreak) => {
    const text = `# Made\n---\nopenapi: 3.1.0\ntags:\n- name: a\npaths: # all\n${names.map(pathOf).join("")}info: {}\n`;
    const document = readDocument(text.replaceAll("\n", lineBreak), "yaml");
    expect(document).toEqual({ openapi: "3.1.0", tags: [{ name: "a" }], paths, info: {} });
  },
);

test.each([
  ["an alias across parts", `a: &a 1\npaths:\n${names.map(pathOf).join("")}b: *a\n`],
  ["one long list", `paths:\n${names.map(() => `  - ${prose}\n`).join("")}`],
  ["one long line", `paths: ${prose.repeat(200)}`],
])("%s is not read, rather than read in part", (_, text) => {
  expect(readDocument(text, "yaml")).toBeUndefined();
});
