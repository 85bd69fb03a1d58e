import type { Context, Next } from "hono";
import { auth } from "hono/utils/basic-auth";
import { timingSafeEqual } from "hono/utils/buffer";
import type { App } from "./middleware.ts";
import { Problem, problemResponse } from "./problem.ts";

/** A browser or a feed reader gives the token as a password, under any name. */
const CHALLENGE = { "WWW-Authenticate": 'Basic realm="PolicyLayer", Bearer', "Cache-Control": "no-store" };

/** Stands before every route. A closed registry answers only its health probe without a token. */
export async function requireTokenIfClosed(c: Context<App>, next: Next): Promise<Response | undefined> {
  if (!c.var.registry.config.closed || c.req.path === "/healthz") return void (await next());
  if (!(await isReader(c))) return problemResponse(new Problem(401, "This registry needs a token.", CHALLENGE));
  await next();
  c.header("Cache-Control", "private, no-store");
  c.header("Access-Control-Allow-Origin", undefined);
}

export async function requireReader(c: Context<App>, next: Next): Promise<void> {
  if (!(await isReader(c))) throw new Problem(401, "This route needs a token.", CHALLENGE);
  await next();
}

/** Never as a password: a browser would send that along with another site's form. */
export async function requireOperator(c: Context<App>, next: Next): Promise<void> {
  const { operatorToken } = c.var.registry.config;
  if (!operatorToken) throw new Problem(404, "Operator routes are off, as POLICYLAYER_OPERATOR_TOKEN is not set.");
  if (!(await isAmong(bearerOf(c), [operatorToken]))) {
    throw new Problem(401, "This route needs the operator's token.", { "WWW-Authenticate": "Bearer" });
  }
  await next();
}

function isReader(c: Context<App>): Promise<boolean> {
  const { readerTokens, operatorToken } = c.var.registry.config;
  return isAmong(bearerOf(c) ?? auth(c.req.raw)?.password, [
    ...readerTokens,
    ...(operatorToken ? [operatorToken] : []),
  ]);
}

function bearerOf(c: Context<App>): string | undefined {
  return /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
}

/** Digests are compared, and all of them, so the time says nothing of a token's text, length or place. */
async function isAmong(given: string | undefined, tokens: string[]): Promise<boolean> {
  return !!given && (await Promise.all(tokens.map((token) => timingSafeEqual(given, token)))).includes(true);
}
