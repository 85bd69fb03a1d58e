import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // By default a core is left free, which on two is half the machine.
    maxWorkers: "100%",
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
