import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDocument, valueAt } from "../../../src/clients/documents/document.ts";
import { editText } from "../../../src/clients/edit/edit-text.ts";
import { layoutOf } from "../../../src/clients/edit/layout.ts";

const edited = async (text, format, ...edits) => (await editText(text, format, edits)).text;
const footingIn = async (text, format, path) => (await layoutOf(text, format)).priorStructureAt(path);
const add = (path, ...items) => ({ action: "add", path, items });
const set = (path, value) => ({ action: "set", path, value });

describe("JSON", () => {
  test.each([
    ["after a comment", '{\n\t"deny": [\n\t\t"a" // why\n\t]\n}', '{\n\t"deny": [\n\t\t"a", // why\n\t\t"x"\n\t]\n}'],
    ["a trailing comma", '{"deny": [\r\n  "a",\r\n]}', '{"deny": [\r\n  "a",\r\n  "x",\r\n]}'],
    ["a list on one line", '{\n  "deny": ["a"]\n}', '{\n  "deny": ["a", "x"]\n}'],
    ["an empty list", '{\n    "deny": []\n}', '{\n    "deny": [\n        "x"\n    ]\n}'],
    ["a minified file", '{"a":1}', '{"a":1,"deny":["x"]}'],
    ["an empty file", "", '{\n  "deny": [\n    "x"\n  ]\n}\n'],
    ["only comments", "// mine", '// mine\n{\n  "deny": [\n    "x"\n  ]\n}'],
    ["the later of two equal keys", '{"deny":[],"deny":["a"]}', '{"deny":[],"deny":["a","x"]}'],
  ])("follows the layout: %s", async (_, before, after) => {
    expect(await edited(before, "json", add(["deny"], "x"))).toBe(after);
  });

  test("keeps a comment beside what it removes", async () => {
    const text = '{"deny": [\n  "a", // one\n  "b" // two\n]}';
    const removal = { action: "remove", path: ["deny"], items: ["b"] };
    expect(await edited(text, "json", removal)).toBe('{"deny": [\n  "a" // one\n  // two\n]}');
  });

  test("refuses a value of another shape without quoting it", async () => {
    await expect(edited('{"deny": "hunter2"}', "json", add(["deny"], "x"))).rejects.toThrow(
      /^Its deny is not a list.$/,
    );
    await expect(edited('{"a": null}', "json", add(["a", "b"], "x"))).rejects.toThrow("Its a is not a table");
  });

  test("passes over deep nesting and long strings", async () => {
    const text = `{"a":${"[".repeat(2000)}${"]".repeat(2000)},"b":"${'\\"'.repeat(1_000_000)}"}`;
    expect(await edited(text, "json", set(["c"], 1))).toBe(`${text.slice(0, -1)},"c":1}`);
  });
});

describe("TOML", () => {
  test.each([
    ["a table", '[s.a]\nc = "x" # why\n\n# next\n[s.b]\n', '[s.a]\nc = "x" # why\noff = ["t"]\n\n# next\n[s.b]\n'],
    ["an inline table", '[s]\na = { c = "x" }\n', '[s]\na = { c = "x", off = ["t"] }\n'],
    ["dotted keys", 's.a.c = "x"\nz = 1\n', 's.a.c = "x"\ns.a.off = ["t"]\nz = 1\n'],
    ["dotted keys in an inline table", 's = { a.c = "x" }', 's = { a.c = "x", a.off = ["t"] }'],
    ["a quoted header", '[ s . "a" ]\r\n  c = 1\r\n', '[ s . "a" ]\r\n  c = 1\r\n  off = ["t"]\r\n'],
    ["an implied table", "[s.a.env]\nK = 1\n", '[s.a.env]\nK = 1\n\n[s.a]\noff = ["t"]\n'],
    ["a header in a string", 'n = """\n[s.a]\n""""\n[s.a]', 'n = """\n[s.a]\n""""\n[s.a]\noff = ["t"]'],
  ])("adds to %s", async (_, before, after) => {
    expect(await edited(before, "toml", add(["s", "a", "off"], "t"))).toBe(after);
  });

  test("gives a new server a header, and deletes one with its subtables", async () => {
    const text = await edited("x = 1\n", "toml", set(["s", "a.b"], { command: "npx", env: { K: "v" } }));
    expect(text).toBe('x = 1\n\n[s."a.b"]\ncommand = "npx"\nenv = { K = "v" }\n');
    const deletion = { action: "delete", path: ["s", "a"] };
    expect(await edited("[s.a]\nc = 1\n[s.b]\n\n[s.a.env]\nK = 1\n", "toml", deletion)).toBe("[s.b]\n");
  });
});

describe("YAML", () => {
  test.each([
    ["a block", "s:\n  a:\n    c: x # why\n\n  b: 1\n", 's:\n  a:\n    c: x # why\n    off:\n      - "t"\n\n  b: 1\n'],
    ["a list at its key's indent", "s:\n  a:\n    off:\n    - u\n", 's:\n  a:\n    off:\n    - u\n    - "t"\n'],
    ["a flow list", "s:\r\n  a:\r\n    off: [-y]\r\n", 's:\r\n  a:\r\n    off: [-y, "t"]\r\n'],
    ["an empty flow list", "s: {a: {off: []}}", 's: {a: {off: ["t"]}}'],
    [
      "a block after a long text",
      "s:\n  a:\n    c: |\n      it's\nz: 1",
      's:\n  a:\n    c: |\n      it\'s\n    off:\n      - "t"\nz: 1',
    ],
    ["an empty file", "", 's:\n  a:\n    off:\n      - "t"\n'],
  ])("adds to %s, and gives its bytes back", async (_, before, after) => {
    const path = ["s", "a", "off"];
    expect(await edited(before, "yaml", add(path, "t"))).toBe(after);
    const footing = await footingIn(before, "yaml", path);
    expect(await edited(after, "yaml", { action: "remove", path, items: ["t"], footing })).toBe(before);
  });

  test("refuses to change a value that an alias shares", async () => {
    await expect(edited("a: &x\n  - u\nb: *x\n", "yaml", add(["a"], "t"))).rejects.toThrow("without changing more");
  });
});

describe.each([
  ["json", '{"s": {"command": "n\\u0070x", "args": [\n  "-y", // yes\n  "K=hunter2 tides"\n]}}'],
  ["json5", "{s: {command: 'npx', args: ['-y', 'K=hunter2 tides',],},}"],
  ["toml", "[s]\ncommand = 'npx' # c\nargs = [ '-y', 'K=hunter2 tides' ]\n"],
  ["yaml", "s:\n  command:   npx # c\n  args:\n  - -y\n  - 'K=hunter2 tides'\n"],
])("a launch line in %s", (format, text) => {
  test("is pinned and wrapped in one go, and gets its bytes back", async () => {
    const [command, args] = [
      ["s", "command"],
      ["s", "args"],
    ];
    const pin = { action: "replace", path: [...args, 1], from: "tides", to: "tides@1.0.0" };
    const wrap = { ...add(args, "guard", "-y", "npx"), first: true };
    const wrapped = await edited(text, format, pin, set(command, "node"), wrap);
    expect((await parseDocument(wrapped, format)).value.s).toEqual({
      command: "node",
      args: ["guard", "-y", "npx", "-y", "K=hunter2 tides@1.0.0"],
    });
    const source = (await layoutOf(text, format)).sourceAt(command);
    const undo = [
      { ...wrap, action: "remove" },
      { ...set(command, "npx"), source },
      { ...pin, from: pin.to, to: pin.from },
    ];
    expect(await edited(wrapped, format, ...undo)).toBe(text);
  });
});

test.each([
  ["json", '{\n  "a": 1\n}', '"x",', '"x", // mine'],
  ["toml", "a = 1\n", '"x", ', '"x", # mine\n'],
  ["yaml", "a: 1\n", '"x"', '"x" # mine'],
])("in %s, a comment inside a list that we made outlives the list", async (format, text, before, after) => {
  const path = ["p", "deny"];
  const commented = (await edited(text, format, add(path, "x", "y"))).replace(before, after);
  const footing = await footingIn(text, format, path);
  const rest = await edited(commented, format, { action: "remove", path, items: ["x", "y"], footing });
  expect(rest).toContain(" mine");
  expect((await parseDocument(rest, format)).value).toEqual({ a: 1 });
});

const name = fc.oneof(
  fc.string({ unit: "binary", maxLength: 12 }),
  fc.constantFrom("__proto__", '"]\n[x]\ny="', "*/", "'''", "\\", "$&", "\u2028", "a.b"),
);
const key = fc.constantFrom("a", "b", "c");

function untidyJson(quotes) {
  const gap = fc.constantFrom("", "", " ", "\n", "\n  ", "\r\n\t", " // ], \n", " /* {, */ ", "  \n\n ");
  const padded = (inner) => fc.tuple(gap, inner, gap).map((parts) => parts.join(""));
  const wrap = (open, close, members) =>
    fc
      .tuple(members, fc.boolean(), gap)
      .map(([all, comma, end]) => `${open}${all.join(",")}${comma && all.length ? "," : ""}${end}${close}`);
  const { table } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.constantFrom("1.5", '"//]"', "true"), tie("list"), tie("table")),
    list: wrap("[", "]", fc.array(padded(fc.constantFrom('"kept"', '"\\"}"', "[]")), { maxLength: 3 })),
    table: wrap(
      "{",
      "}",
      fc.array(
        padded(fc.tuple(key, fc.constantFrom(...quotes), tie("value")).map(([k, q, v]) => `${q}${k}${q}: ${v}`)),
        { maxLength: 3 },
      ),
    ),
  }));
  return fc.oneof({ arbitrary: padded(table), weight: 9 }, gap);
}

const untidyToml = fc
  .tuple(
    fc.array(
      fc.oneof(
        fc.constantFrom("", "# [a]", "  ", "[a]", "[a.b] # x", "  [ 'a'.\"c\" ]", "[a.b.c]", "[b]", "[[z]]"),
        fc
          .tuple(
            fc.constantFrom("a", "b", "  c", "a.b", "b . c", "d"),
            fc.constantFrom(
              "[]",
              "[ ]",
              '["kept",]',
              '[\n "kept" # ]\n]',
              "[\n]",
              "{}",
              "{ b = [], d.e = 1.5 }",
              "{ b.d = 1 }",
              "1979-05-27 07:32:00Z",
              "'''\n[b]\\'''",
            ),
            fc.constantFrom("", " ", " # note"),
          )
          .map(([k, value, end]) => `${k} = ${value}${end}`),
      ),
      { maxLength: 6 },
    ),
    fc.constantFrom("\n", "\r\n"),
  )
  .map(([lines, lineBreak]) => lines.join("\n").replaceAll("\n", lineBreak));

describe.each([
  ["json", untidyJson(['"'])],
  ["json5", untidyJson(['"', "'", ""])],
  ["toml", untidyToml],
])("any untidy %s", (format, documents) => {
  const paths = fc.array(key, { minLength: 1, maxLength: 3 });
  const isTable = (value) =>
    value === undefined || (typeof value === "object" && !Array.isArray(value) && !value.toJSON);
  async function holderOf(text, path) {
    const document = await parseDocument(text, format).catch(() => undefined);
    fc.pre(!!document && path.every((_, at) => isTable(valueAt(document.value, path.slice(0, at)))));
    return valueAt(document.value, path);
  }

  test("takes any names into a list, once, and gives its bytes back", () =>
    fc.assert(
      fc.asyncProperty(
        documents,
        paths,
        fc.uniqueArray(name, { minLength: 1, maxLength: 8 }),
        async (text, path, items) => {
          const list = (await holderOf(text, path)) ?? [];
          fc.pre(Array.isArray(list));
          const added = await edited(text, format, add(path, ...items));
          expect(valueAt((await parseDocument(added, format)).value, path)).toEqual([...list, ...items]);
          expect(await edited(added, format, add(path, ...items))).toBe(added);
          const footing = await footingIn(text, format, path);
          expect(await edited(added, format, { action: "remove", path, items, footing })).toBe(text);
        },
      ),
      { numRuns: 1000 },
    ));

  test("takes any new key, and gives its bytes back", () =>
    fc.assert(
      fc.asyncProperty(
        documents,
        paths,
        name,
        fc.constantFrom(false, { x: ["y"] }),
        async (text, parent, last, value) => {
          const path = [...parent, last];
          fc.pre((await holderOf(text, path)) === undefined);
          const added = await edited(text, format, set(path, value));
          expect(valueAt((await parseDocument(added, format)).value, path)).toEqual(value);
          const footing = await footingIn(text, format, path);
          expect(await edited(added, format, { action: "delete", path, footing })).toBe(text);
        },
      ),
      { numRuns: 1000 },
    ));

  test("takes many additions at once, and gives its bytes back", () =>
    fc.assert(
      fc.asyncProperty(documents, fc.array(paths, { minLength: 2, maxLength: 4 }), async (text, parents) => {
        const lists = parents.map((parent) => [...parent, "list"]);
        for (const path of lists) await holderOf(text, path);
        const added = await edited(text, format, ...lists.map((path, at) => add(path, `item ${at}`)));
        const layout = await layoutOf(text, format);
        const removals = lists.map((path, at) => ({
          ...add(path, `item ${at}`),
          action: "remove",
          footing: layout.priorStructureAt(path),
        }));
        expect(await edited(added, format, ...removals)).toBe(text);
      }),
      { numRuns: 300 },
    ));

  test("loses any key that is deleted", () =>
    fc.assert(
      fc.asyncProperty(documents, paths, async (text, path) => {
        await holderOf(text, path);
        const rest = await edited(text, format, { action: "delete", path });
        expect(valueAt((await parseDocument(rest, format)).value, path)).toBeUndefined();
      }),
      { numRuns: 500 },
    ));
});
