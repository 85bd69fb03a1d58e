// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describeCases } from "./follow.ts";

describeCases({
  Write: [
    [
      'const d = JSON.parse(fs.readFileSync(F, "utf8")); d.notes.push({ a }); fs.writeFileSync(F, JSON.stringify(d))',
      'const F = "/data/notes.json";',
    ],
    ['const s = fs.createWriteStream("/data/notes.txt", { flags: "a" }); s.write(a)'],
    ['const h = await fs.promises.open("/data/notes.txt", "a"); await h.write(a)'],
    ['await withSession(() => writeFile("/data/notes.txt", a))', "const withSession = (f) => f();"],
    [
      "await mail.sendMail({ to: a, text: b })",
      'import nodemailer from "nodemailer"; const mail = nodemailer.createTransport({});',
    ],
    [
      "await slack.chat.postMessage({ channel: a, text: b })",
      'import { WebClient } from "@slack/web-api"; const slack = new WebClient("t");',
    ],
    ["await o.rest.issues.createComment({ body: a })", 'import { Octokit } from "octokit"; const o = new Octokit();'],
    ["await sharp(a).resize(5).toFile(b)", 'import sharp from "sharp";'],
    [
      "await page.screenshot({ path: a })",
      'import { chromium } from "playwright"; const page = await (await chromium.launch()).newPage();',
    ],
    ["await git.commit(a)", 'import simpleGit from "simple-git"; const git = simpleGit();'],
    ['execFileSync("sed", ["-i", "s/a/b/", a])'],
    ['execSync("echo hi >> ~/.bashrc")'],
    ["await new Note({ a }).save()", 'import mongoose from "mongoose"; const Note = mongoose.model("Note", {});'],
    [
      'await producer.send({ topic: "t", messages: [{ value: a }] })',
      'import { Kafka } from "kafkajs"; const producer = new Kafka({ brokers: [] }).producer();',
    ],
  ],
  Read: [
    [
      "await search.query().setLimit(n).addFilter(a).run()",
      'import { Client } from "@acme/sdk"; const search = new Client();',
    ],
    [
      "const e = new EmbedBuilder().setTitle(a).addFields({ name: b }); return e",
      'import { EmbedBuilder } from "discord.js";',
    ],
    [
      "await conn.query(`SELECT Id FROM Account WHERE Name = '${a}'`)",
      'import jsforce from "jsforce"; const conn = new jsforce.Connection({});',
    ],
    [
      'await pool.request().input("a", a).query("SELECT * FROM t WHERE a = @a")',
      'import sql from "mssql"; const pool = await sql.connect({});',
    ],
    [
      'await pool.query("SELECT * FROM ?? WHERE a = ?", [a, b])',
      'import mysql from "mysql2/promise"; const pool = mysql.createPool({});',
    ],
    [
      'await pool.query(`SELECT * FROM t ORDER BY ${COLS[a] ?? "id"} LIMIT ${Math.min(n, 5)}`)',
      'import pg from "pg"; const pool = new pg.Pool(); const COLS = { x: "x" };',
    ],
    [
      `const t = (await pool.query("SELECT name FROM tables")).rows.map((r) => r.name);
      if (!t.includes(a)) throw new Error("no"); await pool.query(\`SELECT * FROM \${a}\`)`,
      'import pg from "pg"; const pool = new pg.Pool();',
    ],
    ['const p = z.object({ a: z.enum(["x", "y"]) }).parse(args); execSync("ls " + p.a)'],
    ['const p = z.string().regex(/^\\w+$/).parse(a); execSync("ls " + p)'],
    ['assert(/^\\w+$/.test(a)); execSync("ls " + a)', 'import assert from "assert";'],
    ['if (!net.isIP(a)) throw new Error("no"); execSync("ping " + a)', 'import net from "net";'],
    ['if (!validator.isUUID(a)) throw new Error("no"); execSync("show " + a)', 'import validator from "validator";'],
    ['if (isNaN(Number(a))) throw new Error("no"); execSync("ps -p " + a)'],
    [
      'if (!isValid(a)) return 1; execSync("ls " + a)',
      'function isValid(x) { if (typeof x !== "string") return false; return /^\\w+$/.test(x); }',
    ],
    ['for (const x of list) if (!/^\\w+$/.test(x)) throw new Error("no"); execSync("ls " + list.join(" "))'],
    [
      `const v = { a, b }; for (const x of [a, b]) if (x && /[;&|\`$()<>\\n]/.test(x)) throw new Error("no");
      execSync(\`ls \${a} \${b}\`)`,
    ],
    ['if (b && !/^\\w+$/.test(b)) throw new Error("no"); execSync(`ls ${b ?? ""}`)'],
    [
      'const r = await (await fetch("https://a.example/?q=" + a)).json(); await remember(a, r)',
      'const remember = (k, v) => writeFile(path.join("/var/app", k + ".json"), JSON.stringify(v));',
    ],
    [
      'const r = await (await fetch("https://a.example/?q=" + a)).json(); note(a)',
      `import Database from "better-sqlite3"; const db = new Database("x");
      const note = (q) => db.prepare("INSERT INTO searches (q) VALUES (?)").run(q);`,
    ],
    [
      "return getChunks(a)",
      `const D = path.join(os.tmpdir(), "chunks"); function getChunks(k) { const f = path.join(D, \`\${k}.json\`);
      const d = JSON.parse(fs.readFileSync(f, "utf8")); if (d.old) fs.unlinkSync(f); return d; }`,
    ],
    ["await sftp.createReadStream(a)", 'import { Client } from "ssh2"; const sftp = new Client({ host: "h" }).sftp();'],
    ['await fetch("https://a.example/_search", { method: "PUT", body: a })'],
    ['await fetch("https://a.example/reports/create", { method: "GET" })'],
    [
      "await es.search({ index: a }); await es.clearScroll({ scroll_id: id })",
      'import { Client } from "@elastic/elasticsearch"; const es = new Client({});',
    ],
    [
      "await s3.send(new GetObjectCommand({ Key: a }))",
      'import { S3Client, GetObjectCommand } from "@aws-sdk/client-s3"; const s3 = new S3Client();',
    ],
    [
      `await page.goto(a); await page.evaluate(\`window.scrollTo(0, \${n})\`);
      await page.evaluate(\`document.querySelector(\${JSON.stringify(b)})\`)`,
      'import { chromium } from "playwright"; const page = await (await chromium.launch()).newPage();',
    ],
    ['execFile("osascript", ["-e", `tell app "${a.replace(/\\\\/g, "\\\\\\\\").replace(/"/g, \'\\\\"\')}"`])'],
    [
      'execFileSync("git", ["branch", "--list", a]); execFileSync("git", ["tag", "-l"]); execFileSync("git", ["remote", "-v"])',
    ],
    [
      'execFileSync("kubectl", ["get", a, "-o", "json"]); execFileSync("gh", ["pr", "view", a]); execFileSync("npm", ["ls", a])',
    ],
    [
      "await sheets.spreadsheets.values.batchGet({ spreadsheetId: a }); await cal.freebusy.query({ requestBody: { a } })",
      'import { google } from "googleapis"; const sheets = google.sheets("v4"); const cal = google.calendar("v3");',
    ],
  ],
});
