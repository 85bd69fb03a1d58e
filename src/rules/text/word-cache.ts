const MOST_WORDS = 20_000;
/** V8 keeps a longer substring as a view of its parent, so that holding the word would hold the whole text. */
const LONGEST_WORD = 12;

/** Remembers what was worked out for each word, since a server's texts are made of few. */
export function byWord<Value>(compute: (word: string) => Value): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    if (word.length > LONGEST_WORD) return compute(word);
    let value = known.get(word);
    if (value === undefined) {
      if (known.size >= MOST_WORDS) known.clear();
      value = compute(word);
      known.set(word, value);
    }
    return value;
  };
}
