import { DurableObject } from "cloudflare:workers";
import { HOUR } from "../runtime/time.ts";
import { writeBehind } from "../runtime/write-behind.ts";
import { type Charge, type Cost, type Limits, Quota, type Usage } from "./quota.ts";

/** One object per client. A charge never awaits, so charges cannot interleave and the count is exact. */
export class ClientLimiter extends DurableObject<unknown> {
  #quota = new Quota(this.ctx.storage.kv.get<Usage>("usage"));
  readonly #save = writeBehind(() => this.ctx.storage.kv.put("usage", this.#quota.usage));

  /** Each cost is taken or refused by itself, in order. */
  charge(costs: Cost[], limits: Limits): Charge[] {
    const dayEnded = this.#quota.usage.day.endsAt;
    const charges = costs.map((cost) => this.#quota.charge(cost, limits, Date.now()));
    if (charges.some(({ allowed }) => allowed)) this.#save();
    const { endsAt } = this.#quota.usage.day;
    if (endsAt !== dayEnded) void this.ctx.storage.setAlarm(endsAt + HOUR);
    return charges;
  }

  /** Nothing is kept of a client once all its windows have closed. */
  override async alarm(): Promise<void> {
    if (Date.now() < this.#quota.usage.day.endsAt) return;
    this.#quota = new Quota();
    await this.ctx.storage.deleteAll();
  }
}
