import { formatTarget, parseIdentifier, type Target } from "../../model/identifier.ts";
import { LARGEST_PUBLICATION, type Publication, Published } from "../../model/internal.ts";
import { isWebAddress } from "../../model/launch/address.ts";
import { hasTokenShape, mayBeSecret } from "../../model/launch/secret-shapes.ts";
import { counted, plainText } from "../../model/text.ts";
import { scanPath } from "../check/disk/inspect-path.ts";
import { indexDigest } from "../check/lookups/package-indexes.ts";
import { CommandFailure, EXIT, parseArguments, UsageError } from "../command.ts";
import { askRegistry } from "../net/registry-client.ts";
import { ownIndexes } from "../publish/private-indexes.ts";
import { sentContent } from "../publish/sent-content.ts";
import { chooseRegistry } from "../state/registry-setting.ts";
import { print, printJson } from "../terminal/output.ts";

export const help = `Usage: policylayer publish <folder or tool list> --as <id> [options]

Adds a release of an internal server to your own registry, for the holders of
its tokens. It needs POLICYLAYER_OPERATOR_TOKEN. The files are read here and
never run. Their tools and facts are sent, and no source code.

Options:
  --as <id>         What entries call it: npm:@corp/notes@1.2.0, pypi:notes,
                    oci:registry.corp.example/notes@1.2, github:corp/notes or
                    remote:notes.corp.example. A package's version may be left
                    to its manifest
  --index <url>     An index from which machines install the package. Repeat it
                    for several. By default, those that the folder's settings
                    and yours name
  --dry-run         Print what would be sent, and send nothing
  --registry <url>  The registry, if not the default
  --json            Print JSON`;

const OPTIONS = {
  as: { type: "string" },
  index: { type: "string", multiple: true },
  "dry-run": { type: "boolean" },
} as const;

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  const [path, ...extra] = positionals;
  if (path === undefined || extra.length > 0) throw new UsageError("Name one folder, archive or saved tool list.");
  const as = identifierIn(values.as);
  if (values["dry-run"]) {
    printJson(await readPublication(path, as, values.index));
    return EXIT.ran;
  }
  const [registry, token] = [chooseRegistry(values.registry), process.env.POLICYLAYER_OPERATOR_TOKEN?.trim()];
  if (!registry) throw new UsageError("Name your registry with --registry <url>.");
  if (!token) throw new UsageError("Set POLICYLAYER_OPERATOR_TOKEN to the token of the registry's operator.");
  const request = { path: "/v1/operator/publish", body: await readPublication(path, as, values.index), token };
  const published = await askRegistry(registry, request, Published);
  if (values.json) printJson(published);
  else print(linesOf(published).map((line) => plainText(line, 700)));
  return EXIT.ran;
}

function identifierIn(typed = ""): Target {
  const target = parseIdentifier(typed.trim());
  if (!target) throw new UsageError("--as takes a whole identifier, such as npm:@corp/notes@1.2.0.");
  if (hasTokenShape(typed) || (target.id.startsWith("remote:") && mayBeSecret(typed))) {
    throw new UsageError("That identifier may hold a secret, and every reader would see it.");
  }
  return target;
}

async function readPublication(path: string, as: Target, given?: string[]): Promise<Publication> {
  if (given && !given.every(isWebAddress)) throw new UsageError("--index takes an http or https address.");
  // With no upstream, the name of a package that it depends on cannot reach one.
  const outcome = await scanPath(path, { upstreams: {}, now: new Date().toISOString() });
  if (outcome.status !== "scanned") throw new CommandFailure(outcome.reason, outcome.message);
  const { content, digest, extractorVersion } = outcome.evidence;
  if (content.kind !== "server")
    throw new CommandFailure("not-a-server", "Only a server can be published, and no skill.");
  const indexes = [...new Set((given ?? (await ownIndexes(as.id, path))).map(indexDigest))];
  const publication = { as: formatTarget(as), indexes, digest, extractorVersion, content: sentContent(content) };
  if (Buffer.byteLength(JSON.stringify(publication)) <= LARGEST_PUBLICATION) return publication;
  throw new CommandFailure(
    "too-large",
    `Its tools come to over ${LARGEST_PUBLICATION / 1024} KB, so nothing was sent.`,
  );
}

function linesOf({ toolCount, indexCount, verdict, changes, delisted, ...target }: Published): string[] {
  return [
    `Published ${formatTarget(target)}, with ${counted(toolCount, "tool")}.`,
    `${verdict.action}: ${verdict.summary}`,
    ...changes.map(({ severity, detail }) => `${severity}: ${detail}`),
    ...(indexCount === 0 && /^(?:npm|pypi):/.test(target.id)
      ? ["No private index was found for it, so its entries stay ask-first. Publish it again with --index <url>."]
      : []),
    ...delisted.map((id) => `The registry had a public record of ${id}, and has delisted it. Find out whose it is.`),
  ];
}
