import type { Content } from "../model/content.ts";
import type { Evidence } from "../model/evidence.ts";
import type { Target } from "../model/identifier.ts";
import type { Listing } from "../model/origin.ts";
import type { UnknownReason } from "../model/result.ts";
import type { Upstreams } from "../sources/upstreams.ts";
import type { DownloadStore } from "./repository/shared-download.ts";
import type { SharedAnswers } from "./shared-answers.ts";

export interface ScanContext {
  upstreams: Upstreams;
  /** The time of this scan, as ISO text. */
  now: string;
  /** Earlier evidence for this identifier. If its digest and extractor version still hold, nothing is downloaded. */
  known?: Evidence;
  /** MCP Registry entries that name this artefact, when the caller keeps an index of them. */
  listings?: Listing[];
  /** Whether to spend requests on the commits and issues of a repository that a package names. By default, with a token. */
  wantsActivity?: boolean;
  /** Given by a crawl, whose scans of one repository share a download. It also has GitHub asked in GraphQL. */
  downloads?: DownloadStore;
  /** Given by a command that scans several artefacts at one time. */
  shared?: SharedAnswers;
  /** For files on disk: whether their settings fetch a dependency from a private index. No public one is then asked for it. */
  isPrivate?(ecosystem: "npm" | "pypi", name: string): Promise<boolean>;
  onProgress?(step: string): void;
}

/** A scan that fails throws a `ScanFailure` instead. */
export type ScanOutcome = Scanned | Absent;

export interface Scanned {
  status: "scanned";
  evidence: Evidence;
  /** Whether this is the version that an unpinned install would get. */
  current: boolean;
  /** If it is not, and that one is later: its version. */
  newerVersion?: string;
  /** A lookup failed for a reason that may pass, so an early recheck could fill the gap. */
  interrupted?: boolean;
  /** Other artefacts that this scan came upon: servers and skills in its folders, or itself under a new name. */
  members?: string[];
}

/** A definite answer that there is nothing to record. */
export interface Absent {
  status: "absent";
  reason: Extract<UnknownReason, "not-found" | "no-such-version" | "not-a-server" | "not-readable" | "upstream-off">;
  message: string;
  /** A passing fault may be the cause, so it is worth asking again soon. */
  interrupted?: boolean;
  /** For a repository that is no server itself: the identifiers of the servers and skills inside it. */
  members?: string[];
}

export type Scanner = (target: Target, context: ScanContext) => Promise<ScanOutcome>;

export function isAbsent(read: Content | Absent): read is Absent {
  return "status" in read;
}
