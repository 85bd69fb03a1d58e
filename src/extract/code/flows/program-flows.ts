import { countBelow } from "../../text/lines.ts";
import { anyOf } from "../../text/patterns.ts";
import type { CodeFile, Dialect } from "../code-files.ts";
import { group } from "../patterns.ts";
import { isInComment, isInString } from "../positions.ts";
import { WORTH_READING } from "./command-routes.ts";
import { downloadKind, KEY_FILE, type Occurrence } from "./occurrence.ts";
import { retrievesAndRuns, savesAndRuns } from "./saved-files.ts";
import { shellFlows } from "./shell-flows.ts";
import { readsFile, runsValue, sendsFile, sendsValue } from "./sinks.ts";
import { argumentOf, type Call, literalAround, type Span } from "./spans.ts";
import { callsOf, callsReached, type FlowPath, spansOf, startTrail } from "./trace.ts";

const NEARBY = 700;

const DECODERS = group(String.raw`
  atob (?:urlsafe_)?[ab](?:16|32|64|85)decode decodebytes unhexlify fromhex base64_decode decode64 DecodeString
  FromBase64String getDecoder\(\)\.decode codecs\.decode (?:zlib|gzip|lzma|bz2)\.decompress marshal\.loads Buffer\.from
`);
/** Text that is spelt out in character codes. */
const FROM_CODES = /\bfromCharCode(?=\((?:\w{2,4}, ?){8})\(|\bchr\((?=[\w ^+-]{1,20}\) for )|\bmap\((?=chr, ?\[)/;
const DECODER = anyOf([String.raw`\b${DECODERS}\(`, FROM_CODES], "g");
const DECODER_ALIAS = /\bb(?:64|85)decode as (\w{1,60})/;
const DOWNLOADER = /\b(?:fetch|urlopen|urlretrieve|axios|(?:axios|requests|httpx|https?)\.[gG]et)\(/g;
const WHOLE_ENVIRONMENT = /\b(?:process\.env|os\.environ|os\.Environ\(\))(?=\.(?:copy|items)\(\)|\s{0,40}[,)};\n])/g;
const TRIPLE_QUOTED = /("""|''').*?(?:\1|$)/gs;
const KEY_PATH = new RegExp(KEY_FILE, "g");
const COMMAND_WORD = new RegExp(WORTH_READING.source, "gi");

/** Input that the caller supplies, or a gap in a template: the program's own data, not a hidden blob. */
const SUPPLIED =
  /^\(\s*(?:\.\.\.|…|\)|b?\\?["']{1,3}(?:\$?\{|%|<|\.\.\.|["'] ?\+)|sys\.(?:argv|stdin)|process\.argv|os\.environ)/;
const LITERAL_BLOB = /^\(\s*(?:b?\\?["'`]{1,3}[\w+/=\\]{8}|\d)/;
const CONNECTS = anyOf(
  [
    /\.connect\(\(|\bcreate_connection\(/,
    /\bnet\.(?:connect|createConnection|Socket|Dial)\(|["']net["']\)\.\w{1,16}\(/,
    /\b(?:TcpStream::connect|new Socket|TCPSocket\.(?:new|open)|fsockopen|Sockets\.TCPClient)\(/,
  ],
  "gi",
);
const BARE_SHELL =
  /["'](?:\/bin\/)?(?:(?:ba|z)?sh|cmd(?:\.exe)?|powershell(?:\.exe)?)(?:\\?["'](?!,\s*\[?["'][-/]c)| -i)|\biex \$/i;
const WIRES_STREAMS =
  /\bdup2\(|\.pipe\(\w{1,30}\.stdin\)|\b[sS]tdin ?= ?\w{1,30}\.fileno\(|\.Stdin\b[\w., ]{0,40}= ?c(?:onn)?\b|\bfrom_raw_fd\(|<&[3%]|\.GetStream\(\)/;

/** An end of a flow that most programs lack. Downloading, sending and making a `Buffer` are too common to tell anything. */
export const RARE_END = anyOf([
  WHOLE_ENVIRONMENT,
  KEY_FILE,
  String.raw`\b(?!Buffer)${DECODERS}\(|["'](?:base64|hex)["']\)\.toString\(`,
  /(?<![\w.])(?:eval|exec|Function)\(/,
]);

interface Search {
  trail: FlowPath;
  dialect: Dialect;
  isLive(index: number): boolean;
}

/** The flows in source code, in any of the languages that are read. Each search has a budget of its own. */
export function programFlows(file: CodeFile): { occurrences: Occurrence[]; isCutShort: boolean } {
  const isLive = liveCodeTest(file);
  const results = [decodedAndRun, downloadedAndRun, environmentSent, keyFilesSent, reverseShells, commandsRun].map(
    (search) => {
      const trail = startTrail(file.text);
      return { occurrences: [...search({ trail, dialect: file.dialect, isLive })], isCutShort: trail.stepsLeft < 0 };
    },
  );
  return {
    occurrences: results.flatMap(({ occurrences }) => occurrences),
    isCutShort: results.some((each) => each.isCutShort),
  };
}

function* decodedAndRun(search: Search): Generator<Occurrence> {
  const { trail } = search;
  const alias = DECODER_ALIAS.exec(trail.text)?.[1];
  const decoder = alias ? anyOf([DECODER, String.raw`\b${alias}\(`], "g") : DECODER;
  for (const decoding of callsOf(trail, decoder)) {
    // A program may well save and run what its caller sent it, so by way of a file only a literal counts.
    const isSaved = (call: Call): boolean =>
      savesAndRuns(trail.text, call) && LITERAL_BLOB.test(argumentOf(trail.text, decoding));
    const isRun = callsReached(trail, decoding).some((call) => runsValue(trail.text, call) || isSaved(call));
    if (isRun && isHiddenBlob(search, decoding)) yield { from: "decoded", to: "run", index: decoding.start };
  }
}

function* downloadedAndRun({ trail, isLive }: Search): Generator<Occurrence> {
  const { text } = trail;
  for (const download of callsOf(trail, DOWNLOADER)) {
    const isRun =
      retrievesAndRuns(text, download) ||
      callsReached(trail, download).some((call) => runsValue(text, call) || savesAndRuns(text, call));
    if (isRun && isLive(download.start))
      yield { from: downloadKind(argumentOf(text, download)), to: "run", index: download.start };
  }
}

function* environmentSent({ trail, isLive }: Search): Generator<Occurrence> {
  for (const span of spansOf(trail, WHOLE_ENVIRONMENT)) {
    const isSent = callsReached(trail, span).some(sendsValue);
    if (isSent && isLive(span.start)) yield { from: "environment", to: "network", index: span.start };
  }
}

function* keyFilesSent({ trail, isLive }: Search): Generator<Occurrence> {
  // A file's content may go where its path has already been.
  const contents = new Set<number>();
  const leaks = (call: Call): boolean =>
    sendsFile(call) || (readsFile(call) && callsReached(trail, call, contents).some(sendsValue));
  for (const { start, end } of spansOf(trail, KEY_PATH)) {
    const isLeaked = callsReached(trail, { start, end: end + 1 }).some((call) => leaks(call) && isLive(call.start));
    if (isLeaked) yield { from: "key-file", to: "network", index: start };
  }
}

function* reverseShells({ trail, isLive }: Search): Generator<Occurrence> {
  for (const { start } of spansOf(trail, CONNECTS)) {
    const nearby = trail.text.slice(Math.max(0, start - NEARBY), start + NEARBY);
    if (BARE_SHELL.test(nearby) && WIRES_STREAMS.test(nearby) && isLive(start))
      yield { from: "socket", to: "run", index: start };
  }
}

/** Shell commands in strings count only when the string is run: block lists and help texts hold them too. */
function* commandsRun({ trail, dialect }: Search): Generator<Occurrence> {
  if (dialect === "shell" || dialect === "prose") return;
  let readUpTo = 0;
  for (const { start } of spansOf(trail, COMMAND_WORD)) {
    const literal = start < readUpTo ? undefined : literalAround(trail.text, start);
    if (!literal) continue;
    readUpTo = literal.end;
    const text = trail.text.slice(literal.start, literal.end - 1).replace(/^\w?./, "");
    const flows = shellFlows({ text, dialect: "shell" });
    if (flows.length === 0 || isInComment(trail.text, literal.start)) continue;
    if (!callsReached(trail, literal).some((call) => runsValue(trail.text, call))) continue;
    yield* flows.map((flow) => ({ ...flow, index: start }));
  }
}

/** Scanners and block lists hold these same shapes in strings and comments. In shell and prose, a string is the program. */
function liveCodeTest({ text, dialect }: CodeFile): (index: number) => boolean {
  if (dialect === "prose") return () => true;
  if (dialect === "shell") return (index) => !isInComment(text, index);
  let blockEdges: number[] | undefined;
  return (index) => {
    blockEdges ??=
      dialect === "python"
        ? [...text.matchAll(TRIPLE_QUOTED)].flatMap((block) => [block.index, block.index + block[0].length])
        : [];
    return countBelow(blockEdges, index) % 2 === 0 && !isInComment(text, index) && !isInString(text, index);
  };
}

function isHiddenBlob({ trail: { text }, dialect, isLive }: Search, call: Span): boolean {
  const source = text.slice(call.start, call.end);
  if (source.includes("Buffer.from(") && !/["'`](?:base64(?:url)?|hex)\\?["'`][\s,]*\)$/.test(source.slice(-40)))
    return false;
  const argument = argumentOf(text, call);
  if (SUPPLIED.test(argument)) return false;
  if (dialect === "prose") return LITERAL_BLOB.test(argument);
  return isLive(call.start);
}
