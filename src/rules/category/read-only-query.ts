import type { ParsedTool } from "./parse-tool.ts";
import { codeIn } from "./read-code-input.ts";
import { admitsWrites, readDatabaseWrite, takesStages } from "./read-database-write.ts";
import { saysReadOnly } from "./read-description.ts";
import { inputsOf, isFreeText, textOf } from "./read-free-input.ts";
import { CODE_WORDS, PROGRAMMING_LANGUAGES, QUERIES, WRITING_QUERY_LANGUAGES } from "./vocabulary/parameters.ts";
import { firstIn } from "./vocabulary/word-set.ts";

/** Whether the tool takes queries only, and says that they cannot write. No such claim holds for a shell. */
export function isReadOnlyQuery(parsed: ParsedTool): boolean {
  const { tool, nameWords, description } = parsed;
  const named = [...nameWords, ...tool.parameters.filter(isFreeText).map(({ name }) => name.toLowerCase())];
  const inputs = inputsOf(parsed);
  const takesCode = inputs.some((word) => CODE_WORDS.has(word) || PROGRAMMING_LANGUAGES.has(word));
  if (takesCode || firstIn(named, CODE_WORDS) || admitsWrites(parsed)) return false;
  if (!takesStages(parsed) && !firstIn([...named, ...inputs, ...description.words.slice(0, 6)], QUERIES)) return false;
  const inName = ["readonly", "read", "select"].some((word) => nameWords.includes(word));
  // "Execute a PromQL query" is a look-up, where "Execute a SQL query" is not.
  const { lead } = description;
  const canWrite = firstIn(named, WRITING_QUERY_LANGUAGES) || readDatabaseWrite(parsed) || tool.parameters.some(codeIn);
  const inVerb = lead?.category === "Read" && lead.words.length > 1 && !canWrite;
  const inParameter = tool.parameters.some(
    (each) => (QUERIES.has(each.name) || codeIn(each)) && saysReadOnly(textOf(each)),
  );
  return inName || inVerb || inParameter || description.saysReadOnly;
}
