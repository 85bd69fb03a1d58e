import type { Client, VariableSyntax } from "../../clients/client.ts";
import type { Setup } from "../store/records.ts";

/** Settings are kept with `${NAME}`, whatever the client. An editor's own placeholders are not variables. */
const REFERENCE = /\$\{(?!workspace|userHome|pathSeparator)([A-Za-z_]\w*)\}/g;
const OTHER_SPELLING = /\$?\{env:([A-Za-z_]\w*)\}|(?<=^|^\w+ |^--?[\w-]+=)\$([A-Z_][A-Z0-9_]*)$/g;
const SPELLINGS: Record<VariableSyntax, (name: string) => string> = {
  braced: referenceTo,
  bare: (name) => `$${name}`,
  editor: (name) => `\${env:${name}}`,
  template: (name) => `{env:${name}}`,
};

export function referenceTo(name: string): string {
  return `\${${name}}`;
}

/** Text as it was typed, with a reference in any client's syntax rewritten as `${NAME}`. */
export function withPlainReferences(text: string): string {
  return text.replace(OTHER_SPELLING, (_, inBraces, bare) => referenceTo(inBraces ?? bare));
}

export function referencesIn(...texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => [...text.matchAll(REFERENCE)].map(([, name = ""]) => name)))];
}

/** The variables that the client must have for these settings. */
export function variablesOf({ args, env, headers }: Setup): string[] {
  return referencesIn(...args, ...Object.values(env), ...Object.values(headers));
}

export function withoutReferences(text: string): string {
  return text.replace(REFERENCE, "");
}

/** Undefined where the text has a reference and the client fills in none. */
export function inClientSyntax({ variables: [syntax] = [] }: Client, text: string): string | undefined {
  if (syntax) return text.replace(REFERENCE, (_, name) => SPELLINGS[syntax](name));
  return referencesIn(text).length > 0 ? undefined : text;
}

/** As one word of a shell line, in which only the references are expanded. */
export function inShellSyntax(text: string): string {
  const parts = text.split(REFERENCE);
  return `"${parts.map((part, at) => (at % 2 === 1 ? referenceTo(part) : part.replace(/["$`\\]/g, "\\$&"))).join("")}"`;
}
