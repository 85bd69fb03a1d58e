/** A part of a string that the code does not fix. With no fields, nothing is known of it. */
export interface Hole {
  /** The tool's parameters that reach it. Empty when input reaches it under no known name; absent when none does. */
  inputs?: readonly string[];
  /** The input cannot carry syntax here: it is a number or a listed choice, or it was quoted or checked. */
  constrained?: boolean;
  /** It is constrained by a shell's quoting alone, which the program that gets it no longer sees. */
  onlyQuoted?: boolean;
  /** It is constrained by the escaping of these signs alone, which protects it only between the quotes that they name. */
  escapedSigns?: string;
  /** What it comes from, such as `tmpdir`, `mkstemp` or `LOG_FILE`. */
  name?: string;
}

/** A string as far as it is known: `["git log ", { inputs: ["branch"] }]`. Each language gives its strings this form. */
export type Text = readonly (string | Hole)[];

export const HOLE = "…";
/** No verb, host or program starts further in than this, and patterns stay cheap. */
const LONGEST_SKETCH = 4000;

export function hasInput(text: Text): boolean {
  return text.some((part) => typeof part !== "string" && part.inputs !== undefined);
}

/** Whether the caller can put any characters into it. */
export function hasFreeInput(text: Text): boolean {
  return text.some((part) => typeof part !== "string" && part.inputs !== undefined && !part.constrained);
}

export function inputsOf(texts: readonly Text[]): string[] {
  const names = new Set<string>();
  for (const text of texts)
    for (const part of text) if (typeof part !== "string") for (const name of part.inputs ?? []) names.add(name);
  return [...names].sort();
}

/** The fixed parts, with an ellipsis for each hole. */
export function sketchOf(text: Text): string {
  if (text.length === 1 && typeof text[0] !== "string") return HOLE;
  return text
    .map((part) => (typeof part === "string" ? part.slice(0, LONGEST_SKETCH) : HOLE))
    .join("")
    .replace(/…+/g, HOLE)
    .slice(0, LONGEST_SKETCH);
}

/** Undefined unless the code fixes all of it. */
export function fixedText(text: Text): string | undefined {
  return text.every((part) => typeof part === "string") ? text.join("") : undefined;
}

/** Spells out a text with its holes, so that two uses of one path are seen to be the same. */
export function subjectOf(text: Text): string {
  return text.map((part) => (typeof part === "string" ? part : `<${part.inputs ?? part.name ?? ""}>`)).join("");
}

/** The fixed parts and the names of the unknown ones, without what the caller gives. */
export function namesIn(text: Text): string {
  return text.map((part) => (typeof part === "string" ? part : part.inputs ? "" : (part.name ?? ""))).join(" ");
}

/** Cuts a text wherever a separator stands in its fixed parts. Empty pieces are left out. */
export function splitText(text: Text, separator: RegExp): Text[] {
  const pieces: (string | Hole)[][] = [[]];
  for (const part of text) {
    const cuts = typeof part === "string" ? part.slice(0, LONGEST_SKETCH).split(separator) : [part];
    for (const [index, cut] of cuts.entries()) {
      if (index > 0) pieces.push([]);
      if (cut !== "") pieces.at(-1)?.push(cut);
    }
  }
  return pieces.filter((piece) => piece.length > 0);
}

/** The lower-case words of identifiers and paths: `saveToCache`, `/var/tmp/x.log`. */
export function wordsIn(text: string): string[] {
  return (
    text
      .slice(0, LONGEST_SKETCH)
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}
