import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { LongFilesFirst } from "./test/support/long-files-first.ts";

export default defineConfig({
  test: {
    // One more than the cores, since a test spends part of its time waiting for a timer or another process.
    maxWorkers: availableParallelism() + 1,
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
