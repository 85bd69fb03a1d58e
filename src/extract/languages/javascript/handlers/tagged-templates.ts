import { processEffect, shellEffect } from "../../../effects/processes.ts";
import { looksLikeQuery, queryEffect } from "../../../effects/queries.ts";
import { splitText } from "../../../effects/text.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import { applyBinary } from "../../../engines/javascript/evaluate/operators.ts";
import {
  Closure,
  mapOptions,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { writtenCallee } from "./bundled.ts";
import { harmless } from "./calls.ts";
import type { Run } from "./run.ts";
import { DATABASES } from "./tables/libraries.ts";
import { textsOf } from "./texts.ts";

const RUNS_PROGRAMS = /^(?:zx|execa|bun|Bun|dax-sh)$/;
const BINDS_VALUES = /sql|^\$(?:query|execute)Raw$/i;

/** The tags that run a command or a query pass each value as one argument or one bound parameter. */
export function callTag(run: Run, tag: Value, parts: Value[], site: Site): Value {
  const { evaluation } = run;
  const join = (pieces: Value[]): Value =>
    pieces.reduce<Value>((text, piece) => applyBinary(evaluation, "+", text, piece), "");
  const [callee] = presentOptions(tag);
  const origin = callee instanceof Unknown ? (callee.origin ?? "") : "";
  if (RUNS_PROGRAMS.test(origin)) {
    const [options] = callee instanceof Unknown ? (callee.args ?? []) : [];
    const hasShell = options instanceof ObjectValue && options.slots?.get("shell") === true;
    for (const text of textsOf(run, join(parts)))
      run.note(hasShell ? shellEffect(text) : processEffect(splitText(text, /\s+/)), site);
    return new Unknown(origin);
  }
  if (DATABASES.test(origin) || BINDS_VALUES.test(writtenCallee(site).at(-1) ?? "")) {
    const statement = join(parts.map((part, index) => (index % 2 === 0 ? part : harmless(run, part))));
    for (const text of textsOf(run, statement)) if (looksLikeQuery(text)) run.note(queryEffect(text), site);
    return statement;
  }
  if (!(callee instanceof Closure) || /dent|trim|gql|graphql/i.test(callee.node.name ?? "")) return join(parts);
  const strings = evaluation.list(parts.filter((_, index) => index % 2 === 0));
  const args = [strings.define("raw", strings), ...parts.filter((_, index) => index % 2 === 1)];
  return mapOptions(tag, (option) => call(evaluation, option, { self: undefined, args, site }));
}
