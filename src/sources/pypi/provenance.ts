import * as z from "zod/mini";
import { asObject } from "../../model/json.ts";
import type { Provenance } from "../../model/origin.ts";
import { request } from "../http.ts";
import { readAnswerIfAny } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import type { ReleaseFile } from "./pypi.ts";

const ProvenanceAnswer = z.object({ attestation_bundles: z.array(z.object({ attestations: z.array(z.unknown()) })) });

/** The attestation of one file. A 403 means that PyPI has switched attestations off, and so is a failure. */
export async function fetchPypiProvenance(
  pypi: Upstream,
  name: string,
  version: string,
  file: ReleaseFile,
): Promise<Provenance> {
  const path = `/integrity/${[name, version, file.filename].map(encodeURIComponent).join("/")}/provenance`;
  const headers = { accept: "application/vnd.pypi.integrity.v1+json" };
  const answer = await readAnswerIfAny(pypi, await request(pypi, path, { headers, expect: [404] }), ProvenanceAnswer);
  if (!answer) return { status: "absent" };
  const bundles = answer.attestation_bundles.flatMap(({ attestations }) => attestations).map(bundleOf);
  const isNamed = (filename: string): boolean => releaseIn(filename) === releaseIn(file.filename);
  const { provenanceFrom } = await import("../sigstore/provenance.ts");
  return provenanceFrom(bundles, { isNamed, algorithm: "sha256", hex: file.digests.sha256 }, pypi.sigstoreRoot);
}

/** A PEP 740 attestation has the parts of a Sigstore bundle under other names. */
function bundleOf(attestation: unknown): object {
  const { verification_material, envelope } = asObject(attestation);
  const { certificate, transparency_entries } = asObject(verification_material);
  const { statement, signature } = asObject(envelope);
  return {
    mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
    verificationMaterial: { certificate: { rawBytes: certificate }, tlogEntries: transparency_entries },
    dsseEnvelope: { payload: statement, payloadType: "application/vnd.in-toto+json", signatures: [{ sig: signature }] },
  };
}

/** The project and version in a file's name. PyPI takes another spelling of them, and a wheel's tags in any order. */
function releaseIn(filename: string): string {
  const stem = filename.endsWith(".whl") ? filename.split("-").slice(0, 2).join("-") : filename;
  return stem.toLowerCase().replace(/[-_.]+/g, "-");
}
