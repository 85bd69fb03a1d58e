import { DAY, HOUR, MINUTE } from "../runtime/time.ts";

export interface Limits {
  minute: number;
  day: number;
  /** Scans queued in an hour. */
  scans: number;
}

/** A window opens with its first use, rather than with the clock. */
export interface Window {
  used: number;
  endsAt: number;
}

export interface Usage {
  minute: Window;
  day: Window;
  scans: Window;
}

export interface Charge {
  allowed: boolean;
  /** The scans that may be queued, as the keys that were given. */
  granted: string[];
  usage: Usage;
}

const WINDOW_LENGTHS = { minute: MINUTE, day: DAY, scans: HOUR };

/** What one client has used. */
export class Quota {
  usage: Usage;
  /** The scans already paid for, so that asking for one many times at once costs one. */
  readonly #paid = new Set<string>();

  constructor(usage?: Usage) {
    const unused = { used: 0, endsAt: 0 };
    this.usage = usage ?? { minute: unused, day: unused, scans: unused };
  }

  /** Takes all the units or none, and then as many of the scans as fit. */
  charge(units: number, scans: string[], limits: Limits, now: number): Charge {
    const usage = { minute: this.#at("minute", now), day: this.#at("day", now), scans: this.#at("scans", now) };
    if (usage.minute.used + units > limits.minute || usage.day.used + units > limits.day) {
      return { allowed: false, granted: [], usage };
    }
    usage.minute.used += units;
    usage.day.used += units;
    if (usage.scans.used === 0) this.#paid.clear();
    for (const key of scans) {
      if (this.#paid.has(key) || usage.scans.used >= limits.scans) continue;
      this.#paid.add(key);
      usage.scans.used += 1;
    }
    this.usage = usage;
    return { allowed: true, granted: scans.filter((key) => this.#paid.has(key)), usage };
  }

  #at(name: keyof Usage, now: number): Window {
    const { used, endsAt } = this.usage[name];
    return used > 0 && now < endsAt ? { used, endsAt } : { used: 0, endsAt: now + WINDOW_LENGTHS[name] };
  }
}
