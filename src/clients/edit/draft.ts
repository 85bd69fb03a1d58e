import { isObject } from "../../model/json.ts";
import type { KeyPath } from "../documents/document.ts";
import { EditRefused, type PriorStructure, showPath, valueKey } from "./edit.ts";

/**
 * A value of a document, and what the edits so far have done to it. Edits change this tree, and the text is then
 * written once from it, so that their number does not multiply the cost of a large file.
 */
export class Draft {
  /** Its key, or its place in the original list. */
  readonly key: string | number;
  /** The original has nothing here. */
  readonly isNew: boolean;
  /** As it was read, or as it was set. Once it is opened, its children say what it holds. */
  value: unknown;
  /** It is written anew, and not edited in place. */
  isSet = false;
  /** It was made only as the way to something deeper. */
  isImplied = false;
  source?: string;
  replacement?: { from: string; to: string };
  /** How it looked before anything was added to it. */
  footing?: PriorStructure;
  /** Children of the original that have been taken out. */
  readonly dropped = new Map<string | number, Draft>();
  #children?: Set<Draft>;
  #index?: Map<string, Draft[]>;

  constructor(key: string | number, value: unknown, isNew: boolean) {
    this.key = key;
    this.value = value;
    this.isNew = isNew;
  }

  get isList(): boolean {
    return Array.isArray(this.value);
  }

  get isOpen(): boolean {
    return this.#children !== undefined;
  }

  get children(): Set<Draft> {
    this.#children ??= new Set(entriesOf(this.value).map(([key, value]) => new Draft(key, value, false)));
    return this.#children;
  }

  /** What it means now. */
  current(): unknown {
    if (!this.#children) return this.value;
    const children = [...this.#children];
    if (this.isList) return children.map((child) => child.current());
    return Object.fromEntries(children.map((child) => [child.key, child.current()]));
  }

  /** Those on the way to a path, this one first. They end where the document does. */
  trail(path: KeyPath): Draft[] {
    const trail: Draft[] = [this];
    for (const key of path) {
      const child = trail.at(-1)?.child(key);
      if (!child) break;
      trail.push(child);
    }
    return trail;
  }

  at(path: KeyPath): Draft | undefined {
    return this.trail(path)[path.length];
  }

  /** Puts a value at a path, making the tables on the way. */
  put(path: KeyPath, value: unknown): Draft {
    const trail = this.trail(path);
    let draft = trail.at(-1) ?? this;
    for (let depth = trail.length - 1; depth < path.length; depth++) {
      const key = path[depth];
      if (typeof key !== "string") throw wrongShapeError("list with that item", path.slice(0, depth));
      if (!isTable(draft.value)) throw wrongShapeError("table of settings", path.slice(0, depth));
      draft = draft.#addField(key);
    }
    draft.#reset(value, false);
    return draft;
  }

  itemsEqualTo(value: unknown): Draft[] {
    return this.#lookUp().get(valueKey(value)) ?? [];
  }

  addItems(values: unknown[], first = false): void {
    const added = values.map((value) => new Draft(-1, value, true));
    if (first) this.#children = new Set([...added, ...this.children]);
    for (const item of added) {
      this.children.add(item);
      this.#index?.set(valueKey(item.value), [...this.itemsEqualTo(item.value), item]);
    }
  }

  drop(child: Draft): void {
    this.children.delete(child);
    const key = this.#indexKey(child);
    const others = this.#index?.get(key)?.filter((other) => other !== child);
    this.#index?.set(key, others ?? []);
    if (!child.isNew) this.dropped.set(child.key, child);
  }

  child(key: string | number): Draft | undefined {
    if (typeof key === "string") return isTable(this.value) ? this.#lookUp().get(key)?.[0] : undefined;
    if (!this.isList) return undefined;
    // Whoever asks for an item by its place may change it, and items are indexed by their values.
    this.#index = undefined;
    return [...this.children][key];
  }

  #addField(key: string): Draft {
    const field = this.dropped.get(key) ?? new Draft(key, {}, true);
    this.#lookUp().set(key, [field]);
    this.dropped.delete(key);
    this.children.add(field);
    field.#reset({}, true);
    return field;
  }

  #reset(value: unknown, isImplied: boolean): void {
    Object.assign(this, { value, isImplied, isSet: true, source: undefined, replacement: undefined });
    this.#children = undefined;
    this.#index = undefined;
    this.dropped.clear();
  }

  #lookUp(): Map<string, Draft[]> {
    if (this.#index) return this.#index;
    const index = new Map<string, Draft[]>();
    for (const child of this.children) {
      const key = this.#indexKey(child);
      index.set(key, [...(index.get(key) ?? []), child]);
    }
    this.#index = index;
    return index;
  }

  #indexKey(child: Draft): string {
    return this.isList ? valueKey(child.current()) : String(child.key);
  }
}

export function wrongShapeError(shape: string, path: KeyPath): EditRefused {
  return new EditRefused("unsupported", `Its ${showPath(path)} is not a ${shape}.`);
}

export function isTable(value: unknown): boolean {
  return isObject(value) && !(value instanceof Date);
}

function entriesOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}
