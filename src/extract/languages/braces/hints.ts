import type { JsonObject } from "../../../model/json.ts";
import type { ConstantValue } from "../../engines/braces/constants/values.ts";

const HINTS = ["readOnly", "destructive", "idempotent", "openWorld"];

/** A tool's annotations as the protocol spells them. Some SDKs leave the word "hint" off. */
export function hintsFrom(read: (key: string) => ConstantValue | undefined): JsonObject {
  const hints = HINTS.map((hint) => [`${hint}Hint`, read(`${hint}Hint`) ?? read(hint)]);
  return { title: read("title"), ...Object.fromEntries(hints) };
}
