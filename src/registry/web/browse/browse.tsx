import { NAMES_NOTHING, readPasted } from "../../../model/pasted/read-pasted.ts";
import { countText, type SearchAnswer } from "../../../model/search.ts";
import { readForm, readParameters } from "../../api/request.ts";
import { SearchParameters } from "../../api/schemas.ts";
import { type SearchQuery, searchRecords } from "../../search/search.ts";
import { Layout } from "../layout.tsx";
import { pathWith, scanPath } from "../links.ts";
import { namesIn, pathOfNamed } from "../lookups.ts";
import { RecordList } from "../parts/record-list.tsx";
import { SearchField } from "../parts/search-box.tsx";
import { type Markup, type PageContext, redirect, sendPage } from "../respond.ts";
import { FILTERS, Filters } from "./filters.tsx";

/** Only words to search for, or the identifiers in what was pasted, go on into an address. */
export async function takeSearch(c: PageContext): Promise<Response> {
  const form = await readForm(c);
  const typed = form.get("q") ?? "";
  const { words } = readPasted(typed);
  if (words === undefined) return redirect(c, pathOfNamed(await namesIn(c, [typed])));
  const filters = Object.fromEntries(FILTERS.map(({ name }) => [name, form.get(name) || null]));
  return redirect(c, pathWith("/registry", { q: words || null, ...filters }));
}

export async function showBrowse(c: PageContext): Promise<Response> {
  const typed = c.req.query("q") ?? "";
  const { words, names } = readPasted(typed);
  if (words === undefined) return redirect(c, pathOfNamed(await namesIn(c, [typed])));
  const query = { ...readParameters(c, SearchParameters), q: words || undefined };
  const answer = await searchRecords(c.var.registry, query);
  const title = query.q ? "Search" : "Browse";
  // A lone word that was corrected is a typo, and no package to scan.
  const name = words.includes(" ") || (answer.didYouMean && /^\w+$/.test(words)) ? undefined : names[0];
  return sendPage(
    c,
    <Layout title={title} section="/registry" searches unindexed={new URL(c.req.url).search !== ""}>
      <h1>{title} the registry</h1>
      <search class="search large">
        <form id="search" method="post" action="/registry">
          <SearchField value={query.q} />
        </form>
      </search>
      {c.req.query("skipped") && <p class="notice">{NAMES_NOTHING} None of it was kept.</p>}
      <div class="browse">
        <div>
          <Results query={query} answer={answer} />
          {name && !query.cursor && <NameOffer name={name} />}
        </div>
        <Filters chosen={query} />
      </div>
    </Layout>,
  );
}

function NameOffer({ name }: { name: string }): Markup {
  return (
    <p class="notice">
      Looking for exactly <code>{name}</code>?{" "}
      <a href={scanPath(name)} rel="nofollow">
        Look it up by name
      </a>
      , and have it scanned if it has no record.
    </p>
  );
}

function Results({ query, answer }: { query: SearchQuery; answer: SearchAnswer }): Markup {
  const { results, nextCursor, didYouMean } = answer;
  const pathOf = (changes: Partial<SearchQuery>): string =>
    pathWith("/registry", { ...query, cursor: null, ...changes });
  const filtered = FILTERS.some(({ name }) => query[name]);
  return (
    <>
      {didYouMean && (
        <p class="notice">
          Showing results for <a href={pathOf({ q: didYouMean })}>{didYouMean}</a>, since <q>{query.q}</q> looks
          misspelt.
        </p>
      )}
      {results.length > 0 && (
        <p class="result-count">
          <span>{countText(answer)}</span> <a href="#filters">{filtered ? "Change the filters" : "Filter"}</a>
        </p>
      )}
      {results.length > 0 ? (
        <RecordList records={results} />
      ) : (
        <p class="empty">
          No listed record matches. That says nothing about a server, good or bad.{" "}
          {filtered && <a href={pathWith("/registry", { q: query.q })}>Clear the filters</a>}
        </p>
      )}
      {(query.cursor || nextCursor) && (
        <nav class="pager" aria-label="Pages">
          {query.cursor && <a href={pathOf({})}>First page</a>}
          {nextCursor && (
            <a href={pathOf({ cursor: nextCursor })} rel="next">
              Next page
            </a>
          )}
        </nav>
      )}
    </>
  );
}
