import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import * as z from "zod/mini";
import type { JsonObject } from "../../model/json.ts";
import { PRODUCT_VERSION } from "../../model/versions.ts";
import type { Exchange } from "./exchange.ts";
import type { Listing, ListMethod } from "./listings.ts";

/** The ways to open a conversation, newest first. `discover` falls back to `initialize` on a plain refusal. */
export const OPENINGS = ["discover", "initialize", "sse"] as const;
export type Opening = (typeof OPENINGS)[number];

/** Looser than the SDK's schema, which would drop unknown keys and refuse a whole page for one odd tool. */
const ToolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.nullish(z.string()) });
export type ToolPage = z.infer<typeof ToolPage>;

/** What a server says of itself on opening. */
export interface ServerHandshake {
  name?: string;
  version?: string;
  description?: string;
  instructions?: string;
  offersTools: boolean;
  /** What else it says that it lists. */
  offers: Listing["role"][];
}

/** One conversation with a server. It can list tools, and offers no way to call one or to send a credential. */
export class Session {
  readonly #exchange: Exchange;
  readonly #client: Client;
  readonly #transport: StreamableHTTPClientTransport | SSEClientTransport;

  constructor(exchange: Exchange, url: URL, opening: Opening) {
    this.#exchange = exchange;
    this.#client = new Client(
      { name: "policylayer-registry", version: PRODUCT_VERSION },
      { versionNegotiation: { mode: opening === "discover" ? "auto" : "legacy" } },
    );
    this.#transport =
      opening === "sse"
        ? new SSEClientTransport(url, { fetch: exchange.fetch })
        : new StreamableHTTPClientTransport(url, {
            fetch: (address, init) => withoutListening(exchange, address, init),
          });
  }

  async open(): Promise<ServerHandshake> {
    await this.#exchange.within(this.#client.connect(this.#transport, { timeout: this.#exchange.limits.answerMs }));
    const { name, version, title, description } = this.#client.getServerVersion() ?? {};
    const { prompts, resources } = this.#client.getServerCapabilities() ?? {};
    return {
      name,
      version,
      description: description ?? title,
      instructions: this.#client.getInstructions(),
      offersTools: this.#client.getServerCapabilities()?.tools !== undefined,
      offers: [...(prompts ? (["prompt"] as const) : []), ...(resources ? (["resource"] as const) : [])],
    };
  }

  listTools(cursor: string | undefined): Promise<ToolPage> {
    const params = cursor === undefined ? {} : { cursor };
    return this.#exchange.within(this.#client.request({ method: "tools/list", params }, ToolPage));
  }

  list(method: ListMethod, cursor: string | undefined): Promise<JsonObject> {
    const params = cursor === undefined ? {} : { cursor };
    return this.#exchange.within(this.#client.request({ method, params }, z.looseObject({})));
  }

  /** Ends the session as a courtesy. A failure here changes nothing that was read. */
  async close(): Promise<void> {
    if (this.#transport instanceof StreamableHTTPClientTransport) {
      await this.#exchange.within(this.#transport.terminateSession()).catch(() => undefined);
    }
    await this.#transport.close().catch(() => undefined);
  }
}

/** The SDK opens a stream for notifications, which a probe has no use for. Resuming an answer is still allowed. */
function withoutListening(exchange: Exchange, address: string | URL, init: RequestInit = {}): Promise<Response> {
  const listens = init.method === "GET" && !new Headers(init.headers).has("last-event-id");
  return listens ? Promise.resolve(new Response(null, { status: 405 })) : exchange.fetch(address, init);
}
