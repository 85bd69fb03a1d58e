import { call } from "../../../engines/javascript/evaluate/calls.ts";
import { entriesOf, getMember, itemsOf } from "../../../engines/javascript/evaluate/members.ts";
import {
  Dictionary,
  List,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { attempt, beginStage } from "./budget.ts";
import { type Parts, partsOfObject } from "./definitions.ts";
import { placeOf } from "./gaps.ts";
import type { Occurrence, ToolRecorder } from "./tool-recorder.ts";

/** Every tool that is served: those registered one by one, and those that a `tools/list` handler answers with. */
export function listedTools(recorder: ToolRecorder): Occurrence<Parts>[] {
  const { evaluation } = recorder;
  beginStage(evaluation);
  const lists = [...recorder.listHandlers].flatMap(([value, { site, isCertain }]) => {
    const answer = attempt(evaluation, placeOf(site), () => toolsAnswered(recorder, value, site));
    return isCertain || presentOptions(answer).some((option) => option instanceof List)
      ? [{ value: answer ?? new Unknown(), site }]
      : [];
  });
  beginStage(evaluation);
  const listed = [...lists, ...recorder.lists].flatMap(({ value, site }) => {
    const parts = attempt(evaluation, placeOf(site), () =>
      presentOptions(value).flatMap((option) => toolsIn(recorder, option)),
    );
    return (parts ?? []).map((value) => ({ value, site }));
  });
  recorder.listed = listed;
  return [...recorder.registrations, ...listed];
}

function toolsAnswered({ evaluation, heard }: ToolRecorder, handler: Value, site: Site): Value {
  // The handler sees the state that all else has left, and what it makes of each tool is news again.
  heard.clear();
  evaluation.advance();
  evaluation.costlyCalls.clear();
  const args = [new Unknown(), new Unknown(), new Unknown()];
  const answer = evaluation.maybe(() => call(evaluation, handler, { self: undefined, args, site }));
  return (
    getMember(evaluation, answer, "tools") ?? getMember(evaluation, getMember(evaluation, answer, "result"), "tools")
  );
}

/** In a table, the key is the name. */
function toolsIn({ evaluation }: ToolRecorder, tools: Value): Parts[] {
  if (tools instanceof ObjectValue && !(tools instanceof List || tools instanceof Dictionary)) {
    return entriesOf(evaluation, tools).pairs.map(([name, tool]) => ({ ...partsOfObject(evaluation, tool), name }));
  }
  const items = itemsOf(evaluation, tools).items.flatMap(presentOptions);
  return [...new Set(items)].filter((item) => typeof item === "object").map((item) => partsOfObject(evaluation, item));
}
