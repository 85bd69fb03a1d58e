import { createHash } from "node:crypto";
import { unknownResult } from "../../../model/no-record.ts";
import type { Query } from "../../../model/query.ts";
import { asPartial } from "../../../rules/launch-caveats.ts";
import { npmRegistryUrl } from "../../npm-registry.ts";
import type { Checked } from "../checked.ts";

// A package's name is the company's only on the company's index. Anyone may publish that name on any other.

const PUBLIC_INDEX = /^https?:\/\/(?:registry\.(?:npmjs\.(?:org|com)|yarnpkg\.com)|pypi\.(?:python\.)?org)(?:\/|$)/i;
const PUBLIC_NAMESAKE =
  "Its name is that of an internal package, but its installer would look in the public index, where anyone may take that name. Name your own index in .npmrc or in the entry.";
const OTHER_NAMESAKE =
  "Its name is that of an internal package, but its installer would look in an index that the package was not published for.";
const INDEX_UNKNOWN = "It was published without --index, so the package that this entry fetches may be a namesake.";

/** An address may hold a secret, so only its digest is sent. Logins and the usual endings make no difference to it. */
export function indexDigest(address: string): string {
  const named = address.replace(/^[\w-]+=/, "");
  const url = URL.canParse(named) ? new URL(named) : undefined;
  const plain = url ? url.origin + url.pathname.replace(/(?:\/simple)?\/?$/, "") : named;
  return createHash("sha256").update(plain).digest("hex");
}

/** The user's default registry, if it is the company's own: then no entry needs to name it. */
export function npmMirror(): string[] {
  const usual = npmRegistryUrl({ ...process.env, POLICYLAYER_NPM_URL: undefined });
  return usual && !PUBLIC_INDEX.test(usual) ? [usual] : [];
}

/** An internal package's record, as far as it is of the package that the entry would fetch. */
export function forIndexOf(query: Query, record: Checked, id: string, published: string[]): Checked {
  if (query.type !== "target" || !query.indexes || !/^(?:npm|pypi):/.test(id)) return record;
  const indexes = query.indexes.length === 0 && id.startsWith("npm:") ? npmMirror() : query.indexes;
  const namesake = (message: string): Checked => ({
    ...unknownResult("registry", "not-readable", message, id),
    reason: "namesake",
  });
  if (indexes.length === 0 || indexes.some((index) => PUBLIC_INDEX.test(index))) return namesake(PUBLIC_NAMESAKE);
  if (published.length === 0) return record.status === "found" ? asPartial(record, INDEX_UNKNOWN) : record;
  return indexes.every((index) => published.includes(indexDigest(index))) ? record : namesake(OTHER_NAMESAKE);
}
