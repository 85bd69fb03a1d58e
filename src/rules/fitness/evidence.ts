import type { ScoreEvidence } from "../../model/fitness.ts";

/** A check that earns a share, from 0 to 1, of what is possible. */
export function measured(check: string, possible: number, share: number | boolean, detail: string): ScoreEvidence {
  const part = Math.min(Math.max(Number(share) || 0, 0), 1);
  return { check, status: statusOf(part), earned: rounded(possible * part), possible: rounded(possible), detail };
}

function statusOf(part: number): ScoreEvidence["status"] {
  if (part === 1) return "met";
  return part === 0 ? "unmet" : "partial";
}

export function missing(check: string, possible: number, detail: string): ScoreEvidence {
  return { check, status: "missing", earned: 0, possible, detail };
}

/** 1 up to `best`, 0 from `worst`, and a straight line between them. */
export function linearDecay(value: number, best: number, worst: number): number {
  return (worst - value) / (worst - best);
}

export function rounded(value: number, digits = 4): number {
  return Number(value.toFixed(digits));
}
