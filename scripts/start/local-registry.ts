import { join } from "node:path";
import { convertV4MiniflareOptions, Log, LogLevel, Miniflare } from "miniflare";
import { asObject, type JsonObject, tryParseJson } from "../../src/model/json.ts";
import type { BucketObject } from "../bucket/object.ts";
import { bundleWorker } from "./bundle-worker.ts";
import { type Database, migrate } from "./migrate.ts";
import { workerConfig } from "./worker-config.ts";

const ROOT = join(import.meta.dirname, "../..");

export interface LocalOptions {
  /** Variables and secrets for the Worker, over those of wrangler.toml. */
  settings: Record<string, string>;
  /** Any free one if left out. */
  port?: number;
  /** Where data is kept. Without it, nothing outlasts `close`. */
  data?: string;
  /** Put in the bucket before the registry is healthy. */
  objects?: BucketObject[];
  /** The Worker's entry, in place of wrangler.toml's. */
  entry?: string;
  /** Opens the runtime's debugger on this loopback port, or with 0 on any. */
  inspectorPort?: number;
  onLog?(line: JsonObject): void;
}

export interface LocalRegistry {
  url: string;
  database: Database;
  /** Runs one cron tick, as of `time` if given, and resolves when it has ended. */
  tick(time?: number): Promise<void>;
  put(object: BucketObject): Promise<void>;
  /** Whether any key in the bucket starts so. */
  holdsAny(prefix: string): Promise<boolean>;
  /** Needs `inspectorPort`. */
  inspectorUrl(): Promise<URL>;
  close(): Promise<void>;
}

/** Serves the Worker on loopback, in workerd with the bindings of wrangler.toml, and with its migrations applied. */
export async function serveRegistry(options: LocalOptions): Promise<LocalRegistry> {
  const { settings, port = 0, data, objects = [], entry, inspectorPort, onLog } = options;
  const { name, main, cron, vars, runtimeOptions } = await workerConfig();
  const contents = await bundleWorker(entry ?? main);
  const runtime = new Miniflare(
    convertV4MiniflareOptions({
      ...runtimeOptions,
      name,
      rootPath: ROOT,
      modulesRoot: ROOT,
      modules: [{ type: "ESModule", path: join(ROOT, "worker.js"), contents }],
      bindings: { ...vars, ...settings },
      host: "127.0.0.1",
      port,
      inspectorPort,
      cf: false,
      resourcePersistencePath: data,
      logRequests: false,
      log: new Log(LogLevel.ERROR),
      handleStructuredLogs: ({ level, message }) => onLog?.({ level, message, ...asObject(tryParseJson(message)) }),
    }),
  );
  try {
    const { origin } = await runtime.ready;
    const bucket = await runtime.getR2Bucket("BUCKET");
    const put = async ({ key, bytes }: BucketObject): Promise<void> => void (await bucket.put(key, bytes));
    const holdsAny = async (prefix: string): Promise<boolean> =>
      (await bucket.list({ prefix, limit: 1 })).objects.length > 0;
    for (const object of objects) await put(object);
    const database = await runtime.getD1Database("DB");
    await migrate(database, join(ROOT, "migrations"));
    // Local queues live in memory, so whatever was on them when the last run ended is sent again.
    // Dead letters get another try too, since a restart often follows mending the network or a setting.
    await database.prepare("update scans set due_at = 0 where state <> 'absent'").run();
    const worker = await runtime.getWorker();
    const tick = async (time = Date.now()): Promise<void> => {
      const { outcome } = await worker.scheduled({ cron, scheduledTime: new Date(time) });
      if (outcome !== "ok") throw new Error(`The cron tick ended with: ${outcome}.`);
    };
    return {
      url: origin,
      database,
      tick,
      put,
      holdsAny,
      inspectorUrl: () => runtime.getInspectorURL(),
      close: () => runtime.dispose(),
    };
  } catch (error) {
    await runtime.dispose().catch(() => undefined);
    throw error;
  }
}
