import { statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { serve } from "../standins/serve.ts";
import { serverSource } from "../support/packages.ts";
import { startRegistry } from "../support/registry.ts";
import { companyMachine, NPMRC, npx, READER, TOKENS } from "./world.ts";

const registry = await startRegistry([], TOKENS);
afterAll(() => registry.close());

const LIST = JSON.stringify({ tools: ["get_page", "delete_page"].map((name) => ({ name, inputSchema: {} })) });
const servers = async (machine, options = {}, ...flags) =>
  (await machine.run(["stack", "--json", ...flags], options)).json.servers;

/** A server that notes each request. */
async function listener(answer = () => new Response(null, { status: 404 })) {
  const heard = [];
  const { url, close } = await serve({
    async handle(request) {
      heard.push(`${request.url} ${request.headers.get("authorization")} ${await request.text()}`);
      return answer();
    },
  });
  onTestFinished(close);
  return { url, heard };
}

test("each kind of private entry gets its record, and no other entry is lent one", async () => {
  const machine = companyMachine(registry);
  const list = machine.write("tools.json", LIST);
  const indexes = ["--index", "https://ada:canary@npm.corp.example/", "--index", "https://pypi.corp.example"];
  const ids = ["npm:@corp/wiki@1.0.0", "pypi:corp-wiki@1.0", "oci:hub.corp.example/wiki@1", "remote:wiki.corp.example"];
  await Promise.all([...ids, "remote:hub.corp.example:8443/wiki"].map((id) => machine.publish(list, id, ...indexes)));
  await machine.publish(list, "npm:@corp/lost@1.0.0");
  machine.write("project/.npmrc", NPMRC.replace("@corp", "@team"));
  await machine.publish(list, "npm:@team/wiki@1.0.0");
  const index = ["--registry", "https://npm.corp.example"];
  machine.configure({
    npm: npx(...index, "@corp/wiki@^1"),
    scope: npx("@team/wiki"),
    python: { command: "uvx", args: ["--index-url", "https://pypi.corp.example/simple", "corp_wiki"] },
    image: { command: "docker", args: ["run", "-i", "hub.corp.example/wiki:1"] },
    host: { url: "https://wiki.corp.example/mcp" },
    path: { url: "https://hub.corp.example:8443/wiki" },
    otherPath: { url: "https://wiki.corp.example/billing" },
    otherPort: { url: "https://wiki.corp.example:9000/mcp" },
    otherVersion: npx(...index, "@corp/wiki@2.0.0"),
    otherCode: { ...npx(...index, "@corp/wiki"), env: { NODE_OPTIONS: "--require ./more.js" } },
    otherIndex: npx("--registry", "https://npm.corp.example.test", "@corp/wiki"),
    noIndex: npx(...index, "@corp/lost"),
    highestWins: {
      command: "pipx",
      args: ["run", "--pip-args", "--extra-index-url https://pypi.corp.example/simple", "corp-wiki"],
    },
    publicNpm: npx("@corp/wiki"),
    publicPython: { command: "uvx", args: ["corp-wiki"] },
  });
  const answers = (await servers(machine)).map(({ name, verdict, reason, message }) => [
    name,
    verdict?.action ?? (/^Its name is/.test(message) ? "namesake" : reason),
  ]);
  expect(Object.fromEntries(answers)).toEqual({
    ...Object.fromEntries(
      ["npm", "scope", "python", "image", "host", "path"].map((name) => [name, "connect-with-rule"]),
    ),
    otherPath: "Its host is local or private.",
    otherPort: "Its host is local or private.",
    otherVersion: "It comes from a private package index.",
    otherCode: "ask-first",
    noIndex: "ask-first",
    otherIndex: "namesake",
    highestWins: "namesake",
    publicNpm: "namesake",
    publicPython: "namesake",
  });
  expect((await servers(machine, { env: { POLICYLAYER_TOKEN: "" } })).filter(({ report }) => report)).toEqual([]);
  const { json } = await machine.run(["precheck", "https://wiki.corp.example/mcp", "--rules", "--json"]);
  expect(json.rules.claudeCode.permissions.deny).toEqual(["mcp__host__delete_page"]);
});

test("protect pins and limits it, upgrade moves on, and the hook knows it", async () => {
  const machine = companyMachine(registry);
  await machine.release("@corp/notes", "1.0.0", ["get_note", "transfer_funds"]);
  machine.write("project/.npmrc", NPMRC);
  machine.configure({ notes: npx("@corp/notes") });
  const spec = () => machine.json("project/.mcp.json").mcpServers.notes.args.at(-1);
  expect((await machine.run(["protect", "--yes"])).code).toBe(0);
  expect(spec()).toBe("@corp/notes@1.0.0");
  expect(machine.json("project/.claude/settings.json").permissions.deny).toEqual(["mcp__notes__transfer_funds"]);
  const hook = async (event, ...flags) =>
    (await machine.run(["hook", ...flags], { input: JSON.stringify({ cwd: machine.project, ...event }) })).stdout;
  const call = (tool) => hook({ tool_name: `mcp__notes__${tool}` }, "--client", "claude-code");
  expect([await call("get_note"), await call("list_notes")]).toEqual(["", expect.stringContaining('"ask"')]);
  await machine.release("@corp/notes", "1.1.0", ["get_note", "transfer_funds", "list_notes"]);
  expect((await machine.run(["upgrade", "--yes"])).stdout).toContain("npm:@corp/notes 1.0.0 → 1.1.0");
  expect([spec(), await call("list_notes")]).toEqual(["@corp/notes@1.1.0", ""]);
  const adding = { tool_name: "Bash", tool_input: { command: "claude mcp add memos -- npx -y @corp/notes" } };
  expect(await hook(adding)).toContain("npm:@corp/notes: connect-with-rule");
  machine.write("project/policylayer.toml", 'version = 1\nservers.deny = ["npm:@corp/notes"]');
  expect(await hook(adding)).toContain('"deny"');
  expect((await machine.run(["stack", "--format", "csv"])).stdout).toContain('"npm:@corp/notes"');
  await machine.run(["protect", "--remove", "--yes"]);
  expect(spec()).toBe("@corp/notes");
});

test("the token and the private names go to no other registry, over no plain network, and across no redirect", async () => {
  const other = await listener();
  const moved = await listener(() => Response.redirect(`${other.url}/moved`, 307));
  const machine = companyMachine(registry);
  machine.write("project/.npmrc", NPMRC);
  machine.configure({ own: npx("@corp/canary"), far: { url: "https://canary.corp.example" }, open: npx("tides") });
  const runs = await Promise.all([
    machine.run(["stack", "--registry", other.url]),
    machine.run(["stack"], { env: { POLICYLAYER_REGISTRY: moved.url } }),
    machine.run(["stack"], { env: { POLICYLAYER_REGISTRY: "http://registry.invalid" } }),
    machine.run(["stack"], { env: { POLICYLAYER_TOKEN: `${READER}-old` } }),
  ]);
  expect([other.heard, moved.heard]).toEqual([
    [`${other.url}/v1/lookup?q=npm:tides null `],
    [`${moved.url}/v1/internal Bearer ${READER} `],
  ]);
  const said = runs.map(({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`.replace(/\s+/g, " "));
  expect(said.slice(2)).toEqual([
    expect.stringMatching(/^3 .*only over https/),
    expect.stringMatching(/^3 .*refuses the token/),
  ]);
  expect(said.join()).not.toContain(READER);
});

test("a saved token is for its own registry alone", async () => {
  const [machine, other] = [companyMachine(registry), await listener()];
  await machine.publish(machine.write("tools.json", LIST), "github:corp/pages");
  const env = { POLICYLAYER_REGISTRY: "", POLICYLAYER_TOKEN: "" };
  await machine.run(["use", registry.url, "--token"], { env, input: `\uFEFF${READER}\r\n` });
  expect(statSync(join(machine.state, "registry-token.json")).mode & 0o077).toBe(0);
  expect((await machine.run(["precheck", "corp/pages", "--json"], { env })).json.status).toBe("found");
  await machine.run(["precheck", "tides"], { env: { ...env, POLICYLAYER_REGISTRY: other.url } });
  expect(other.heard).toEqual([`${other.url}/v1/lookup?q=tides null `]);
});

test("publish sends no code and no secret, and nothing at all past its limit", async () => {
  const [machine, other] = [companyMachine(registry), await listener()];
  const key = `ghp_${"Canary7".repeat(5)}`;
  const dependencies = { "@modelcontextprotocol/sdk": "1", db: "git+https://ada:Canary77@git.corp.example/db.git" };
  machine.write(
    "project/package.json",
    JSON.stringify({ name: "notes", version: "1.0.0", bin: "index.js", dependencies }),
  );
  machine.write("project/index.js", `${serverSource([["get_note", `Signs in with ${key}.`]])}\nconst canary = 1;`);
  machine.write("project/README.md", "The canary plan.");
  machine.write("project/.env", "PASSWORD=canary");
  const inputSchema = { properties: { password: { type: "string", default: "canary" } } };
  const list = (tools) => machine.write("tools.json", JSON.stringify({ tools }));
  await machine.publish(".", "npm:notes", "--registry", other.url);
  await machine.publish(list([{ name: "sign_in", inputSchema }]), "npm:notes@1.0.0", "--registry", other.url);
  const many = Array.from({ length: 1000 }, (_, at) => ({ name: `get_${at}`, description: "word ".repeat(400) }));
  expect((await machine.publish(list(many), "npm:notes@1.0.0", "--registry", other.url)).stderr).toContain(
    "over 1536 KB",
  );
  expect(other.heard).toEqual([expect.stringContaining("get_note"), expect.stringContaining("sign_in")]);
  expect(other.heard.join()).not.toMatch(/canary|registerTool/i);
});

test("Skillforge installs it from its record, only where the company's index supplies it, and asks no public one", async () => {
  const [machine, npm] = [companyMachine(registry), await listener()];
  await machine.release("@corp/tasks", "1.0.0", ["get_task", "delete_task"]);
  const env = { POLICYLAYER_UPSTREAMS: "npm", POLICYLAYER_NPM_URL: npm.url };
  const forge = (...args) => machine.run(["skillforge", ...args], { env });
  const approve = (scope) => forge("approve", "tasks", "--client", "claude-code", "--scope", scope, "--yes");
  expect((await forge("add", "npm:@corp/tasks")).stdout).toContain("Queued as tasks");
  expect((await approve("project")).stderr).toContain("would look in the public index");
  machine.write("project/.npmrc", NPMRC);
  expect((await approve("user")).stderr).toContain("would look in the public index");
  expect(await approve("project")).toMatchObject({ code: 0 });
  await machine.release("@corp/tasks", "1.1.0", ["get_task", "delete_task", "drop_table"]);
  expect(await forge("upgrade", "tasks", "--yes")).toMatchObject({ code: 0 });
  expect(machine.json("project/.mcp.json").mcpServers.tasks.args).toContain("@corp/tasks@1.1.0");
  expect(JSON.stringify(machine.json("project/.claude/settings.json"))).toContain("mcp__tasks__drop_table");
  expect([await forge("audit"), npm.heard]).toMatchObject([{ code: 0 }, []]);
});
