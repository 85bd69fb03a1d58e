import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { unstable_readConfig } from "wrangler";
import { deployedAddress } from "../../scripts/deploy/closing-check.ts";
import { QUIET_WRANGLER } from "../../scripts/setup.js";
import { CloudflareStandIn } from "../standins/cloudflare.ts";
import { serve } from "../standins/serve.ts";
import { scratchMachine } from "../support/cli.ts";
import { NOW } from "../support/evidence.ts";
import { QUICK_SCRIPT } from "../support/quick-start.ts";

const ROOT = join(import.meta.dirname, "../..");
const NAME = "policylayer-registry";

/** The deploy script and the real wrangler, in a scratch home, with a stand-in for Cloudflare's API. */
async function account() {
  const cloudflare = new CloudflareStandIn();
  const api = await serve(cloudflare);
  onTestFinished(api.close);
  const machine = scratchMachine({ ...QUIET_WRANGLER, ...QUICK_SCRIPT, ...cloudflare.settings(api.url) });
  const npm = `${api.url}/npm/`;
  machine.write("home/.npmrc", `registry=${npm}`);
  const diagnosis = { now: NOW, missingMigrations: [], crawling: true, upstreams: [], lastTick: null };
  const scan = { id: "npm:sample", state: "done", message: null };
  const live = await serve({ handle: async () => Response.json({ ...diagnosis, scan }) });
  onTestFinished(live.close);
  const deploy = (args: string[] = [], settings = {}) =>
    new Promise<{ code: number; output: string }>((resolve) => {
      const env = { ...machine.env, POLICYLAYER_UPSTREAMS: "npm", ...settings };
      execFile(
        process.execPath,
        ["scripts/deploy.ts", "--registry", live.url, ...args],
        { cwd: ROOT, env },
        (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), output: stdout + stderr }),
      );
    });
  return { cloudflare, machine, npm, scan, deploy };
}

it("makes what is missing, and can be run again after a failure or a success", { timeout: 400_000 }, async () => {
  const { cloudflare, npm, scan, deploy } = await account();
  const config = readFileSync(join(ROOT, "wrangler.toml"), "utf8");
  cloudflare.failing = /^POST \/r2\/buckets/;
  expect(await deploy()).toEqual({
    code: 1,
    output: expect.stringContaining(`\`wrangler r2 bucket create ${NAME}\` failed`),
  });
  expect([cloudflare.databases.size, cloudflare.uploads]).toEqual([1, []]);

  cloudflare.failing = undefined;
  const first = await deploy([], { POLICYLAYER_LIMIT_DAY: "50", GITHUB_TOKEN: "github-test-token" });
  expect([first.code, cloudflare.unknown], first.output).toEqual([0, []]);
  expect(first.output).toContain("GITHUB_TOKEN is set here, and was not uploaded");
  expect(first.output + JSON.stringify(cloudflare.uploads)).not.toContain("github-test-token");
  expect(cloudflare.uploads[0].bindings).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "DB", database_id: NAME }),
      expect.objectContaining({ name: "POLICYLAYER_NPM_URL", text: npm }),
      expect.objectContaining({ name: "POLICYLAYER_LIMIT_DAY", text: "50" }),
    ]),
  );
  expect([...cloudflare.buckets.get(NAME).keys()].map((key) => key.split(/[-.]\d/)[0])).toEqual([
    `served/cli/${NAME}`,
    "served/release.json",
    expect.stringMatching(/^import\/\d+$/),
  ]);
  expect(cloudflare.schedules).toEqual([{ cron: "* * * * *" }]);

  expect(first.output).toMatch(/ok +queue.*warning cron/s);

  Object.assign(scan, { state: "failed", message: "No." });
  const second = await deploy();
  expect([second.code, cloudflare.unknown], second.output).toEqual([1, []]);
  expect(second.output).toMatch(/failed +queue.*it does not work yet/s);
  expect(second.output.match(/Found it/g)).toHaveLength(5);
  expect(cloudflare.uploads[1].keep_bindings).toContain("plain_text");
  expect([...cloudflare.queues.values()].map(({ consumers }) => consumers.length)).toEqual([1, 1, 1]);
  const applied = cloudflare.databases.get(NAME).prepare("select name from d1_migrations").all();
  expect(applied.map(({ name }) => name)).toEqual(
    readdirSync(join(ROOT, "migrations")).filter((name) => name.endsWith(".sql")),
  );
  const triggers = cloudflare.databases
    .get(NAME)
    .prepare("select name from sqlite_schema where type = 'trigger'")
    .all();
  expect(triggers).toContainEqual({ name: "count_changed_record" });
  expect(readFileSync(join(ROOT, "wrangler.toml"), "utf8")).toBe(config);
});

it("contacts nothing in a dry run, or with a bad setting or seed", { timeout: 200_000 }, async () => {
  const { cloudflare, machine, deploy } = await account();
  const rehearsal = await deploy([], { npm_config_dry_run: "true" });
  expect(rehearsal).toEqual({
    code: 0,
    output: expect.stringMatching(/Would: Find or create the database.*not contacted/s),
  });
  expect(await deploy([], { POLICYLAYER_LIMIT_DAY: "many" })).toMatchObject({ code: 2 });
  expect(await deploy(["--dryrun"])).toEqual({ code: 2, output: expect.stringContaining("Usage") });
  expect(await deploy(["--seed", machine.write("cut", "")])).toEqual({
    code: 1,
    output: expect.stringContaining("is empty"),
  });
  expect(cloudflare.requests).toEqual([]);
});

it("has the Worker reach its own zone only as the public does", () => {
  const { compatibility_flags } = unstable_readConfig({ config: join(ROOT, "wrangler.toml") });
  expect(compatibility_flags).toContain("global_fetch_strictly_public");
});

it.each([
  [["https://registry.acme.workers.dev", "schedule: * * * * *"], "https://registry.acme.workers.dev"],
  [["*.acme.example/*", "registry.acme.example (custom domain)"], "https://registry.acme.example"],
  [["registry.acme.example/* (zone name: acme.example)"], "https://registry.acme.example"],
  [["Consumer for policylayer-crawl"], undefined],
])("finds its address among the targets %j", (targets, address) => {
  expect(deployedAddress(`{"type":"wrangler-session"}\n${JSON.stringify({ type: "deploy", targets })}\n`)).toBe(
    address,
  );
});
