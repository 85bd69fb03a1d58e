import { mostInformative } from "../../model/no-record.ts";
import type { Query } from "../../model/query.ts";
import type { Result } from "../../model/result.ts";
import type { Progress } from "../terminal/progress.ts";

/** A check that did not run. It has no verdict, and makes the command exit 3. */
interface Failed {
  status: "failed";
  error: { code: string; message: string };
}

export type Checked = Result | Failed;

export interface CheckOptions {
  /** Null to scan in this process. */
  registry: string | null;
  /** A snapshot file to answer from, with no network. */
  snapshot?: string;
  /** Whether the starter snapshot may answer when a scan in this process cannot reach its upstream. */
  starter?: boolean;
  /** How long to wait for queued scans. */
  waitSeconds?: number;
  allTools?: boolean;
  /** For each request to the registry. */
  timeoutMs?: number;
  progress?: Progress;
}

/** Answers each query, in order. It never sees the path of an endpoint that is not publicly listed. */
export type Lookup = (queries: readonly Query[]) => Promise<Checked[]>;

/** Adds a sentence on how the answer was come by, after any that it has. */
export function withNote<Answer extends Checked>(answer: Answer, note: string | undefined): Answer {
  if (!note) return answer;
  if (answer.status === "found") return { ...answer, note: answer.note ? `${answer.note} ${note}` : note };
  return answer.status === "unknown" ? { ...answer, message: `${note} ${answer.message}` } : answer;
}

/** Of the answers for what one name could be: a record, else a failure, else the one that says most. */
export function bestOf(source: Result["source"], answers: Checked[]): Checked {
  const noRecord = answers.filter((answer) => answer.status === "unknown" || answer.status === "ambiguous");
  const having = (wanted: Checked["status"]): Checked | undefined => answers.find(({ status }) => status === wanted);
  return having("found") ?? having("failed") ?? mostInformative(source, noRecord);
}
