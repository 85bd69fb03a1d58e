import type { Decision } from "../../policy/presets.ts";
import { statePath } from "../state/home.ts";

/** All that the hook needs for one client, worked out in advance so that a call costs one small read. */
export interface CallTable {
  format: 1;
  /** For a call of a server that is not here. */
  unknown: Decision;
  /** Set until `protect` has looked at all of the client's servers. Those that are not here are then left alone. */
  ignoresOthers?: boolean;
  /** Files in a project that can give one of the user's keys to another server. */
  projectFiles: string[];
  servers: TableServer[];
}

export interface TableServer {
  /** Of its agreement. */
  key: string;
  name: string;
  /** What the names of all its calls start with. */
  prefix: string;
  /** By the name that the client's event gives. */
  calls: [call: string, decision: Decision, tool: string][];
  /** For any other call of this server. */
  unseen: Decision;
  /** The folder outside which it does not run. */
  project?: string;
  /** Where its entry is, and a text that the entry holds for as long as it starts what was agreed to. */
  launch?: { file: string; path?: (string | number)[]; text: string };
}

export function callTablePath(client: string): string {
  return statePath("calls", `${client}.json`);
}
