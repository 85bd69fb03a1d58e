import { METHOD_NOT_FOUND } from "@modelcontextprotocol/client";
import { asArray, asString } from "../../model/json.ts";
import type { Exchange } from "./exchange.ts";
import { problemOf, type RequestProblem } from "./request-problem.ts";
import type { ServerHandshake, Session } from "./session.ts";

/** A server may list every row of a database as a resource. */
const MOST_PAGES = 5;
const LISTS = [
  { role: "prompt", method: "prompts/list", key: "prompts" },
  { role: "resource", method: "resources/templates/list", key: "resourceTemplates" },
  { role: "resource", method: "resources/list", key: "resources" },
] as const;

export type ListMethod = (typeof LISTS)[number]["method"];

/** What a server lists beside its tools. No prompt or resource is itself fetched. */
export interface Listing {
  role: "prompt" | "resource";
  method: ListMethod;
  entries: unknown[];
  isWhole: boolean;
}

/** Reads the lists that the server says it has. A failure here leaves the tools that were read standing. */
export async function readListings(
  session: Session,
  exchange: Exchange,
  { offers }: ServerHandshake,
): Promise<Listing[]> {
  const listings: Listing[] = [];
  for (const { role, method, key } of LISTS.filter((list) => offers.includes(list.role))) {
    const pages: unknown[][] = [];
    let cursor: string | undefined;
    let isWhole = false;
    while (!isWhole && pages.length < MOST_PAGES && !exchange.spent) {
      const answer = await session.list(method, cursor).then(
        (page) => ({ page }),
        (error) => problemOf(error, exchange),
      );
      if (!("page" in answer)) {
        isWhole = pages.length === 0 && lacksMethod(answer, exchange);
        break;
      }
      pages.push(asArray(answer.page[key]));
      cursor = asString(answer.page.nextCursor);
      isWhole = cursor === undefined;
    }
    listings.push({ role, method, entries: pages.flat(), isWhole });
  }
  return listings;
}

/** The stateless revision answers an unknown method with 404. */
function lacksMethod(problem: RequestProblem, { trouble }: Exchange): boolean {
  if (problem.kind === "rpc-error") return problem.code === METHOD_NOT_FOUND;
  return trouble !== undefined && "status" in trouble && trouble.status === 404;
}
