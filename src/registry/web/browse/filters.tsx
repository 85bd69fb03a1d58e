import { SOURCES } from "../../../model/identifier.ts";
import { ACTIONS, CATEGORIES, Confidence, GRADES, Kind } from "../../../model/scales.ts";
import type { SearchFilters } from "../../../model/search.ts";
import { SOURCE_NAMES } from "../links.ts";
import { ACTION_NAMES } from "../parts/badges.tsx";
import type { Markup } from "../respond.ts";

export const FILTERS: {
  name: keyof SearchFilters;
  label: string;
  values: readonly string[];
  names?: Record<string, string>;
}[] = [
  { name: "kind", label: "Kind", values: Kind.options },
  { name: "source", label: "Source", values: SOURCES, names: SOURCE_NAMES },
  { name: "identity", label: "Identity", values: Confidence.options },
  { name: "grade", label: "Grade", values: GRADES },
  { name: "action", label: "Action", values: ACTIONS, names: ACTION_NAMES },
  { name: "category", label: "Has a tool that is", values: CATEGORIES },
];

/** They belong to the search form, and stand after the results so that a phone shows those first. */
export function Filters({ chosen }: { chosen: SearchFilters }): Markup {
  return (
    <fieldset id="filters" class="filters">
      <legend>Filters</legend>
      {FILTERS.map(({ name, label, values, names }) => (
        <div>
          <label for={name}>{label}</label>
          <select id={name} name={name} form="search">
            <option value="">Any</option>
            {values.map((value) => (
              <option value={value} selected={chosen[name] === value}>
                {names?.[value] ?? value}
              </option>
            ))}
          </select>
        </div>
      ))}
      <button type="submit" class="quiet" form="search">
        Apply filters
      </button>
    </fieldset>
  );
}
