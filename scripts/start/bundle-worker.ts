import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { BUILDS, buildIfChanged, sourcesOf, writeWhole } from "../build-cache.js";
import { ROOT } from "../setup.js";

/** The Worker's code, as wrangler bundles it for a deploy. It is kept on disk until a source changes. */
export async function bundleWorker(entry: string): Promise<string> {
  const name = relative(ROOT, resolve(ROOT, entry)).replace(/\W/g, "-");
  const file = join(BUILDS, `${name}.js`);
  await buildIfChanged(name, async () => {
    const { outputFiles, metafile } = await build({
      entryPoints: [entry],
      absWorkingDir: ROOT,
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      target: "es2024",
      conditions: ["workerd", "worker", "browser"],
      external: ["cloudflare:*"],
      loader: { ".txt": "text", ".html": "text", ".sql": "text", ".css": "text" },
    });
    writeWhole(file, outputFiles[0]?.text ?? "");
    return { read: ["scripts/start/bundle-worker.ts", ...sourcesOf(metafile)], written: [relative(ROOT, file)] };
  });
  return readFileSync(file, "utf8");
}
