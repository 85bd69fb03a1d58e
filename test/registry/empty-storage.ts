// Each test in workerd starts with empty, migrated storage, and leaves the clock and `fetch` as it found them.
import { applyD1Migrations, reset } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, beforeEach, vi } from "vitest";

beforeEach(async () => {
  await reset();
  await applyD1Migrations(env.DB, env.MIGRATIONS);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});
