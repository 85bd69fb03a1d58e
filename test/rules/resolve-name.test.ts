import { expect, it } from "vitest";
import { parseQuery } from "../../src/model/query.ts";
import { chooseByListing, chooseByName, lookupsFor } from "../../src/rules/resolve-name.ts";

const tides = parseQuery("tides");

it.each([
  ["found", "unchecked", ["npm:tides"], undefined],
  ["found", "failed", ["npm:tides"], "pypi:tides"],
  ["absent", "found", ["pypi:tides"], undefined],
  ["unchecked", "found", ["pypi:tides"], "npm:tides"],
  ["absent", "unchecked", ["npm:tides", "pypi:tides"], undefined],
])("a name that is %s on npm and %s on PyPI is answered by %j", (npm, pypi, ids, rival) => {
  const { chosen, note } = chooseByName("local", tides, [
    { id: "npm:tides", status: npm },
    { id: "pypi:tides", status: pypi },
  ]);
  expect(chosen.map(({ id }) => id)).toEqual(ids);
  expect(note).toBe(rival && `The name could also be ${rival}, which has not been checked.`);
});

it("never picks between two packages of one name", () => {
  const both = lookupsFor(tides).ids.map((id) => ({ id, status: "found" }));
  const candidates = [{ id: "npm:tides" }, { id: "pypi:tides" }];
  expect(chooseByName("snapshot", tides, both).result).toMatchObject({ status: "ambiguous", candidates });
});

it("keeps a brand's slug from any package of that name", () => {
  expect(lookupsFor(parseQuery("github"))).toEqual({ ids: ["github:github/github-mcp-server"] });
});

it("gives no record for a deleted listing, and says when one is deprecated", () => {
  const listed = [{ id: "npm:tides" }];
  expect(chooseByListing("local", "deleted", listed).result.message).toMatch(/was deleted.*It named npm:tides/);
  expect(chooseByListing("local", "deprecated", listed).note).toMatch(/is deprecated\. It names npm:tides/);
});
