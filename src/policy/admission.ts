import { plainText } from "../model/text.ts";
import { canonicalPattern, matchesId } from "./patterns.ts";
import { type Citation, cite, type PolicyFile } from "./policy-file.ts";
import type { Subject } from "./subject.ts";

/** A rule that a server or a skill does not pass. The words are ours, and repeat nothing from its entry. */
export interface Violation extends Citation {
  detail: string;
}

/** How a company's files stand to one server or skill. */
export interface Admission {
  subject: Subject;
  /** The files that apply, which are all but those that excuse it. */
  files: PolicyFile[];
  violations: Violation[];
  excused: Citation[];
}

const DAY_MS = 86_400_000;

/** Each file is judged by itself and all their violations count, so no file can loosen another. `today` is an ISO date. */
export function admit(all: readonly PolicyFile[], subject: Subject, today: string): Admission {
  const admission: Admission = { subject, files: [], violations: [], excused: [] };
  for (const file of all) {
    const own = [...(file.text.exceptions ?? []).entries()].filter(([, { server }]) => surelyCovers([server], subject));
    const [at] = own.find(([, { expires }]) => today <= expires) ?? [];
    if (at !== undefined) {
      admission.excused.push(cite(file, "policy.exception", "exceptions", at));
      continue;
    }
    const lapse =
      own.length > 0
        ? ` Its exception expired on ${own
            .map(([, { expires }]) => expires)
            .sort()
            .at(-1)}.`
        : "";
    admission.files.push(file);
    admission.violations.push(
      ...violationsOf(file, subject, today).map((each) => ({ ...each, detail: each.detail + lapse })),
    );
  }
  return admission;
}

/** `place` is the policy file's name as it is to be shown. */
export function violationText({ rule, policy, policyLine, detail }: Violation, place = policy): string {
  return `${detail} (${rule}, ${plainText(place, 300)}:${policyLine})`;
}

/** For a rule that restricts: whether any of the patterns may be about it. */
export function mayCover(patterns: string[], { ids, companions = [], isUnseen }: Subject): boolean {
  return patterns.some(
    (pattern) => isUnseen || pattern === "*" || [...ids, ...companions].some((id) => matches(pattern, id, true)),
  );
}

export function isLoopbackId(id: string): boolean {
  return /^remote:(?:localhost|127\.[\d.]+)$/.test(id);
}

/** For a rule that permits. */
function surelyCovers(patterns: string[], { ids }: Subject): boolean {
  return patterns.some((pattern) => pattern === "*" || ids.some((id) => matches(pattern, id, false)));
}

function matches(pattern: string, id: string, mayBe: boolean): boolean {
  return matchesId(canonicalPattern(pattern) ?? "", id, mayBe);
}

function violationsOf(file: PolicyFile, subject: Subject, today: string): Violation[] {
  const table = subject.kind === "skill" ? "skills" : "servers";
  const { allow, deny = [] } = file.text[table] ?? {};
  const local = subject.kind === "server" ? file.text.servers?.local : undefined;
  const { isLocal, isUnseen, runsOtherCode } = subject;
  const isListed = !!allow && surelyCovers(allow, subject);
  const violation = (key: string, detail: string): Violation => ({
    ...cite(file, `policy.${table}.${key}`, table, key),
    detail,
  });
  // A private host or package has a name, and answers to the list. What has none answers to `local` alone.
  const isOutsideList = !!allow && !isListed && !(isLocal && subject.ids.every(isLoopbackId));
  return [
    !isUnseen && mayCover(deny, subject) && violation("deny", "The policy denies it."),
    isOutsideList &&
      violation("allow", isUnseen ? "It is not known what it is." : "It is not on the policy's allow list."),
    local === "deny" &&
      (isUnseen || (isLocal && !isOutsideList && !(isListed && subject.ids.length > 0))) &&
      violation("local", "It has no identifier."),
    local === "deny" &&
      !isLocal &&
      runsOtherCode &&
      violation("local", "Its entry also runs code that has no identifier."),
    // A private package can be pinned like any other, though no upstream vouches for its publisher or its age.
    ...(subject.kind === "server" ? unmetRequirements(file, subject, today) : []).filter(
      (unmet) => !isLocal || (subject.isPinned === false && unmet.rule === "policy.require.pinned"),
    ),
  ].filter((each) => !!each);
}

function unmetRequirements(
  file: PolicyFile,
  { identity, isPinned, publishedAt, ids }: Subject,
  today: string,
): Violation[] {
  const wanted = file.text.servers?.require ?? {};
  const violation = (rule: string, key: string, detail: string): Violation => ({
    ...cite(file, `policy.require.${rule}`, "servers", "require", key),
    detail,
  });
  const age = Math.floor((Date.parse(today) - Date.parse(publishedAt?.slice(0, 10) ?? "")) / DAY_MS);
  const hasReleases = !ids.some((id) => id.startsWith("remote:"));
  const days = wanted.min_age_days ?? 0;
  return [
    wanted.identity &&
      identity !== wanted.identity &&
      violation(
        "identity",
        "identity",
        identity ? `Its identity is ${identity}.` : "Its identity could not be checked.",
      ),
    wanted.pinned && !isPinned && violation("pinned", "pinned", "Its version is not pinned."),
    days > 0 &&
      hasReleases &&
      !(age >= days) &&
      violation(
        "min-age",
        "min_age_days",
        Number.isNaN(age)
          ? "The date of its release is not known."
          : `Its release is ${age} of the ${days} days old that it must be.`,
      ),
  ].filter((each) => !!each);
}
