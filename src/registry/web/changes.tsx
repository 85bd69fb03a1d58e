import { readParameters } from "../api/request.ts";
import { sendFeed } from "./atom.ts";
import { Layout } from "./layout.tsx";
import { pathWith } from "./links.ts";
import { ChangeList, ChangeParameters, readChangeList } from "./parts/change-list.tsx";
import { type PageContext, sendPage } from "./respond.ts";

export async function showChanges(c: PageContext): Promise<Response> {
  const query = readParameters(c, ChangeParameters);
  const changes = await readChangeList(c.var.registry, query);
  const feed = pathWith("/changes.atom", { severity: query.severity });
  return sendPage(
    c,
    <Layout title="Changes" section="/changes" feed={feed} unindexed={query.cursor !== undefined}>
      <h1>Changes</h1>
      <p class="lead">
        What has changed in listed records, newest first. Follow it as <a href={feed}>an Atom feed</a>.
      </p>
      <ChangeList changes={changes} path="/changes" />
    </Layout>,
  );
}

export async function sendChangesFeed(c: PageContext): Promise<Response> {
  const query = readParameters(c, ChangeParameters);
  return sendFeed(c, c.var.registry, { title: "Changes in the registry", page: "/changes", query });
}
