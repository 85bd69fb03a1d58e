import { asObject, type JsonObject } from "../../model/json.ts";

interface Handlers {
  send(line: string): void;
  onPage(tools: unknown[]): void;
  onEnd(isWhole: boolean): void;
}

const ID_PREFIX = `policylayer-guard-${process.pid}-`;
const TIMEOUT_MS = 30_000;
const MOST_PAGES = 1000;

let requests = 0;

export function isOwnId(id: unknown): boolean {
  return typeof id === "string" && id.startsWith(ID_PREFIX);
}

/** Guard's own `tools/list`, over all pages, for a call that it cannot judge yet. The client sees nothing of it. */
export class OwnListing {
  readonly #handlers: Handlers;
  readonly #meta: JsonObject | undefined;
  readonly #timer = setTimeout(() => this.#end(false), TIMEOUT_MS).unref();
  #id = "";
  #pages = 0;

  constructor({ params }: JsonObject, handlers: Handlers) {
    // The revisions with no `initialize` want the client's version and capabilities on every request.
    const meta = Object.entries(asObject(asObject(params)._meta)).filter(
      ([key]) => key.startsWith("io.modelcontextprotocol/") && !key.includes("task"),
    );
    this.#meta = meta.length > 0 ? Object.fromEntries(meta) : undefined;
    this.#handlers = handlers;
    this.#ask(undefined);
  }

  take(id: unknown, result: unknown): void {
    if (id !== this.#id) return;
    const { tools, nextCursor } = asObject(result);
    if (Array.isArray(tools)) this.#handlers.onPage(tools);
    if (!Array.isArray(tools) || this.#pages > MOST_PAGES) this.#end(false);
    // An empty string is a cursor.
    else if (typeof nextCursor === "string") this.#ask(nextCursor);
    else this.#end(true);
  }

  #ask(cursor: string | undefined): void {
    this.#id = ID_PREFIX + ++requests;
    this.#pages++;
    const params = { cursor, _meta: this.#meta };
    this.#handlers.send(JSON.stringify({ jsonrpc: "2.0", id: this.#id, method: "tools/list", params }));
  }

  #end(isWhole: boolean): void {
    clearTimeout(this.#timer);
    this.#handlers.onEnd(isWhole);
  }
}
