import { fromJson } from "../../engines/machine/to-json.ts";
import { type Call, type Foreign, is, native, optionsOf, type Value } from "../../engines/machine/values.ts";
import { describingValues, notePromptOrResource } from "../common/prompt-resource-values.ts";
import { functionAttribute } from "./reflection.ts";
import { schemaOfFunction } from "./schema.ts";
import type { Servers } from "./servers.ts";

const DECORATES = /^(?:mcp_)?(?:prompt|resource)$/;
const MAKES = /^(?:add_(?:prompt|resource\w*|template)|\w*(?:Prompt|Resource|ResourceTemplate))$/;

/** Keeps what an SDK's call says of a prompt or a resource. It gives a value only where the call is a decorator. */
export function callPromptOrResource(
  { collector, machine }: Servers,
  { name, of }: Foreign,
  call: Call,
): Value | undefined {
  const maker = name === "from_function" && is(of, "foreign") ? of.name : name;
  if (!DECORATES.test(maker) && !MAKES.test(maker)) return undefined;
  const note = (given: Value[]): void => {
    const functions = given.flatMap(optionsOf).filter((value) => is(value, "closure"));
    const own = functions.flatMap((each) => [
      functionAttribute(each, "__doc__") ?? null,
      fromJson(schemaOfFunction(machine, each)),
    ]);
    notePromptOrResource(collector, maker, [...given, ...own], call.at);
  };
  const given = [...call.args, ...describingValues(call.named)];
  const isApplied = given.some((value) => is(value, "closure"));
  if (!DECORATES.test(maker) || isApplied) return void note(given);
  return native(maker, ({ args: [subject = null] }) => {
    note([...given, subject]);
    return subject;
  });
}
