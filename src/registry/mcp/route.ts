import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import type { App } from "../api/middleware.ts";

const MCP_HEADERS = ["Content-Type", "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name", "Mcp-Session-Id"];

/** Every tool is a public read with no session or cookie, so a page on any origin may call it. */
export const mcp = new Hono<App>()
  .options("/mcp", cors({ allowMethods: ["POST"], allowHeaders: MCP_HEADERS }))
  .post("/mcp", answer);

async function answer(c: Context<App>): Promise<Response> {
  const caller = c.var;
  caller.meter.refuseIfSpent(1);
  // The SDK is slow to load, and most isolates never need it.
  const { serveMcp } = await import("./server.ts");
  return serveMcp(caller, c.req.raw);
}
