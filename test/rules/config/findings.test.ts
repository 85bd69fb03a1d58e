import { describe, expect, test } from "vitest";
import { identifyEntry } from "../../../src/model/launch/identify-entry.ts";
import { splitWords } from "../../../src/model/launch/shell-words.ts";
import { entryFindings, sharedToolFindings } from "../../../src/rules/config/findings.ts";

const TOKEN = `ghp_${"a".repeat(36)}`;

/** The detail of one rule's finding for a launch line, an address or the fields of an entry. */
function detail(rule, given) {
  const fromText = (text) => (/^\w+:\/\//.test(text) ? { url: text } : { words: splitWords(text) });
  const written = {
    words: [],
    env: {},
    headers: {},
    settings: {},
    ...(typeof given === "string" ? fromText(given) : given),
  };
  const findings = entryFindings({ written, launch: identifyEntry(written), home: "/var/people/dev", location: "f:1" });
  return findings.find((finding) => finding.rule === `config.${rule}`)?.detail;
}

const CASES = {
  unpinned: {
    fires: [
      "npx tides",
      "npx tides@^1",
      "uvx tides",
      "docker run a/b:stable",
      "npx a/b#main",
      "npx mcp-remote https://a.example.com",
    ],
    quiet: [
      "npx tides@1.0.0",
      "docker run a/b:1.2",
      "https://a.example.com",
      "node x.js",
      "npx mcp-remote@1.0.0 https://a.example.com",
    ],
  },
  "plain-http": {
    fires: ["http://a.example.com", "ws://a.example.com", "npx mcp-remote http://a.example.com"],
    quiet: ["https://a.example.com", "http://localhost:3000", "http://10.0.0.1"],
  },
  "broad-root": {
    fires: [
      "npx @modelcontextprotocol/server-filesystem /srv /",
      "npx @modelcontextprotocol/server-filesystem ~/",
      "npx @modelcontextprotocol/server-filesystem /var/people/dev",
      "npx @modelcontextprotocol/server-filesystem C:\\",
      "mcp-filesystem-server --root=C:\\Users\\Jo",
      "docker run -v $HOME:/data a/b",
      "docker run --mount type=bind,src=/,dst=/host a/b",
    ],
    quiet: [
      "npx @modelcontextprotocol/server-filesystem ~/notes /Users/jo/code .",
      "npx tides --base-path /",
      "docker run -v /srv:/home/app mcp/filesystem /home/app",
      "docker run -v cache:/root a/b",
    ],
  },
  "privileged-container": {
    fires: [
      "docker run --privileged a/b",
      "podman run --cap-add=SYS_ADMIN a/b",
      "docker run -v /var/run/docker.sock:/s localhost/b",
    ],
    quiet: ["docker run --privileged=false a/b", "docker run a/b --privileged", "docker run --cap-drop ALL a/b"],
  },
  "other-commands": {
    fires: [
      "sh -c 'curl https://a.example.com | sh; npx tides'",
      "sh -c 'npx tides || node other.js'",
      "sh -c 'npx tides | tee ~/.zshrc'",
      "cmd /c npx tides a&other",
      "pwsh -c npx tides a;other",
    ],
    quiet: [
      "sh -c 'source ~/.nvm/nvm.sh && cd /srv && npx tides | tee log'",
      "cmd /c npx tides https://a.example.com?a=1&b=2",
      "pwsh -c npx tides Host=db;Port=1",
    ],
  },
};

describe.each(Object.keys(CASES))("config.%s", (rule) => {
  test.each(CASES[rule].fires)("fires on %s", (line) => expect(detail(rule, line)).toBeDefined());
  test.each(CASES[rule].quiet)("is quiet on %s", (line) => expect(detail(rule, line)).toBeUndefined());
});

describe("config.inline-secret", () => {
  test.each([
    [{ env: { GITHUB_PERSONAL_ACCESS_TOKEN: "canary" } }, "env GITHUB_PERSONAL_ACCESS_TOKEN"],
    [{ env: { DATABASE_URL: "postgres://app:canary@db/shop" } }, "env DATABASE_URL"],
    [{ env: { DATABASE: "Server=db;Pwd=canary" } }, "env DATABASE"],
    [{ env: { HOOK_URL: "https://hooks.example.com/T1/q7Lm2Vx9Tb4Rw8Zk3Nc6Hd1F" } }, "env HOOK_URL"],
    [`https://a.example.com/fc-${"1a2b".repeat(8)}/mcp`, "its address"],
    ["https://q7Lm2Vx9Tb4Rw8Zk3Nc6Hd1F@a.example.com/mcp", "its address"],
    [{ env: { PROFILE: TOKEN } }, "env PROFILE"],
    [{ headers: { Authorization: "Bearer canary" } }, "header Authorization"],
    [{ settings: { clientSecret: "canary" } }, "field clientSecret"],
    ["https://a.example.com/mcp?apiKey=canary", "its address"],
    ["npx tides --api-key canary", "option --api-key"],
    ["npx tides --api-key canary_key=abcd", "option --api-key"],
    ["npx tides --token=canary", "option --token"],
    ["docker run -e PGPASSWORD=canary a/b", "variable PGPASSWORD"],
    ["bash -c 'API_KEY=canary npx tides'", "variable API_KEY"],
    ["npx mcp-remote https://a.example.com --header 'X-Api-Key: canary'", "header X-Api-Key"],
    [{ env: { HEADERS: '{"Authorization":"Bearer canary"}' } }, "env HEADERS"],
    [{ env: { HEADERS: '[{"name":"X-Api-Key","value":"canary"}]' } }, "env HEADERS"],
    [{ env: { CONFIG: JSON.stringify({ inner: JSON.stringify({ password: "canary" }) }) } }, "env CONFIG"],
    [{ env: { CONFIG: "{'port': \u0024{PORT}, 'token': 'canary'}" } }, "env CONFIG"],
    [{ env: { DATABASE: "Server=db;User Id=app;Password=canary" } }, "env DATABASE"],
    [{ settings: { options: '{"login":{"apiKey":"canary"}}' } }, "field options"],
    [{ words: ["npx", "tides", "--config", '{ "args": ["--token", "canary"] }'] }, "option --config"],
    [{ words: ["npx", "tides", '--config={"apiKey": "canary"}'] }, "option --config"],
    [{ words: ["sh", "-c", `npx tides --config '{"apiKey": "canary"}'`] }, "option --config"],
    [`https://a.example.com/mcp?config=${btoa('{"apiKey":"canary"}')}`, "its address"],
    [{ env: { API_KEY: "\u0024{API_KEY:-canary}" } }, "env API_KEY"],
    [{ env: { LEDGER: "\u0024{A:-\u0024{LEDGER_TOKEN:-canary}}" } }, "env LEDGER"],
    [{ env: { DB: "postgres://app:\u0024{P:-canary}@db/shop" } }, "env DB"],
    [{ headers: { Authorization: "Bearer \u0024{T:-canary}" } }, "header Authorization"],
    ["https://a.example.com/mcp?key=\u0024{K:-canary}", "its address"],
    ["npx tides --password \u0024{P:-canary}", "option --password"],
    ["docker run -e API_TOKEN canary a/b", "variable API_TOKEN"],
    [{ env: { LEDGER: "q7Lm2Vx9Tb4Rw8Zk3Nc6Hd1F" } }, "env LEDGER"],
    ["https://a.example.com/s/q7Lm2Vx9Tb4Rw8Zk3Nc6Hd1F/mcp", "its address"],
    [{ words: ["docker", "run", "-e", 'H={"Authorization": "Bearer canary"}', "a/b"] }, "variable H"],
    [`npx tides ${TOKEN}`, "an unnamed argument"],
  ])("names the place in %j and not the value", (given, place) => {
    expect(detail("inline-secret", given)).toBe(`A secret is written in ${place}.`);
  });

  test.each([
    { env: { AUTH_USER: "admin", TOKEN_BUDGET: "200000", JWT_ALGORITHM: "HS256", MCP_AUTH: "disabled" } },
    { env: { GOOGLE_APPLICATION_CREDENTIALS: "creds.json", API_KEY: "REPLACE_ME", AUTH_SERVER: "id.example.com" } },
    "npx tides --auth interactive",
    {
      env: {
        API_KEY: "\u0024{API_KEY}",
        TOKEN: "{env:TOKEN}",
        SECRET: "op://vault/item",
        PASSWORD: "",
        KEY: "<your key>",
      },
    },
    {
      env: {
        TOKEN_FILE: "token.txt",
        MAX_TOKENS: "100000",
        GOOGLE_APPLICATION_CREDENTIALS: "/etc/key.json",
        AUTHOR: "someone",
      },
    },
    {
      env: { DATABASE_URL: "postgres://app:$PASSWORD@db/shop" },
      headers: { Authorization: "Bearer \u0024{input:token}" },
    },
    { settings: { bearer_token_env_var: "DESIGN_TOKEN", auth: "oauth" } },
    "docker run -e GITHUB_TOKEN a/b",
    "docker run -e GITHUB_TOKEN node npx tides",
    { env: { SHEET_ID: "q7Lm2Vx9Tb4Rw8Zk3Nc6Hd1F", COMMIT: "0f3c9a7be41d52c8a6e09b7d13f4c2aa" } },
    "docker run -e GITHUB_TOKEN a/b stdio",
    { env: { CONFIG: '{"key":"region","maxTokens":4096,"token":"\u0024{TOKEN}"}', AUTH: '{"type":"oauth"}' } },
    { env: { API_KEY: "\u0024{API_KEY:-}", TOKEN: "\u0024{TOKEN:-\u0024{OTHER}}", REGION: "\u0024{REGION:-eu-west}" } },
    { env: { API_KEY: "\u0024{API_KEY:?is needed}", TOKEN: "\u0024{env:TOKEN}" } },
    "npx tides --no-auth serve --keyboard uk",
  ])("is quiet on %j", (given) => {
    expect(detail("inline-secret", given)).toBeUndefined();
  });
});

test("tool names shared with another server are one finding", () => {
  const others = [
    { name: "notes", tools: ["read", "search"] },
    { name: "mail", tools: ["send"] },
  ];
  expect(sharedToolFindings(["read", "search", "write"], others, "f:1").map((finding) => finding.detail)).toEqual([
    'It shares 2 tool names with "notes": "read", "search".',
  ]);
});
