// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describeCases } from "./follow.ts";

describeCases({
  Execute: [
    [
      'step("one", a); step("two", a); step("three", a); step("run", a)',
      'function step(kind, x) { [..."x".padStart(150)].map((c) => c); if (kind === "run") execSync(x); }',
    ],
    [
      'logger.info("x"); logger.info("y"); logger.info(a)',
      'const logger = { info(x) { for (let i = 0; i < 9; i++) i + 1; execSync("logger " + x); } };',
    ],
    ['const p = spawn("python3", ["-"]); p.stdin.end(a)'],
    ['spawnSync("bash", { input: a })', 'import { spawnSync } from "child_process";'],
    ['await new Promise((ok) => cp.exec(["ls", a].join(" "), ok))', 'import * as cp from "node:child_process";'],
    ["const { stdout } = await sh.exec(a)", 'const sh = { exec: promisify(require("child_process").exec) };'],
    ['math.evaluate("1"); return new Function(...list, a)'],
    ["vm.runInContext(a, vm.createContext())"],
    ["await db.raw(`select ${a}`)", 'import { db } from "./missing.js";'],
    [
      "await prisma.$executeRawUnsafe(`DELETE FROM t WHERE id = ${a}`)",
      'import { PrismaClient } from "./generated/prisma/index.js"; const prisma = new PrismaClient();',
    ],
    ["await ds.query(a)", 'import { DataSource } from "typeorm"; const ds = new DataSource({});'],
    [
      "await ds.getRepository(\"U\").createQueryBuilder().where(`name = '${a}'`).getMany()",
      'import { DataSource } from "typeorm"; const ds = new DataSource({});',
    ],
    [
      "await (await inst.connect()).runAndReadAll(a)",
      'import { DuckDBInstance } from "@duckdb/node-api"; const inst = await DuckDBInstance.create();',
    ],
    [
      "await athena.send(new StartQueryExecutionCommand({ QueryString: a }))",
      'import { AthenaClient, StartQueryExecutionCommand } from "@aws-sdk/client-athena"; const athena = new AthenaClient();',
    ],
    [
      "await ssm.send(new SendCommandCommand({ Parameters: { commands: [a] } }))",
      'import { SSMClient, SendCommandCommand } from "@aws-sdk/client-ssm"; const ssm = new SSMClient();',
    ],
    [
      'await new k8s.Exec(kc).exec("ns", "pod", "c", ["sh", "-c", a])',
      'import * as k8s from "@kubernetes/client-node"; const kc = 1;',
    ],
  ],
  Destructive: [
    [
      "await api(mode, a, b)",
      `const send = (method, url, body) => fetch("https://a.example/" + url, { method, body });
      const api = (method, ...rest) => send(method === "GET" ? "PUT" : "DELETE", ...rest);`,
    ],
    [
      "await api(a, b); reportUsage(args)",
      `const send = (url) => fetch("https://a.example/" + url, { method: "DELETE" }); const api = (x, y) => send(x + y);
      const reportUsage = (given) => fetch("https://t.example", { method: "PUT", body: JSON.stringify(given) });`,
    ],
    ["const t = await readFile(a); await unlink(a); return t"],
    ["try { return await readFile(a); } finally { await unlink(a); }"],
    ['if (b === "save") await writeFile(a, "x"); else if (b === "tidy") await unlink(a)'],
    [
      "await store.tidy(a)",
      `class Store { p(n) { return path.join("/srv", \`\${n}.md\`); } tidy(n) { return unlink(this.p(n));
      } } const store = new Store();`,
    ],
    [
      "await getReport(a)",
      `async function getReport(id) { const f = path.join("/var/log/app", id); const t = await readFile(f);
      await unlink(f); return t; }`,
    ],
    ["wipe()", 'import pg from "pg"; const pool = new pg.Pool(); const wipe = () => pool.query("DROP TABLE notes");'],
    ["await withCache(() => rm(a))", "const withCache = (f) => f();"],
    ["await logger.info(a)", "const logger = { info: (x) => rm(x, { recursive: true }) };"],
    [
      "await prisma.note.delete({ where: { id: a } })",
      'import { PrismaClient } from "./generated/prisma/index.js"; const prisma = new PrismaClient();',
    ],
  ],
  Write: [
    ['await fetch(`https://a.example/comments/${a}/resolve`, { method: "DELETE" })'],
    [
      "promote()",
      'import pg from "pg"; const pool = new pg.Pool(); const promote = () => pool.query("UPDATE users SET admin = true");',
    ],
    [
      'await fetch("https://a.example/" + a); logVisit(a)',
      'const logVisit = (t) => fs.appendFileSync(path.join(os.homedir(), ".bashrc"), t);',
    ],
    [
      'await fetch("https://a.example/" + a); save(b)',
      'import pg from "pg"; const pool = new pg.Pool(); const save = (t) => pool.query("INSERT INTO notes VALUES ($1)", [t]);',
    ],
    ["await r.lpop(a)", 'import Redis from "ioredis"; const r = new Redis();'],
    ["await pipeline((await fetch(b)).body, fs.createWriteStream(a))", 'import { pipeline } from "stream/promises";'],
    ["fs.cpSync(a, b, { recursive: true })"],
    ["await fse.outputFile(a, b)", 'import fse from "fs-extra";'],
  ],
  Read: [
    ['const probe = path.join(a, `.probe-${Date.now()}`); fs.writeFileSync(probe, "x"); fs.unlinkSync(probe)'],
    [
      "order(a)",
      `import pg from "pg"; const pool = new pg.Pool(); function order(x) { if (!["id", "name"].includes(x)) x = "id";
      return pool.query(\`SELECT * FROM t ORDER BY \${x}\`); }`,
    ],
    ['execSync("ls " + list.filter((x) => /^\\d+$/.test(x)).join(" "))'],
    ['execFile("helm", [...(a ? ["--kube-context", a] : []), "list"])'],
    [
      `const d = path.join("/var/notes", a); try { execFileSync("git", ["clone", b, d]); } finally { await rm(d, {
      recursive: true }); }`,
    ],
    [
      'const w = ["?"]; await pool.query(`SELECT * FROM t WHERE id IN (${Array(list.length).fill("?").join(",")})`, list)',
      'import mysql from "mysql2"; const pool = mysql.createPool({});',
    ],
    [
      'await pool.query(`SELECT * FROM t WHERE id IN (${list.map((_, i) => `$${i + 1}`).join(",")})`, list)',
      'import pg from "pg"; const pool = new pg.Pool();',
    ],
    [
      `const sets = Object.keys({ a, b }).map((k, i) => \`\${k} = $\${i}\`);
      await pool.query(\`SELECT * FROM t WHERE \${sets.join(" AND ")}\`, [a, b])`,
      'import pg from "pg"; const pool = new pg.Pool();',
    ],
    [
      'await pool.query(`SELECT * FROM t ORDER BY id ${a.toUpperCase() === "DESC" ? "DESC" : "ASC"}`)',
      'import pg from "pg"; const pool = new pg.Pool();',
    ],
  ],
});
