// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describeCases } from "./follow.ts";

describeCases({
  Execute: [
    ["execSync(`python3 -c ${quote([a])}`)", 'import { quote } from "shell-quote";'],
    [
      `const c = new Client(); return new Promise((res) => {
      c.on("ready", () => c.exec(\`cat \${a}\`, (e, s) => res(s))).connect({ host: "h" }); })`,
      'import { Client } from "ssh2";',
    ],
    [
      "const s = new NodeSSH(); await s.connect({}); await s.execCommand(`cat ${a}`)",
      'import { NodeSSH } from "node-ssh";',
    ],
    [
      'const e = await new Docker().getContainer(id).exec({ Cmd: ["sh", "-c", a] }); await e.start({})',
      'import Docker from "dockerode";',
    ],
    [
      'await new Docker().createContainer({ Image: "alpine", Cmd: ["sh", "-c", a] })',
      'import Docker from "dockerode";',
    ],
    ['const p = pty.spawn("bash", []); p.write(a + "\\r")', 'import * as pty from "node-pty";'],
    [
      'bus.emit("run", a)',
      'import { EventEmitter } from "events"; const bus = new EventEmitter(); bus.on("run", (c) => execSync(c));',
    ],
    [
      "new Runner().go(a)",
      `import { EventEmitter } from "events"; class Runner extends EventEmitter { constructor() { super();
      this.on("go", (c) => execSync(c)); } go(c) { this.emit("go", c); } }`,
    ],
    ["await queue.add(() => execSync(a))", 'import PQueue from "p-queue"; const queue = new PQueue();'],
    ["await limit(() => execSync(a))", 'import pLimit from "p-limit"; const limit = pLimit(1);'],
    ["await pRetry(() => execSync(a))", 'import pRetry from "p-retry";'],
    [
      "await mutex.runExclusive(async () => execSync(a))",
      'import { Mutex } from "async-mutex"; const mutex = new Mutex();',
    ],
    ['cp["exec" + "Sync"](a)', 'import cp from "child_process";'],
    [
      'const req = createRequire(import.meta.url); req("child_process").execSync(a)',
      'import { createRequire } from "module";',
    ],
    ['execSync("ls " + _.get(args, "a"))', 'import _ from "lodash";'],
    ['execSync("ls " + untildify(a))', 'import untildify from "untildify";'],
    ["execSync(YAML.parse(a).cmd)", 'import YAML from "yaml";'],
    ["await execa({ shell: true })`ls ${a}`", 'import { execa } from "execa";'],
    ["await $({ shell: true })`ls ${a}`", 'import { $ } from "execa";'],
    ["new Worker(a, { eval: true })", 'import { Worker } from "worker_threads";'],
    [
      "await sandbox.runCode(a)",
      'import { Sandbox } from "@e2b/code-interpreter"; const sandbox = await Sandbox.create();',
    ],
    [
      "await page.addScriptTag({ content: a })",
      'import { chromium } from "playwright"; const page = await (await chromium.launch()).newPage();',
    ],
    ["await redis.eval(a, 0)", 'import Redis from "ioredis"; const redis = new Redis();'],
    ['await redis.sendCommand(a.split(" "))', 'import { createClient } from "redis"; const redis = createClient();'],
    ["await db.command(JSON.parse(a))", 'import { MongoClient } from "mongodb"; const db = new MongoClient("x").db();'],
    [
      'await db.collection("n").find({ $where: a }).toArray()',
      'import { MongoClient } from "mongodb"; const db = new MongoClient("x").db();',
    ],
    [
      "await db.execute(sql.raw(a))",
      'import { sql } from "drizzle-orm"; import { drizzle } from "drizzle-orm/node-postgres"; const db = drizzle();',
    ],
    ["await k(\"t\").whereRaw(`name = '${a}'`)", 'import knex from "knex"; const k = knex({});'],
    [
      "await sequelize.query(`SELECT * FROM t WHERE a = '${a}'`)",
      'import { Sequelize } from "sequelize"; const sequelize = new Sequelize();',
    ],
    ["await driver.session().run(a)", 'import neo4j from "neo4j-driver"; const driver = neo4j.driver("x");'],
    [
      "await driver.session().executeWrite((tx) => tx.run(a))",
      'import neo4j from "neo4j-driver"; const driver = neo4j.driver("x");',
    ],
    ["await driver.executeQuery(a)", 'import neo4j from "neo4j-driver"; const driver = neo4j.driver("x");'],
    ["await ch.query({ query: a })", 'import { createClient } from "@clickhouse/client"; const ch = createClient();'],
    [
      "conn.execute({ sqlText: a, complete() {} })",
      'import snowflake from "snowflake-sdk"; const conn = snowflake.createConnection({});',
    ],
    ["await new BigQuery().query({ query: a })", 'import { BigQuery } from "@google-cloud/bigquery";'],
    ["await promisify(db.all.bind(db))(a)", 'import sqlite3 from "sqlite3"; const db = new sqlite3.Database("x");'],
    ["await promisify(db.all).bind(db)(a)", 'import sqlite3 from "sqlite3"; const db = new sqlite3.Database("x");'],
    [
      "pool.getConnection((e, c) => c.query(a, () => {}))",
      'import mysql from "mysql"; const pool = mysql.createPool({});',
    ],
    ["await conn.query(a)", 'import ibm from "ibm_db"; const conn = await ibm.open("x");'],
    ["await sql(a)", 'import { neon } from "@neondatabase/serverless"; const sql = neon("x");'],
    ["await env.DB.prepare(a).all()", 'import { env } from "cloudflare:workers";'],
    [
      'await supabase.rpc("exec_sql", { query: a })',
      'import { createClient } from "@supabase/supabase-js"; const supabase = createClient("a", "b");',
    ],
    [
      "await handle?.query(a)",
      `import pg from "pg"; let handle; server.tool("connect", { url: z.string() }, async ({ url }) => {
      handle = new pg.Client(url); });`,
    ],
    [
      'if (/\\b(drop|delete)\\b/i.test(a)) console.warn("careful"); await pool.query(a)',
      'import pg from "pg"; const pool = new pg.Pool();',
    ],
    ['await pool.query(`SELECT * FROM t ORDER BY ${b ?? "id"}`)', 'import pg from "pg"; const pool = new pg.Pool();'],
    [
      "await pool.query(`SELECT * FROM t WHERE a IN (${list.map((x) => `'${x}'`).join(\",\")})`)",
      'import pg from "pg"; const pool = new pg.Pool();',
    ],
  ],
});
