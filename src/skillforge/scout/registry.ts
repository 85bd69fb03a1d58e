import { fieldOf } from "../../rules/search/profile.ts";
import type { RegistryClient } from "../host.ts";
import type { Scout, SearchHit } from "./scout.ts";

const LARGEST_PAGE = 100;

export function registryScout(registry: RegistryClient): Scout {
  return {
    name: "registry",
    async *search({ keywords }, limit): AsyncIterable<SearchHit[]> {
      const records = await registry.search(keywords.join(" "), Math.min(limit, LARGEST_PAGE));
      yield records.map(({ id, identity, description }) => ({
        id,
        description: [description, fieldOf(id, identity)].filter(Boolean).join(" ") || undefined,
      }));
    },
  };
}
