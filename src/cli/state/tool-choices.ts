import * as z from "zod/mini";
import type { ConfiguredServer } from "../../clients/client.ts";
import type { Decision } from "../../policy/presets.ts";
import { stateFile } from "./state-file.ts";

const Stored = z.object({
  file: z.string(),
  key: z.string(),
  id: z.nullable(z.string()),
  /** The tools to keep. */
  tools: z.array(z.string()),
  ask: z.optional(z.array(z.string())),
  deny: z.optional(z.array(z.string())),
});
type Stored = z.infer<typeof Stored>;

/** The user's own decisions for a server's tools, by name. */
export type Choices = Map<string, Decision>;

const store = stateFile("kept-tools.json", z.object({ servers: z.array(Stored) }), { servers: [] });

/** Choices lapse when the entry comes to launch something else. */
export function readChoices(): (server: ConfiguredServer) => Choices {
  const byPlace = new Map(store.read().servers.map((stored) => [placeOf(stored), stored]));
  return (server) => {
    const stored = byPlace.get(placeOf(keyOf(server)));
    if (stored?.id !== server.target.id) return new Map();
    const as = (decision: Decision, tools: string[] = []): [string, Decision][] =>
      tools.map((tool) => [tool, decision]);
    return new Map([...as("allow", stored.tools), ...as("ask", stored.ask), ...as("deny", stored.deny)]);
  };
}

export async function writeChoices(changed: [ConfiguredServer, Choices][]): Promise<void> {
  if (changed.length === 0) return;
  const places = new Set(changed.map(([server]) => placeOf(keyOf(server))));
  const fresh = changed.flatMap(([server, choices]): Stored[] => {
    const [tools, ask, deny] = [
      toolsChosenFor(choices, "allow"),
      toolsChosenFor(choices, "ask"),
      toolsChosenFor(choices, "deny"),
    ];
    return choices.size > 0 ? [{ ...keyOf(server), id: server.target.id, tools, ask, deny }] : [];
  });
  await store.update(({ servers }) => ({
    servers: [...servers.filter((each) => !places.has(placeOf(each))), ...fresh],
  }));
}

export function toolsChosenFor(choices: ReadonlyMap<string, Decision>, decision: Decision): string[] {
  return [...choices].flatMap(([tool, own]) => (own === decision ? [tool] : []));
}

export function areSameChoices(left: Choices, right: Choices): boolean {
  return left.size === right.size && [...left].every(([tool, decision]) => right.get(tool) === decision);
}

function keyOf({ file, path }: ConfiguredServer): Pick<Stored, "file" | "key"> {
  return { file, key: JSON.stringify(path) };
}

function placeOf({ file, key }: Pick<Stored, "file" | "key">): string {
  return `${key}${file}`;
}
