import type { Context } from "hono";
import type * as z from "zod/mini";
import { tryParseJson } from "../../model/json.ts";
import type { App } from "./middleware.ts";
import { Problem } from "./problem.ts";
import { validationMessageOf } from "./validation-messages.ts";

const MOST_MESSAGES = 3;

/** A parameter that is left empty, as a form leaves it, counts as not given. */
export function readParameters<Schema extends z.ZodMiniType>(c: Context<App>, schema: Schema): z.output<Schema> {
  const given: Record<string, string | undefined> = c.req.query();
  for (const name in given) given[name] ||= undefined;
  return parse(schema, given);
}

export async function readBody<Schema extends z.ZodMiniType>(
  c: Context<App>,
  schema: Schema,
): Promise<z.output<Schema>> {
  const body = tryParseJson(await c.req.text());
  if (body === undefined) throw new Problem(400, "The body is not JSON.");
  return parse(schema, body);
}

/** The fields of a posted form. */
export async function readForm(c: Context<App>): Promise<URLSearchParams> {
  return new URLSearchParams(await c.req.text());
}

function parse<Schema extends z.ZodMiniType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: validationMessageOf });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => {
    return path.length > 0 ? `"${path.join(".")}" ${message}.` : `The body ${message}.`;
  });
  throw new Problem(400, faults.slice(0, MOST_MESSAGES).join(" "));
}
