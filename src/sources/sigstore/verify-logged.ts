import { base64ToUint8Array } from "@freedomofpress/crypto-browser";
import {
  type SigstoreBundle,
  type SigstoreVerifier,
  type TrustedRoot,
  verifyBundleTimestamp,
  type X509Certificate,
} from "@freedomofpress/sigstore-browser";
import { asArray, asObject, asString, type JsonObject, tryParseJson } from "../../model/json.ts";
import { textFromBase64 } from "../json-requests.ts";
import { type Bundle, type LogEntry, mustHold, Rejection } from "./bundle.ts";

const first = (list: unknown): JsonObject => asObject(asArray(list)[0]);

/** Where each kind of log entry holds the envelope's signature, in base64. */
const LOGGED_SIGNATURE = new Map<string, (spec: JsonObject) => unknown>([
  ["dsse 0.0.1", (spec) => first(spec.signatures).signature],
  ["dsse 0.0.2", (spec) => first(asObject(spec.dsseV002).signatures).content],
  ["hashedrekord 0.0.2", (spec) => asObject(asObject(spec.hashedRekordV002).signature).content],
  [
    "intoto 0.0.2",
    (spec) => textFromBase64(asString(first(asObject(asObject(spec.content).envelope).signatures).sig) ?? ""),
  ],
]);

/** That a trusted log holds this very signature, and that it was made in the minutes while the certificate was valid. */
export async function verifyLogged(
  verifier: SigstoreVerifier,
  root: TrustedRoot,
  certificate: X509Certificate,
  bundle: Bundle,
): Promise<void> {
  const logsOf = ({ logId }: LogEntry): TrustedRoot["tlogs"] =>
    root.tlogs.filter((log) => log.logId.keyId === logId.keyId);
  const entry = bundle.verificationMaterial.tlogEntries.find((each) => logsOf(each).length > 0);
  const log = entry && (await verifier.loadLog(certificate.notBefore, logsOf(entry)));
  if (!entry || !log) throw new Rejection("unchecked", "is in no transparency log of the trust root");
  const signature = bundle.dsseEnvelope.signatures[0]?.sig ?? "";
  if (loggedSignature(entry) !== signature) throw new Rejection("forged", "has the log entry of something else");
  const times = await timestampsOf(root, bundle, signature);
  if (!times.every((time) => certificate.validForDate(time))) {
    throw new Rejection("forged", "was signed when its certificate was not valid");
  }
  // Without the log's promise nobody has signed the entry's time, so a timestamp authority must have.
  if (!entry.inclusionPromise && times.length === 0) {
    throw new Rejection("unchecked", "has no time from an authority of the trust root");
  }
  const logged = withOnly(entry, bundle);
  await mustHold(async () => {
    await verifier.verifyInclusionProof(logged);
    return verifier.verifyInclusionPromise(certificate, logged, log);
  }, "has a log entry that does not verify");
}

function loggedSignature({ canonicalizedBody }: LogEntry): unknown {
  const { kind, apiVersion, spec } = asObject(tryParseJson(textFromBase64(canonicalizedBody) ?? ""));
  const read = LOGGED_SIGNATURE.get(`${kind} ${apiVersion}`);
  if (!read) throw new Rejection("unchecked", "has a kind of log entry that this version cannot check");
  return read(asObject(spec));
}

/** The times at which trusted timestamp authorities saw the signature. */
function timestampsOf(root: TrustedRoot, { verificationMaterial }: Bundle, signature: string): Promise<Date[]> {
  const timestamps = verificationMaterial.timestampVerificationData ?? undefined;
  return verifyBundleTimestamp(timestamps, base64ToUint8Array(signature), root.timestampAuthorities).catch(() => []);
}

/** As the library takes it. A zero is no time: the second version of the log leaves that to timestamps. */
function withOnly(entry: LogEntry, { mediaType, verificationMaterial, dsseEnvelope }: Bundle): SigstoreBundle {
  const tlogEntries = [
    {
      ...entry,
      integratedTime: entry.integratedTime === "0" && !entry.inclusionPromise ? null : entry.integratedTime,
      inclusionPromise: entry.inclusionPromise ?? undefined,
      inclusionProof: entry.inclusionProof ?? undefined,
    },
  ];
  const timestampVerificationData = verificationMaterial.timestampVerificationData ?? undefined;
  return { mediaType, dsseEnvelope, verificationMaterial: { tlogEntries, timestampVerificationData } };
}
