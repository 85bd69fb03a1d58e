import { problemOf } from "../api/problem.ts";
import { Layout } from "./layout.tsx";
import { type PageContext, sendPage } from "./respond.ts";

const TITLES: Partial<Record<number, string>> = {
  400: "That address is not right",
  404: "There is no such page",
  429: "Too many requests",
};

export function showError(error: unknown, c: PageContext): Promise<Response> {
  const { status, message, headers } = problemOf(error);
  const title = TITLES[status] ?? "The registry could not answer";
  return sendPage(
    c,
    <Layout title={title} unindexed>
      <div class="narrow">
        <h1>{title}</h1>
        <p class="lead">
          {message} {headers["Retry-After"] && `Try again in ${headers["Retry-After"]} seconds.`}
        </p>
        <p>
          <a href="/registry">Browse the registry</a>
        </p>
      </div>
    </Layout>,
    { status, headers },
  );
}
