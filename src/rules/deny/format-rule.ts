import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** How a client names a tool in a deny rule: `prefix`, followed by the tool's name. */
export interface Spelling {
  prefix: string;
  /** The client turns every character outside `A-Za-z0-9_-` in a tool's name into `_`. */
  normalises?: boolean;
  /** What closes a rule. */
  suffix?: string;
  /** The client shortens a name that is long or has odd characters, and ends it with a digest of the original. */
  hashes?: boolean;
  /** The client reads `*` in a rule as a wildcard. */
  globs?: boolean;
}

const PATTERN_CHARACTERS = /[*?[\]{}()!|\\]/;

/** The rule for exactly this tool, or undefined when the client has no way to say that. */
export function formatDenyRule(spelling: Spelling, tool: string): string | undefined {
  // A client that normalises names has no pattern character left in them, so an odd name cannot dodge its rule.
  const isPattern = spelling.globs && !spelling.normalises && (PATTERN_CHARACTERS.test(tool) || tool !== tool.trim());
  return tool === "" || isPattern ? undefined : fullName(spelling, tool);
}

export function fullName({ prefix, suffix = "", normalises, hashes }: Spelling, tool: string): string {
  const name = prefix + tool;
  if (hashes && !/^[\w-]{1,64}$/.test(name)) {
    return `${name.replace(/[^\w-]+/g, "_").slice(0, 55)}_${bytesToHex(sha1(utf8ToBytes(name))).slice(0, 8)}`;
  }
  return (normalises ? normaliseName(name) : name) + suffix;
}

export function normaliseName(name: string): string {
  return name.replace(/[^A-Za-z0-9_-]/g, "_");
}
