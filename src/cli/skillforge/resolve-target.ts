import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parseQuery } from "../../model/query.ts";
import type { CandidateTarget } from "../../skillforge/queue.ts";
import { Refusal } from "../../skillforge/refusal.ts";
import { checkOne } from "../check/check.ts";
import { isEndpoint } from "../check/inspect.ts";
import { UsageError } from "../command.ts";
import type { Session } from "./session.ts";

const LOOKS_LIKE_PATH = /^(?:\.{1,2}(?:[\\/]|$)|[\\/~]|[a-z]:[\\/])/i;

/** A folder, or the one artefact that a name stands for. Slugs and bare names are resolved as `precheck` does it. */
export async function resolveCandidateTarget(typed: string, { registry, progress }: Session): Promise<CandidateTarget> {
  const stats = typed.length < 1024 ? statSync(typed, { throwIfNoEntry: false }) : undefined;
  if (stats?.isDirectory()) return { folder: resolve(typed) };
  if (stats && /^skill\.(?:md|toml)$/i.test(basename(typed))) return { folder: resolve(dirname(typed)) };
  if (LOOKS_LIKE_PATH.test(typed)) throw new UsageError(`${typed} is not a folder.`);
  const image = pinnedImage(typed);
  if (image) return image;
  if (isEndpoint(typed)) return { url: typed };
  const query = parseQuery(typed);
  if (query.type === "target" && !query.path) return query.target;
  const version = query.type === "target" ? null : query.version;
  const result = await checkOne(query, { registry, progress, waitSeconds: 60 });
  if (result.status === "found") return { id: result.report.id, version };
  if (result.status === "unknown") throw new Refusal("not-found", result.message);
  const choices = result.candidates.slice(0, 8).map(({ id }) => id);
  throw new UsageError(`${result.message} Name one: ${choices.join(", ")}.`);
}

/** Docker's `name:tag@sha256:…`. The tag says which source to read, and the digest which image to run. */
function pinnedImage(typed: string): CandidateTarget | undefined {
  const [, image, imageDigest] = /^(.{1,1000})@(sha256:[0-9a-f]{64})$/.exec(typed.trim()) ?? [];
  if (!image) return undefined;
  const query = parseQuery(image.replace(/^(oci:\S+):([\w.-]+)$/i, "$1@$2"));
  return query.type === "target" && query.target.id.startsWith("oci:") ? { ...query.target, imageDigest } : undefined;
}
