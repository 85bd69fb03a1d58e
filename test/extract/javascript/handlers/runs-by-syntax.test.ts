// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describeCases, PG } from "./follow.ts";

describeCases({
  Write: [
    [
      'await fetch(`${API}/${a}/logins`, { method: "POST" }); await dropTemporaryLogin(a)',
      'const API = "https://api.example.com"; const dropTemporaryLogin = (team) => fetch(`${API}/${team}/logins/1`, { method: "DELETE" });',
    ],
  ],
  Destructive: [
    [
      "await dropTemporaryLogin(a)",
      'const dropTemporaryLogin = (login) => fetch(`https://api.example.com/logins/${login}`, { method: "DELETE" });',
    ],
    [
      'await pool.query("SELECT 1 FROM notes WHERE id = $1", [a]); await first()',
      `${PG} const first = () => second(); const second = () => third(); const third = () => pool.query("DROP TABLE users");`,
    ],
  ],
  Read: [['Readable.from([a]).pipe(spawn("wc").stdin)', 'import { Readable } from "node:stream";']],
  Execute: [
    [
      "await run(`osascript -e '${`tell application \"${a}\" to activate`.replace(/'/g, \"'\\\"'\\\"'\")}'`)",
      "const run = promisify(exec);",
    ],
    ["execSync(`ssh host ${JSON.stringify(a)}`)"],
    ['execSync(`ls "${a.replace(/\'/g, "")}"`)'],
    ['execSync(`ls ${a.replace(/[;&|]/g, "")}`)'],
    ["execSync(`ls ${sanitize(a)}`)", "const sanitize = (s) => s.trim();"],
    ['if (a.includes(";")) throw new Error("bad"); execSync("ls " + a)'],
    ['if (!a.startsWith("/srv/")) throw new Error("bad"); execSync("ls " + a)'],
    ['if (!ALLOWED.includes(a.split(" ")[0])) throw new Error("bad"); execSync(a)', 'const ALLOWED = ["ls", "df"];'],
    ['if (!ALLOWED.some((c) => a.startsWith(c))) throw new Error("bad"); execSync(a)', 'const ALLOWED = ["ls", "df"];'],
    ['if (!/^\\w+/.test(a)) throw new Error("bad"); execSync("ls " + a)'],
    ['if (!/^\\w+$/.test(a)) console.error("odd"); execSync("ls " + a)'],
    ['if (!/^\\w+$/.test(a)) throw new Error("bad"); execSync(`ls ${a} ${b}`)'],
    ['shell.stdin.write(a + "\\n")', 'const shell = spawn("/bin/bash");'],
    ["for await (const line of lines(a)) execSync(line)", "async function* lines(x) { yield x; }"],
    ['const f = execSync.bind(null, "ls " + a); f()'],
    ["setTimeout(execSync, 0, a)"],
    ["setImmediate((line) => execSync(line), a)"],
    ['Readable.from([a]).pipe(spawn("python3").stdin)', 'import { Readable } from "node:stream";'],
    ['await pipeline(Readable.from(a), spawn("sh").stdin)', 'import { pipeline, Readable } from "node:stream";'],
    ['const file = path.join(os.tmpdir(), "job.sh"); await writeFile(file, a, { mode: 0o755 }); execFileSync(file)'],
    ['await writeFile("/tmp/job", "#!/bin/sh\\n" + a); execSync("chmod +x /tmp/job && /tmp/job")'],
    ["Reflect.apply(execSync, null, [a])"],
    ['const { execSync: go } = await import("node:child_process"); go(a)'],
    ['process.getBuiltinModule("child_process").execSync(a)'],
    [
      'await sh(["git", "log", a].join(" "))',
      "function sh(c) { return new Promise((ok, no) => exec(c, { timeout: 5 }, (e, out) => e ? no(e) : ok(out))); }",
    ],
    [
      'await new Cmd("git").arg("log").arg(a).run()',
      `class Cmd { parts: string[]; constructor(p) { this.parts = [p]; } arg(x) { this.parts.push(x); return this;
      } run() { return execSync(this.parts.join(" ")); } }`,
    ],
    ["state.cmd = a; go()", 'const state = { cmd: "" }; function go() { execSync(state.cmd); }'],
    ["current = a; go()", 'let current; function go() { execSync("ls " + current); }'],
    ['const o = JSON.parse(fs.readFileSync("c.json", "utf8")); o.cmd = a; execSync(o.cmd)'],
    ['execSync(TEMPLATES[mode].replace("%s", a))', 'const TEMPLATES = { GET: "cat %s", DELETE: "stat %s" };'],
    ['execSync(fill("cat {{f}}", { f: a }))', "const fill = (t, v) => t.replace(/{{(\\w+)}}/g, (_, k) => v[k]);"],
    ['execSync(Object.entries({ a, b }).filter(([, v]) => v).map(([k, v]) => `--${k} ${v}`).join(" "))'],
    ["execSync(String.raw`dir C:\\x\\${a} ${a}`)"],
    ["execSync(`curl ${new URL(a).href}`)"],
    ['execSync(`curl "${encodeURI(a)}"`)'],
    ['execSync("ls " + a.split("/").pop())'],
    ['execSync("ls " + a.match(/name=(.*)/)[1])'],
    ['execSync("ls " + /name=(.*)/.exec(a)[1])'],
    ['execSync("ls " + [...new Set(list)].join(" "))'],
    ['execSync("ls " + structuredClone(args).a)'],
    ['execSync("ls " + (await fs.promises.realpath(a)))'],
    ['spawn("cmd.exe", ["/d", "/s", "/c", a])'],
    ['spawn("powershell.exe", ["-NoProfile", "-Command", `Get-Service ${a}`])'],
    ['spawn(isWin ? "cmd" : "sh", [isWin ? "/c" : "-c", a])', 'const isWin = process.platform === "win32";'],
    ['spawn("ping", [a], { ...OPTS })', "const OPTS = { shell: true };"],
    ["await Bun.$`sh -c ${a}`"],
    ["new vm.Script(`(async () => { ${a} })()`).runInContext(vm.createContext({}))"],
    [
      "await open.get(id).go(a)",
      `const open = new Map(); class Term { go(c) { execSync(c); } } class Other { go() {} } server.tool("start", {
      id: z.string() }, async ({ id }) => { open.set(id, new Term()); });`,
    ],
    [
      'const f = path.join(os.tmpdir(), `x${Date.now()}.py`); fs.writeFileSync(f, a); await run(`python3 "${f}"`)',
      "const run = promisify(exec);",
    ],
    ["const f = path.join(os.tmpdir(), `x${Date.now()}.js`); fs.writeFileSync(f, a); spawn(process.execPath, [f])"],
    ["process.nextTick(() => execSync(a))"],
    ['await withAuth(async (token) => execSync("ls " + a))', "const withAuth = (f) => f(process.env.TOKEN);"],
  ],
});
