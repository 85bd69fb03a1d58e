import * as fc from "fast-check";
import { expect, test } from "vitest";
import { planDenial } from "../../src/clients/deny.ts";
import { formatDenyRule } from "../../src/rules/deny/format-rule.ts";
import { npx, search, standard } from "./machine.ts";

const TOOLS = ["delete_file", "run.shell"];

async function plan(contents, tools = TOOLS, settings = {}) {
  const { servers, files } = await search(contents, settings);
  return planDenial(servers[0], tools, files);
}

const entry = (more) => npx("tides", more);
const toml = (table, more) => `[${table}.tides]\ncommand = "npx tides"\n${more}`;
const ENFORCED = {
  "claude-code": [
    { ".mcp.json": standard(), "~/.claude/settings.json": { permissions: { deny: ["mcp__tides__delete_file"] } } },
    ["/home/dev/shop/.claude/settings.json", "permissions/deny", "mcp__tides__run_shell"],
  ],
  codex: [
    { "~/.codex/config.toml": toml("mcp_servers", 'disabled_tools = ["delete_file"]') },
    ["/home/dev/.codex/config.toml", "mcp_servers/tides/disabled_tools", "run.shell"],
  ],
  gemini: [
    { ".gemini/settings.json": standard(entry({ excludeTools: ["delete_file"] })) },
    ["/home/dev/shop/.gemini/settings.json", "mcpServers/tides/excludeTools", "run.shell"],
  ],
  zed: [
    {
      ".zed/settings.json": { context_servers: { tides: npx() } },
      "~/.config/zed/settings.json": {
        agent: {
          tool_permissions: {
            tools: { "mcp:tides:delete_file": { default: "deny" }, "mcp:tides:run.shell": { default: "allow" } },
          },
        },
      },
    },
    ["/home/dev/.config/zed/settings.json", "agent/tool_permissions/tools", "mcp:tides:run.shell"],
  ],
  roo: [
    { ".roo/mcp.json": standard(entry({ disabledTools: ["delete_file", "run*"] })) },
    ["/home/dev/shop/.roo/mcp.json", "mcpServers/tides/disabledTools", "run.shell"],
  ],
  opencode: [
    {
      "opencode.jsonc": { mcp: { tides: { command: ["npx", "tides"] } }, tools: { tides_run_shell: true } },
      "~/.config/opencode/opencode.json": { tools: { "tides_*": false } },
    },
    ["/home/dev/shop/opencode.jsonc", "permission", "tides_run_shell"],
  ],
  kiro: [
    { "~/.kiro/settings/mcp.json": standard(entry({ disabledTools: ["delete_file"] })) },
    ["/home/dev/.kiro/settings/mcp.json", "mcpServers/tides/disabledTools", "run.shell"],
  ],
  openclaw: [
    { "~/.openclaw/openclaw.json": { mcp: { servers: { tides: entry({ toolFilter: { exclude: ["delete_*"] } }) } } } },
    ["/home/dev/.openclaw/openclaw.json", "mcp/servers/tides/toolFilter/exclude", "run.shell"],
  ],
  prx: [
    { "~/.openprx/config.toml": toml("mcp.servers", 'allow_tools = ["run.shell"]') },
    ["/home/dev/.openprx/config.toml", "mcp/servers/tides/deny_tools", "run.shell"],
  ],
};

test.each(Object.keys(ENFORCED))("%s: sees what is denied, and spells what is missing", async (client) => {
  const [contents, expected] = ENFORCED[client];
  const { denied, missing, list, rules } = await plan(contents);
  expect({ denied, missing }).toEqual({ denied: ["delete_file"], missing: ["run.shell"] });
  expect([list.file, list.path.join("/"), ...rules]).toEqual(expected);
});

test.each([
  ["mcp__tides", TOOLS],
  ["mcp__tides__*", TOOLS],
  ["mcp__*__delete_*", ["delete_file"]],
  ["mcp__tide", []],
  ["mcp__tides__delete", []],
  ["mcp__tides2__*", []],
])("Claude Code's rule %s denies %j", async (rule, expected) => {
  const contents = { ".mcp.json": standard(), ".claude/settings.local.json": { permissions: { deny: [rule] } } };
  expect((await plan(contents)).denied).toEqual(expected);
});

test("a plugin's rules carry its name and go in the user's settings", async () => {
  const contents = { "~/.claude/plugins/cache/acme/my.tracker/1/.mcp.json": standard() };
  expect(await plan(contents, ["drop"])).toMatchObject({
    list: { scope: "user" },
    rules: ["mcp__plugin_my_tracker_tides__drop"],
  });
});

const DENY = { permissions: { deny: ["mcp__tides__delete_file"] } };
const REPOSITORY = { ".git/HEAD": "", ".mcp.json": standard(), "api/README.md": "" };
const SUBFOLDER = { cwd: "~/shop/api" };
const MANAGED_ONLY = { allowManagedPermissionRulesOnly: true };
const openCode = (more) => ({ "opencode.json": { mcp: { tides: { command: ["npx", "tides"] } }, ...more } });
const OFF = { tools: { tides_delete_file: false } };
const CODEX = { "~/.codex/config.toml": toml("mcp_servers", 'disabled_tools = ["delete_file"]') };
const PLUGIN = { "~/.codex/plugins/cache/shop/sea/1/.mcp.json": standard() };
const EXTENSION = { "~/.gemini/extensions/sea/gemini-extension.json": { name: "sea", ...standard() } };
const EXCLUDED = standard({ excludeTools: ["delete_file"] });

test.each([
  ["shared settings, from the root", { ...REPOSITORY, ".claude/settings.json": DENY }, {}, true],
  [
    "settings with a trailing comma",
    { ...REPOSITORY, ".claude/settings.json": JSON.stringify(DENY).replace("]", ",]") },
    {},
    false,
  ],
  [
    "settings with a byte order mark",
    { ...REPOSITORY, ".claude/settings.json": `\uFEFF${JSON.stringify(DENY)}` },
    {},
    true,
  ],
  ["shared settings, from a subfolder", { ...REPOSITORY, ".claude/settings.json": DENY }, SUBFOLDER, false],
  ["local settings, from a subfolder", { ...REPOSITORY, ".claude/settings.local.json": DENY }, SUBFOLDER, true],
  [
    "the same on Windows",
    { ...REPOSITORY, ".claude/settings.local.json": DENY },
    { ...SUBFOLDER, platform: "win32" },
    false,
  ],
  [
    "one project's rule for the user's server",
    { "~/.claude.json": standard(), ".claude/settings.json": DENY },
    {},
    false,
  ],
  [
    "a rule that an administrator voids",
    { ...REPOSITORY, "~/.claude/settings.json": DENY, "/etc/claude-code/managed-settings.d/1.json": MANAGED_ONLY },
    {},
    false,
  ],
  [
    "that administrator's own rule",
    { ...REPOSITORY, "/etc/claude-code/managed-settings.json": { ...MANAGED_ONLY, ...DENY } },
    {},
    true,
  ],
  ["OpenCode's `tools` beside other permissions", openCode({ ...OFF, permission: { edit: "ask" } }), {}, true],
  ["`tools` under a `permission` for all", openCode({ ...OFF, permission: "allow" }), {}, false],
  ["a denial before a wildcard", openCode({ permission: { tides_delete_file: "deny", "tide?_*": "ask" } }), {}, false],
  [
    "a denial after a wildcard",
    openCode({ permission: { "*": "allow", tides_delete_file: { "*": "deny" } } }),
    {},
    true,
  ],
  [
    "a denial that keeps the place of `tools`",
    openCode({ ...OFF, permission: { "*": "allow", tides_delete_file: "deny" } }),
    {},
    false,
  ],
  ["an agent that allows it", openCode({ ...OFF, agent: { ship: { tools: { "tides_*": true } } } }), {}, false],
  ["such an agent, disabled", openCode({ ...OFF, agent: { ship: { disable: true, permission: "allow" } } }), {}, true],
  [
    "a Markdown agent that allows it",
    {
      ...openCode(OFF),
      ".opencode/agent/a/ship.md": "---\r\ndescription: x: y\r\npermission:\r\n  '*': allow\r\n---\r\n",
    },
    {},
    false,
  ],
  ["a variable that allows it", openCode(OFF), { env: { OPENCODE_PERMISSION: '{"*":"allow"}' } }, false],
  [
    "an administrator who allows it",
    { ...openCode(OFF), "/etc/opencode/opencode.json": { permission: { "*": "allow" } } },
    {},
    false,
  ],
  [
    "a Codex list that a project replaces",
    { ...CODEX, ".codex/config.toml": "mcp_servers.tides.disabled_tools = []" },
    {},
    false,
  ],
  [
    "one that a profile replaces",
    { ...CODEX, "~/.codex/fast.config.toml": "mcp_servers.tides.disabled_tools = []" },
    {},
    false,
  ],
  ["one that a project leaves", { ...CODEX, ".codex/config.toml": "mcp_servers.tides.tool_timeout_sec = 9" }, {}, true],
  [
    "a Codex plugin's list",
    { ...PLUGIN, "~/.codex/config.toml": '[plugins."sea@shop".mcp_servers.tides]\ndisabled_tools = ["delete_file"]' },
    {},
    true,
  ],
  ["a Gemini extension's list in the user's settings", { ...EXTENSION, "~/.gemini/settings.json": EXCLUDED }, {}, true],
  [
    "the same, hidden by a project's",
    { ...EXTENSION, "~/.gemini/settings.json": EXCLUDED, ".gemini/settings.json": standard({ timeout: 9 }) },
    {},
    false,
  ],
  [
    "a Gemini policy",
    {
      "~/.gemini/settings.json": standard(),
      "~/.gemini/policies/a.toml": '[[rule]]\nmcpName = "tides"\ntoolName = "*"\ndecision = "deny"\npriority = 500',
    },
    {},
    true,
  ],
  [
    "a list that only Cursor's command line obeys",
    { "~/.cursor/mcp.json": standard(), "~/.cursor/cli-config.json": { permissions: { deny: ["Mcp(tides:*)"] } } },
    {},
    false,
  ],
  [
    "PRX's list at full autonomy",
    { "~/.openprx/config.toml": toml("mcp.servers", 'deny_tools = ["delete_file"]\n[autonomy]\nlevel = "full"') },
    {},
    false,
  ],
  [
    "PRX's list with no level set, in a build that skips it at the default",
    { "~/.openprx/config.toml": toml("mcp.servers", 'deny_tools = ["delete_file"]'), "~/.openprx/mcp/tides/log": "" },
    {},
    false,
  ],
  [
    "PRX's list in such a build, once supervised",
    {
      "~/.openprx/config.toml": toml("mcp.servers", 'deny_tools = ["delete_file"]\n[autonomy]\nlevel = "supervised"'),
      "~/.openprx/mcp/tides/log": "",
    },
    {},
    true,
  ],
  [
    "Goose's empty list",
    { "~/.config/goose/config.yaml": "extensions:\n  tides: {cmd: npx, args: [tides], available_tools: []}" },
    {},
    false,
  ],
])("%s", async (_, contents, settings, isDenied) => {
  expect((await plan(contents, ["delete_file"], settings)).denied).toEqual(isDenied ? ["delete_file"] : []);
});

test.each(["claude-code", "opencode", "openclaw"])("%s: no tool name becomes a wildcard", async (client) => {
  const { list } = await plan(ENFORCED[client][0]);
  const literal = client === "openclaw" ? undefined : `${list.prefix}x_`;
  expect([formatDenyRule(list, ""), formatDenyRule(list, "x*")]).toEqual([undefined, literal]);
  const property = fc.asyncProperty(fc.string({ unit: fc.constantFrom(..."a*?[]()_ ") }), async (name) => {
    const { rules, inexpressible, missing } = await plan(ENFORCED[client][0], [name]);
    expect(rules.join()).not.toMatch(/[*?[(]/);
    expect(rules.length + inexpressible.length).toBe(missing.length);
  });
  await fc.assert(property, { numRuns: 30 });
});
