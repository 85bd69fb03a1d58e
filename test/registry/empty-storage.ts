// Each test in workerd starts with empty, migrated storage, and leaves the clock and `fetch` as it found them.
import { applyD1Migrations, listDurableObjectIds, reset, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, beforeEach, vi } from "vitest";

/** workerd unloads an object after ten idle seconds. */
const SURELY_LOADED_MS = 5000;

/** All the migrations, with their lines in the ledger, as one round trip. */
const SCHEMA = {
  name: env.MIGRATIONS.at(-1).name,
  queries: [
    ...env.MIGRATIONS.flatMap(({ queries }) => queries),
    ...env.MIGRATIONS.slice(0, -1).map(({ name }) => `insert into d1_migrations (name) values ('${name}')`),
  ],
};

let lastReset = 0;

beforeEach(async () => {
  if (Date.now() - lastReset > SURELY_LOADED_MS) await loadStorage();
  await reset();
  lastReset = Date.now();
  await applyD1Migrations(env.DB, [SCHEMA]);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** `reset` empties only the Durable Objects that are loaded, and locally D1 and R2 are such objects too. */
async function loadStorage(): Promise<void> {
  for (const namespace of [env.CLIENT_LIMITER, env.UPSTREAM_GATE]) {
    const ids = await listDurableObjectIds(namespace);
    await Promise.all(ids.map((id) => runInDurableObject(namespace.get(id), () => {})));
  }
  await Promise.all([env.DB.prepare("select 1").run(), env.BUCKET.head("any")]);
}
