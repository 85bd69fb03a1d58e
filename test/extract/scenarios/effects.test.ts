import { describe, expect, test } from "vitest";
import { BRACE_LANGUAGES } from "./effects/braces.ts";
import * as go from "./effects/go.ts";
import * as python from "./effects/python.ts";
import { scan } from "./scenarios.ts";

const rowsOf = (bodies) => Object.entries(bodies).flatMap(([category, all]) => all.map((body) => [body, category]));

describe.each([
  ["go", go.judged, go.BODIES],
  ["python", python.judged, python.BODIES],
])("in %s, a tool that claims to read", (_, judged, bodies) => {
  test.each(rowsOf(bodies))("with %j is %s", async (source, category) => {
    expect(await judged(...source)).toMatchObject({ category, ...(category === "Read" && { handler: "read" }) });
  });
});

describe.each(Object.entries(BRACE_LANGUAGES))("in %s, a tool that claims to read", (_, { server, ...bodies }) => {
  test.each(rowsOf(bodies))("with %j is %s", async (body, category) => {
    const { tool } = await scan(server(body));
    expect([tool("get_status").category, tool("count").category]).toEqual([category, "Read"]);
  });
});
