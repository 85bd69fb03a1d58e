import type { Client } from "../../clients/client.ts";
import type { FileChange } from "../../clients/edit/plan.ts";
import type { Report } from "../../model/report.ts";
import type { Protection, Restrictions } from "../protector.ts";
import type { Settings } from "../settings-schema.ts";
import type { SetupInput } from "../setup/setup.ts";
import type { FileSet } from "../store/file-set.ts";
import type { Addition, Candidate, Installation, Network, Setup } from "../store/records.ts";

export type Sandbox = Settings["sandbox"];

/** What to install, and where. */
export interface InstallRequest {
  /** Under the name that it is to be installed by. */
  candidate: Candidate;
  /** With every tool. Undefined for what the first release stored, if it cannot be read again. */
  report: Report | undefined;
  /** The reviewed files, freshly verified. Empty for a package. */
  files: FileSet;
  privateFiles: string[];
  client: Client;
  scope: Installation["scope"];
  sandbox: Sandbox;
  network: Network;
  given: SetupInput;
  restrictions: Restrictions;
  /** The installation whose entry is rewritten. */
  replaces?: Installation;
}

/** Everything that an approval would do. Making one changes nothing. */
export interface Plan {
  order: InstallRequest;
  /** A folder that is to be created, with all that it will hold. */
  copy?: { folder: string; files: FileSet; privateFiles?: string[] };
  entry?: Addition;
  launch?: string[];
  setup?: Setup;
  /** Secrets that were typed, and are not written. Never print or store them. */
  withheld?: Record<string, string>;
  protection?: Protection;
  /** In the order in which they are written: its rules are in place before the server is. */
  changes: FileChange[];
  /** The sandbox that will really be used. A skill has none. */
  sandbox: Sandbox;
  image?: string;
  /** A script that the user must run once, because a sandbox without a network cannot fetch the package. */
  download?: { file: string; script: string };
  limits: Limit[];
  /** What the person who approves must know. */
  warnings: string[];
}

export interface Limit {
  limit: string;
  enforced: boolean;
  detail: string;
}

/** Works out how one kind of candidate goes into a client. Throws a `Refusal` when it cannot. */
export interface Integrator {
  plan(order: InstallRequest): Promise<Plan>;
}
