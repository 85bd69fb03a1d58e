import { DurableObject } from "cloudflare:workers";
import { HOUR } from "../runtime/time.ts";
import { writeBehind } from "../runtime/write-behind.ts";
import { type Charge, type Limits, Quota, type Usage } from "./quota.ts";

/** One object per client. A charge never awaits, so charges cannot interleave and the count is exact. */
export class ClientLimiter extends DurableObject<unknown> {
  #quota = new Quota(this.ctx.storage.kv.get<Usage>("usage"));
  readonly #save = writeBehind(() => this.ctx.storage.kv.put("usage", this.#quota.usage));

  charge(units: number, scans: string[], limits: Limits): Charge {
    const dayEnded = this.#quota.usage.day.endsAt;
    const charge = this.#quota.charge(units, scans, limits, Date.now());
    if (!charge.allowed) return charge;
    this.#save();
    if (charge.usage.day.endsAt !== dayEnded) void this.ctx.storage.setAlarm(charge.usage.day.endsAt + HOUR);
    return charge;
  }

  /** Nothing is kept of a client once all its windows have closed. */
  override async alarm(): Promise<void> {
    if (Date.now() < this.#quota.usage.day.endsAt) return;
    this.#quota = new Quota();
    await this.ctx.storage.deleteAll();
  }
}
