import { waitUntil } from "cloudflare:workers";
import { SECOND } from "../runtime/time.ts";
import type { Charge, Cost } from "./quota.ts";

const LONGEST_WAIT = 2 * SECOND;
/** Keeps a call far below the size at which it would fail, and so serve its requests uncharged. */
const LARGEST_BATCH = 64;

type Send = (costs: Cost[]) => Promise<Charge[]>;

interface Batch {
  costs: Cost[];
  charges: Promise<Charge[]>;
}

/**
 * One client's charges in this isolate. A lone request calls the limiter at once. Those that arrive during a call share
 * the next one, since the call is most of a cached lookup's cost. Each still waits for its own charge, so none slips by.
 */
export class ChargeBatcher {
  #inFlight: Promise<unknown> | undefined;
  #waiting: Batch | undefined;

  /** `send` must use the calling request's own stub. */
  async charge(cost: Cost, send: Send): Promise<Charge> {
    const [charge] = this.#inFlight || this.#waiting ? await this.#join(cost, send) : await this.#call([cost], send);
    if (!charge) throw new Error("The limiter gave no answer.");
    return charge;
  }

  async #join(cost: Cost, send: Send): Promise<Charge[]> {
    const batch = this.#waiting && this.#waiting.costs.length < LARGEST_BATCH ? this.#waiting : this.#openBatch(send);
    const at = batch.costs.push(cost) - 1;
    const charges = await orTimeout(batch.charges, 2 * LONGEST_WAIT);
    if (charges) return charges.slice(at);
    // The request that was to send the batch may have been killed. Paying twice is better than not paying.
    if (this.#waiting === batch) this.#waiting = undefined;
    return this.#call([cost], send);
  }

  #openBatch(send: Send): Batch {
    const costs: Cost[] = [];
    const charges = orTimeout(this.#inFlight, LONGEST_WAIT).then(() => {
      if (this.#waiting?.costs === costs) this.#waiting = undefined;
      return this.#call(costs, send);
    });
    // Others depend on this request now, even if its own client hangs up.
    waitUntil(charges.catch(() => undefined));
    this.#waiting = { costs, charges };
    return this.#waiting;
  }

  #call(costs: Cost[], send: Send): Promise<Charge[]> {
    const charges = send(costs);
    const ended = (): void => {
      if (this.#inFlight === inFlight) this.#inFlight = undefined;
    };
    const inFlight = charges.then(ended, ended);
    waitUntil(inFlight);
    this.#inFlight = inFlight;
    return charges;
  }
}

/** The timer has a second job: the runtime cancels as hung a request that waits only on another request's work. */
function orTimeout<T>(promise: Promise<T> | undefined, milliseconds: number): Promise<T | undefined> {
  const { promise: timeout, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(resolve, milliseconds);
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}
