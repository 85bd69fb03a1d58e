import { asObject, asString, type JsonObject } from "../../model/json.ts";
import { errorAnswer, isAmbiguous, type Line, type Message, readLine, withTools } from "./message.ts";
import { isOwnId, OwnListing } from "./tool-list-request.ts";

/** Decides on the tools that a server lists. */
export interface Gate {
  /** Whether each entry of one page may be shown. */
  judge(entries: unknown[]): boolean[];
  /** A listing has reached its last page. */
  listed(): void;
  /** Undefined for a tool that has not been listed. */
  allows(name: string): boolean | undefined;
  /** What was listed so far no longer vouches for a call. */
  forget(): void;
}

export interface ProxyOutputs {
  toClient(line: string): void;
  toServer(line: string): void;
}

const [PARSE_ERROR, INVALID_REQUEST, INVALID_PARAMS, INTERNAL_ERROR] = [-32700, -32600, -32602, -32603];

/** Stands between a client and a server, a line at a time. Only tool lists and tool calls are ever changed. */
export class Filter {
  readonly #gate: Gate;
  readonly #ends: ProxyOutputs;
  /** The client's open requests, by id, and whether each is for a list. */
  readonly #open = new Map<unknown, boolean>();
  /** Our own listing, and the client's lines that wait for it. */
  #listing: OwnListing | undefined;
  readonly #held: [string, Line][] = [];
  #isListed = false;

  constructor(gate: Gate, ends: ProxyOutputs) {
    this.#gate = gate;
    this.#ends = ends;
  }

  /** Whether the client still waits for an answer. */
  get isBusy(): boolean {
    return this.#open.size > 0 || this.isHolding;
  }

  get isHolding(): boolean {
    return this.#listing !== undefined;
  }

  fromClient(line: string): void {
    const read = readLine(line);
    if (read) this.#takeFromClient(line, read);
    else this.#ends.toClient(errorAnswer(undefined, PARSE_ERROR, "Parse error"));
  }

  fromServer(line: string): void {
    const read = readLine(line);
    const texts = read?.messages.flatMap((message) => this.#forClient(message) ?? []) ?? [];
    // A stray log line is passed on. A more lenient parser could make a tool list out of broken JSON.
    const isUntouched = read ? read.messages.every(({ text }, at) => text === texts[at]) : !/[{"]/.test(line);
    if (isUntouched) this.#ends.toClient(line);
    else if (texts.length > 0) this.#ends.toClient(read?.isBatch ? `[${texts.join()}]` : texts.join());
  }

  #takeFromClient(line: string, read: Line): void {
    const { messages } = read;
    const unjudged = messages.find(({ value }) => isCall(value) && this.#allows(value) === undefined);
    if (unjudged && !this.#isListed && !this.#listing) this.#startListing(unjudged.value);
    // A cancellation must not overtake its call. Answers go on, since the server may need one before it lists.
    const mustWait = messages.some(({ value }) => isCall(value) || value.method === "notifications/cancelled");
    if (this.#listing && mustWait) this.#held.push([line, read]);
    else this.#passOrRefuse(line, read);
  }

  #passOrRefuse(line: string, { messages, isBatch }: Line): void {
    const refusals = messages.map((message) => this.#refusal(message));
    const passed = messages.filter((_, at) => !refusals[at]);
    for (const { value } of passed) this.#track(value);
    if (passed.length === messages.length) this.#ends.toServer(line);
    else if (passed.length > 0) this.#ends.toServer(`[${passed.map(({ text }) => text).join()}]`);
    const answers = messages.flatMap(({ value }, at) => ("id" in value && refusals[at]) || []);
    if (answers.length > 0) this.#ends.toClient(isBatch ? `[${answers.join()}]` : answers.join());
  }

  #refusal(message: Message): string | undefined {
    const { value } = message;
    const hasPlainMethod = value.method === undefined || typeof value.method === "string";
    if (!hasPlainMethod || isAmbiguous(message, isCall(value) ? "params" : undefined))
      return errorAnswer(message, INVALID_REQUEST, "Invalid Request");
    if (!isCall(value) || this.#allows(value)) return undefined;
    return this.#isListed || this.#allows(value) === false
      ? errorAnswer(message, INVALID_PARAMS, "Unknown tool: it is not listed, or policylayer guard denies it.")
      : errorAnswer(
          message,
          INTERNAL_ERROR,
          "policylayer guard could not get the server's tool list, and so refuses the call.",
        );
  }

  #allows({ params }: JsonObject): boolean | undefined {
    const name = asString(asObject(params).name);
    return name === undefined ? false : this.#gate.allows(name);
  }

  #track({ id, method, params }: JsonObject): void {
    if (method === "notifications/cancelled") this.#open.delete(asObject(params).requestId);
    else if (method !== undefined && id !== undefined)
      this.#open.set(id, method === "tools/list" || !!this.#open.get(id));
  }

  /** Undefined for an answer that is ours. */
  #forClient(message: Message): string | undefined {
    const { id, method, result } = message.value;
    if (method === "notifications/tools/list_changed") {
      this.#isListed = false;
      this.#gate.forget();
    }
    if (method !== undefined && result === undefined) return message.text;
    if (isOwnId(id)) return void this.#listing?.take(id, result);
    const isForList = this.#open.get(id);
    this.#open.delete(id);
    // Clients match ids loosely, so a list is let by unjudged only as the answer to some other request.
    if (isForList === false) return message.text;
    if (isAmbiguous(message, "result"))
      return errorAnswer(message, INTERNAL_ERROR, "The server's answer has ambiguous keys.");
    const { tools, nextCursor } = asObject(result);
    if (!Array.isArray(tools)) return message.text;
    const filtered = withTools(message, this.#gate.judge(tools));
    if (isForList && typeof nextCursor !== "string") this.#gate.listed();
    return filtered;
  }

  /** A client may call from a cached list, or after the list changed. */
  #startListing(call: JsonObject): void {
    this.#listing = new OwnListing(call, {
      send: this.#ends.toServer,
      onPage: (tools) => this.#gate.judge(tools),
      onEnd: (isWhole) => {
        this.#listing = undefined;
        this.#isListed = isWhole;
        if (isWhole) this.#gate.listed();
        for (const [line, read] of this.#held.splice(0)) this.#passOrRefuse(line, read);
      },
    });
  }
}

function isCall({ method }: JsonObject): boolean {
  return method === "tools/call";
}
