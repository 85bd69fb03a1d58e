import type { Registry } from "../registry.ts";
import { hashOf } from "../runtime/hash.ts";
import { logError } from "../runtime/log.ts";
import { DAY, MINUTE, SECOND, secondsUntil } from "../runtime/time.ts";
import { clientOf, inRange, parseAddress } from "./address.ts";
import type { Charge, Limits, Usage } from "./quota.ts";

const PERIODS = ["minute", "day"] as const;
const MOST_CLIENTS = 5000;

/** What an isolate knows of a recent client: its limiter, and its usage when it was last refused. */
export interface Client {
  limiter: DurableObjectId;
  refusedAt?: Usage;
}

/** The request did not fit the client's limits, and was charged nothing. */
export class RateLimited extends Error {
  override name = "RateLimited";
  readonly retryAfterSeconds: number;

  constructor(message: string, retryAfterSeconds: number) {
    super(message);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** Charges one request to its client. `headers` then holds the `RateLimit` fields for the answer. */
export class Meter {
  headers: Record<string, string> = {};
  readonly #registry: Registry;
  readonly #address: bigint;
  readonly #name: string;
  #prepaid = 0;

  constructor(registry: Registry, request: Request) {
    this.#registry = registry;
    // Requests without a readable address share one allowance, rather than having none.
    this.#address = parseAddress(request.headers.get("cf-connecting-ip") ?? "") ?? 0n;
    this.#name = clientOf(this.#address);
  }

  /** Takes one unit before the request's whole cost is known. It counts towards the next charge. */
  async prepay(): Promise<void> {
    this.refuseIfSpent(1);
    await this.charge(1);
    this.#prepaid = 1;
  }

  /** Throws `RateLimited`, without a call, if an earlier refusal shows that these units cannot fit yet. */
  refuseIfSpent(units: number): void {
    const usage = this.#known()?.refusedAt;
    const refusal =
      usage && units > this.#prepaid && refusalOf(usage, units - this.#prepaid, this.#registry.config.limits);
    if (!refusal) return;
    this.headers = headersOf(usage, this.#registry.config.limits);
    throw refusal;
  }

  /**
   * Takes the units or throws `RateLimited`, and gives back those of the named scans that may be queued.
   * When the limiter is down, answers are still served, since agents wait on them, but no scan is granted.
   */
  async charge(units: number, scans: string[] = []): Promise<string[]> {
    const { limits, exempt } = this.#registry.config;
    if (exempt.some((range) => inRange(this.#address, range))) return scans;
    const owed = Math.max(0, units - this.#prepaid);
    this.#prepaid = 0;
    if (owed === 0 && scans.length === 0) return [];
    const charge = await this.#send(owed, scans).catch((error: unknown) => logError("limiter.down", error));
    if (!charge) return [];
    this.headers = headersOf(charge.usage, limits);
    if (charge.allowed) return charge.granted;
    throw refusalOf(charge.usage, owed, limits) ?? new RateLimited("The rate limit was spent a moment ago.", 1);
  }

  async #send(units: number, scans: string[]): Promise<Charge> {
    const { env, config } = this.#registry;
    const client = this.#known() ?? (await this.#addClient());
    const charge = await env.CLIENT_LIMITER.get(client.limiter).charge(units, scans, config.limits);
    if (!charge.allowed) client.refusedAt = charge.usage;
    return charge;
  }

  #known(): Client | undefined {
    return this.#registry.clients.get(this.#name);
  }

  async #addClient(): Promise<Client> {
    const { clients, env } = this.#registry;
    // An object's id is keyed by its namespace, so this salt is private to the deployment and needs no setting up.
    const namespace = env.CLIENT_LIMITER;
    const client = { limiter: namespace.idFromName(await hashOf(`${namespace.idFromName("salt")} ${this.#name}`)) };
    if (clients.size >= MOST_CLIENTS) clients.clear();
    clients.set(this.#name, client);
    return client;
  }
}

function refusalOf(usage: Usage, units: number, limits: Limits): RateLimited | undefined {
  const now = Date.now();
  const period = PERIODS.findLast((each) => now < usage[each].endsAt && usage[each].used + units > limits[each]);
  if (!period) return undefined;
  const left = Math.max(0, limits[period] - usage[period].used);
  const advice = units > limits[period] ? "Send a smaller batch." : "Nothing was charged.";
  return new RateLimited(
    `The limit is ${limits[period]} lookups a ${period}. This request needs ${units}, with ${left} left. ${advice}`,
    secondsUntil(usage[period].endsAt, now),
  );
}

/** The IETF draft's structured fields for both windows, and its older three for the tighter one. */
function headersOf(usage: Usage, limits: Limits): Record<string, string> {
  const now = Date.now();
  const windowOf = (period: keyof Usage) => ({
    limit: limits[period],
    left: Math.max(0, limits[period] - usage[period].used),
    reset: secondsUntil(usage[period].endsAt, now),
  });
  const [minute, day] = [windowOf("minute"), windowOf("day")];
  const tighter = day.left < minute.left ? day : minute;
  return {
    RateLimit: `"minute";r=${minute.left};t=${minute.reset}, "day";r=${day.left};t=${day.reset}`,
    "RateLimit-Policy": `"minute";q=${minute.limit};w=${MINUTE / SECOND}, "day";q=${day.limit};w=${DAY / SECOND}`,
    "RateLimit-Limit": String(tighter.limit),
    "RateLimit-Remaining": String(tighter.left),
    "RateLimit-Reset": String(tighter.reset),
  };
}
