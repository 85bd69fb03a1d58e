const MOST_WORDS = 20_000;
const caches: Map<string, unknown>[] = [];

/** Remembers what was worked out for each word, since a server's texts are made of few. */
export function byWord<Value>(compute: (word: string) => Value): (word: string) => Value {
  const known = new Map<string, Value>();
  caches.push(known);
  return (word) => {
    let value = known.get(word);
    if (value === undefined) {
      if (known.size >= MOST_WORDS) known.clear();
      value = compute(word);
      known.set(word, value);
    }
    return value;
  };
}

/** For the end of a scan. V8 keeps a substring as a view of its parent, so that holding a word can hold its whole text. */
export function forgetWords(): void {
  for (const known of caches) known.clear();
}
