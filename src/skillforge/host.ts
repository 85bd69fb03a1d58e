import type * as z from "zod/mini";
import type { Machine } from "../clients/machine.ts";
import type { Evidence } from "../model/evidence.ts";
import type { Target } from "../model/identifier.ts";
import type { Report } from "../model/report.ts";
import type { RecordSummary } from "../model/search.ts";
import type { FetchedFiles } from "../scan/content/fetch-files.ts";
import type { ScanContext, ScanOutcome } from "../scan/outcome.ts";
import type { Upstreams } from "../sources/upstreams.ts";
import type { Protector } from "./protector.ts";

/** What Skillforge needs of the program that runs it. */
export interface Host {
  /** A path in the folder where state is kept. */
  statePath(...names: string[]): string;
  stateFile<Data extends object>(name: string, schema: z.ZodMiniType<Data>, empty: Data): SavedData<Data>;
  machine: Machine;
  /** Who is acting, for the activity log. */
  actor: string;
  now(): Date;
  upstreams: Upstreams;
  registry?: RegistryClient;
  evidenceCache: { get(target: Target): Evidence | undefined; set(target: Target, evidence: Evidence): void };
  scanFolder(folder: string, context: ScanContext): Promise<ScanOutcome>;
  /** Every file of a folder, with the digest that a scan of the same bytes gives. */
  readFolder(folder: string): Promise<Omit<FetchedFiles, "status">>;
  protector: Protector;
  progress(message: string): void;
  warn(message: string): void;
}

/** A JSON file that carries a format version, and that two commands can update at once. */
export interface SavedData<Data> {
  read(): Data;
  update(change: (data: Data) => Data): Promise<void>;
}

/** They throw when the registry fails. */
export interface RegistryClient {
  search(words: string, limit: number): Promise<RecordSummary[]>;
  /** With every tool listed. Undefined when it has no record. */
  lookup(target: Target): Promise<Report | undefined>;
  /** Whether it is one of the company's own, whose name no public source may hear. */
  isInternal(id: string): Promise<boolean>;
}
