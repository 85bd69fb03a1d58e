import { hexToBytes } from "@noble/hashes/utils.js";
import { type Context, Hono } from "hono";
import type { App } from "../api/middleware.ts";
import { Problem } from "../api/problem.ts";
import { type Latest, readLatest } from "./latest.ts";

/** The one form of `Range` that resuming a download needs. A server may answer any other with the whole file. */
const FROM_BYTE = /^bytes=(\d{1,15})-$/;

export const snapshotRoutes = new Hono<App>().get("/", download).get("/meta", async (c) => {
  const { key: _key, ...meta } = await openLatest(c);
  return c.json(meta);
});

async function download(c: Context<App>): Promise<Response> {
  const latest = await openLatest(c);
  const headers = headersOf(latest);
  if (c.req.header("if-none-match")?.includes(headers.ETag)) return new Response(null, { status: 304, headers });
  const from = Number(FROM_BYTE.exec(c.req.header("range") ?? "")?.[1]);
  const resumes = from < latest.bytes && (c.req.header("if-range") ?? headers.ETag) === headers.ETag;
  const object = await c.env.BUCKET.get(latest.key, resumes ? { range: { offset: from } } : {});
  if (!object) throw notBuiltYet();
  if (!resumes) return new Response(object.body, { headers });
  const range = { "Content-Range": `bytes ${from}-${latest.bytes - 1}/${latest.bytes}` };
  return new Response(object.body, { status: 206, headers: { ...headers, ...range } });
}

async function openLatest(c: Context<App>): Promise<Latest> {
  const latest = await readLatest(c.env.BUCKET);
  if (!latest) throw notBuiltYet();
  return latest;
}

function headersOf({ createdAt, cursor, digest, records }: Latest): Record<string, string> & { ETag: string } {
  const sha256 = btoa(String.fromCharCode(...hexToBytes(digest.replace("sha256:", ""))));
  return {
    "Content-Type": "application/gzip",
    "Content-Disposition": `attachment; filename="policylayer-${createdAt.slice(0, 10)}.jsonl.gz"`,
    "Accept-Ranges": "bytes",
    ETag: `"${digest}"`,
    "Last-Modified": new Date(createdAt).toUTCString(),
    "Repr-Digest": `sha-256=:${sha256}:`,
    "Snapshot-Cursor": cursor,
    "Snapshot-Records": String(records),
  };
}

function notBuiltYet(): Problem {
  return new Problem(503, "The first snapshot is still being built.", { "Retry-After": "60" });
}
