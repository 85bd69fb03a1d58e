import { join } from "node:path";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";
import { defineProject } from "vitest/config";
import { MAX_WORKERS } from "../support/max-workers.ts";

const root = join(import.meta.dirname, "../..");

export default defineProject({
  root,
  plugins: [
    cloudflareTest({
      wrangler: { configPath: join(root, "wrangler.toml") },
      miniflare: {
        bindings: {
          MIGRATIONS: await readD1Migrations(join(root, "migrations")),
          POLICYLAYER_UPSTREAMS: "npm",
          POLICYLAYER_NPM_URL: "https://npm.test",
        },
        // A test that gets this far has forgotten a stand-in.
        outboundService: () => new Response("Tests reach no network.", { status: 502 }),
      },
    }),
  ],
  test: {
    name: "workerd",
    include: ["test/**/*.workerd.test.ts"],
    setupFiles: ["test/support/seeded.ts", "test/registry/empty-storage.ts"],
    // Files share a workerd, which takes seconds to load the Worker's modules.
    isolate: false,
    maxWorkers: MAX_WORKERS,
    restoreMocks: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
