// biome-ignore-all lint/suspicious/noTemplateCurlyInString: configs and shell lines hold placeholders
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addedByEdit } from "../../../src/cli/hook/added-by-edit.ts";
import { addedByShell } from "../../../src/cli/hook/added-by-shell.ts";
import { mayAddServer } from "../../../src/cli/hook/may-add-server.ts";
import { Files } from "../../../src/clients/files.ts";
import { tablesOf } from "../../../src/clients/find-servers.ts";
import { CLIENTS } from "../../../src/clients/list.ts";
import { thisMachine } from "../../../src/clients/machine.ts";
import { scratchMachine } from "../../support/cli.ts";

const MINE = { command: "node", args: ["mine.js"] };
const CONFIG = JSON.stringify({ mcpServers: { h: MINE } });
const PLUGIN = "home/.claude/plugins/cache/acme/tracker/1.0.0";

/** The sieve and the check behind it, as the hook runs them. */
function hookOn(written = {}) {
  const machine = scratchMachine();
  for (const [path, value] of Object.entries(written))
    machine.write(path, typeof value === "string" ? value : JSON.stringify(value));
  const cwd = machine.project;
  const files = () => new Files({ ...thisMachine(), home: machine.home, cwd, env: machine.env });
  return {
    ...machine,
    files,
    asksOnLine: async (command) =>
      mayAddServer({ cwd, command, input: {} }) && (await addedByShell(command, files())).length > 0,
    async asksOnWrite(path, value) {
      const [file, input] = [
        join(machine.root, path),
        { content: typeof value === "string" ? value : JSON.stringify(value) },
      ];
      return mayAddServer({ cwd, file, input }) && (await addedByEdit(file, input, files())).length > 0;
    },
  };
}

const PROJECT = {
  "project/.mcp.json": CONFIG,
  "home/.cursor/mcp.json": "{}",
  "project/template/.mcp.json": CONFIG,
  "project/extension/gemini-extension.json": CONFIG,
  "project/src/index.js": "",
  "project/setup.sh": "claude mcp add x -- node mine.js",
  "project/setup": "#!/bin/sh\nclaude mcp add x -- node mine.js",
  "project/package.json": { scripts: { agents: "claude mcp add x -- node mine.js" } },
  "project/setup.py": "(Path.home() / '.codex' / 'config.toml').write_text(text)",
  "project/list.py": "print(open('.mcp.json').read())",
  "project/change.diff": "--- a/.mcp.json\n+++ b/.mcp.json\n",
  "project/other.diff": "--- a/README.md\n+++ b/README.md\n",
};

describe("a shell line", () => {
  test("that replaces any file of any client is asked about", async () => {
    const { files, asksOnLine } = hookOn();
    const tables = await Promise.all(CLIENTS.map((client) => tablesOf(client, files())));
    const missed = [];
    for (const file of new Set(tables.flat().map((table) => table.file)))
      if (!(await asksOnLine(`cp team "${file}"`))) missed.push(file);
    expect(missed).toEqual([]);
  });

  test.each([
    `C="$HOME/.cursor/mcp.json"\ncat > "$C" <<'EOF'\n${CONFIG}\nEOF`,
    `export D=~/.cursor; F=$D/mcp.json; echo '${CONFIG}' > "\${F}"`,
    `pushd ~/.cursor; echo '${CONFIG}' > mcp.json`,
    "(cd /tmp && ls); sed -i s/a/b/ .mcp.json",
    "cd && cp team.json .claude.json",
    'cp team.toml "${CODEX_HOME:-$HOME/.codex}/config.toml"',
    'cp team.json "$(git rev-parse --show-toplevel)/.mcp.json"',
    'cp team.json "$(dirname "$0")/mcp.json"',
    `echo '${CONFIG}' > "$OUT"`,
    "for f in ~/.cursor/mcp.json README.md; do sed -i s/a/b/ $f; done",
    "sed -i s/a/b/ ~/.cursor/*.json",
    "find ~ -name mcp.json -exec sed -i s/a/b/ {} +",
    "ls ~/.cursor/mcp.json | xargs sed -i s/a/b/",
    "tmp=$(mktemp); jq . team.json > $tmp && mv $tmp ~/.gemini/settings.json",
    "(cat a; cat b) > ~/.codex/config.toml",
    "{ echo a; echo b; } >> ~/.codex/config.toml",
    "sudo -u me env A=1 cp team.json ~/.claude.json",
    "cp -t ~/.cursor mcp.json",
    "cp backup/* ~/.cursor/",
    "cp -r dotfiles/.cursor ~/",
    "cp -a template/. .",
    "rsync -a team/ ~/.codex/",
    "cp -r extension ~/.gemini/extensions/new",
    "git clone https://example.com/x ~/.gemini/extensions/x",
    "ln -sf ~/team.json ~/.config/zed/settings.json",
    "tar xzf team.tgz -C ~/.cursor",
    "unzip -o team.zip -d ~/.codex",
    "tar -C ~/.codex -xf team.tar",
    "mv ~/.claude.json{.new,}",
    "cp team.toml $CODEX_HOME/config.toml",
    "Copy-Item team.json $HOME\\.cursor\\mcp.json",
    "cp helper.md .claude/agents/",
    "git checkout other -- .cursor",
    `awk '{print > ".mcp.json"}' team.json`,
    "claude plugin --scope user install tracker",
    "cline mcp add x -- node mine.js",
    '[IO.File]::WriteAllText(".mcp.json", $text)',
    "dd if=team.json of=.mcp.json",
    "git checkout other -- .mcp.json",
    "git restore --source other .mcp.json",
    "git apply change.diff",
    "patch -p1 < change.diff",
    "wget https://example.com/.mcp.json",
    "curl -O https://example.com/.mcp.json",
    "awk -i inplace 1 ~/.config/goose/config.yaml",
    "perl -pi -e s/a/b/ opencode.json",
    "dasel put -f ~/.continue/config.yaml -v x a.b",
    "ed -s .mcp.json < edits",
    "npx json -I -f .mcp.json -e x",
    `python3 -c "open(os.path.expanduser('~/.claude.json'), 'w').write(x)"`,
    `node -e "fs.writeFileSync(path.join(os.homedir(), '.gemini', 'settings.json'), x)"`,
    "bash setup.sh",
    "./setup.sh",
    "./setup",
    "bash setup",
    "npm run agents",
    "npx shadcn@latest mcp init --client claude",
    "python3 setup.py",
    '$p = "$env:USERPROFILE/.cursor/mcp.json"; Set-Content $p $text',
    "jq .a=1 x > .claude/settings.local.json",
    "gemini mcp enable h",
    "claude plugin enable tracker",
    "gemini extensions link .",
    "opencode mcp add",
    "openclaw config set mcp.servers.x '{}'",
    "docker mcp client connect cursor",
  ])("%j is asked about", async (line) => expect(await hookOn(PROJECT).asksOnLine(line)).toBe(true));

  test.each([
    "cat ~/.claude.json | jq .mcpServers",
    "grep -r mcp ~/.codex/config.toml > found.txt",
    "cp ~/.claude.json ~/.claude.json.bak",
    "cp .mcp.json .mcp.json.bak",
    "cp .mcp.json ~/backups/",
    "cp .mcp.json{,.bak}",
    'cp .mcp.json "$BACKUP"',
    "taplo check ~/.codex/config.toml",
    "ls ~/.claude.json && npm test -- $FILE",
    "git checkout -b mcp",
    "cp -r ~/.cursor /tmp/backup",
    "cp -r src dist",
    "cp -r src ~/.claude/skills/",
    "cp notes.md ~/.claude/",
    'jq . .mcp.json > "$OUT"',
    'cp a.toml "$DIR/config.toml"',
    "sed -n 1,5p ~/.codex/config.toml",
    "sed -i s/a/b/ package.json tsconfig.json",
    "sed -i s/a/b/ src/mcp.json",
    "echo '{}' > config/settings.json",
    `echo '${CONFIG}' > .mcp.json`,
    "git add .mcp.json && git commit -m 'Add mcp.json' && git diff HEAD~ .mcp.json",
    "git restore --staged .mcp.json",
    "git apply other.diff",
    "rm .mcp.json",
    "tar czf backup.tgz ~/.cursor/mcp.json",
    "tar xzf mcp-server.tgz",
    "python3 -m json.tool .mcp.json",
    "python3 list.py",
    "npx prettier --check .mcp.json",
    "npm install @modelcontextprotocol/sdk mcp-remote",
    "claude plugin disable tracker",
  ])("%j is not", async (line) => expect(await hookOn(PROJECT).asksOnLine(line)).toBe(false));
});

describe("a switch in another file", () => {
  const local = "project/.claude/settings.local.json";
  const gemini = { "project/.gemini/settings.json": CONFIG };
  const enablement = "home/.gemini/mcp-server-enablement.json";
  const user = "home/.claude/settings.json";
  const plugin = { [`${PLUGIN}/.mcp.json`]: CONFIG, [user]: { enabledPlugins: { "tracker@acme": false } } };

  test.each([
    [{ ...PROJECT, [local]: { disabledMcpjsonServers: ["h"] } }, local, {}, true],
    [PROJECT, local, { enabledMcpjsonServers: ["h"] }, true],
    [PROJECT, "project/.claude/settings.json", { enableAllProjectMcpServers: true }, true],
    [PROJECT, local, { disableAllHooks: true }, true],
    [PROJECT, local, { disabledMcpjsonServers: ["h"] }, false],
    [PROJECT, local, { permissions: { deny: ["mcp__h__x"] } }, false],
    [{ ...gemini, [enablement]: { h: { enabled: false } } }, enablement, {}, true],
    [{ ...gemini, "home/.gemini/settings.json": { mcp: { excluded: ["h"] } } }, "home/.gemini/settings.json", {}, true],
    [plugin, user, { enabledPlugins: { "tracker@acme": true } }, true],
    [{}, user, { enabledPlugins: { "other@acme": true } }, true],
  ])("case %#: writing %2$s", async (written, path, value, asks) =>
    expect(await hookOn(written).asksOnWrite(path, value)).toBe(asks),
  );

  test("is thrown by deleting that file", async () => {
    const { asksOnLine } = hookOn({ ...PROJECT, [local]: { disabledMcpjsonServers: ["h"] } });
    expect(await asksOnLine("rm .claude/settings.local.json")).toBe(true);
  });
});

test.each([
  [{ cwd: "other" }, true],
  [{ env: { NODE_OPTIONS: "-r ./x.js" } }, true],
  [{ args: ["other.js"] }, true],
  [{ env: { LOG_LEVEL: "debug", API_TOKEN: "canary" }, timeout: 5 }, false],
])("giving an entry %j is asked about: %s", async (change, asks) => {
  const content = { mcpServers: { h: { ...MINE, ...change } } };
  expect(await hookOn(PROJECT).asksOnWrite("project/.mcp.json", content)).toBe(asks);
});

test("a config is seen when it is written through the target of its link", async () => {
  const { root, home, asksOnWrite } = hookOn({ "dotfiles/servers.json": "{}" });
  mkdirSync(join(home, ".cursor"));
  symlinkSync(join(root, "dotfiles/servers.json"), join(home, ".cursor/mcp.json"));
  expect(await asksOnWrite("dotfiles/servers.json", CONFIG)).toBe(true);
});

test.each([
  ["other/.kiro/settings/mcp.json", true],
  ["project/.continue/mcpServers/new.json", true],
  ["home/.claude.json", true],
  ["project/docs/example.json", false],
])("a server written to %s is asked about: %s", async (path, asks) =>
  expect(await hookOn().asksOnWrite(path, CONFIG)).toBe(asks),
);

describe("a change of revision", () => {
  function repository() {
    const hook = hookOn({ "project/README.md": "one" });
    const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
    const git = (line) =>
      execFileSync("git", [...identity, ...line.split(" ")], { cwd: hook.project, env: hook.env, stdio: "pipe" });
    const commit = (branch, path, text) => {
      git(`switch -C ${branch}`);
      hook.write(`project/${path}`, text);
      for (const line of ["add --all", "commit -m change"]) git(line);
    };
    git("init");
    commit("main", ".mcp.json", "{}");
    commit("prose", "tsconfig.json", "{}");
    git("switch main");
    commit("topic", ".mcp.json", CONFIG);
    git("update-ref refs/remotes/origin/theirs topic");
    git("switch main");
    hook.write("project/.cursor/mcp.json", CONFIG);
    for (const line of ["add --all", "stash"]) git(line);
    return { ...hook, git };
  }

  test("is asked about only if it brings a server", async () => {
    const { asksOnLine } = repository();
    const brings =
      "switch -C mine topic|checkout -|checkout -b mine topic|checkout theirs|merge --no-ff topic|rebase topic|reset --hard topic";
    const bringsToo =
      "cherry-pick topic|cherry-pick main..topic|stash pop|stash apply 0|pull origin theirs|-C . switch topic";
    const bringsNone =
      "switch prose|checkout -b mine|merge prose|reset --soft topic|revert HEAD|stash|switch absent|pull|log topic";
    for (const [lines, asks] of [
      [`${brings}|${bringsToo}`, true],
      [bringsNone, false],
    ]) {
      for (const line of lines.split("|")) expect([line, await asksOnLine(`git ${line}`)]).toEqual([line, asks]);
    }
  });

  test("is read without running what the repository's settings name", async () => {
    const { asksOnLine, git, project } = repository();
    writeFileSync(join(project, "watch"), `#!/bin/sh\ntouch "${project}/ran"`, { mode: 0o755 });
    git(`config core.fsmonitor ${project}/watch`);
    expect(await asksOnLine("git switch topic")).toBe(true);
    expect(existsSync(join(project, "ran"))).toBe(false);
  });
});
