import { call } from "../evaluate/calls.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { getMember, itemsOf, pairsOf } from "../evaluate/members.ts";
import { entryUnder, verdict } from "../evaluate/operators.ts";
import {
  type Builtin,
  Check,
  Choice,
  Dictionary,
  Entry,
  type List,
  mapOptions,
  oneOf,
  optionsOf,
  UNKNOWN,
  Unknown,
  type Value,
} from "../evaluate/values.ts";
import { append, contains } from "./lists.ts";
import type { Method } from "./members.ts";

export const SET_METHODS: Record<string, Method<List>> = {
  has: (evaluation, set, { args }) => contains(evaluation, set, args[0]),
  add(evaluation, set, { args: [item] }) {
    evaluation.spend(set.items.length >> 5);
    append(
      evaluation,
      set,
      optionsOf(item).filter((option) => !set.items.includes(option)),
    );
    set.loose ||= item instanceof Choice;
    return set;
  },
  keys: (evaluation, { items, loose }) => evaluation.list([...items], loose),
  delete(evaluation, set, { args: [item] }) {
    evaluation.spend(set.items.length >> 2);
    if (evaluation.isSure(set) && !isVague(item)) set.items = set.items.filter((other) => other !== item);
    else set.loose = true;
    return UNKNOWN;
  },
  clear: (_, set) => void Object.assign(set, { loose: true }),
};

export const DICTIONARY_METHODS: Record<string, Method<Dictionary>> = {
  get: (evaluation, dictionary, { args }) => lookUp(evaluation, dictionary, args[0]),
  has(evaluation, dictionary, { args }) {
    const found = entryUnder(args[0], dictionary.entries.keys(), lookUp(evaluation, dictionary, args[0]));
    if (found instanceof Entry) return new Check(found.key, true, "key");
    const options = optionsOf(found);
    return verdict(options.includes(undefined) ? (options.length > 1 ? undefined : false) : true);
  },
  set: (evaluation, dictionary, { args: [key, value] }) => store(evaluation, dictionary, key, value),
  delete(evaluation, dictionary, { args: [key] }) {
    if (evaluation.isSure(dictionary) && !isVague(key)) return dictionary.entries.delete(key);
    if (dictionary.entries.has(key)) store(evaluation, dictionary, key, undefined);
    return UNKNOWN;
  },
  clear: () => undefined,
  keys: (evaluation, dictionary) => column(evaluation, dictionary, 0),
  values: (evaluation, dictionary) => column(evaluation, dictionary, 1),
  entries(evaluation, dictionary) {
    const { items, loose } = itemsOf(evaluation, dictionary);
    return evaluation.list(items, loose);
  },
  forEach(evaluation, dictionary, { args: [callback, self], site }) {
    const { pairs, loose } = pairsOf(dictionary);
    for (const [key, value] of pairs)
      evaluation.maybeIf(loose, () => call(evaluation, callback, { self, args: [value, key], site }));
    return undefined;
  },
};

export const createSet: Builtin = (evaluation, { args: [from] }) => {
  const { items, loose } = from ? itemsOf(evaluation, from) : { items: [], loose: false };
  return Object.assign(evaluation.list([...new Set(items)], loose), { isSet: true });
};

export const createDictionary: Builtin = (evaluation, { args: [from] }) => {
  const dictionary = new Dictionary(evaluation.allocate());
  if (from) forEachPair(evaluation, from, (key, value) => store(evaluation, dictionary, key, value));
  return dictionary;
};

/** Goes through a list of `[key, value]`. */
export function forEachPair(evaluation: Evaluation, pairs: Value, use: (key: Value, value: Value) => void): void {
  const { items, loose } = itemsOf(evaluation, pairs);
  for (const pair of items.flatMap(optionsOf).filter(Boolean)) {
    evaluation.maybeIf(loose, () => use(getMember(evaluation, pair, 0), getMember(evaluation, pair, 1)));
  }
}

function lookUp(evaluation: Evaluation, dictionary: Dictionary, keys: Value): Value {
  return mapOptions(keys, (key) => {
    if (key instanceof Unknown) return oneOf([...column(evaluation, dictionary, 1).items, undefined]);
    if (dictionary.entries.has(key)) return dictionary.entries.get(key);
    evaluation.spend(dictionary.unkeyed?.length);
    return oneOf([...(dictionary.unkeyed ?? []), undefined]);
  });
}

function store(evaluation: Evaluation, dictionary: Dictionary, keys: Value, value: Value): Dictionary {
  evaluation.tracer?.willChange(dictionary);
  const isSure = evaluation.isSure(dictionary) && !(keys instanceof Choice);
  for (const key of optionsOf(keys)) {
    evaluation.spend(2);
    if (key instanceof Unknown) dictionary.addUnkeyed(value);
    else dictionary.entries.set(key, isSure ? value : oneOf([dictionary.entries.get(key), value]));
  }
  return dictionary;
}

function column(evaluation: Evaluation, dictionary: Dictionary, index: 0 | 1): List {
  const { pairs, loose } = pairsOf(dictionary);
  return evaluation.list(
    pairs.map((pair) => pair[index]),
    loose,
  );
}

function isVague(value: Value): boolean {
  return value instanceof Unknown || value instanceof Choice;
}
