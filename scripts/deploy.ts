// `npm run deploy`: the registry on Cloudflare. Every step can be repeated, so a deploy that failed is just run again.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CommandFailure } from "../src/cli/command.ts";
import { isPublicHost } from "../src/model/launch/address.ts";
import { counted, messageOf } from "../src/model/text.ts";
import { InvalidSetting } from "../src/sources/upstreams.ts";
import type { BucketObject } from "./bucket/object.ts";
import { releaseObjects } from "./bucket/release.ts";
import { checkSeed, sendSeed } from "./bucket/seed.ts";
import { closingCheck, deployedAddress } from "./deploy/closing-check.ts";
import { askContact, NO_CONTACT } from "./deploy/contact.ts";
import { applyMigrations } from "./deploy/migrations.ts";
import { type DeployOptions, deployOptions, USAGE } from "./deploy/options.ts";
import { type Resource, readResources } from "./deploy/resources.ts";
import { runWrangler, StepFailed } from "./deploy/wrangler.ts";
import { TOOLCHAIN } from "./setup.js";
import { NewerData } from "./start/migrate.ts";

const AFTER_FAILURE = `Mend what wrangler reported and run this again: steps that are done are kept.
To sign in, run \`npx wrangler login\` or set CLOUDFLARE_API_TOKEN. With several accounts, set CLOUDFLARE_ACCOUNT_ID.`;

try {
  const args = process.argv.slice(2);
  if (args.includes("--help") || args.includes("-h")) console.log(USAGE);
  else await deploy(deployOptions(args, process.env));
} catch (error) {
  if (![InvalidSetting, CommandFailure, NewerData, StepFailed].some((known) => error instanceof known)) throw error;
  console.error(error instanceof StepFailed ? `\n${error.message} ${AFTER_FAILURE}` : messageOf(error));
  process.exit(error instanceof InvalidSetting ? 2 : 1);
}

async function deploy(options: DeployOptions): Promise<void> {
  const { dryRun, variables } = options;
  if (!dryRun && !variables.POLICYLAYER_CONTACT_URL) Object.assign(variables, await askContact());
  const seed = options.seed === undefined ? undefined : await checkSeed(options.seed);
  const { database, bucket, all } = await readResources();
  const release = await releaseObjects();
  const scratch = mkdtempSync(join(tmpdir(), "policylayer-deploy-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const step = async (what: string, work: () => unknown): Promise<void> => {
    console.log(dryRun ? `Would: ${what}` : `\n== ${what}`);
    if (!dryRun) await work();
  };
  const put = async ({ key, bytes }: BucketObject): Promise<void> =>
    runWrangler(["r2", "object", "put", `${bucket}/${key}`, "--remote", "--pipe"], bytes);

  for (const resource of all) await step(`Find or create the ${resource.label}`, () => ensure(resource));
  await step("Apply the missing migrations", () => applyMigrations(database, scratch));
  for (const object of release) await step(`Upload ${object.key}`, () => put(object));
  if (seed) await step(`Upload ${counted(seed.records, "record")} for the Worker to import`, () => sendSeed(seed, put));

  console.log(`\n== ${dryRun ? "Build" : "Deploy"} the Worker`);
  const settings = Object.entries(variables).flatMap(([name, value]) => ["--var", `${name}:${value}`]);
  const rehearsal = dryRun ? ["--dry-run", "--outdir", join(TOOLCHAIN, "dry-run")] : [];
  const output = join(scratch, "output.jsonl");
  process.env.WRANGLER_OUTPUT_FILE_PATH = output;
  // Settings from an earlier deploy or from the dashboard stay, so that an upgrade does not reset the limits.
  runWrangler(["deploy", "--keep-vars", ...settings, ...rehearsal]);
  for (const line of closingLines(options)) console.log(`\n${line}`);
  await step("Check the live registry", async () => {
    process.exitCode = await closingCheck(options.registry ?? deployedAddress(readFileSync(output, "utf8")));
  });
  if (dryRun) console.log("\nThat was a dry run: Cloudflare was not contacted.");
}

function ensure({ exists, create }: Resource): void {
  if (exists()) console.log("Found it.");
  else runWrangler(create);
}

function closingLines({ variables, tokens }: DeployOptions): string[] {
  const npm = variables.POLICYLAYER_NPM_URL;
  const unreachable = npm && !isPublicHost(new URL(npm).hostname);
  return [
    ...(unreachable
      ? ["This machine's npm registry is private, so a Worker cannot reach it. Set POLICYLAYER_NPM_URL."]
      : []),
    ...(variables.POLICYLAYER_CONTACT_URL ? [] : [NO_CONTACT]),
    ...tokens.map((name) => `${name} is set here, and was not uploaded. To upload it: npx wrangler secret put ${name}`),
  ];
}
