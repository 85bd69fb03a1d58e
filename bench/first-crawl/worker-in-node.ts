// A checkout's Worker in this process, on SQLite and a Map, so that days of ticks take seconds.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { build } from "esbuild";

export interface Task {
  task: string;
  id: string;
}

export interface WorkerParts {
  worker: {
    scheduled(event: { scheduledTime: number }, env: object): Promise<void>;
    queue(batch: object, env: object): Promise<void>;
  };
  UpstreamGate: new (context: object) => object;
  openRegistry(env: object): object;
  gatedUpstreams(registry: object, work: string): { github: { fetch: typeof fetch } };
  noteFailure(registry: object, attempt: object, error: unknown): Promise<unknown>;
  awaitMembers(registry: object, attempt: object, members: string[]): PromiseLike<unknown>[];
}

const ENTRY = `export { default as worker, UpstreamGate } from "./worker.ts";
  export { openRegistry } from "./registry.ts";
  export { gatedUpstreams } from "./crawl/gated-upstreams.ts";
  export { noteFailure, awaitMembers } from "./crawl/setbacks.ts";`;
const DURABLE_OBJECT = "export class DurableObject { constructor(ctx) { this.ctx = ctx; } }";
const SETTINGS = {
  POLICYLAYER_UPSTREAMS: "github",
  POLICYLAYER_GITHUB_URL: "https://github.test",
  POLICYLAYER_GITHUB_TOPICS: "mcp-server",
  POLICYLAYER_GITHUB_ORGS: "none",
  POLICYLAYER_CRAWL: "true",
  GITHUB_TOKEN: "simulated",
};

export async function loadWorker(checkout: string, scratch: string): Promise<WorkerParts> {
  const outfile = join(scratch, "worker.mjs");
  await build({
    stdin: { contents: ENTRY, resolveDir: join(checkout, "src/registry") },
    outfile,
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    loader: { ".css": "text" },
    alias: { "cloudflare:workers": `data:text/javascript,${DURABLE_OBJECT}` },
  });
  return import(outfile);
}

/** Empty storage with the checkout's migrations, and the bindings over it. Queued tasks gather in `queue`. */
export function emptyRegistry(
  checkout: string,
  parts: WorkerParts,
): { env: object; sqlite: DatabaseSync; queue: Task[] } {
  const sqlite = new DatabaseSync(":memory:");
  const migrations = readdirSync(join(checkout, "migrations")).filter((name) => name.endsWith(".sql"));
  for (const name of migrations.sort()) sqlite.exec(readFileSync(join(checkout, "migrations", name), "utf8"));
  const queue: Task[] = [];
  const CRAWL_QUEUE = { sendBatch: async (batch: { body: Task }[]) => queue.push(...batch.map(({ body }) => body)) };
  const newGate = remembered(() => new parts.UpstreamGate({ storage: { kv: { get() {}, put() {} } } }));
  const UPSTREAM_GATE = { getByName: newGate };
  return { env: { ...SETTINGS, DB: d1Over(sqlite), BUCKET: bucket(), CRAWL_QUEUE, UPSTREAM_GATE }, sqlite, queue };
}

function d1Over(sqlite: DatabaseSync): object {
  const compiled = remembered((text) => sqlite.prepare(text));
  const prepare = (text: string, parameters: SQLInputValue[] = []) => {
    const all = async () => ({ results: compiled(text).all(...parameters), meta: {} });
    const raw = async () => (await all()).results.map((row) => Object.values(row));
    return { bind: (...bound: SQLInputValue[]) => prepare(text, bound), all, run: all, raw };
  };
  return {
    prepare,
    batch: (statements: ReturnType<typeof prepare>[]) => Promise.all(statements.map(({ all }) => all())),
  };
}

function bucket(): object {
  const objects = new Map<string, Blob>();
  const get = async (key: string) => (objects.has(key) ? new Response(objects.get(key)) : null);
  return {
    get,
    head: get,
    put: async (key: string, value: string) => objects.set(key, new Blob([value])),
    delete: async () => undefined,
    list: async () => ({ objects: [] }),
  };
}

function remembered<Value>(make: (key: string) => Value): (key: string) => Value {
  const made = new Map<string, Value>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}
