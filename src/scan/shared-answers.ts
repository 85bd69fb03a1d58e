import type { OsvRecord } from "../sources/osv/osv.ts";

/** What the scans of one command need ask only once. Most servers have the same dependencies, and so the same advisories. */
export class SharedAnswers {
  readonly versions = new Map<string, Promise<string | undefined>>();
  readonly advisories = new Map<string, Promise<OsvRecord>>();
}

/** A failure is not kept, so that a later scan asks again. */
export function askOnce<Value>(
  answers: Map<string, Promise<Value>> | undefined,
  key: string,
  ask: () => Promise<Value>,
): Promise<Value> {
  const answer = answers?.get(key) ?? ask();
  answers?.set(key, answer);
  answer.catch(() => answers?.delete(key));
  return answer;
}
