// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the placeholders of configs
import { describe, expect, test } from "vitest";
import { thisMachine } from "../../src/clients/machine.ts";
import { claudeCode } from "../../src/clients/supported/claude-code.ts";
import { credentialsIn } from "../../src/extract/code/credentials.ts";
import { requiredInputs } from "../../src/extract/code/required-inputs.ts";
import { treeOfTexts } from "../../src/extract/file-tree.ts";
import { declaredNeeds } from "../../src/extract/manifest/declared-needs.ts";
import { missingCommands } from "../../src/extract/manifest/missing-commands.ts";
import { mergeSetup, NO_SETUP, NOTHING_GIVEN } from "../../src/skillforge/setup/setup.ts";

const inScript = (code: string) => requiredInputs(treeOfTexts({ "index.js": `new StdioServerTransport();\n${code}` }));
const inPython = (code: string) => requiredInputs(treeOfTexts({ "server.py": `mcp = FastMCP("x")\n${code}` }));
const names = (needs) => needs.map(({ name }) => name);
const STOP = '{\n  console.error("Give it the address of a database");\n  process.exit(1);\n}';

describe("what the code insists on", () => {
  test.each([
    [`const args = process.argv.slice(2);\nif (args.length === 0) ${STOP}`, ["argument-1"]],
    [`if (process.argv.length < 4) ${STOP}`, ["argument-1", "argument-2"]],
    [`const url = process.argv[2];\nif (!url) ${STOP}`, ["argument-1"]],
    [`const key = process.env.API_KEY;\r\nif (!key || !process.env["DB_URL"]) ${STOP}`, ["API_KEY", "DB_URL"]],
    ['async function main() {\n  if (!process.env.DB_URL) throw new Error("Set it");\n}', ["DB_URL"]],
    ['program.requiredOption("-d, --dsn <dsn>", "The database")', ["--dsn"]],
    [`const key = process.env.API_KEY || process.argv[2];\nif (!key) ${STOP}`, []],
    [`if (!process.env.API_KEY && !process.env.PASSWORD) ${STOP}`, []],
    ['if (!process.env.API_KEY) {\n  console.error("Searches will be slow");\n}', []],
    ["if (isHttp) {\n  if (!process.env.API_KEY) {\n    process.exit(1);\n  }\n}", []],
    ['function search() {\n  if (!process.env.API_KEY) throw new Error("No key");\n}', []],
    [`if (process.argv.length === 5) ${STOP}`, []],
  ])("JavaScript: %s", (code, expected) => expect(names(inScript(code))).toEqual(expected));

  test.each([
    ['TOKEN = os.environ["CHAT_TOKEN"]', ["CHAT_TOKEN"]],
    ['key = os.getenv("API_KEY")\nif not key:\n    raise ValueError("API_KEY is required")', ["API_KEY"]],
    ['def main():\n    if len(sys.argv) < 2:\n        sys.exit("Name a folder")', ["argument-1"]],
    ['parser.add_argument("--db", required=True, help="The file")', ["--db"]],
    ['key = os.getenv("API_KEY", "demo")\nif not key:\n    raise ValueError("No key")', []],
  ])("Python: %s", (code, expected) => expect(names(inPython(code))).toEqual(expected));

  test("comes with its message and its place", () => {
    expect(inScript(`if (!process.env.DB_PASSWORD) ${STOP}`)).toMatchObject([
      { required: true, secret: true, description: "Give it the address of a database", location: "index.js:2" },
    ]);
  });

  test("a credential that Viper reads under a prefix is found", () => {
    const text = 'viper.SetEnvPrefix("forge")\ntoken := viper.GetString("personal_access_token")';
    expect(credentialsIn({ path: "main.go", dialect: "go", text })).toEqual(["FORGE_PERSONAL_ACCESS_TOKEN"]);
  });
});

test("a server.json and a bundle's manifest declare needs", () => {
  const listed = {
    registryType: "npm",
    identifier: "notes",
    packageArguments: [{ type: "positional", valueHint: "folder", isRequired: true }],
    environmentVariables: [{ name: "PORT", isRequired: true, default: "80" }, { name: "$(odd)" }],
    runtimeArguments: [{ name: "-e", value: "NOTES_PAT={t}", variables: { t: { isSecret: true } } }],
  };
  const bundle = {
    server: { mcp_config: { args: ["a.js", "--team", "${user_config.team}"], env: { KEY: "${user_config.key}" } } },
    user_config: { team: { required: true, title: "Team" }, key: { required: true, sensitive: true } },
  };
  const files = { "server.json": JSON.stringify({ packages: [listed] }), "manifest.json": JSON.stringify(bundle) };
  expect(declaredNeeds(treeOfTexts(files), []).map(({ name, required, secret }) => [name, required, secret])).toEqual([
    ["folder", true, false],
    ["--team", true, false],
    ["KEY", true, true],
    ["PORT", false, false],
    ["NOTES_PAT", false, true],
  ]);
});

test("a declared command whose file or module is absent is named", () => {
  const files = {
    "package.json": '{\n"bin": {"here": "./a.js", "gone": "b.js"}}',
    "pyproject.toml":
      '[project.scripts]\nhere = "app.server:main"\nlost = "app.cli:main"\ntest = "pytest:main"\n[dependency-groups]\ndev = ["pytest>=8"]\n',
    "a.js": "",
    "src/app/server.py": "",
  };
  expect(missingCommands(treeOfTexts(files))).toMatchObject([
    { command: "gone", target: "b.js", location: "package.json:2" },
    { command: "lost", target: "app.cli", location: "pyproject.toml:3" },
  ]);
});

describe("what is typed", () => {
  const machine = { ...thisMachine(), env: { SHOP: "postgres://app:from-env@db/shop" } };
  const settled = (given) =>
    mergeSetup(
      { candidate: { name: "db" }, client: claudeCode, given: { ...NOTHING_GIVEN, ...given } },
      NO_SETUP,
      machine,
    ).setup;

  test.each([
    ["DB_PASSWORD", "pa$sword", "${DB_PASSWORD}"],
    ["API_KEY", "/Wj8+key", "${API_KEY}"],
    ["API_TOKEN", "my-token", "${API_TOKEN}"],
    ["DB_URL", "postgres://app:a$b@db/shop", "${DB_URL}"],
    ["DB_URL", "postgres://app:from-env@db/shop", "${SHOP}"],
    ["DB_URL", "postgres://app:${env:PW}@db/shop", "postgres://app:${PW}@db/shop"],
    ["DB_URL", "postgres://app@db/shop", "postgres://app@db/shop"],
    ["AUTH", "basic", "basic"],
    ["APP_CREDENTIALS", process.execPath, process.execPath],
  ])("%s=%s is written as %s", (name, value, written) =>
    expect(settled({ env: [[name, value]] }).env[name]).toBe(written),
  );

  test.each([
    ["--password my-pass --port 5432", "--password ${DB_PASSWORD} --port 5432"],
    ["--api-key=a$b", "--api-key=${DB_API_KEY}"],
    ["--no-auth shop $SHOP", "--no-auth shop ${SHOP}"],
    ["mysql://root:p@ss@db/shop", "${DB_ARGUMENT_1}"],
  ])("the arguments %s are written as %s", (line, written) =>
    expect(settled({ args: line.split(" ") }).args.join(" ")).toBe(written),
  );
});
