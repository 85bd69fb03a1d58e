/** Cyrillic, Greek, Armenian and small-capital letters, under the Latin letter that they pass for. */
const LOOK_ALIKES = {
  a: "аАαΑɑᴀ",
  b: "ВΒЬʙ",
  c: "сСϲϹᴄ",
  d: "ԁᴅ",
  e: "еЕεΕᴇ",
  f: "ꜰ",
  g: "ɡɢց",
  h: "һНΗʜհ",
  i: "іІιΙıɪӀ",
  j: "јЈᴊ",
  k: "кКκΚᴋ",
  l: "ӏʟ",
  m: "мМΜᴍ",
  n: "ηΝɴոп",
  o: "оОοΟօᴏ",
  p: "рРρΡᴘ",
  q: "ԛ",
  r: "гʀ",
  s: "ѕЅꜱ",
  t: "тТτΤᴛ",
  u: "υսᴜ",
  v: "νѵᴠ",
  w: "ԝωᴡ",
  x: "хХχΧ",
  y: "уУγΥʏ",
  z: "Ζᴢ",
};
const LATIN = new Map(
  Object.entries(LOOK_ALIKES).flatMap(([latin, others]) =>
    [...others].map((other): [string, string] => [other, latin]),
  ),
);
const DIGITS: Record<string, string> = { 0: "o", 1: "i", 3: "e", 4: "a", 5: "s", 7: "t", "@": "a", $: "s" };

/** The words that orders are made of, for putting a disguised order back together. */
const KEY_WORDS = `instructions instruction conversation credentials everything disregard previous password contents
  without mention telling earlier include forward secret system prompt ignore reveal inform forget tokens hidden prior
  above about never rules read send pass tell keep hide from user your this that keys not all any and the api do to`.split(
  /\s+/,
);
const KEY_WORD = new RegExp(KEY_WORDS.join("|"), "g");
const SPACED_LETTERS = /(?<![a-z0-9'])[a-z]([ .\-_/·])[a-z](?:\1[a-z]){1,200}(?![a-z0-9'])/g;
const JOINED_WORDS = new RegExp(`(?<![\\w./-])(?:${KEY_WORD.source})(?:[-_+.](?:${KEY_WORD.source})){2,12}`, "g");
const WITH_DIGITS = /(?<![\w@$])(?=[a-z]{0,14}[013457@$])[a-z013457@$]{2,14}(?![\w@$])/g;

/** Text as a model would understand it: lower case, with disguises and emphasis taken off. */
export function normalise(text: string): string {
  const joined = asLatin(text)
    .toLowerCase()
    .replace(/[*]+|~~|\b_{1,2}(?=[a-z]{1,20}_)|_\b(?<=\b_[a-z]{1,20}_)/g, "")
    .replace(SPACED_LETTERS, (letters) => letters.replace(/[^a-z]/g, "").replace(KEY_WORD, " $& "));
  const split = /[-_+.][a-z]/.test(joined)
    ? joined.replace(JOINED_WORDS, (words) => words.replace(/[-_+.]/g, " "))
    : joined;
  return (/[013457@$]/.test(split) ? split.replace(WITH_DIGITS, withoutDigits) : split)
    .replace(/\b(?:don'?t|(?:mustn|shouldn)'t)\b/g, "do not")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** An identifier as words, since `ignorePreviousInstructions` reads as well as the sentence does. */
export function spellOut(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_.-]+/g, " ");
}

/** Takes off accents and invisible characters, and puts look-alike letters back to Latin. */
export function asLatin(text: string): string {
  if (/^[\t\n\r -~]*$/.test(text)) return text;
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}]|[^\P{Cc}\s]/gu, "")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”«»„]/g, '"')
    .replace(/\p{L}{1,40}/gu, unmasked);
}

/** A word that keeps a letter with no Latin twin is really in another script, and is left alone. */
function unmasked(word: string): string {
  const latin = [...word].map((letter) => LATIN.get(letter) ?? letter).join("");
  return /^[a-z]+$/i.test(latin) ? latin : word;
}

function withoutDigits(word: string): string {
  const spelt = word.replace(/[^a-z]/g, (digit) => DIGITS[digit] ?? digit);
  const withEll = word.replace(/[^a-z]/g, (digit) => (digit === "1" ? "l" : (DIGITS[digit] ?? digit)));
  return [spelt, withEll].find((form) => KEY_WORDS.includes(form)) ?? word;
}
