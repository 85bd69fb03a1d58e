const ids = new WeakMap<object, number>();
let count = 0;

/** A number that stands for an object in a key. */
export function idOf(object: object): number {
  const known = ids.get(object);
  if (known !== undefined) return known;
  ids.set(object, ++count);
  return count;
}
