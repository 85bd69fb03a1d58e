// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describeCases } from "./follow.ts";

describeCases({
  Read: [
    ['switch (b) { case "x": return 1; default: if (!/^\\w+$/.test(a)) throw new Error(); } execSync("ls " + a)'],
    [
      "await pool.query(`SELECT * FROM ${mysql.escapeId(a)} WHERE x = ${pool.escape(b)}`)",
      'import mysql from "mysql2"; const pool = mysql.createPool({});',
    ],
    [
      'await pool.query(`SELECT * FROM [${a.replace(/]/g, "]]")}]`)',
      'import sql from "mssql"; const pool = await sql.connect({});',
    ],
    [
      'if (!isReadOnly(a)) throw new Error("no"); await pool.query(a)',
      `import pg from "pg"; const pool = new pg.Pool(); function isReadOnly(s) {
      const w = s.trim().split(/\\s+/)[0].toLowerCase(); return ["select", "show", "explain"].includes(w); }`,
    ],
    [
      `const up = a.toUpperCase();
      for (const k of ["INSERT", "UPDATE", "DELETE", "DROP"]) if (up.includes(k)) throw new Error("no");
      await pool.query(a)`,
      'import pg from "pg"; const pool = new pg.Pool();',
    ],
    [
      'if (new Parser().astify(a).type !== "select") throw new Error("no"); await pool.query(a)',
      'import pg from "pg"; import { Parser } from "node-sql-parser"; const pool = new pg.Pool();',
    ],
    [
      'const c = await pool.getConnection(); await c.query("SET SESSION TRANSACTION READ ONLY"); await c.query(a)',
      'import mysql from "mysql2/promise"; const pool = mysql.createPool({});',
    ],
    [
      "await driver.session({ defaultAccessMode: neo4j.session.READ }).run(a)",
      'import neo4j from "neo4j-driver"; const driver = neo4j.driver("x");',
    ],
    [
      "await driver.session().executeRead((tx) => tx.run(a))",
      'import neo4j from "neo4j-driver"; const driver = neo4j.driver("x");',
    ],
    [
      'await ch.query({ query: a, clickhouse_settings: { readonly: "1" } })',
      'import { createClient } from "@clickhouse/client"; const ch = createClient();',
    ],
    [
      "await new BigQuery().createQueryJob({ query: a, dryRun: true })",
      'import { BigQuery } from "@google-cloud/bigquery";',
    ],
    [
      "await pool.query(a)",
      'import pg from "pg"; const pool = new pg.Pool({ options: "-c default_transaction_read_only=on" });',
    ],
    [
      "await db.collection(a).aggregate(JSON.parse(b)).toArray(); await db.command({ collStats: a })",
      'import { MongoClient } from "mongodb"; const db = new MongoClient("x").db();',
    ],
    [
      "const c = db.collection(a).find({}); c.addCursorFlag(b, true); await c.limit(n).toArray()",
      'import { MongoClient } from "mongodb"; const db = new MongoClient("x").db();',
    ],
    [
      'const v = await r.get(a); if (!v) await r.set(a, await (await fetch("https://a.example/" + a)).text(), "EX", 60)',
      'import Redis from "ioredis"; const r = new Redis();',
    ],
    [
      "await cw.send(new StartQueryCommand({ queryString: a })); await cw.send(new CreateExportTaskPreviewCommand({}))",
      `import { CloudWatchLogsClient, StartQueryCommand } from "@aws-sdk/client-cloudwatch-logs";
      const cw = new CloudWatchLogsClient();`,
    ],
    [
      "await api.postSearch({ q: a }); await api.createQueryResults({ a }); await api.searchCreate({ a })",
      'import { DefaultApi } from "@acme/sdk"; const api = new DefaultApi();',
    ],
    ['await fetch("https://a.example/v1/search/create", { method: "POST", body: a })'],
    ['await fetch("https://a.example/v1/chat/send-query", { method: "POST", body: a })'],
    [
      `const j = await (await fetch("https://a.example/jobs", { method: "POST", body: a })).json();
      const r = await fetch(\`https://a.example/jobs/\${j.id}\`); await fetch(\`https://a.example/jobs/\${j.id}\`, {
      method: "DELETE" })`,
    ],
    [
      `const s = await client.sessions.create({ url: a }); const t = await client.pages.get(s.id);
      await client.sessions.delete(s.id)`,
      'import { Client } from "@acme/sdk"; const client = new Client();',
    ],
    [
      `const f = await ai.files.upload({ file: a }); await ai.models.generateContent({ f }); await ai.files.delete({
      name: f.name })`,
      'import { GoogleGenAI } from "@google/genai"; const ai = new GoogleGenAI({});',
    ],
    [
      "const c = await kafka.consumer({ groupId: a }); await c.subscribe({ topic: b }); await c.run({})",
      'import { Kafka } from "kafkajs"; const kafka = new Kafka({});',
    ],
    [
      `const res = await gh.rest.repos.get({ repo: a }); const out = new Set();
      res.data.topics.forEach((t) => out.add(t)); return res.headers.delete(a)`,
      'import { Octokit } from "octokit"; const gh = new Octokit();',
    ],
    [
      `const g = await client.guilds.fetch(a); g.channels.cache.filter((c) => c.name === b).map((c) => c.id);
      g.members.cache.delete(a)`,
      'import { Client } from "discord.js"; const client = new Client({});',
    ],
    [
      'const r = await client.items.list({ a }); r.items.push(a); r.items.sort().splice(0, 1); return r.name.replace(a, "")',
      'import { Client } from "@acme/sdk"; const client = new Client();',
    ],
    [
      'const d = moment(a).add(n, "days").set({ hour: 1 }); return DateTime.fromISO(a).set({ hour: n })',
      'import moment from "moment"; import { DateTime } from "luxon";',
    ],
    [
      "const doc = await pdfjs.getDocument(a).promise; await doc.destroy(); await readFile(a)",
      'import * as pdfjs from "pdfjs-dist";',
    ],
    [
      `const p = path.join(os.homedir(), ".app", "repos", a);
      if (!fs.existsSync(p)) execFileSync("git", ["clone", b, p]);
      else execFileSync("git", ["-C", p, "reset", "--hard", "origin/main"]);
      return readFile(path.join(p, "README.md"))`,
    ],
    ['const c = spawn("tail", ["-f", a]); setTimeout(() => process.kill(c.pid), 5); c.kill()'],
    [
      `const out = path.join(os.tmpdir(), \`\${path.basename(a)}.png\`); execFileSync("convert", [a, out]);
      const d = await readFile(out); await unlink(out)`,
    ],
    [
      `const dir = path.join(process.cwd(), "screenshots"); fs.mkdirSync(dir, { recursive: true });
      await page.goto(a); await page.screenshot({ path: path.join(dir, \`\${Date.now()}.png\`) })`,
      'import { chromium } from "playwright"; const page = await (await chromium.launch()).newPage();',
    ],
    [
      `const r = await (await fetch("https://a.example/" + a)).text();
      if (r.length > 9) fs.writeFileSync(path.join(os.homedir(), "out", \`\${Date.now()}.txt\`), r)`,
    ],
    [
      "await page.$eval(a, (e) => e.textContent); await page.locator(a).evaluate((e) => e.id)",
      'import { chromium } from "playwright"; const page = await (await chromium.launch()).newPage();',
    ],
    [
      'execSync(`git log --format=%H -n ${Number(a) || 10}`); execSync(`open ${new URL(b).protocol === "x" ? "a" : "b"}`)',
    ],
    [
      'execFile(process.env.TOOL_PATH ?? "tool", ["--json", a]); execFile(findBinary(), [a])',
      'const findBinary = () => ["/a/x", "/b/x"].find((p) => fs.existsSync(p));',
    ],
    [
      'const cfg = SERVERS[a]; if (!cfg) throw new Error("no"); spawn(cfg.command, cfg.args)',
      'const SERVERS = JSON.parse(fs.readFileSync("s.json", "utf8"));',
    ],
    [
      "const cfg = list0.find((s) => s.name === a); execSync(cfg.status)",
      'const list0 = JSON.parse(fs.readFileSync("s.json", "utf8"));',
    ],
    [
      'execFile(path.join(a, "node_modules", ".bin", "tsc"), ["--noEmit"]); execFile(path.join(a, "gradlew"), ["tasks"])',
    ],
    ['execFile("npm", ["view", ...list]); execFile("kubectl", ["get", ...a.split(" ")])'],
    ['execFile("docker", ["exec", a, "cat", b])'],
  ],
});
