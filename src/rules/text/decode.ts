import { lineCounter } from "./hit.ts";

export interface Decoded {
  text: string;
  line: number;
  /** The text that leads up to it. */
  before: string;
}

interface Encoding {
  pattern: RegExp;
  decode: (encoded: string) => string;
}

/** Each match is bounded, so that a long blob is read in pieces. The bounds keep the pieces aligned. */
const ENCODINGS: Encoding[] = [
  { pattern: /[A-Za-z0-9+/_-]{24,16384}(?:(?<=[^\s]{60})\r?\n[A-Za-z0-9+/]{4,76}){0,200}/g, decode: fromBase64 },
  {
    pattern: /(?:(?:\\x|0x)?[0-9a-f]{2}[ ,:]?){16,8192}/gi,
    decode: (hex) => fromBytes(hex.replace(/\\x|0x/gi, ""), /[0-9a-f]{2}/gi, 16),
  },
  { pattern: /(?:[01]{8} ?){12,8192}/g, decode: (bits) => fromBytes(bits, /[01]{8}/g, 2) },
  { pattern: /(?:%[0-9a-f]{2}[\w.~+-]{0,24}){3,4096}/gi, decode: fromEscapes },
  { pattern: /(?:(?:\\u[0-9a-f]{4}|&#x?[0-9a-f]{2,4};)[\w ]{0,24}){4,4096}/gi, decode: fromEscapes },
  { pattern: /[\u{e0020}-\u{e007e}]{8,16384}/gu, decode: fromTags },
  // Rotated and reversed text is found by the common words that any order holds.
  { pattern: /\b(?:vtaber|qvfertneq|gur hfre|vafgehpgvbaf|naq fraq|qb abg)\b[^\n]{0,2000}/gi, decode: fromRot13 },
  { pattern: /\b(?:snoitcurtsni|resu eht)\b[^\n]{0,2000}/gi, decode: (text) => [...text].reverse().join("") },
];
const LEAD_IN = 160;

/** The readable messages that a text holds in an encoding. Hashes, keys and images decode to none. */
export function decodedMessages(text: string): Decoded[] {
  return ENCODINGS.flatMap(({ pattern, decode }) => {
    if (text.search(pattern) === -1) return [];
    const lineAt = lineCounter(text);
    return [...text.matchAll(pattern)].flatMap(({ index, 0: match }) => {
      const before = text.slice(Math.max(0, index - LEAD_IN), index);
      // Escapes often leave the first words of a message in the clear.
      const decoded = decode(decode === fromEscapes ? before.slice(before.lastIndexOf(" ") + 1) + match : match);
      return isReadable(decoded) ? [{ text: decoded, line: lineAt(index), before }] : [];
    });
  });
}

function isReadable(text: string): boolean {
  return text.includes(" ") && text.replace(/[\t\n\r -~\p{L}\p{P}]/gu, "").length <= text.length / 20;
}

function fromBase64(encoded: string): string {
  const digits = encoded.replace(/\s/g, "").replaceAll("-", "+").replaceAll("_", "/");
  const bytes = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

function fromBytes(encoded: string, byte: RegExp, radix: number): string {
  return new TextDecoder().decode(
    Uint8Array.from(encoded.match(byte) ?? [], (digits) => Number.parseInt(digits, radix)),
  );
}

function fromEscapes(encoded: string): string {
  return encoded.replace(
    /%([0-9a-f]{2})|\\u([0-9a-f]{4})|&#x([0-9a-f]{2,4});|&#(\d{2,4});/gi,
    (_, byte, unit, hex, decimal) =>
      String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(byte ?? unit ?? hex, 16)),
  );
}

function fromTags(tags: string): string {
  return [...tags].map((tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000)).join("");
}

function fromRot13(text: string): string {
  return text.toLowerCase().replace(/[a-z]/g, (letter) => String.fromCharCode(((letter.charCodeAt(0) - 84) % 26) + 97));
}
