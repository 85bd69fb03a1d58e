import { defineConfig } from "vitest/config";
import { LongFilesFirst } from "./test/support/long-files-first.ts";
import { MAX_WORKERS } from "./test/support/max-workers.ts";

export default defineConfig({
  test: {
    maxWorkers: MAX_WORKERS,
    silent: "passed-only",
    globalSetup: "test/support/scratch-in-memory.ts",
    sequence: { sequencer: LongFilesFirst },
    projects: [
      {
        test: {
          name: "node",
          include: ["test/**/*.test.ts"],
          exclude: ["**/*.workerd.test.ts"],
          globalSetup: "test/support/quick-start.ts",
          setupFiles: ["test/support/loopback-only.ts", "test/support/seeded.ts"],
          // Files share a process, and so the modules that they load, wrangler among them, and the CLI's host.
          isolate: false,
          unstubEnvs: true,
          unstubGlobals: true,
          restoreMocks: true,
          testTimeout: 60_000,
          hookTimeout: 120_000,
        },
      },
      "test/registry/vitest.config.ts",
    ],
  },
});
