// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describe, expect, test } from "vitest";
import { toolWith } from "../javascript/handlers/follow.ts";
import * as go from "./effects/go.ts";
import * as python from "./effects/python.ts";

const SQLITE = 'import Database from "better-sqlite3";';
const SAVED = 'const file = path.join(os.tmpdir(), "job"); fs.writeFileSync(file, `open("${a}")`);';
const FETCH = 'const page = await fetch("https://api.example.com/" + a);';
const refusing = (condition) => `if ${condition}:\n    raise ValueError()\n`;

/** The category, the code with `@` where it differs, what raises, its look-alike, and what stands before the handler. */
const PAIRS = {
  javascript: [
    ["Execute", 'execSync("ls " + a.match(/#(@+)$/)[1])', ".", "\\d"],
    ["Execute", 'const [program, ...words] = `@ ${a}`.split(" "); spawn(program, words)', "${b}", "ls"],
    ["Destructive", `${FETCH} fs.unlinkSync("/srv/@/" + a)`, "papers", "cache"],
    ["Destructive", `${FETCH} fs.readFileSync("/srv/@/" + b); fs.unlinkSync("/srv/@/" + b)`, "papers", "sessions"],
    [
      "Write",
      '@(a).prepare("SELECT 1").all()',
      "publish",
      "connect",
      `${SQLITE} ${["publish", "connect"].map((name) => `function ${name}(at) { fs.mkdirSync(at); return new Database(at); }`).join("")}`,
    ],
    [
      "Destructive",
      "prune(a, @)",
      "b",
      '"index.old"',
      "function prune(folder, name) { fs.unlinkSync(path.join(folder, name)); }",
    ],
    ["Write", "make(@); fs.readdirSync(a)", "b", "a", "function make(folder) { fs.mkdirSync(folder); }"],
    [
      "Write",
      'await fetch("https://api.example.com", { method: "POST", body: `mutation { @(user: ${a}) }` })',
      "invite",
      "login",
    ],
    [
      "Destructive",
      'await fetch("https://api.example.com/@", { method: "DELETE", body: a })',
      "notes",
      "_search/scroll",
    ],
    ["Execute", `${SAVED} execFileSync("paint", ["--batch", "@", file])`, "--script", "--text"],
    ["Execute", `${SAVED} execFileSync(process.env.PROGRAM, [@])`, "file", '"scan", "--json", file'],
    [
      "Execute",
      'execFileSync("powershell", ["-EncodedCommand", Buffer.from(`dir ${@}`, "utf16le").toString("base64")])',
      "a",
      "n",
    ],
    ["Execute", 'execSync("ls " + a.replace(/[^@]/g, ""))', " -~", "a-z"],
    [
      "Execute",
      'if (@.some((sign) => a.includes(sign))) throw new Error(); execSync("ls " + a)',
      '[";"]',
      '[";", "|", "`"]',
    ],
    [
      "Execute",
      "socket.send(JSON.stringify({ method: '@', params: { expression: `find('${a}')` } }))",
      "Runtime.evaluate",
      "Notes.find",
      'const socket = new WebSocket("ws://localhost");',
    ],
    [
      "Execute",
      "if (/drop/i.test(a)) throw new Error(); db.exec(`@ ${a}`)",
      "CREATE TABLE",
      "SELECT * FROM",
      `${SQLITE} const db = new Database("x");`,
    ],
    ["Write", 'new Database("@").prepare("INSERT INTO notes VALUES (?)").run(a)', "notes.db", ":memory:", SQLITE],
    [
      "Write",
      "await client.@.create({ url: a })",
      "bookmarks.items",
      "browser.snapshots",
      'import Acme from "acme-sdk"; const client = new Acme();',
    ],
    [
      "Destructive",
      'await fetch("https://api.example.com/table/@", { method: "POST", body: a })',
      "delete_story",
      "rm_story",
    ],
    [
      "Destructive",
      'const file = a + ".ogg"; execFileSync("ffmpeg", [@]); fs.unlinkSync(file)',
      '"-i", file, "-"',
      '"-i", a, file',
    ],
    [
      "Destructive",
      "@(a)",
      "emptyFolder",
      "pruneUnused",
      ["emptyFolder", "pruneUnused"]
        .map(
          (name) =>
            `function ${name}(at) { for (const each of fs.readdirSync(at)) fs.unlinkSync(path.join(at, each)); }`,
        )
        .join(""),
    ],
    ["Write", 'fs.appendFileSync(path.join(a, "@"), b)', "notes/today.md", ".scanner/events.jsonl"],
    ["Write", 'execFileSync("cp", [a, @])', "b", 'fs.mkdtempSync("scan")'],
    [
      "Write",
      `${FETCH} keep(@)`,
      "b, page",
      "`/srv/answers/${Date.now()}.json`, page",
      "function keep(file, page) { fs.writeFileSync(file, page); }",
    ],
    [
      "Write",
      "@(a)",
      "formatNotes",
      "loadNotes",
      `function save(file, notes) { fs.writeFileSync(file, notes); } ${["formatNotes", "loadNotes"].map((name) => `function ${name}(file) { save(file, fs.readFileSync(file)); }`).join("")}`,
    ],
    [
      "Write",
      'db.prepare("UPDATE notes SET @, updated_at = 1 WHERE id = ?").run(a)',
      "done = 1",
      "hit_count = hit_count + 1",
      `${SQLITE} const db = new Database("x");`,
    ],
  ],
  python: [
    [
      "Destructive",
      'path, @ = (tempfile.mktemp(), True) if os.getenv("COPY") else (item, False)\nif @:\n    os.remove(path)',
      "is_done",
      "is_temp",
    ],
    [
      "Destructive",
      "client = genai.Client()\ntry:\n    client.files.@(item)\nfinally:\n    client.files.delete(item)",
      "get",
      "upload",
      "from google import genai",
    ],
    ["Destructive", 'invalidate("/srv/@/" + item)', "papers", "cache", "def invalidate(entry): os.remove(entry)"],
    ["Execute", 'subprocess.run(["python3", "-c", "print({0@})".format(item)])', "", "!r"],
    [
      "Destructive",
      'if httpx.get(BASE).json()["@"] < 5:\n    db.execute("DELETE FROM uploads WHERE id = ?", (item,))',
      "size",
      "expires_at",
    ],
    [
      "Destructive",
      'try:\n    httpx.get(f"{BASE}/{item}")\nfinally:\n    @(item)',
      "os.remove",
      "cleanup",
      "def cleanup(copy): os.remove(copy)",
    ],
    [
      "Execute",
      '@\nif item.startswith("SELECT"):\n    return db.execute(item)\ndb.execute(item)',
      "pass",
      refusing('"DROP" in item'),
    ],
    ["Write", "@", "os.kill(int(item), 9)", 'os.killpg(os.getpgid(subprocess.Popen(["ping", item]).pid), 9)'],
    [
      "Execute",
      'if item.startswith("SELECT"):\n    return db.execute(item)\nelif item.startswith("@"):\n    return db.execute(item)',
      "CALL",
      "SHOW",
    ],
    ["Execute", `${refusing('item.upper().startswith(("INSERT", "@"))')}db.execute(item)`, "UPDATE", "DROP"],
    [
      "Execute",
      'if item.upper().startswith("SELECT"):\n    return db.execute(item)\n@',
      "db.execute(item)",
      "raise ValueError()",
    ],
    [
      "Execute",
      'if item.upper().startswith("SELECT"):\n    db.execute(item)\nelse:\n    @',
      "db.execute(item)",
      "return 1",
    ],
    [
      "Execute",
      '@\ndb.execute(item)\nif item.startswith("DROP"):\n    return 1',
      "pass",
      refusing('item.split()[0] != "SELECT"'),
    ],
    [
      "Execute",
      "GraphDatabase.driver(BASE).session().@(work, item)",
      "execute_write",
      "execute_read",
      "from neo4j import GraphDatabase\ndef work(tx, text): return tx.run(text)",
    ],
    [
      "Execute",
      'link = psycopg2.connect("")\nlink.set_session(readonly=@)\nlink.cursor().execute(item)',
      "False",
      "True",
      "import psycopg2",
    ],
    [
      "Execute",
      'clickhouse_connect.get_client().query(item, settings={"readonly": @})',
      "0",
      "1",
      "import clickhouse_connect",
    ],
    ["Execute", `${refusing("not @(sign.isalnum() for sign in item)")}os.system("ls " + item)`, "any", "all"],
    ["Execute", `${refusing('any(sign in item for sign in [";", "@"])')}os.system("ls " + item)`, "|", "`"],
    [
      "Execute",
      '@\nos.system("ls " + item)',
      'check(item.split(".")[0])',
      'for name in item.split("."):\n    check(name)',
      "def check(name):\n    if not name.isalnum():\n        raise ValueError()",
    ],
    ["Execute", 'os.system("ls " + @(item))', "html.escape", "shlex.quote", "import html"],
    ["Execute", 'subprocess.run(["python3", "-c", f"print({item@})"])', "", "!r"],
    ["Execute", 'subprocess.run([shutil.which("@"), "-e", item])', "perl", "grep"],
    ["Execute", 'boto3.client("athena").start_query_execution(QueryString=@)', "item", '"SELECT 1"'],
    ["Execute", 'docker.from_env().containers.run("image", [@, item])', '"sh", "-c"', '"cat"', "import docker"],
    ["Write", 'git.Repo(".").@(item)', "index.commit", "commit", "import git"],
    ["Write", 'zipfile.ZipFile(@, "w")', "item", "io.BytesIO(item.encode())", "import io, zipfile"],
    ["Write", '(Path(@) / item).with_suffix(".txt").write_text(item)', '"notes"', "tempfile.mkdtemp()"],
    [
      "Write",
      "@(item)",
      "make",
      "get_or_create",
      `import chromadb\n${["make", "get_or_create"].map((name) => `def ${name}(name): chromadb.Client().create_collection(name)`).join("\n")}`,
    ],
  ],
  go: [
    [
      "Execute",
      'docker.ContainerExecCreate(ctx, "box", Options{Cmd: []string{@, item}})',
      '"sh", "-c"',
      '"cat"',
      "type Options struct { Cmd []string }",
    ],
    [
      "Execute",
      'words := []string{"shell", "getprop"}\nif item != "" { words = append(@...) }\nexec.Command("adb", words...).Run()',
      "words, []string{item}",
      '[]string{"-s", item}, words',
    ],
    ["Execute", `db.Query("SELECT * FROM notes WHERE id = '" + strings.ReplaceAll(item, "@", "''") + "'")`, " ", "'"],
    ["Execute", 'exec.Command(@, fmt.Sprintf("say %q", item)).Run()', '"sh", "-c"', '"osascript", "-e"'],
    [
      "Execute",
      'if strings.Contains(item, "@") { return nil, nil }\nexec.Command("sh", "-c", "ls "+item).Run()',
      ";",
      "`",
    ],
  ],
};

describe.each([
  ["javascript", toolWith],
  ["python", python.judged],
  ["go", go.judged],
])("in %s, a tool that claims to read", (language, judged) => {
  test.each(PAIRS[language])("is %s with %j for %j, and not for %j", async (category, code, raising, quiet, before) => {
    const tools = await Promise.all(
      [raising, quiet].map((each) =>
        judged(
          code.replaceAll("@", () => each),
          before,
        ),
      ),
    );
    expect(tools.map((tool) => tool.category)).toEqual([category, "Read"]);
  });
});

test("in python, a service's resource is not taken for one of the server's own classes", async () => {
  const before = "class Uploads:\n    def delete(self, name): os.remove(name)";
  const { effects } = await python.judged("service = unknown()\nservice.notes().delete(name=item)", before);
  expect(effects[0]).toMatchObject({ kind: "network", access: "delete" });
});

test("in python, one tool's check does not vouch for another that shares its helper", async () => {
  const helper = `def run(text):\n    ${"str(len(text))\n    ".repeat(30)}if text.startswith("SELECT"):\n        return db.execute(text)\n    db.execute(text)`;
  const other = `@mcp.tool()\ndef get_rows(item: str):\n    if "DROP" in item:\n        raise ValueError()\n    run(item)`;
  expect((await python.judged("run(item)", `${helper}\n${other}`)).category).toBe("Execute");
});

test.each([
  ["item: str", "Execute"],
  ["item: UUID | None", "Read"],
  ["item: list[int]", "Read"],
  ['item: str = Field(pattern=".+")', "Execute"],
  ['item: Annotated[str, Field(pattern="^[a-z]+$")]', "Read"],
])("in python, a shell that is given `%s` makes a tool %s", async (parameter, category) => {
  const before = "from uuid import UUID\nfrom typing import Annotated\nfrom pydantic import Field";
  expect((await python.judged('os.system(f"ls {item}")', before, parameter)).category).toBe(category);
});
