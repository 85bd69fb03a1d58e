import * as z from "zod/mini";
import { bodyChunks, DOWNLOAD_TIMEOUT_MS, request } from "../http.ts";
import { type AnswerCache, badAnswer } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";

const SIMPLE_JSON = "application/vnd.pypi.simple.v1+json";

const ReleaseFile = z.object({
  filename: z.string(),
  url: z.string(),
  size: z.optional(z.number()),
  digests: z.object({ sha256: z.string().check(z.regex(/^[0-9a-f]{64}$/)) }),
  upload_time_iso_8601: z.nullish(z.string()),
  yanked: z.optional(z.boolean()),
});
export type ReleaseFile = z.infer<typeof ReleaseFile>;

const PypiRelease = z.object({
  info: z.object({ version: z.string(), yanked: z.optional(z.boolean()) }),
  urls: z.array(ReleaseFile),
  ownership: z.nullish(
    z.object({ roles: z.array(z.object({ user: z.string() })), organization: z.nullish(z.string()) }),
  ),
});
export type PypiRelease = z.infer<typeof PypiRelease>;

const SimpleIndex = z.object({
  "project-status": z.optional(z.object({ status: z.optional(z.string()) })),
  files: z.array(
    z.object({
      filename: z.string(),
      "upload-time": z.nullish(z.string()),
      yanked: z.optional(z.union([z.boolean(), z.string()])),
      provenance: z.nullish(z.string()),
    }),
  ),
});

export interface PypiProject {
  /** `active`, `archived`, `deprecated` or `quarantined`. */
  status: string;
  /** Newest first. */
  versions: PypiVersion[];
}

export interface PypiVersion {
  version: string;
  publishedAt: string | null;
  yanked: boolean;
  attested: boolean;
}

/** One release, by default the latest. Null when there is none, and also while the project is in quarantine. */
export function fetchRelease(
  pypi: Upstream,
  name: string,
  version: string | null,
  cache: AnswerCache,
): Promise<PypiRelease | null> {
  const path = version === null ? `/pypi/${name}/json` : `/pypi/${name}/${encodeURIComponent(version)}/json`;
  return cache.ask(pypi, path, PypiRelease, (headers) => request(pypi, path, { headers, expect: [304, 404] }));
}

/** Reads the simple index, which alone tells that a project is quarantined or archived. Null when there is none. */
export async function fetchProject(pypi: Upstream, name: string, cache: AnswerCache): Promise<PypiProject | null> {
  const path = `/simple/${name}/`;
  const index = await cache.ask(pypi, path, SimpleIndex, (headers) =>
    request(pypi, path, { headers: { ...headers, accept: SIMPLE_JSON }, expect: [304, 404] }),
  );
  if (!index) return null;
  const versions = new Map<string, PypiVersion>();
  for (const file of index.files) {
    const version = versionOfFile(file.filename);
    const earlier = versions.get(version);
    versions.set(version, {
      version,
      publishedAt: earlier?.publishedAt ?? file["upload-time"] ?? null,
      yanked: (earlier?.yanked ?? true) && Boolean(file.yanked),
      attested: earlier?.attested || Boolean(file.provenance),
    });
  }
  return { status: index["project-status"]?.status ?? "active", versions: [...versions.values()].reverse() };
}

/** Files are on a host of their own. Whatever it sends is checked against the published hash. */
export async function* downloadFile(pypi: Upstream, { url }: ReleaseFile): AsyncGenerator<Uint8Array> {
  const address = URL.canParse(url, pypi.baseUrl) ? new URL(url, pypi.baseUrl) : null;
  if (!address || (address.protocol !== "https:" && address.origin !== new URL(pypi.baseUrl).origin)) {
    throw badAnswer(pypi, "gave a file an address that is not HTTPS");
  }
  yield* bodyChunks(pypi, await request(pypi, address.href, { timeoutMs: DOWNLOAD_TIMEOUT_MS }));
}

function versionOfFile(filename: string): string {
  if (/\.(?:whl|egg)$/.test(filename)) return filename.split("-")[1] ?? "";
  return filename.slice(filename.lastIndexOf("-") + 1).replace(/\.(?:tar\.\w+|zip|tgz)$/, "");
}
