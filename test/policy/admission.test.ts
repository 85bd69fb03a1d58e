import * as fc from "fast-check";
import { expect, test } from "vitest";
import { admit } from "../../src/policy/admission.ts";
import { policyDecision } from "../../src/policy/decide.ts";
import { canonicalPattern, matchesId } from "../../src/policy/patterns.ts";
import { isAtLeast, PRESET_NAMES } from "../../src/policy/presets.ts";

const TODAY = "2027-01-10";
const file = (text, name = "policy") => ({ name, text: { version: 1, ...text }, lineOf: () => 1 });
const server = (more = {}) => ({ kind: "server", ids: ["npm:@corp/notes"], ...more });
const rules = (text, subject = server()) => admit([file(text)], subject, TODAY).violations.map(({ rule }) => rule);

test.each([
  ["npm:@corp/*", "npm:@corp/notes", true],
  ["npm:@corp/*", "npm:@corp-evil/notes", false],
  ["npm:@corp/*", "pypi:corp", false],
  ["npm:notes", "npm:notes-plus", false],
  ["pypi:Corp_*", "pypi:corp-notes", true],
  ["oci:mcp/*", "oci:docker.io/mcp/fetch", true],
  ["github:Corp/Tools", "github:corp/tools/servers/a", true],
  ["github:corp/tools", "github:corp/tools-evil", false],
  ["remote:*.corp.example", "remote:mcp.corp.example/v1", true],
  ["remote:*.corp.example", "remote:mcp.corp.example.evil.com", false],
  ["remote:*.corp.example", "remote:evilcorp.example", false],
  ["remote:*.corp.example", "remote:evil.com/a.corp.example", false],
  ["remote:corp.example/mcp", "remote:corp.example", false],
])("%s covers %s: %s", (pattern, id, covers) => expect(matchesId(canonicalPattern(pattern), id)).toBe(covers));

test.each(["@corp/*", "npm:notes@1.0.0", "npn:notes", "npm:", "npm:a b"])(
  "%j could never match, and is no pattern",
  (pattern) => {
    expect(canonicalPattern(pattern)).toBeUndefined();
  },
);

test("a rule that cannot be evaluated is not passed", () => {
  const servers = { require: { identity: "verified", pinned: true, min_age_days: 7 } };
  expect(rules({ servers })).toEqual(["policy.require.identity", "policy.require.pinned", "policy.require.min-age"]);
  const known = { identity: "verified", isPinned: true };
  expect(rules({ servers }, server({ ...known, publishedAt: "2027-01-03T23:00:00Z" }))).toEqual([]);
  expect(rules({ servers }, server({ ...known, publishedAt: "2027-01-04T00:00:00Z" }))).toEqual([
    "policy.require.min-age",
  ]);
  const admission = admit([file({ tools: [{ categories: ["Execute"], action: "deny" }] })], server(), TODAY);
  expect([{ name: "a" }, { name: "a", category: "Read" }].map((tool) => policyDecision(admission, tool, true))).toEqual(
    ["deny", "allow"],
  );
});

test("`local` covers what has no identifier, unless the allow list names it", () => {
  const servers = { allow: ["npm:@corp/*"], local: "deny" };
  const subjects = [{ ids: [], isLocal: true }, { isLocal: true }, { runsOtherCode: true }, {}];
  expect(subjects.map((more) => rules({ servers }, server(more)).length)).toEqual([1, 0, 1, 0]);
  expect(rules({ servers: { allow: [] } }, server({ ids: [], isLocal: true }))).toEqual([]);
});

test("an exception holds through its last day, and only in its own file", () => {
  const deny = { servers: { deny: ["npm:*"] } };
  const until = (expires) => ({ exceptions: [{ server: "npm:@corp/notes", reason: "For now", expires }] });
  expect(rules({ ...deny, ...until(TODAY) })).toEqual([]);
  expect(admit([file({ ...deny, ...until("2027-01-09") })], server(), TODAY).violations[0].detail).toContain(
    "expired on 2027-01-09",
  );
  expect(admit([file(deny), file(until(TODAY))], server(), TODAY).violations).toHaveLength(1);
});

const optional = (arbitraries) => fc.record(arbitraries, { requiredKeys: [] });
const ids = fc.constantFrom("npm:@corp/notes", "npm:other", "pypi:tides", "remote:mcp.corp.example");
const pattern = fc.oneof(ids, fc.constantFrom("*", "npm:*", "npm:@corp/*", "remote:*.corp.example"));
const patterns = fc.array(pattern, { maxLength: 2 });
const category = fc.constantFrom("Read", "Write", "Execute");
const policies = optional({
  preset: fc.constantFrom(...PRESET_NAMES),
  servers: optional({
    allow: patterns,
    deny: patterns,
    local: fc.constantFrom("allow", "deny"),
    require: optional({ identity: fc.constant("verified"), pinned: fc.boolean(), min_age_days: fc.nat(20) }),
  }),
  tools: fc.array(
    fc.record(
      {
        servers: patterns,
        categories: fc.array(category, { minLength: 1 }),
        names: fc.constant(["get_*"]),
        action: fc.constantFrom("ask", "deny"),
      },
      { requiredKeys: ["action"] },
    ),
    { maxLength: 2 },
  ),
  exceptions: fc.array(fc.record({ server: pattern, expires: fc.constantFrom("2020-01-01", "2030-01-01") }), {
    maxLength: 2,
  }),
}).map((text) => file(text));
const subjects = fc
  .tuple(
    ids,
    optional({
      isLocal: fc.boolean(),
      isPinned: fc.boolean(),
      identity: fc.constantFrom("verified", "unverified"),
      publishedAt: fc.constant("2027-01-01"),
    }),
  )
  .map(([id, more]) => server({ ids: [id], ...more }));
const tools = optional({
  name: fc.constantFrom("get_a", "run"),
  category,
  risk: fc.constantFrom("flagged", "write", "read"),
  isNew: fc.boolean(),
});

test("whatever a child says, it loosens nothing of its parents", () => {
  const property = fc.property(
    fc.array(policies, { maxLength: 3 }),
    policies,
    subjects,
    tools,
    fc.boolean(),
    (parents, child, subject, tool, canAsk) => {
      const [before, after] = [parents, [child, ...parents]].map((files) => admit(files, subject, TODAY));
      expect(after.violations).toEqual(expect.arrayContaining(before.violations));
      expect(isAtLeast(policyDecision(after, tool, canAsk), policyDecision(before, tool, canAsk))).toBe(true);
    },
  );
  fc.assert(property, { numRuns: 1000 });
});
