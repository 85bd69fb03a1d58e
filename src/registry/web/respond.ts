import type { Context } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { App } from "../api/middleware.ts";

export type Visit = Context<App>;
export type Markup = JSX.Element;

export interface Sending {
  status?: number;
  headers?: Record<string, string>;
}

const SECURITY = {
  "Content-Security-Policy":
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  // A watch address lists someone's whole stack.
  "Referrer-Policy": "same-origin",
};

/** Characters that hide or reorder text, or that XML forbids. */
const UNSHOWABLE = /(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{DI}\p{NChar}]/gu;

export function sendPage(c: Visit, page: Markup, sending?: Sending): Promise<Response> {
  return sendMarkup(c, "text/html", page, sending);
}

/** Markup is escaped as it is built. What escaping lets through is replaced here, so that no field can be missed. */
export async function sendMarkup(c: Visit, type: string, markup: Markup, sending?: Sending): Promise<Response> {
  const text = String(await markup).replace(UNSHOWABLE, "\uFFFD");
  return send(c, type, text, sending);
}

export function send(c: Visit, type: string, text: string, { status = 200, headers }: Sending = {}): Response {
  const usual = { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": "private, no-cache" };
  return new Response(text, { status, headers: { ...usual, ...SECURITY, ...c.get("meter").headers, ...headers } });
}

export function redirect(c: Visit, path: string): Response {
  return send(c, "text/plain", "", { status: 303, headers: { Location: path } });
}

export function cachedFor(seconds: number): Sending {
  return { headers: { "Cache-Control": `public, max-age=${seconds}` } };
}
