import type { Context } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { App } from "../api/middleware.ts";

export type PageContext = Context<App>;
export type Markup = JSX.Element;

export interface ResponseOptions {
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

export function sendPage(c: PageContext, page: Markup, options?: ResponseOptions): Promise<Response> {
  return sendMarkup(c, "text/html", page, options);
}

/** Markup is escaped as it is built. What escaping lets through is replaced here, so that no field can be missed. */
export async function sendMarkup(
  c: PageContext,
  type: string,
  markup: Markup,
  options?: ResponseOptions,
): Promise<Response> {
  const text = String(await markup).replace(UNSHOWABLE, "\uFFFD");
  return send(c, type, text, options);
}

export function send(
  c: PageContext,
  type: string,
  text: string,
  { status = 200, headers }: ResponseOptions = {},
): Response {
  const usual = { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": "private, no-cache" };
  return new Response(text, { status, headers: { ...usual, ...SECURITY, ...c.get("meter").headers, ...headers } });
}

export function redirect(c: PageContext, path: string): Response {
  return send(c, "text/plain", "", { status: 303, headers: { Location: path } });
}

export function cachedFor(seconds: number): ResponseOptions {
  return { headers: { "Cache-Control": `public, max-age=${seconds}` } };
}
