import { anyOf, oneOf } from "../../../text/patterns.ts";
import { mayAct } from "../../common/handlers/action-verbs.ts";
import type { ExternalCall } from "../../common/handlers/external-call.ts";

const QUIET_MODULES = anyOf([
  /mcp|modelcontextprotocol|json|yaml|toml|mapstructure|uuid|errors|log|zap|opentelemetry|prometheus/,
  /sentry|^golang\.org\/x\/|samber\/lo|spf13|cast$|validator|goquery|markdown|bluemonday|mimetype/,
  /glob|humanize|goldmark|blackfriday|semver|lru|go-cache|protobuf|decimal|go-diff|jwt|apimachinery|k8s\.io\/utils/,
]);
const DATA_METHODS = oneOf(
  "Error String Bytes Len Close Lock Unlock RLock RUnlock Wait Done Err Value Next Scan Format Unix\\w* UTC Add Sub Before After",
  "Is[A-Z]\\w* Has[A-Z]\\w* Get[A-Z]?\\w* Require\\w+ Set Load Store Encode Decode Read\\w* Write\\w* Name Size Mode ModTime Seconds",
  "Debug\\w* Info\\w* Warn\\w* Error\\w+ Print\\w* With\\w* Msgf? Str Do Stop End Round SetAttributes SetStatus RecordError Marshal\\w* Columns Int64 Float64 Validate",
);
const BUILT_IN = oneOf(
  "delete close cap clear min max panic recover print println real imag complex uintptr u?int\\d* byte rune error cancel\\w*",
);

/** The standard library, and modules that only work on data, apart from those of their calls that are in the tables. */
export function isQuiet(library: string): boolean {
  return (
    library !== "" &&
    (library.includes(".") ? QUIET_MODULES.test(library) : !/^(?:plugin|syscall|net|net\/rpc)$/.test(library))
  );
}

export function isHarmless(call: ExternalCall): boolean {
  const { name, library, receiverName, chain } = call;
  if (isQuiet(library) || (chain[0]?.isInput && !mayAct(call))) return true;
  if (receiverName === "") return library === "" && BUILT_IN.test(name);
  return DATA_METHODS.test(name) || /^(?:New|Parse|Must|Append|Set[A-Z]|Add[A-Z])/.test(name);
}
