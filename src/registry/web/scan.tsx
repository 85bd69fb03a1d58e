import { splitVersion } from "../../model/identifier.ts";
import type { FoundResult, Result } from "../../model/result.ts";
import { brandBySlug } from "../../rules/brands/brands.ts";
import { readForm } from "../api/request.ts";
import { summaryOf } from "../records/prepare.ts";
import { Layout } from "./layout.tsx";
import { pathWith, pinOf, recordPath, scanPath } from "./links.ts";
import { isQueued, lacksScan, lookUpAndQueue, lookUpKnown, namesIn, pathOfNamed, refreshHeader } from "./lookups.ts";
import { RecordRow } from "./parts/record-list.tsx";
import { type Markup, type PageContext, type ResponseOptions, redirect, sendPage } from "./respond.ts";

const RELOAD_SECONDS = 2;

export async function showScan(c: PageContext): Promise<Response> {
  const typed = c.req.query("q");
  if (!typed) return redirect(c, "/registry");
  const named = await namesIn(c, [typed]);
  return named.names[0] === typed ? showName(c, typed) : redirect(c, pathOfNamed(named));
}

/** Leads to a name's record, follows its scan, or offers one. `status` is for the page that says there is no record. */
export async function showName(c: PageContext, name: string, status = 200): Promise<Response> {
  const [result] = await lookUpKnown(c, [name]);
  if (!result) return redirect(c, "/registry");
  if (result.status === "found") return leadTo(c, name, result);
  if (lacksScan(result)) return sendNamePage(c, name, <Offer name={name} />, { status });
  if (!isQueued(result)) return sendNamePage(c, name, <NoRecord result={result} />, { status });
  const headers = refreshHeader(c, RELOAD_SECONDS);
  return sendNamePage(c, name, <Progress name={name} message={result.message} follows={!!headers} />, { headers });
}

export async function queueScan(c: PageContext): Promise<Response> {
  const named = await namesIn(c, [(await readForm(c)).get("q") ?? c.req.query("q") ?? ""]);
  const [name] = named.names;
  if (name === undefined || named.names.length + named.skipped > 1) return redirect(c, pathOfNamed(named));
  const [result] = await lookUpAndQueue(c, [name]);
  if (result && lacksScan(result)) return sendNamePage(c, name, <NoRecord result={result} />, { status: 429 });
  return redirect(c, pathWith("/scan", { q: name, since: Date.now() }));
}

/**
 * `replaces` is for a page that the scan outdates: with a script, Back then skips it. Without one, Back must find that
 * page as it was rather than be led on to the record, and a POST to its own address would drop it from the cache.
 */
export function ScanButton({
  name,
  replaces,
  children,
}: {
  name: string;
  replaces?: boolean;
  children: string;
}): Markup {
  return (
    <form method="post" action={pathWith("/scan", { q: name, now: 1 })} class={replaces ? "replaces" : undefined}>
      <button type="submit">{children}</button>
    </form>
  );
}

/** A choice between artefacts is shown rather than followed. A brand's slug is no choice, and its page says whose it is. */
function leadTo(c: PageContext, name: string, { report, verdict, note }: FoundResult): Response | Promise<Response> {
  const pin = pinOf(report);
  if (!note || brandBySlug(splitVersion(name).name)) return redirect(c, recordPath(report.slug, pin));
  return sendPage(
    c,
    <Layout title={name} unindexed>
      <div class="narrow">
        <h1>{name}</h1>
        <p class="lead">{note}</p>
        <ul class="rows">
          <RecordRow record={summaryOf(report, verdict)} pin={pin} />
        </ul>
      </div>
    </Layout>,
  );
}

function sendNamePage(c: PageContext, name: string, body: Markup, options: ResponseOptions): Promise<Response> {
  return sendPage(
    c,
    <Layout title={name} unindexed>
      <div class="narrow">
        <h1>{name}</h1>
        <div class="card">{body}</div>
        <p class="note">
          Without a record there is no verdict: it is neither fine nor dangerous. You can also{" "}
          <a
            href={pathWith("/registry", {
              q: name
                .match(/[a-z0-9]+/gi)
                ?.slice(-2)
                .join(" "),
            })}
          >
            search for similar names
          </a>
          .
        </p>
      </div>
    </Layout>,
    options,
  );
}

function Offer({ name }: { name: string }): Markup {
  return (
    <>
      <h2>There is no record of it yet</h2>
      <p>
        A scan reads its files, or asks an endpoint for its list of tools, and runs nothing. The record that it makes is
        public.
      </p>
      <ScanButton name={name} replaces>
        Scan it
      </ScanButton>
    </>
  );
}

function Progress({ name, message, follows }: { name: string; message: string; follows: boolean }): Markup {
  return (
    <>
      <h2>{follows ? "Scanning" : "The scan is still in line"}</h2>
      {follows && <progress aria-label="Waiting for the scan" />}
      <p>{message}</p>
      <p class="note">
        {follows
          ? "This page reloads itself, and becomes the record when the scan ends."
          : "This page has stopped reloading."}{" "}
        <a href={scanPath(name)}>Check now</a>
      </p>
    </>
  );
}

function NoRecord({ result }: { result: Exclude<Result, { status: "found" }> }): Markup {
  const choices: { id: string; slug?: string }[] =
    result.status === "ambiguous" ? result.candidates : (result.endpoints ?? []).map((id) => ({ id }));
  return (
    <>
      <h2>{choices.length > 0 ? "Which one do you mean?" : "There is no record of it"}</h2>
      <p>{result.message}</p>
      {choices.length > 0 && (
        <ul class="plain">
          {choices.map(({ id, slug }) => (
            <li>
              <a href={slug ? recordPath(slug) : scanPath(id)}>{id}</a>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
