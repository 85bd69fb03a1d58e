import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type Context, Hono } from "hono";
import type { App } from "../api/middleware.ts";
import { Problem } from "../api/problem.ts";
import { type Release, TARBALLS } from "./keys.ts";
import { readRelease, skillText } from "./release.ts";

const INDEX_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

/** The skill, the index in which installers find it, and the CLI that it runs. */
export const served = new Hono<App>()
  .get("/skill.md", async (c) => {
    const { release, origin } = await openRelease(c);
    return c.body(skillText(release, origin), 200, { "Content-Type": "text/markdown; charset=utf-8" });
  })
  .get("/.well-known/agent-skills/index.json", async (c) => {
    const { release, origin } = await openRelease(c);
    const { name, description } = release.skill;
    const digest = `sha256:${bytesToHex(sha256(new TextEncoder().encode(skillText(release, origin))))}`;
    const skill = { name, description, type: "skill-md", url: `${origin}/skill.md`, digest };
    return c.json({ $schema: INDEX_SCHEMA, skills: [skill] });
  })
  // Short enough to type, for `npm install`. It is no address for npx, which never fetches one twice.
  .get("/cli.tgz", async (c) => c.redirect(`/cli/${(await openRelease(c)).release.tarball}`))
  .get("/cli/:file{[\\w.-]{1,100}}", async (c) => {
    const object = await c.env.BUCKET.get(TARBALLS + c.req.param("file"));
    if (!object) throw new Problem(404, "There is no such tarball. /skill.md names the current one.");
    const headers = { "Content-Type": "application/gzip", "Cache-Control": "public, max-age=31536000, immutable" };
    return new Response(object.body, { headers });
  });

async function openRelease(c: Context<App>): Promise<{ release: Release; origin: string }> {
  const { registry, origin } = c.var;
  const release = await readRelease(registry.env.BUCKET);
  if (!release) throw new Problem(503, "The skill has not been uploaded. `npm start` and `npm run deploy` upload it.");
  return { release, origin };
}
