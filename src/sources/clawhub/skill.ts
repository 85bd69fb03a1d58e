import * as z from "zod/mini";
import { HubFacts } from "../../model/origin.ts";
import { CommitSha } from "../github/commits.ts";
import { bodyChunks, DOWNLOAD_TIMEOUT_MS } from "../http.ts";
import { badAnswer, type Query, readAnswer, type Schema } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askClawhub, keyOf } from "./client.ts";

const UNAVAILABLE = [403, 404, 410, 423];

const Dated = z.object({ version: z.string(), createdAt: z.number() });
const Security = z.nullish(z.object({ status: z.catch(HubFacts.shape.scanStatus, "unknown") }));

const SkillDetail = z.object({
  skill: z.object({
    slug: z.string(),
    summary: z.nullish(z.string()),
    updatedAt: z.number(),
    stats: z.nullish(z.object({ downloads: z.optional(z.number()), stars: z.optional(z.number()) })),
  }),
  latestVersion: z.nullish(Dated),
  owner: z.nullish(z.object({ handle: z.nullish(z.string()) })),
  moderation: z.nullish(z.object({ isSuspicious: z.optional(z.boolean()), isMalwareBlocked: z.optional(z.boolean()) })),
});
export type SkillDetail = z.infer<typeof SkillDetail>;

const SkillVersion = z.extend(Dated, {
  files: z.array(z.object({ path: z.string(), sha256: z.string() })),
  security: Security,
});
export type SkillVersion = z.infer<typeof SkillVersion>;

/** What `/download` gives in place of a zip for a skill whose files stay on GitHub. */
const Handoff = z.object({
  sourceRef: z.literal("public-github"),
  repo: z.string(),
  commit: CommitSha,
  path: z.string(),
});
export type Handoff = z.infer<typeof Handoff>;

/** Why ClawHub gives nothing. `deleted` was there once, and `gone` may have been. Either can be quarantined malware. */
export type Refusal = "gone" | "deleted" | "malicious" | "pending";

export function fetchSkill(hub: Upstream, id: string): Promise<SkillDetail | Refusal> {
  return askAbout(hub, id, "", {}, SkillDetail);
}

export async function fetchSkillVersion(hub: Upstream, id: string, version: string): Promise<SkillVersion | Refusal> {
  const route = `/versions/${encodeURIComponent(version)}`;
  const answer = await askAbout(hub, id, route, {}, z.object({ version: SkillVersion }));
  return typeof answer === "string" ? answer : answer.version;
}

/** The newest versions, newest first. */
export async function fetchSkillVersions(hub: Upstream, id: string): Promise<z.infer<typeof Dated>[]> {
  const answer = await askAbout(hub, id, "/versions", { limit: 100 }, z.object({ items: z.array(Dated) }));
  return typeof answer === "string" ? [] : answer.items.sort((left, right) => right.createdAt - left.createdAt);
}

/** A skill's detail is the same 404 whatever became of it. Its scan may say more. */
export async function explainMissing(hub: Upstream, id: string, version: string | null): Promise<Refusal> {
  const answer = await askAbout(hub, id, "/scan", { version: version ?? undefined }, z.object({ security: Security }));
  if (typeof answer === "string") return answer;
  return answer.security?.status === "malicious" ? "malicious" : "gone";
}

/** The zip of one version. ClawHub counts this as a download. */
export async function downloadSkill(
  hub: Upstream,
  id: string,
  version: string,
): Promise<AsyncGenerator<Uint8Array> | Refusal> {
  const options = { expect: UNAVAILABLE, timeoutMs: DOWNLOAD_TIMEOUT_MS };
  const response = await askClawhub(hub, "/download", { ...keyOf(id), version }, options);
  return response.ok ? bodyChunks(hub, response) : refusalOf(hub, response);
}

/** Where a skill without versions keeps its files. */
export async function fetchHandoff(hub: Upstream, id: string): Promise<Handoff | Refusal> {
  const response = await askClawhub(hub, "/download", keyOf(id), { expect: UNAVAILABLE });
  return response.ok ? readAnswer(hub, response, Handoff) : refusalOf(hub, response);
}

async function askAbout<Value>(
  hub: Upstream,
  id: string,
  route: string,
  query: Query,
  schema: Schema<Value>,
): Promise<Value | Refusal> {
  const { ownerHandle, slug } = keyOf(id);
  const path = `/skills/${encodeURIComponent(slug)}${route}`;
  const response = await askClawhub(hub, path, { ownerHandle, ...query }, { expect: UNAVAILABLE });
  return response.ok ? readAnswer(hub, response, schema) : refusalOf(hub, response);
}

/** Errors are plain text. Only the words of a 403 tell malware from a hidden skill, or from a firewall's refusal. */
async function refusalOf(hub: Upstream, response: Response): Promise<Refusal> {
  let opening = "";
  for await (const chunk of bodyChunks(hub, response)) {
    opening += new TextDecoder().decode(chunk.subarray(0, 500));
    if (opening.length >= 500) break;
  }
  if (response.status === 410) return "deleted";
  if (response.status !== 403) return response.status === 423 ? "pending" : "gone";
  if (opening.includes("<") || !/\bskill\b/i.test(opening)) throw badAnswer(hub, "answered HTTP 403");
  return /flagged as malicious/i.test(opening) ? "malicious" : "gone";
}
