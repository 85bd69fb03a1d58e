import { createHash } from "node:crypto";
import * as z from "zod/mini";
import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { askNpmForRegistry, type Env, withoutProjectSettings } from "../npm-registry.ts";
import { scanCache } from "./scan-cache.ts";

/** The variables that npm reads settings from, or that decide which npm and which files those are. */
const READ_BY_NPM = /^(?:npm_config_.*|path|home|userprofile|appdata|prefix|destdir)$/i;
const NAME = "npm registry";

const answers = scanCache(z.object({ address: z.string(), files: z.array(z.string()), digest: z.string() }));

/** Starting npm takes longer than rechecking a whole stack, so its answer is kept for the day, or until a setting changes. */
export function cachedNpmRegistry(env: Env): string | undefined {
  const known = answers.read(NAME);
  if (known && known.digest === digestOfSettings(known.files, env)) return known.address;
  const { address, files } = askNpmForRegistry(env);
  if (address) answers.write(NAME, { address, files, digest: digestOfSettings(files, env) });
  return address;
}

function digestOfSettings(files: string[], env: Env): string {
  const disk = new Files(thisMachine());
  const texts = files.map((file) => disk.text(file) ?? "");
  // A file may refer to any variable.
  const isRead = (name: string): boolean => READ_BY_NPM.test(name) || texts.some((text) => text.includes(`{${name}`));
  const variables = Object.entries(withoutProjectSettings(env)).filter(([name]) => isRead(name));
  return createHash("sha256")
    .update(JSON.stringify([texts, variables.sort(), new Date().toDateString()]))
    .digest("hex");
}
