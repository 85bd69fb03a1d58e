import type * as z from "zod/mini";
import { decodeText } from "../model/decode-text.ts";
import { ScanFailure } from "../model/failure.ts";
import type { KeptAnswers } from "../model/origin.ts";
import { discard, type RequestOptions, readJson, request } from "./http.ts";
import type { Upstream } from "./upstreams.ts";

/** Answers are kept inside stored evidence, so a large one is simply asked for again. */
const LARGEST_KEPT = 64 * 1024;

export type Schema<Value> = z.ZodMiniType<Value>;

export type Query = Record<string, string | number | undefined>;

export function queryString(query: Query): string {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) if (value !== undefined) parameters.set(key, String(value));
  return parameters.toString();
}

/** Asks for JSON of a known shape. */
export async function getAnswer<Value>(
  upstream: Upstream,
  path: string,
  schema: Schema<Value>,
  options?: RequestOptions,
): Promise<Value> {
  return readAnswer(upstream, await request(upstream, path, options), schema);
}

export async function readAnswer<Value>(upstream: Upstream, response: Response, schema: Schema<Value>): Promise<Value> {
  const parsed = schema.safeParse(await readJson(upstream, response));
  if (parsed.success) return parsed.data;
  throw badAnswer(upstream, "answered in an unexpected shape");
}

/** Null for an error status that the request expected, such as 404. */
export async function readAnswerIfAny<Value>(
  upstream: Upstream,
  response: Response,
  schema: Schema<Value>,
): Promise<Value | null> {
  if (response.ok) return readAnswer(upstream, response, schema);
  await discard(response);
  return null;
}

/** The items that have the shape. One publisher's odd entry must not cost the rest of a page. */
export function wellFormed<Value>(items: unknown[], schema: Schema<Value>): Value[] {
  return items.flatMap((item) => {
    const parsed = schema.safeParse(item);
    return parsed.success ? [parsed.data] : [];
  });
}

/** Null when the text is not base64. */
export function textFromBase64(base64: string): string | null {
  try {
    return decodeText(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  } catch {
    return null;
  }
}

export function badAnswer(upstream: Upstream, what: string): ScanFailure {
  return new ScanFailure("bad-answer", `The ${upstream.name} upstream ${what}.`);
}

/** Makes requests conditional on what an earlier scan was told, and gathers what the next scan can use. */
export class AnswerCache {
  readonly kept: KeptAnswers = {};
  readonly #earlier: KeptAnswers;

  constructor(earlier: KeptAnswers = {}) {
    this.#earlier = earlier;
  }

  /** `send` adds the given headers and expects a 304. Null for any other error status that it expects. */
  async ask<Value>(
    upstream: Upstream,
    key: string,
    schema: Schema<Value>,
    send: (headers: Record<string, string>) => Promise<Response>,
    read = (response: Response): Promise<Value | null> => readAnswerIfAny(upstream, response, schema),
  ): Promise<Value | null> {
    const earlier = this.kept[key] ?? this.#earlier[key];
    const held = schema.safeParse(earlier?.value);
    const response = await send(earlier && held.success ? { "if-none-match": earlier.etag } : {});
    if (response.status === 304) {
      if (!earlier || !held.success) throw badAnswer(upstream, "said that an answer it never gave is unchanged");
      this.kept[key] = earlier;
      return held.data;
    }
    const value = await read(response);
    const etag = response.headers.get("etag");
    if (etag && value !== null && JSON.stringify(value).length <= LARGEST_KEPT) this.kept[key] = { etag, value };
    return value;
  }

  forget(key: string): void {
    delete this.kept[key];
  }
}
