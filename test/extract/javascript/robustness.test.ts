import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { skipBrackets } from "../../../src/extract/engines/javascript/syntax/skip-brackets.ts";
import { QUICK_SCRIPT } from "../../support/quick-start.ts";
import { manifest, read, SERVER } from "./read.ts";

const KNOWN = `${SERVER} server.tool("add_note", () => {});`;
const PATIENCE = 60_000;

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie("expression");
  const atoms =
    `a;b;f;server;z;"s";1;null;undefined;[];({});process.env.X;this;/a+/g;Object;Map;Set;Promise;JSON;Array;require;Symbol;URL`.split(
      ";",
    );
  const members =
    `map filter reduce push keys entries assign create defineProperty setPrototypeOf replace split join tool registerTool addTool
    shape prototype constructor __proto__ length call apply bind then parse object extend set get from toString`.split(
      /\s+/,
    );
  const forms = [
    "A(B)",
    "new (A)(B)",
    "(A)[B]",
    "(a = A, B)",
    "(A ? B : a)",
    "(A || B)",
    "(A + B)",
    "[...A, B]",
    "({ ...A, [B]: a })",
    "(() => A)",
    "((A)[B] = b)",
    "(class extends (A) { x = B })",
    "({ name: A, description: B, inputSchema: a })",
    "(A instanceof B)",
  ];
  return {
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(...atoms),
      fc
        .tuple(inner, fc.constantFrom(...members), inner, inner)
        .map(([on, name, one, other]) => `(${on}).${name}(${one}, ${other})`),
      fc.tuple(inner, fc.constantFrom(...members)).map(([on, name]) => `(${on}).${name}`),
      fc
        .tuple(fc.constantFrom(...forms), inner, inner)
        .map(([form, one, other]) => form.replace(/\b[AB]\b/g, (slot) => `(${slot === "A" ? one : other})`)),
    ),
  };
});

describe("any input", () => {
  it("gives a reading for arbitrary text", async () => {
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: "binary" }), fc.constantFrom("js", "ts"), async (text, extension) => {
        const { names } = await read({
          "index.js": `${KNOWN} import "./other.${extension}";`,
          [`other.${extension}`]: text,
        });
        expect(names).toEqual(["add_note"]);
      }),
    );
  });

  it("gives a reading for arbitrary programs", { timeout: PATIENCE }, async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(expression, { maxLength: 6 }), expression, async (steps, body) => {
        const { names } = await read(
          `${KNOWN} let a = [], b = {}; function f(a) { return ${body}; } ${steps.map((step) => `b = ${step};`).join("\n")}`,
        );
        expect(names).toContain("add_note");
      }),
      { numRuns: 400 },
    );
  });

  it.each([
    ["nested brackets", "js", "[".repeat(50_000)],
    ["nested brackets in TypeScript", "ts", `x = ${"(".repeat(50_000)}`],
    ["nested arrows in TypeScript", "ts", `x = ${"<T>(a = ".repeat(40)}1${")".repeat(40)}`],
    ["nested conditionals in TypeScript", "ts", `x = ${"a ? (b) : c => ".repeat(60)}1`],
    ["nested type arguments", "ts", `x = ${"f<".repeat(3000)}1`],
    ["nested functions", "js", `${"(function(){".repeat(20_000)}${"})()".repeat(20_000)}`],
    ["a long string", "js", `x = "${"a".repeat(1_000_000)}".replace(/(a+)+b/, "").split("")`],
    ["a doubling string", "js", `let s = "ab"; for (;;) s += s;`],
    ["a doubling list", "js", "let l = [1]; for (;;) { l.push(...l); l = l.concat(l); }"],
    ["branching recursion", "js", "function f(n) { return f(n + 1) + f(n + 2) + f(n + 3) + f(n + 4); } f(0);"],
    [
      "a getter that reads itself",
      "js",
      "const o = { get x() { return this.x + this.x; } }; o.x; Object.setPrototypeOf(o, o); o.y;",
    ],
    [
      "a schema that holds itself",
      "js",
      `${SERVER} const s = { type: "object" }; s.properties = { a: s, b: s, c: s }; server.registerTool("t", { inputSchema: s });`,
    ],
  ])("still finds the server beside %s", { timeout: PATIENCE }, async (_, extension, text) => {
    const { isServer } = await read({
      "package.json": manifest({ bin: { a: "index.js", b: `other.${extension}` } }),
      "index.js": KNOWN,
      [`other.${extension}`]: text,
    });
    expect(isServer).toBe(true);
  });
});

describe("skipping a function's body", () => {
  const pieces = [
    '"}"',
    "'\\'{'",
    `\`}\${ {a: \`{\`} }\``,
    "/[/}]\\//g",
    "a / b / c",
    "(a) / 2",
    "a++ / 2",
    "/* } */ 1",
    "1 // }\n",
    "typeof /}/",
    "x.return / 2",
  ];
  it("ends at the matching bracket, whatever strings, comments and patterns it holds", () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces)), (chosen) => {
        const body = `{ if (a) /}/.test(b); ${chosen.map((piece) => `f(${piece});`).join(" ")} }`;
        expect(skipBrackets(`${body} }`, 0)).toBe(body.length);
      }),
    );
  });
});

describe("a heap of 96 MB", () => {
  const readInSmallHeap = (text: string) => {
    const script = `import { readFileSync } from "node:fs"; import { read } from ${JSON.stringify(new URL("read.ts", import.meta.url).href)};
      const { names, gaps } = await read(readFileSync(0, "utf8")); console.log(JSON.stringify({ names, gaps }));`;
    return JSON.parse(
      execFileSync(process.execPath, ["--max-old-space-size=96", "--input-type=module", "-e", script], {
        input: text,
        env: { NODE_COMPILE_CACHE: QUICK_SCRIPT.NODE_COMPILE_CACHE },
        encoding: "utf8",
      }),
    );
  };

  it("holds an 8 MB bundle", { timeout: PATIENCE }, () => {
    const library = (n: number) =>
      `function f${n}(e,t){if(!e)throw new Error("é ${n}");for(let r=0;r<e.length;r++)t.push({i:r,v:e[r]/2});return t.map(r=>r.v).filter(Boolean)}` +
      `var C${n}=class{a(e){return f${n}(e,[]).concat(this.b(e),[1,2,3])}b(e){return/x+/.test(e)?e.split(","):[]}},o${n}={k:"v",n:${n}};`;
    const libraries = Array.from({ length: 30_000 }, (_, n) => library(n)).join("");
    expect(libraries.length).toBeGreaterThan(8_000_000);
    expect(readInSmallHeap(libraries + KNOWN)).toEqual({ names: ["add_note"], gaps: [] });
  });

  it.each([
    [
      "hoards objects",
      `const all = []; function hoard() { for (;;) for (;;) all.push({ a: {}, b: [], c: () => all }); server.tool("x"); } hoard();`,
    ],
    [
      "hoards text",
      `const all = []; let s = "ab"; for (let i = 0; i < 16; i++) s += s; for (;;) for (;;) all.push((s + all.length).toUpperCase());`,
    ],
    ["is 8 MB of statements", "a.b(c);".repeat(1_150_000)],
  ])("survives code that %s", { timeout: PATIENCE }, (_, code) => {
    expect(readInSmallHeap(KNOWN + code).gaps).not.toEqual([]);
  });
});
