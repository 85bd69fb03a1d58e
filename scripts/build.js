// Bundles the CLI into dist/. Each command is a chunk of its own, so that a run loads only what it uses.
import { readdirSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { buildIfChanged, sourcesOf, writeWhole } from "./build-cache.js";
import { lateBuiltins, oneCoreChunk, toCommonJs } from "./bundle-plugins.js";
import { ROOT } from "./setup.js";

const DIST = join(ROOT, "dist");
const ENTRY = "policylayer.js";

await buildIfChanged("cli", buildCli);
// The bin takes a bundle that is older than the last checkout to be out of date.
utimesSync(join(DIST, ENTRY), new Date(), new Date());

/** @returns {Promise<{read: string[], written: string[]}>} */
async function buildCli() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: { policylayer: "src/cli/main.ts" },
    outdir: DIST,
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // jsonc-parser's `main` is a UMD file that cannot be bundled.
    mainFields: ["module", "main"],
    minify: true,
    plugins: [oneCoreChunk, lateBuiltins],
    legalComments: "eof",
    logLevel: "error",
  });

  // Another run of the CLI may be starting meanwhile, so the entry point comes last.
  writeWhole(join(DIST, "package.json"), '{ "type": "commonjs" }\n');
  const files = outputFiles.toSorted((a, b) => Number(a.path.endsWith(ENTRY)) - Number(b.path.endsWith(ENTRY)));
  for (const { path, text } of files) writeWhole(path, await toCommonJs(text));
  rmSync(join(ROOT, ".cache"), { recursive: true, force: true, maxRetries: 3 });
  const current = new Set(files.map(({ path }) => basename(path)));
  for (const name of readdirSync(DIST)) {
    if (name.endsWith(".js") && !current.has(name)) rmSync(join(DIST, name), { force: true });
  }
  return {
    read: ["scripts/build.js", "scripts/bundle-plugins.js", ...sourcesOf(metafile)],
    written: ["package.json", ...current].map((name) => join("dist", name)),
  };
}
