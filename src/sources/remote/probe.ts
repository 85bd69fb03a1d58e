import { METHOD_NOT_FOUND } from "@modelcontextprotocol/client";
import type { Posture } from "../../model/content.ts";
import { ScanFailure } from "../../model/failure.ts";
import type { Upstream } from "../upstreams.ts";
import { authScheme } from "./auth-scheme.ts";
import { Exchange, PROBE_LIMITS, type ProbeLimits } from "./exchange.ts";
import { type Listing, readListings } from "./listings.ts";
import { problemOf, type RequestProblem } from "./request-problem.ts";
import { OPENINGS, type ServerHandshake, Session } from "./session.ts";
import { likelyMcp, provesMcp, type SignIn } from "./sign-in.ts";

export interface ProbeOptions {
  /** Where the endpoint may be, in the order in which to try. Several are guesses. */
  addresses: URL[];
  /** Asked of every address: these, redirects, an SSE endpoint and metadata. */
  mayReach(url: URL): boolean;
  limits?: Partial<ProbeLimits>;
}

/** What an endpoint showed to a caller without credentials. */
export interface Probed {
  posture: Posture;
  greeting?: ServerHandshake;
  /** Entries of `tools/list` as they came; null when no page could be read. */
  tools: unknown[] | null;
  listings?: Listing[];
  /** Why the list is missing or cut short. */
  gap?: string;
  /** A page was not MCP at all, as when a proxy answers in the server's place. */
  garbled?: boolean;
  /** The host that gave the list, after redirects. */
  answeredBy?: string;
  /** It asks for a sign-in, as any site may, and nothing shows that an MCP server is behind that. */
  loginWall?: boolean;
}

const SIGN_IN_GAP = "Its tools are not visible without signing in.";
const LOGIN_WALL_GAP = "It asks for a sign-in, and nothing shows that an MCP server is behind it.";

/** Reads an endpoint's tool list. Null when something answers there that is not MCP; a `ScanFailure` when it is down. */
export async function probe(upstream: Upstream, options: ProbeOptions): Promise<Probed | null> {
  const exchange = new Exchange(upstream, options.mayReach, { ...PROBE_LIMITS, ...options.limits });
  try {
    return await probeAll(exchange, options.addresses);
  } finally {
    exchange.close();
  }
}

async function probeAll(exchange: Exchange, addresses: URL[]): Promise<Probed | null> {
  const problems: RequestProblem[] = [];
  const signIns: SignIn[] = [];
  const untried = [...addresses];
  for (let url = untried.shift(); url && !exchange.spent; url = untried.shift()) {
    const result = await probeAddress(exchange, url);
    if (Array.isArray(result)) {
      problems.push(...result);
      // An identifier has no trailing slash, and many servers answer only with one.
      if (!url.pathname.endsWith("/") && result.every(isWrongAddress)) untried.push(new URL(`${url.href}/`));
    } else if ("tools" in result) return result;
    else if (addresses.length === 1 || provesMcp(result)) return behindSignIn(result);
    else signIns.push(result);
  }
  const likely = likelyMcp(signIns);
  if (likely) return behindSignIn(likely);
  if (exchange.spent) throw exchange.spent;
  const wall: Probed = { posture: { auth: "unknown" }, tools: null, gap: LOGIN_WALL_GAP, loginWall: true };
  return signIns.length > 0 ? wall : withoutAnswer(problems);
}

async function probeAddress(exchange: Exchange, url: URL): Promise<Probed | SignIn | RequestProblem[]> {
  const problems: RequestProblem[] = [];
  for (const opening of OPENINGS) {
    const result = await attempt(new Session(exchange, url, opening), exchange);
    if ("posture" in result) return result;
    if (result.kind === "sign-in") return { url, posture: await gated(exchange, result), refusal: result.refusal };
    if (result.kind === "failure" && result.failure.code === "rate-limited") throw result.failure;
    if (exchange.spent) break;
    // Older servers fail in every way on a method that they do not know, so that alone says nothing.
    if (opening !== "discover") problems.push(result);
  }
  return problems;
}

function isWrongAddress(problem: RequestProblem): boolean {
  return problem.kind === "not-mcp" || (problem.kind === "failure" && problem.failure.code === "bad-answer");
}

function behindSignIn({ posture }: SignIn): Probed {
  return { posture, tools: null, gap: SIGN_IN_GAP };
}

async function attempt(session: Session, exchange: Exchange): Promise<Probed | RequestProblem> {
  try {
    const opened = await session.open().catch((error) => problemOf(error, exchange));
    if ("kind" in opened) return opened;
    const probed = await readTools(session, exchange, opened);
    return { ...probed, listings: await readListings(session, exchange, opened) };
  } finally {
    await session.close();
  }
}

async function readTools(session: Session, exchange: Exchange, greeting: ServerHandshake): Promise<Probed> {
  const pages: unknown[][] = [];
  const cursors = new Set<string | undefined>();
  const listed = (gap?: string): Probed => {
    return { posture: { auth: "open" }, greeting, tools: pages.flat(), gap, answeredBy: exchange.answeredBy };
  };
  let cursor: string | undefined;
  do {
    if (cursors.has(cursor)) return listed("Its pages of tools go round in a circle.");
    if (pages.length >= exchange.limits.pages)
      return listed(`Only its first ${pages.length} pages of tools were read.`);
    cursors.add(cursor);
    const page = await session.listTools(cursor).catch((error) => problemOf(error, exchange));
    if ("kind" in page) {
      const garbled = page.kind === "not-mcp" || undefined;
      if (pages.length === 0) return { greeting, garbled, ...(await withoutList(page, exchange, greeting)) };
      if (page.kind === "failure" && !exchange.spent) throw page.failure;
      const gap = exchange.spent ? "Its tool list is over the size or time limit." : "It refused a page of its tools.";
      return { ...listed(gap), garbled };
    }
    pages.push(page.tools);
    // An empty string is a valid cursor.
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return listed();
}

/** A server that opened, and then gave no first page. */
async function withoutList(
  problem: RequestProblem,
  exchange: Exchange,
  { offersTools }: ServerHandshake,
): Promise<Probed> {
  if (problem.kind === "failure") throw problem.failure;
  if (problem.kind === "sign-in") return { posture: await gated(exchange, problem), tools: null, gap: SIGN_IN_GAP };
  if (!offersTools && problem.kind === "rpc-error" && problem.code === METHOD_NOT_FOUND) {
    return { posture: { auth: "open" }, tools: [], answeredBy: exchange.answeredBy };
  }
  return { posture: { auth: "unknown" }, tools: null, gap: "It gave no readable answer to tools/list." };
}

function withoutAnswer(problems: RequestProblem[]): Probed | null {
  for (const problem of problems) if (problem.kind === "failure") throw problem.failure;
  if (problems.some(({ kind }) => kind === "rpc-error")) {
    throw new ScanFailure("bad-answer", "The endpoint answered the MCP handshake with an error.");
  }
  if (!problems.some(({ kind }) => kind === "forbidden")) return null;
  return {
    posture: { auth: "unknown" },
    tools: null,
    gap: "It answered HTTP 403, from a firewall or for want of a key.",
  };
}

async function gated(exchange: Exchange, { refusal }: RequestProblem & { kind: "sign-in" }): Promise<Posture> {
  return { auth: "gated", scheme: refusal && (await authScheme(exchange, refusal)) };
}
