import generated from "./deny-clients.json" with { type: "json" };
import { formatDenyRule, type Spelling } from "./format-rule.ts";

export interface ClientNote {
  id: string;
  name: string;
  /** The setting that holds rules or, for an advisory client, where a person switches tools off. */
  where: string;
}

export interface DenySnippet extends ClientNote {
  /** To merge into the place that `where` names. */
  text: string;
  /** Tools for which this client has no exact rule. */
  inexpressible: string[];
}

interface RuleList extends Spelling {
  format: string;
  /** The keys that lead to the rules, from the server's entry or from the top of the file. */
  path: string[];
  /** For a map of rules: the value that a denying key has. */
  mapValue?: unknown;
}

const CLIENTS: readonly (ClientNote & { list?: RuleList })[] = generated.clients;

/** Clients with no deny list that is known to bind. */
export const ADVISORY_CLIENTS: readonly ClientNote[] = CLIENTS.filter(({ list }) => !list);

/** Rules that deny these tools of the server configured under `key`, for each client that enforces rules. */
export function denySnippets(tools: readonly string[], key: string): DenySnippet[] {
  return CLIENTS.flatMap(({ list, ...note }) => {
    if (!list) return [];
    const spelling = { ...list, prefix: list.prefix.replace(generated.key, () => key) };
    // TOML has no way to write half a surrogate pair.
    const ruleFor = (tool: string): string | undefined =>
      list.format === "toml" && /\p{Cs}/u.test(tool) ? undefined : formatDenyRule(spelling, tool);
    const rules = [...new Set(tools.flatMap((tool) => ruleFor(tool) ?? []))];
    const text = list.format === "toml" ? asToml(list, rules) : asJson(list, rules);
    return { ...note, text, inexpressible: tools.filter((tool) => ruleFor(tool) === undefined) };
  });
}

/** In ASCII, here and in TOML, so that what a person sees is all that they copy. */
function asJson({ path, mapValue }: RuleList, rules: string[]): string {
  const list = mapValue === undefined ? rules : Object.fromEntries(rules.map((rule) => [rule, mapValue]));
  const document = path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), list);
  return JSON.stringify(document, null, 2).replace(/[^ -~\n]/g, (unit) => `\\u${hexOf(unit, 4)}`);
}

function asToml({ path }: RuleList, rules: string[]): string {
  const lines = rules.map((rule) => `  ${JSON.stringify(rule).replace(/[^ -~]/gu, (each) => `\\U${hexOf(each, 8)}`)},`);
  return [`${path.join(".")} = [`, ...lines, "]"].join("\n");
}

function hexOf(character: string, digits: number): string {
  return (character.codePointAt(0) ?? 0).toString(16).padStart(digits, "0");
}
