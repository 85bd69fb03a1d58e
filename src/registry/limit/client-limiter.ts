import { DurableObject } from "cloudflare:workers";
import { HOUR } from "../runtime/time.ts";
import { writeBehind } from "../runtime/write-behind.ts";
import { Allowance, type Charge, type Cost, type Limits, type Usage } from "./allowance.ts";

/** One object per client. A charge never awaits, so charges cannot interleave and the count is exact. */
export class ClientLimiter extends DurableObject<unknown> {
  #allowance = new Allowance(this.ctx.storage.kv.get<Usage>("usage"));
  readonly #save = writeBehind(() => this.ctx.storage.kv.put("usage", this.#allowance.usage));

  /** Each cost is taken or refused by itself, in order. */
  charge(costs: Cost[], limits: Limits): Charge[] {
    const dayEnded = this.#allowance.usage.day.endsAt;
    const charges = costs.map((cost) => this.#allowance.charge(cost, limits, Date.now()));
    if (charges.some(({ allowed }) => allowed)) this.#save();
    const { endsAt } = this.#allowance.usage.day;
    if (endsAt !== dayEnded) void this.ctx.storage.setAlarm(endsAt + HOUR);
    return charges;
  }

  /** Nothing is kept of a client once all its windows have closed. */
  override async alarm(): Promise<void> {
    if (Date.now() < this.#allowance.usage.day.endsAt) return;
    this.#allowance = new Allowance();
    await this.ctx.storage.deleteAll();
  }
}
