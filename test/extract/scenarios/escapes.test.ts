// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code, with templates of its own
import { describe, expect, test } from "vitest";
import { PG, toolWith } from "../javascript/handlers/follow.ts";
import * as go from "./effects/go.ts";
import * as python from "./effects/python.ts";

const PY_QUERY = `db.execute(f"SELECT * FROM notes WHERE title = '{sanitize(item)}'")`;
const PY_SHELL = 'os.system("status " + sanitize(item))';
const pySanitize = (body) => `def sanitize(text):\n    ${body.replaceAll("\n", "\n    ")}`;
const PY_COLOURS =
  'COLOURS = {"red": 0, "blue": 1}\ndef index_of(name):\n    found = COLOURS.get(name)\n    if found is None:\n';
const PY_FINDS_TABLE =
  'if not db.execute("SELECT name FROM sqlite_master WHERE name = ?", (item,)).fetchone():\n    raise ValueError()';
const PY_SQLITE = 'subprocess.run(["sqlite3", "notes.db"], input=item)';

const PYTHON = {
  Execute: [
    [PY_QUERY, pySanitize("return text.strip()")],
    [PY_QUERY, pySanitize(`return text.replace('"', '""')`)],
    [PY_SHELL, pySanitize(`return "'" + text + "'"`)],
    [PY_SHELL, pySanitize(`return text.replace("'", "")`)],
    [PY_SHELL, pySanitize('if len(text) > 80:\n    raise ValueError()\nreturn text.replace("..", "")')],
    [`os.system('status "' + item.replace("'", "") + '"')`],
    [`subprocess.run(["osascript", "-e", 'display dialog "' + item.replace("'", "") + '"'])`],
    ['if isinstance(item, int):\n    return 1\nos.system(f"status {item}")'],
    [
      'os.system(f"status {shown(item)}")',
      "def shown(value):\n    if not isinstance(value, int):\n        return value\n    return str(value)",
    ],
    ['index_of(item)\nos.system("paint " + item)', `${PY_COLOURS}        return -1\n    return found`],
    ['if COLOURS.get(item, 0) is None:\n    raise ValueError()\nos.system("paint " + item)', 'COLOURS = {"red": 1}'],
    [PY_SQLITE],
    // A later line may be `.shell`.
    [`if not item.startswith("SELECT"):\n    raise ValueError()\n${PY_SQLITE}`],
    [`db.execute("SELECT * FROM " + item)\n${PY_FINDS_TABLE}`],
    [`${PY_FINDS_TABLE}\ndb.execute(f"CREATE TABLE {item} (id)")`],
    [`${PY_FINDS_TABLE}\ndb.execute(f"SELECT * FROM {item} WHERE {test}")`, "", "item: str, test: str"],
    ['if not item.startswith("SELECT"):\n    raise ValueError()\nos.system(f"sqlite3 notes.db \'{item}\'")'],
  ],
  Read: [
    [PY_QUERY, pySanitize(`return text.replace("'", "''")`)],
    [PY_QUERY, pySanitize(`if not text:\n    return text\nreturn text.replace("'", "''").replace("%", "")`)],
    [PY_QUERY, pySanitize(`for old, new in [("%", ""), ("'", "''")]:\n    text = text.replace(old, new)\nreturn text`)],
    [PY_QUERY, pySanitize(`return re.sub(r"['%]", "", text)`)],
    [`${PY_FINDS_TABLE}\ndb.execute("SELECT * FROM " + item)`],
    [PY_SHELL, pySanitize("return shlex.quote(text)")],
    [PY_SHELL, pySanitize('return re.sub(r"[^a-z]", "", text)')],
    [PY_SHELL, pySanitize('return "".join(each for each in text if each.isalnum())')],
    [`subprocess.run(["osascript", "-e", 'display dialog "' + item.replace('"', "") + '"'])`],
    ['if isinstance(item, (int, float)):\n    os.system(f"status {item}")'],
    ['if isinstance(item, date):\n    os.system(f"status {item.year}")', "from datetime import date"],
    ['if not isinstance(item, int):\n    raise ValueError()\nos.system(f"status {item}")'],
    ['index_of(item)\nos.system("paint " + item)', `${PY_COLOURS}        raise ValueError()\n    return found`],
  ],
};

const GO_QUERY = `db.Query("SELECT * FROM notes WHERE title = '" + escape(item) + "'")`;
const GO_SHELL = 'exec.Command("sh", "-c", "status "+escape(item)).Run()';
const goEscape = (body) => `func escape(text string) string {\n${body}\n}`;

const GO = {
  Execute: [
    [GO_QUERY, goEscape("return strings.TrimSpace(text)")],
    [GO_QUERY, goEscape('return strings.ReplaceAll(text, "\\"", "")')],
    [GO_QUERY, goEscape(`return strings.Replace(text, "'", "''", 1)`)],
    [GO_QUERY, goEscape("return regexp.QuoteMeta(text)")],
    [GO_SHELL, goEscape("return strconv.Quote(text)")],
    [GO_SHELL, goEscape(`return "'" + text + "'"`)],
  ],
  Read: [
    [GO_QUERY, goEscape(`return strings.ReplaceAll(strings.ReplaceAll(text, "'", "''"), "%", "")`)],
    [GO_QUERY, goEscape(`return strings.Replace(text, "'", "''", -1)`)],
    [GO_QUERY, goEscape(`return strings.NewReplacer("%", "", "'", "''").Replace(text)`)],
    [GO_QUERY, goEscape(`if strings.ContainsAny(text, "';") { return "" }\nreturn text`)],
    [GO_SHELL, goEscape(`return "'" + strings.ReplaceAll(text, "'", "'\\\\''") + "'"`)],
    [
      GO_SHELL,
      goEscape(
        "kept := \"\"\nfor _, each := range text { if each >= 'a' && each <= 'z' { kept += string(each) } }\nreturn kept",
      ),
    ],
  ],
};

const JS_SQLITE = 'spawn("sqlite3", ["notes.db"]).stdin.write(a)';
const JS_TABLES = 'const CODES = { red: 1, blue: 2 }; const MAP = new Map([["red", 1], ["blue", 2]]);';
const JS_GUARD = "if (!/^select/i.test(a)) throw new Error();";

const JAVASCRIPT = {
  Execute: [
    ["await pool.query(`SELECT * FROM notes WHERE title = '${a.replace(/\"/g, '')}'`)", PG],
    ["await pool.query(`SELECT * FROM notes WHERE id = ${a.replace(/'/g, '')}`)", PG],
    ["execSync(`status \"${a.replace(/'/g, '')}\"`)"],
    ['execSync(`status "${a.replace(/["`]/g, "")}"`)'],
    ["eval(shown(a))", 'function shown(v) { if (typeof v === "number") return `f(${v})`; return `f("${v}")`; }'],
    ["eval(shown(a))", 'function shown(v) { if (typeof v !== "number") return `f("${v}")`; return `f(${v})`; }'],
    ['if (typeof a === "number" || typeof a === "string") eval(`f(${a})`)'],
    [JS_SQLITE],
    [`${JS_GUARD} ${JS_SQLITE}`],
    [
      'execSync("paint " + (alias(a) ?? a))',
      `${JS_TABLES} function alias(k) { if (!CODES[k]) return null; return "x"; }`,
    ],
    ['if (!MAP.has(a)) console.log("new"); execSync("paint " + a)', JS_TABLES],
    ['if (MAP.has(a)) throw new Error(); execSync("paint " + a)', JS_TABLES],
    [`${JS_GUARD} execSync("sqlite3 notes.db " + a)`],
  ],
  Read: [
    ["await pool.query(`-- the user's notes\\nSELECT * FROM notes WHERE title = '${a.replace(/'/g, '')}'`)", PG],
    ['execSync(`status "${a.replace(/["`$]/g, "")}"`)'],
    [
      "eval(shown(a))",
      'function shown(v) { if (typeof v === "number") return `f(${v})`; return `f(${JSON.stringify(v)})`; }',
    ],
    ['if (typeof a !== "number") throw new Error(`not a number: ${a}`); execSync("sleep " + a)'],
    ...["!CODES[a]", "CODES[a] === undefined", "!Object.hasOwn(CODES, a)", "!MAP.has(a)"].map((test) => [
      `if (${test}) throw new Error(); execSync("paint " + a)`,
      JS_TABLES,
    ]),
    ['const code = CODES[a]; if (!code) throw new Error(); execSync("paint " + a)', JS_TABLES],
  ],
};

describe.each([
  ["Python", python.judged, PYTHON],
  ["Go", go.judged, GO],
  ["JavaScript", toolWith, JAVASCRIPT],
])("in %s, a guard counts for what it does, so that a tool", (_, judged, bodies) => {
  const rows = Object.entries(bodies).flatMap(([category, all]) => all.map((source) => [source, category]));
  test.each(rows)("with %j is %s", async (source, category) => {
    expect(await judged(...source)).toMatchObject({ category, handler: "read" });
  });
});
