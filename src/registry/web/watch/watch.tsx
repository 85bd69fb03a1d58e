import { counted } from "../../../model/text.ts";
import { Problem } from "../../api/problem.ts";
import { readForm, readParameters } from "../../api/request.ts";
import { readCli } from "../../served/release.ts";
import { Layout } from "../layout.tsx";
import { pathWith } from "../links.ts";
import { isQueued, lacksScan, lookUpAndQueue, type Named, namesIn, refreshHeader } from "../lookups.ts";
import { ChangeList, ChangeParameters, readChangeList } from "../parts/change-list.tsx";
import { Section } from "../parts/text.tsx";
import { type PageContext, redirect, sendPage } from "../respond.ts";
import { ListForm, Skipped, StackForm } from "./form.tsx";
import { StackRows, StackTally } from "./rows.tsx";
import { idsOf, readWatched } from "./watched.ts";

export async function showWatch(c: PageContext): Promise<Response> {
  const given = c.req.queries("id") ?? [];
  const { names, skipped: left } = await namesIn(c, given);
  const named = { names, skipped: left + Math.max(0, Number.parseInt(c.req.query("skipped") ?? "", 10) || 0) };
  const isClean = given.every(
    (text) => names.includes(text) || text.split(/[\s,]+/).every((word) => word === "" || names.includes(word)),
  );
  if (!isClean) return redirect(c, pathOf(named));
  if (names.length > 0) return sendStack(c, named);
  const { registry, origin } = c.var;
  return sendPage(c, <StackForm cli={await readCli(registry.env.BUCKET, origin)} skipped={named.skipped} />);
}

/** A list in the body is only read. One in the address has been, and asks for what is unknown to be scanned. */
export async function takeStack(c: PageContext): Promise<Response> {
  const pasted = (await readForm(c)).getAll("id");
  if (pasted.length > 0) return redirect(c, pathOf(await namesIn(c, pasted)));
  const named = await namesIn(c, c.req.queries("id") ?? []);
  const refused = (await lookUpAndQueue(c, named.names)).filter(lacksScan);
  if (refused.length === 0)
    return redirect(c, pathOf({ ...named, skipped: Number(c.req.query("skipped")) || named.skipped }));
  const message = `${counted(refused.length, "scan")} could not be queued: you have asked for as many as an hour allows.`;
  throw new Problem(429, message);
}

async function sendStack(c: PageContext, { names, skipped }: Named): Promise<Response> {
  const query = readParameters(c, ChangeParameters);
  const watched = await readWatched(c, names);
  const changes = await readChangeList(c.var.registry, { ...query, ids: idsOf(watched) });
  const list = watched.map(({ name }) => name);
  const feed = pathWith("/watch.atom", { id: watched.map(({ exactName }) => exactName), severity: query.severity });
  const results = watched.map(({ result }) => result);
  const unscanned = results.filter(lacksScan).length;
  // Each reload costs a unit for every record, so a large stack waits longer between them.
  const headers = results.some(isQueued) ? refreshHeader(c, Math.max(3, Math.ceil(names.length / 2))) : undefined;
  return sendPage(
    c,
    <Layout title="Your stack" section="/watch" unindexed feed={feed}>
      <h1>Your stack</h1>
      <p class="lead">
        The address of this page is the whole list. Bookmark it, or follow{" "}
        <a href={feed}>the Atom feed of its changes</a>. Each visit keeps these records on the daily recheck for two
        weeks.
      </p>
      <StackTally watched={watched} />
      <Skipped count={skipped} />
      {unscanned > 0 && (
        <form class="notice with-button" method="post" action={pathOf({ names: list, skipped })}>
          <span>Nobody has asked for a scan of {unscanned} of these yet.</span>
          <button type="submit">Scan {unscanned === 1 ? "it" : "them"}</button>
        </form>
      )}
      <StackRows watched={watched} />
      <details class="more">
        <summary>Edit the list</summary>
        <ListForm
          label="One on each line. You can paste commands or a config too"
          names={list}
          button="Save the list"
        />
      </details>
      <Section id="changes" title="Changes">
        <ChangeList
          changes={changes}
          path="/watch"
          parameters={{ id: list, skipped: skipped || null }}
          anchor="#changes"
        />
      </Section>
    </Layout>,
    { headers },
  );
}

function pathOf({ names, skipped }: Named): string {
  return pathWith("/watch", { id: names, skipped: skipped || null });
}
