import { CodeUse } from "../../model/code-facts.ts";
import { anyOf } from "../text/patterns.ts";
import type { CodeFile, Dialect } from "./code-files.ts";
import { group } from "./patterns.ts";
import { isInComment, locate } from "./positions.ts";

export const USE_KINDS = CodeUse.shape.kind.options;

type UsePatterns = Partial<Record<CodeUse["kind"], RegExp>>;

function imports(modules: string): string {
  return String.raw`(?:\bfrom ?|\bimport ?\(?|[rR]equire\w{0,4}\()["'](?:node:)?${group(modules)}["']`;
}

function pythonImports(modules: string): string {
  return String.raw`\b(?:import (?:\w{1,30}, ?){0,12}${group(modules)}\b|from ${group(modules)}[\w.]{0,40} import)`;
}

function anySign(...signs: (RegExp | string)[]): RegExp {
  return anyOf(signs, "g");
}

const SIGNS: Record<Dialect, UsePatterns> = {
  javascript: {
    network: anySign(
      /(?<![\w$.])(?<!async |function )fetch\(|\b(?:globalThis|window)\.fetch\b/,
      /\bnew (?:WebSocket|XMLHttpRequest|EventSource)\(/,
      imports("https? http2 net tls dgram axios got ky node-fetch cross-fetch undici superagent ws openapi-fetch"),
    ),
    filesystem: anySign(
      /\b(?:Bun\.(?:file|write)|Deno\.(?:read|write)\w{0,12})\(/,
      imports("fs fs/promises fs-extra graceful-fs"),
    ),
    subprocess: anySign(
      /\b(?:Bun\.spawn|Deno\.Command)/,
      imports("child_process execa cross-spawn shelljs zx node-pty"),
    ),
    eval: /(?<![\w$.])eval\(|\bnew Function\(|\bvm\.(?:runIn\w{0,12}|Script)\(/g,
  },
  python: {
    network: anySign(
      /\burlopen\(/,
      pythonImports(String.raw`requests httpx aiohttp urllib3 urllib\.request http\.client socket websockets? smtplib
        ftplib paramiko grpc`),
    ),
    filesystem: anySign(
      /(?<![\w.])(?<!def )open\(|\.(?:read|write)_(?:text|bytes)\(/,
      /\bshutil\.(?:copy|move|rmtree)|\bos\.(?:remove|unlink|rename|makedirs|listdir|walk)\(/,
    ),
    subprocess: anySign(
      /\bsubprocess\.(?:run|call|Popen|check_|get)|\bfrom subprocess import/,
      /\bos\.(?:system|popen|exec[lv]|spawn)|\bcreate_subprocess_|\bpty\.spawn/,
    ),
    eval: /(?<![\w.])(?<!def )(?:eval|exec)\(/g,
  },
  go: {
    network: /"(?:net\/http|google\.golang\.org\/grpc)"|\bnet\.(?:Dial|Listen)/g,
    filesystem: /\b(?:os|ioutil)\.(?:ReadFile|WriteFile|Open|Create|Remove|Mkdir|ReadDir|Rename)/g,
    subprocess: /\bexec\.Command|\bos\.StartProcess|\bsyscall\.Exec/g,
    eval: /\bplugin\.Open\(/g,
  },
  rust: {
    network: /\b(?:reqwest|hyper|ureq|tonic|(?:tokio_)?tungstenite)::|\b(?:TcpStream|TcpListener|UdpSocket)::/g,
    filesystem: /\b(?:std|tokio)::fs\b|\bfs::(?:read|write|remove|create)|\bFile::(?:open|create)/g,
    subprocess: /\bprocess::(?:\{[\w, ]{0,60})?Command\b/g,
    eval: /\blibloading::/g,
  },
  csharp: {
    network: /\b(?:I?HttpClient(?:Factory)?|WebClient|TcpClient|ClientWebSocket|WebRequest)\b/g,
    filesystem: /\b(?:File|Directory)\.(?:Read|Write|Open|Create|Delete|Copy|Move|Get|Enumerate)|\bnew FileStream\(/g,
    subprocess: /\bProcess\.Start\(|\bProcessStartInfo\b/g,
    eval: /\bCSharpScript\.|\bAssembly\.Load(?:From|File)?\(/g,
  },
  jvm: {
    network:
      /\b(?:HttpClient|HttpURLConnection|OkHttpClient|RestTemplate|RestClient|WebClient|Retrofit|java\.net\.Socket)\b/g,
    filesystem:
      /\bFiles\.(?:read|write|delete|copy|move|create|list|walk|new)|\bFile(?:(?:In|Out)putStream|Reader|Writer)\(|\.(?:read|write)Text\(/g,
    subprocess: /\bProcessBuilder\(|\bgetRuntime\(\)\.exec\(/g,
    eval: /\b(?:ScriptEngineManager|GroovyShell|JShell|URLClassLoader)\b/g,
  },
  script: {
    network: /\b(?:Net::HTTP|open-uri|LWP::|HTTP::Tiny|curl_exec|fsockopen|TCPSocket)/g,
    filesystem: /\b(?:File\.(?:read|write|open)|FileUtils|file_(?:get|put)_contents|fopen)\b/g,
    subprocess: /\b(?:system|shell_exec|popen|proc_open)\(|\bOpen3\b/g,
    eval: /(?<![\w.])eval[ (]/g,
  },
  shell: {
    network:
      /(?<![\w.-])(?:curl|wget|ssh|scp|nc|ncat|iwr|irm|Invoke-(?:WebRequest|RestMethod)|git (?:clone|push|pull|fetch)) /g,
    filesystem: /(?<![\w.-])(?:rm|cp|mv|mkdir|cat|tee|tar|chmod|touch|(?:Get|Set)-Content|(?:Remove|Copy)-Item) /g,
    // Running other programs is what a shell script is.
    subprocess: /^(?=[A-Za-z./])/gm,
    eval: /(?<![\w.-])(?:eval|iex|Invoke-Expression)\b(?![.-])/g,
  },
  prose: { network: /(?<![\w.-])(?:curl|wget) (?=[^\n]{0,200}https?:\/\/)/g },
};

/** The first place in a file that makes this kind of use. */
export function useIn(file: CodeFile, kind: CodeUse["kind"]): CodeUse | undefined {
  const sign = SIGNS[file.dialect][kind];
  for (const { index } of sign ? file.text.matchAll(sign) : []) {
    if (!isInComment(file.text, index)) return { kind, location: locate(file, index) };
  }
  return undefined;
}
