import { readFileSync } from "node:fs";
import { messageOf } from "../../src/model/text.ts";

/** The paths given on the command line, and a folder that is removed afterwards. */
export interface Setup {
  clones?: string;
  tools?: string;
  samples?: string;
  surfaces?: string;
  labels?: string;
  releases?: string;
  skills?: string;
  queries?: string;
  scratch: string;
}

const LANES = 2;

export function readData(given: string | undefined, bundled: string): unknown {
  return JSON.parse(readFileSync(given ?? new URL(`data/${bundled}`, import.meta.url), "utf8"));
}

/** Measures each entry, a few at a time and in their order. One that fails does not stop the rest. */
export async function measureEach<Entry, Row>(
  entries: Map<string, Entry>,
  measure: (entry: Entry, label: string) => Promise<Row>,
): Promise<{ rows: Row[]; notRun: string[] }> {
  const rows: Row[] = [];
  const notRun: string[] = [];
  const queue = [...entries].entries();
  const lane = async (): Promise<void> => {
    for (const [index, [label, entry]] of queue) {
      try {
        rows[index] = await measure(entry, label);
      } catch (error) {
        notRun[index] = `${label}: ${messageOf(error)}`;
      }
    }
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  return { rows: Object.values(rows), notRun: Object.values(notRun) };
}
