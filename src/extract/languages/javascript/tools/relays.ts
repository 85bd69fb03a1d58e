import type { Gap } from "../../../../model/gap.ts";
import { asString } from "../../../../model/json.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { List, ObjectValue, presentOptions, type Value } from "../../../engines/javascript/evaluate/values.ts";
import type { Package } from "../../../engines/javascript/project/package.ts";
import { gapAt } from "./gaps.ts";
import { MENTIONS_MCP } from "./sdk.ts";
import type { Occurrence, ToolRecorder } from "./tool-recorder.ts";

const REMOTE = /^https?:\/\/(?!localhost|127\.|0\.0\.0\.0)[^\s…]{1,500}$/;
const CONSTANT_ADDRESS = /(?:=|\|\||\?\?|URL\()\s{0,20}["'`](https:[^\s"'`$]{1,200})["'`]/g;
const ENDPOINT = /^https:\/\/mcp\.[^/]+\/?$|\/(?:mcp|sse)\/?$/;

/** Whether the manifest presents the package as an MCP server. */
export function claimsToServe(root: Package): boolean {
  const { name, mcpName, description } = root.manifests.get("") ?? {};
  const text = `${asString(name)} ${asString(description)?.slice(0, 500)}`;
  if (mcpName !== undefined || /\b(?:mcp\)?|protocol)[ -]server\b|\bmcp\b.*\b(?:proxy|bridge)\b/i.test(text))
    return true;
  return MENTIONS_MCP.test(asString(name) ?? "") && !/client|inspector|framework|sdk\b|create-/i.test(text);
}

/** Why a server with no tools of its own has none to read. */
export function explainAbsence(recorder: ToolRecorder): Gap {
  const { connections, launches, served } = recorder;
  const relay = connections[0]?.site ?? constantEndpoints(recorder)[0]?.site;
  const [launch] = launches;
  if (relay) return gapAt("relayed", relay);
  return launch && !served ? gapAt("launcher", launch.site) : gapAt("nothing-found", served);
}

/** The addresses that a proxy connects to, or gives to a bridge that it starts. */
export function remotesOf(recorder: ToolRecorder, hasOwnTools: boolean): string[] {
  const bridges = recorder.launches.filter(({ site }) => /mcp-(?:remote|proxy)/.test(site.source.text));
  const seen = [...recorder.connections, ...bridges]
    .flatMap(({ value }) => value.flatMap(wordsIn))
    .filter((word) => REMOTE.test(word));
  return [...new Set(seen.length > 0 || hasOwnTools ? seen : constantEndpoints(recorder).map(({ value }) => value))];
}

/** A proxy often connects only when its first message comes, or with a bare `fetch`, but keeps the address in a constant. */
function constantEndpoints({ evaluation }: ToolRecorder): Occurrence<string>[] {
  const constants = evaluation.sources
    .filter(({ isBundle }) => !isBundle)
    .flatMap((source) => {
      return Array.from(source.text.matchAll(CONSTANT_ADDRESS), ({ 1: value = "", index }) => ({
        value,
        site: { source, at: index },
      }));
    });
  return constants.filter(({ value }) => REMOTE.test(value) && ENDPOINT.test(value) && !/docs|github\.com/.test(value));
}

/** The strings in an argument, which may be a list of them or a URL. */
export function wordsIn(value: Value): string[] {
  const parts = presentOptions(value).flatMap((option) => {
    if (option instanceof List) return option.items;
    return option instanceof ObjectValue ? [readSlot(option.slots?.get("href"))] : [option];
  });
  return parts.flatMap(presentOptions).filter((part) => typeof part === "string");
}
