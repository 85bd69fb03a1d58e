import * as z from "zod/mini";
import type { Provenance } from "../../model/origin.ts";
import { getAnswer } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { packagePath } from "./npm.ts";
import type { NpmRelease } from "./releases.ts";

const Attestations = z.object({ attestations: z.array(z.object({ predicateType: z.string(), bundle: z.unknown() })) });

/**
 * The build provenance of one tarball, from the configured registry whatever address the metadata gives. A mirror
 * that lists an attestation and does not serve it is a failure, not a loss of provenance.
 */
export async function fetchNpmProvenance(npm: Upstream, name: string, release: NpmRelease): Promise<Provenance> {
  const { version, integrity, attested } = release;
  if (!attested) return { status: "absent" };
  if (!integrity.startsWith("sha512-")) return { status: "unchecked", reason: "this npm registry gives no SHA-512" };
  const path = `/-/npm/v1/attestations${packagePath(name)}@${encodeURIComponent(version)}`;
  const { attestations } = await getAnswer(npm, path, Attestations);
  // npm's own attestation of the publish is in the list too, and names no repository.
  const bundles = attestations
    .filter(({ predicateType }) => predicateType.startsWith("https://slsa.dev/provenance/"))
    .map(({ bundle }) => bundle);
  const isNamed = (purl: string): boolean => purl.replace("%40", "@") === `pkg:npm/${name}@${version}`;
  const { provenanceFrom } = await import("../sigstore/provenance.ts");
  return provenanceFrom(bundles, { isNamed, algorithm: "sha512", hex: hexOf(integrity) }, npm.sigstoreRoot);
}

/** A subject's digest is in hex, and `integrity` in base64. */
function hexOf(integrity: string): string {
  try {
    const bytes = atob(integrity.slice("sha512-".length));
    return Array.from(bytes, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join("");
  } catch {
    return integrity;
  }
}
