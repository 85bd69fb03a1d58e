import { GITHUB_OIDC_ISSUER, type X509Certificate } from "@freedomofpress/sigstore-browser";
import { toId } from "../../model/identifier.ts";
import { asArray, asObject, asString, type JsonObject, tryParseJson } from "../../model/json.ts";
import type { Provenance } from "../../model/origin.ts";
import { textFromBase64 } from "../json-requests.ts";
import { Bundle, Rejection } from "./bundle.ts";
import { trustRoot } from "./trust-root.ts";
import { verifyBundle } from "./verify-bundle.ts";

/** The file that was read. Its download was checked against this digest. */
export interface Subject {
  isNamed(name: string): boolean;
  algorithm: "sha256" | "sha512";
  hex: string;
}

const MOST_BUNDLES = 8;
/** Those by which a workflow says that it built or published the subject, as opposed to having tested or scanned it. */
const PREDICATES = /^https:\/\/(?:slsa\.dev\/provenance\/v|docs\.pypi\.org\/attestations\/publish\/v)[\d.]+$/;

/** What a file's Sigstore bundles prove. One that is forged outweighs any that is not. */
export async function provenanceFrom(bundles: unknown[], subject: Subject, added?: JsonObject): Promise<Provenance> {
  const all = await Promise.all(bundles.slice(0, MOST_BUNDLES).map((bundle) => check(bundle, subject, added)));
  const withStatus = (status: Provenance["status"]): Provenance[] => all.filter((each) => each.status === status);
  const proved = withStatus("present");
  return (
    withStatus("forged")[0] ?? proved.find((each) => each.repository) ?? proved[0] ?? all[0] ?? { status: "absent" }
  );
}

async function check(json: unknown, subject: Subject, added?: JsonObject): Promise<Provenance> {
  try {
    const bundle = Bundle.parse(json);
    checkStatement(bundle, subject);
    return { status: "present", verified: true, ...builderOf(await verifyBundle(bundle, trustRoot(added))) };
  } catch (error) {
    if (error instanceof Rejection) return { status: error.status, reason: `its attestation ${error.message}` };
    return { status: "unchecked", reason: "its attestation is not in a form that this version can check" };
  }
}

function checkStatement({ dsseEnvelope }: Bundle, { isNamed, algorithm, hex }: Subject): void {
  const statement = asObject(tryParseJson(textFromBase64(dsseEnvelope.payload) ?? ""));
  const named = asArray(statement.subject)
    .map(asObject)
    .filter(({ name }) => isNamed(asString(name) ?? ""));
  if (named.length === 0) throw new Rejection("forged", "is not about this release");
  if (!named.some(({ digest }) => asString(asObject(digest)[algorithm])?.toLowerCase() === hex.toLowerCase())) {
    throw new Rejection("forged", "is for other bytes than those that were downloaded");
  }
  const isStatement = dsseEnvelope.payloadType === "application/vnd.in-toto+json";
  if (!isStatement || !PREDICATES.test(asString(statement.predicateType) ?? "")) {
    throw new Rejection("unchecked", "does not say who built or published it");
  }
}

/**
 * The publisher's own job writes the payload, so only the certificate is believed. Its subject names the workflow's
 * file, which anyone may call from a repository of their own; these extensions name the repository that ran it.
 */
function builderOf(certificate: X509Certificate): Pick<Provenance, "repository" | "repositoryNumber" | "commit"> {
  const issuer = (certificate.extFulcioIssuerV2 ?? certificate.extFulcioIssuerV1)?.issuer;
  if (!`${issuer}/`.startsWith(`${GITHUB_OIDC_ISSUER}/`)) return {};
  const address = certificate.extSourceRepositoryURI?.sourceRepositoryURI;
  const name = address
    ? /^https:\/\/github\.com\/([^/]+\/[^/]+)$/.exec(address)?.[1]
    : certificate.extGitHubWorkflowRepository?.workflowRepository;
  const commit =
    certificate.extSourceRepositoryDigest?.sourceRepositoryDigest ?? certificate.extGitHubWorkflowSHA?.workflowSHA;
  return {
    repository: toId("github", name ?? "") ?? undefined,
    repositoryNumber: Number(certificate.extSourceRepositoryIdentifier?.sourceRepositoryIdentifier) || undefined,
    commit: commit?.match(/^[0-9a-f]{40,64}$/)?.[0],
  };
}
