/** Builds a pattern from a template in which a line break, with its indent, is only layout. */
export function pattern(template: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(source(template, ...parts), "g");
}

/** As `pattern`, for a regular expression that is only tested. */
export function cue(template: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(source(template, ...parts));
}

/** A group, for use inside a `pattern`. */
export function source(template: TemplateStringsArray, ...parts: string[]): string {
  return `(?:${String.raw(template, ...parts).replace(/\n\s*/g, "")})`;
}
