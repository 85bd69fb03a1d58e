import { createExecutionContext, createMessageBatch, getQueueResult } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { vi } from "vitest";
import type { Evidence } from "../../src/model/evidence.ts";
import { loadArtefact } from "../../src/registry/records/artefact.ts";
import { saveReport } from "../../src/registry/records/save-report.ts";
import { openRegistry } from "../../src/registry/registry.ts";
import worker from "../../src/registry/worker.ts";
import { judge } from "../../src/rules/judge.ts";
import { TEST_ROOT } from "../standins/sigstore.ts";
import { type Cost, meteredDatabase, noCost } from "./metered-database.ts";

export const ORIGIN = "https://registry.test";
export const FRESH = { "cache-control": "no-cache" };

const MOST_DELIVERIES = 6;

export interface StandIn {
  name: string;
  handle(request: Request): Promise<Response>;
}

export interface Held {
  queue: "demand" | "crawl" | "dead";
  body: Record<string, unknown>;
  attempts: number;
}

/** Sends the Worker's requests to stand-ins: `https://npm.test` to the one named npm, other hosts to `remote`. */
export function reach(standIns: StandIn[]): void {
  vi.stubGlobal("fetch", async (input, init) => {
    const request = new Request(input, init);
    const named = (name: string) => standIns.find((each) => each.name === name);
    const standIn = named(/(\w+)\.test$/.exec(new URL(request.url).hostname)?.[1]) ?? named("remote");
    if (!standIn) throw new Error(`No stand-in for ${request.url}`);
    return standIn.handle(request);
  });
}

/** Moves the clock on, for the Worker and its Durable Objects. */
export function pass(milliseconds: number): void {
  const now = Date.now() + milliseconds;
  vi.useFakeTimers({ toFake: ["Date"], now, shouldAdvanceTime: true, advanceTimeDelta: 1 });
}

/**
 * The Worker on real D1, R2 and Durable Objects. Its queue messages are held in `messages` until `drain`, so that a
 * test can double, reorder or lose them, and `cost` counts what production would limit or bill.
 */
export class Rig {
  messages: Held[] = [];
  cost: Cost = noCost();
  readonly env;

  constructor(standIns: StandIn[] = [], settings: Record<string, string> = {}) {
    reach(standIns);
    this.env = {
      ...env,
      DB: meteredDatabase(env.DB, () => this.cost),
      DEMAND_QUEUE: this.#holding("demand"),
      CRAWL_QUEUE: this.#holding("crawl"),
      POLICYLAYER_UPSTREAMS: standIns.map(({ name }) => name).join() || "none",
      ...Object.fromEntries(
        standIns.map(({ name }) => [`POLICYLAYER_${name.toUpperCase()}_URL`, `https://${name}.test`]),
      ),
      POLICYLAYER_CRAWL: "false",
      POLICYLAYER_SIGSTORE_ROOT: JSON.stringify(TEST_ROOT),
      ...settings,
    };
  }

  async fetch(path: string, init: RequestInit = {}): Promise<Response> {
    return worker.fetch(new Request(ORIGIN + path, init), this.env, createExecutionContext());
  }

  post(path: string, body: unknown, headers: Record<string, string> = {}): Promise<Response> {
    return this.fetch(path, { method: "POST", body: JSON.stringify(body), headers });
  }

  async get(path: string, headers?: Record<string, string>) {
    return (await this.fetch(path, { headers })).json();
  }

  lookUp(q: string, parameters: Record<string, string> = {}, headers?: Record<string, string>) {
    return this.get(`/v1/lookup?${new URLSearchParams({ q, ...parameters })}`, headers);
  }

  /** Looks it up, lets the scan run, and looks again. */
  async scanned(q: string, parameters: Record<string, string> = {}) {
    await this.lookUp(q, parameters);
    await this.drain();
    return this.lookUp(q, parameters);
  }

  /** The identifiers that a search finds, in order. */
  async search(q: string, parameters: Record<string, string> = {}): Promise<string[]> {
    const { results } = await this.get(`/v1/search?${new URLSearchParams({ q, ...parameters })}`);
    return results.map(({ id }) => id);
  }

  tick(): Promise<void> {
    return worker.scheduled({ scheduledTime: Date.now() }, this.env);
  }

  /** One tick, and all that it queues. */
  async crawl(): Promise<void> {
    await this.tick();
    await this.drain();
  }

  /** Delivers messages until none is left, retrying and dead-lettering as the queues do, but without delays. */
  async drain(): Promise<void> {
    for (let held = this.messages.shift(); held; held = this.messages.shift()) await this.deliver(held);
  }

  async deliver(held: Held): Promise<void> {
    const message = { id: "1", timestamp: Date.now(), attempts: held.attempts, body: held.body };
    const batch = createMessageBatch(`policylayer-${held.queue}`, [message]);
    await worker.queue(batch, this.env);
    const { retryMessages } = await getQueueResult(batch, createExecutionContext());
    if (retryMessages.length === 0) return;
    if (held.attempts < MOST_DELIVERIES) this.messages.push({ ...held, attempts: held.attempts + 1 });
    else if (held.queue !== "dead") this.messages.push({ ...held, queue: "dead", attempts: 1 });
  }

  /** Stores a record as if a scan had given this evidence. */
  async seed(evidence: Evidence, { discovered = true } = {}): Promise<void> {
    const registry = openRegistry(this.env);
    const artefact = await loadArtefact(registry, { id: evidence.id, version: null });
    const report = judge(evidence, { checkedAt: new Date().toISOString(), slug: artefact.slug });
    await saveReport(registry, artefact, { report, evidence, discovered });
  }

  /** What some work costs. */
  async costOf(work: () => Promise<unknown>): Promise<Cost> {
    this.cost = noCost();
    await work();
    const { cost } = this;
    this.cost = noCost();
    return cost;
  }

  async rows(query: string) {
    return (await env.DB.prepare(query).all()).results;
  }

  #holding(queue: Held["queue"]) {
    return {
      sendBatch: async (batch: { body: Held["body"] }[]) => {
        if (batch.length > 100) throw new Error("Queues take at most 100 messages at once.");
        this.cost.queueSends++;
        this.messages.push(...batch.map(({ body }) => ({ queue, body, attempts: 1 })));
      },
    };
  }
}
