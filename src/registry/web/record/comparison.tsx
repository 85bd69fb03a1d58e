import { diffWordsWithSpace } from "diff";
import type { Comparison, Wording } from "../../records/compare.ts";
import { comparePath } from "../links.ts";
import { SeverityMark } from "../parts/badges.tsx";
import { Names, RuleLink, shortVersion } from "../parts/text.tsx";
import type { Markup } from "../respond.ts";

/** Past this many edits the texts are shown without marks, since finding them takes time by its square. */
const MOST_EDITS = 60;

interface FormProps {
  slug: string;
  from?: string | null;
  to?: string | null;
  /** Those that were read. Any other can be typed. */
  versions: (string | null)[];
}

export function CompareForm({ slug, from, to, versions }: FormProps): Markup {
  const field = { list: "read-versions", size: 12, maxlength: 128, autocapitalize: "none", spellcheck: false } as const;
  return (
    <form class="key-row" action={comparePath(slug)}>
      <label for="from">Compare version</label>
      <input id="from" name="from" value={from ?? ""} required {...field} />
      <label for="to">with</label>
      <input id="to" name="to" value={to ?? ""} placeholder="the current" {...field} />
      <datalist id="read-versions">{versions.map((version) => version && <option value={version} />)}</datalist>
      <button type="submit" class="quiet">
        Compare
      </button>
    </form>
  );
}

export function Differences({ comparison }: { comparison: Comparison }): Markup {
  const { changes, limits, onlyIn } = comparison;
  const [from = "", to = ""] = [comparison.from, comparison.to].map((version) =>
    shortVersion(version ?? "the current version"),
  );
  return (
    <>
      {limits.length > 0 && <p class="notice">{limits.join(" ")}</p>}
      {changes.length === 0 && <p class="empty">No difference was found in what was compared.</p>}
      {changes.length > 0 && (
        <ul class="items differences">
          {changes.map(({ severity, rule, detail, before, after }) => (
            <li>
              <SeverityMark severity={severity} />
              <div>
                <p>
                  {detail} <RuleLink id={rule} />
                </p>
                <Texts sides={[from, to]} before={before} after={after} />
              </div>
            </li>
          ))}
        </ul>
      )}
      <OnlyIn version={from} names={onlyIn.from} />
      <OnlyIn version={to} names={onlyIn.to} />
    </>
  );
}

function OnlyIn({ version, names }: { version: string; names: string[] }): Markup | null {
  if (names.length === 0) return null;
  return (
    <p class="more">
      Seen only in {version}, though the other may have them in what was not read: <Names names={names} />
    </p>
  );
}

function Texts({ sides, before, after }: { sides: string[]; before?: Wording; after?: Wording }): Markup | null {
  const [was, is] = [before, after].map((wording) => wording && textOf(wording));
  if (!was && !is) return null;
  if (was === is && !after?.withheld) return <p class="note">As far as its text is kept, that is the same in both.</p>;
  const parts = was && is ? diffWordsWithSpace(was, is, { maxEditLength: MOST_EDITS }) : undefined;
  const marked = [
    parts?.flatMap(({ value, added, removed }) => (added ? [] : removed ? <del>{value}</del> : value)) ?? was,
    parts?.flatMap(({ value, added, removed }) => (removed ? [] : added ? <ins>{value}</ins> : value)) ?? is,
  ];
  return (
    <dl class="described texts">
      {[before, after].map(
        (wording, at) => wording && [<dt>{sides[at]}</dt>, <dd>{marked[at] || "No description."}</dd>],
      )}
    </dl>
  );
}

function textOf({ description, withheld, parameters = [], others = [] }: Wording): string {
  const inputs = parameters.map(({ name, type, description, enum: values }) =>
    [
      `${name}${type ? ` (${type})` : ""}${description ? `: ${description}` : ""}`,
      ...(values ? [`(${values.join(", ")})`] : []),
    ].join(" "),
  );
  return [withheld ? "(Its text drew a finding, and is withheld.)" : description, ...inputs, ...others]
    .filter(Boolean)
    .join("\n");
}
