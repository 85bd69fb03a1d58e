// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describeCases } from "./follow.ts";

describeCases({
  Execute: [
    [
      "await holder.run(a)",
      `class Holder { conn = null; async open() { this.conn = new pg.Client(); } run(x) { return this.conn.query(x);
      } } import pg from "pg"; const holder = new Holder(); server.tool("open", {}, () => holder.open());`,
    ],
    [
      "await state.shells.get(id).go(a)",
      `const state = { shells: new Map() }; class Term { go(c) { execSync(c); } } class Other {
      go() {} } server.tool("start", { id: z.string() }, async ({ id }) => { state.shells.set(id, new Term()); });`,
    ],
    ["for (let attempt = 0; attempt < 3; attempt++) { try { if (attempt === 2) execSync(a); } catch {} }"],
    ["for (let i = 0; i < 100; i++) if (i === 50) execSync(a);"],
    [
      `switch (b) { case "x": if (!/^\\w+$/.test(a)) throw new Error(); return execSync("ls " + a);
      case "y": return execSync("cat " + a); }`,
    ],
    [
      'if (b === "x") { if (!/^\\w+$/.test(a)) throw new Error(); return execSync("ls " + a); } return execSync("cat " + a);',
    ],
    [
      "const q = build(args); await pool.query(q.text, q.values)",
      `import pg from "pg"; const pool = new pg.Pool(); function build({ a, b }) {
      let text = "SELECT * FROM t WHERE 1=1"; const values = []; if (a) { values.push(a);
      text += \` AND a = $\${values.length}\`; } if (b) text += \` ORDER BY \${b}\`; return { text, values }; }`,
    ],
  ],
  Destructive: [["await tidy(a)", 'const tidy = (dir) => rm(path.join(dir, "src"), { recursive: true });']],
  Write: [
    [
      "const d = await load(); d[a] = b; await save(d)",
      `const F = "/data/notes.json"; const load = async () => JSON.parse(await readFile(F, "utf8"));
      const save = (d) => writeFile(F, JSON.stringify(d));`,
    ],
    [
      "const d = await load(); const t = d.tasks.find((x) => x.id === id); t.title = a; await save(d)",
      `const F = "/data/notes.json"; const load = async () => JSON.parse(await readFile(F, "utf8"));
      const save = (d) => writeFile(F, JSON.stringify(d));`,
    ],
  ],
});
