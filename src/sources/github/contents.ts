import { JSONParser } from "@streamparser/json";
import * as z from "zod/mini";
import { ScanFailure } from "../../model/failure.ts";
import { asObject } from "../../model/json.ts";
import { bodyChunks, DOWNLOAD_TIMEOUT_MS, discard } from "../http.ts";
import { badAnswer, readAnswerIfAny, textFromBase64 } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askGithub, GONE } from "./client.ts";
import type { PublicRepository } from "./repository.ts";

/** Above what 100,000 entries take, which is where GitHub cuts a list short. */
const LARGEST_TREE = 64 * 2 ** 20;

const FileAnswer = z.object({ type: z.string(), encoding: z.optional(z.string()), content: z.optional(z.string()) });

export interface PathList {
  paths: string[];
  truncated: boolean;
}

/** The whole repository at a commit, as a tar.gz with one top folder. */
export async function downloadTarball(
  upstream: Upstream,
  { place: { owner, repo } }: PublicRepository,
  ref: string,
): Promise<AsyncGenerator<Uint8Array>> {
  const route = "GET /repos/{owner}/{repo}/tarball/{ref}";
  return bodyChunks(
    upstream,
    await askGithub(upstream, route, { owner, repo, ref }, { timeoutMs: DOWNLOAD_TIMEOUT_MS }),
  );
}

/** The files at a ref, without their contents. */
export async function fetchPaths(
  upstream: Upstream,
  { place: { owner, repo } }: PublicRepository,
  ref: string,
): Promise<PathList> {
  const parameters = { owner, repo, tree_sha: ref, recursive: 1 };
  const route = "GET /repos/{owner}/{repo}/git/trees/{tree_sha}";
  // 409 is an empty repository.
  const response = await askGithub(upstream, route, parameters, { expect: [...GONE, 409] });
  if (response.ok) return readPaths(upstream, response);
  await discard(response);
  return { paths: [], truncated: false };
}

/** A list can be tens of megabytes, of which the paths are a fifth, so it is parsed as it arrives. */
async function readPaths(upstream: Upstream, response: Response): Promise<PathList> {
  const paths: string[] = [];
  let truncated: unknown;
  const parser = new JSONParser({ paths: ["$.tree.*", "$.truncated"], keepStack: false });
  parser.onValue = ({ key, value }) => {
    const { type, path } = asObject(value);
    if (key === "truncated") truncated = value;
    else if (type === "blob" && typeof path === "string") paths.push(path);
  };
  let size = 0;
  try {
    for await (const chunk of bodyChunks(upstream, response)) {
      size += chunk.length;
      if (size > LARGEST_TREE) return { paths, truncated: true };
      parser.write(chunk);
    }
  } catch (error) {
    throw error instanceof ScanFailure ? error : badAnswer(upstream, "gave a file list that is not JSON");
  }
  if (!parser.isEnded || typeof truncated !== "boolean") throw badAnswer(upstream, "answered in an unexpected shape");
  return { paths, truncated };
}

/** One file of the default branch. Null when there is none, or it is over the 1 MB that GitHub sends inline. */
export async function fetchFile(
  upstream: Upstream,
  { place: { owner, repo } }: PublicRepository,
  path: string,
): Promise<string | null> {
  const parameters = { owner, repo, path: path.split("/").map(encodeURIComponent).join("/") };
  const response = await askGithub(upstream, "GET /repos/{owner}/{repo}/contents/{+path}", parameters, {
    expect: GONE,
  });
  const answer = await readAnswerIfAny(upstream, response, FileAnswer);
  return answer?.encoding === "base64" ? textFromBase64(answer.content ?? "") : null;
}
