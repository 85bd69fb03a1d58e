import type { Criteria } from "../settings-schema.ts";

/** Something that may fit, before any of it has been read. */
export interface SearchHit {
  id: string;
  description?: string;
}

/** Looks in one place. Leads that it has yielded stand even if it then throws. */
export interface Scout {
  name: string;
  /** Batches of leads, each best first. */
  search(criteria: Criteria, limit: number): AsyncIterable<SearchHit[]>;
}
