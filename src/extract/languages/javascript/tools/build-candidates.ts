import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { type Candidate, unreadParts } from "../../language.ts";
import { wordingsOf } from "../schema/text.ts";
import { attempt } from "./budget.ts";
import type { Parts } from "./definitions.ts";
import { describeTool } from "./describe.ts";
import { isNamedAt } from "./marks.ts";
import type { Occurrence, ToolRecorder } from "./tool-recorder.ts";
import { unreadInDescription, unreadInSchema } from "./unread-parts.ts";
import type { Definition } from "./unregistered.ts";

/** A listed tool as a report shows it. Where it was translated or converted out of sight, its author's text stands in. */
export function finishListed(
  recorder: ToolRecorder,
  name: string,
  listed: Occurrence<Parts>,
  defined?: Definition,
): Candidate[] {
  const written = recorder.asWritten.get(name) ?? defined?.parts;
  const isDescribed = wordingsOf(listed.value.description).length > 0;
  const parts = isDescribed || !written ? listed.value : { ...listed.value, description: written.description };
  const tools = finish(recorder, { name, parts, site: bestSite(recorder, name, listed.site, defined) });
  if (!written || tools.some(({ parameters }) => parameters.length > 0)) return tools;
  const original = withoutWording(recorder, { name, parts: written, site: undefined });
  return tools.map((tool) => ({
    ...tool,
    parameters: original.parameters,
    schemaText: tool.schemaText ?? original.schemaText,
    unread: original.unread ?? (original.parameters.length > 0 ? undefined : tool.unread),
  }));
}

/** A candidate for each wording that the description can have. */
export function finish(recorder: ToolRecorder, definition: Pick<Definition, "name" | "parts" | "site">): Candidate[] {
  const tool = withoutWording(recorder, definition);
  const wordings = wordingsOf(definition.parts.description);
  return wordings.length > 0 ? wordings.map((description) => ({ ...tool, description })) : [tool];
}

function withoutWording(
  { evaluation, blamed }: ToolRecorder,
  { name, parts, site }: Pick<Definition, "name" | "parts" | "site">,
): Candidate {
  const location = site?.source.locate(site.at);
  const described = attempt(evaluation, location, () => describeTool(evaluation, name, parts));
  const tool = described ?? { name, parameters: [] };
  const [schema] = attempt(evaluation, location, () => unreadInSchema(evaluation, parts.input)) ?? [];
  const [description] = unreadInDescription(evaluation, parts.description);
  for (const part of [schema, description]) if (part?.origin) blamed.add(part.origin);
  return { ...tool, location, unread: unreadParts({ schema, description }) };
}

/** A loop registers many tools in one place, so where a tool is defined or named says more. */
function bestSite({ declaredStrings }: ToolRecorder, name: string, site: Site, defined?: Definition): Site {
  if (defined?.site && !defined.isMadeByFactory) return defined.site;
  return isNamedAt(site, name) ? site : (declaredStrings.get(name) ?? defined?.site ?? site);
}
