import { join } from "node:path";
import { asArray, asObject, tryParseJson } from "../../src/model/json.ts";
import { ROOT } from "../setup.js";
import { askWrangler, StepFailed, succeeds } from "./wrangler.ts";

/** Something in the Cloudflare account that the Worker is bound to. */
export interface Resource {
  label: string;
  exists(): boolean;
  /** wrangler's arguments for making it. */
  create: string[];
}

export interface Resources {
  database: string;
  bucket: string;
  all: Resource[];
}

/** Without it, wrangler offers to write what it has made into wrangler.toml, where it stands already. */
const KEEP_CONFIG = "--update-config=false";

/** What wrangler.toml names. */
export async function readResources(): Promise<Resources> {
  // It takes a second to load, which a mistyped option need not wait for.
  const { unstable_readConfig } = await import("wrangler");
  const { d1_databases, r2_buckets, queues } = unstable_readConfig({ config: join(ROOT, "wrangler.toml") });
  const database = d1_databases[0]?.database_name;
  const bucket = r2_buckets[0]?.bucket_name;
  if (!database || !bucket) throw new StepFailed("wrangler.toml must name a database and a bucket.");
  const all = [
    {
      label: `database ${database}`,
      exists: () => hasDatabase(database),
      create: ["d1", "create", database, KEEP_CONFIG],
    },
    {
      label: `bucket ${bucket}`,
      exists: () => succeeds(["r2", "bucket", "info", bucket]),
      create: ["r2", "bucket", "create", bucket, KEEP_CONFIG],
    },
    ...(queues.consumers ?? []).map(({ queue }) => ({
      label: `queue ${queue}`,
      exists: () => succeeds(["queues", "info", queue]),
      create: ["queues", "create", queue],
    })),
  ];
  return { database, bucket, all };
}

function hasDatabase(name: string): boolean {
  const listed = askWrangler(["d1", "list", "--json"]);
  return asArray(tryParseJson(listed)).some((database) => asObject(database).name === name);
}
