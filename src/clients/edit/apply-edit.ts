import type { KeyPath } from "../documents/document.ts";
import { type Draft, wrongShapeError } from "./draft.ts";
import { type Edit, type PriorStructure, sameValue } from "./edit.ts";

type EditOf<Action> = Edit & { action: Action };

/** Makes an edit to a draft, and gives the part of it that had anything to do. */
export function applyEdit(root: Draft, edit: Edit): Edit | undefined {
  if (edit.action === "set") return set(root, edit);
  if (edit.action === "add") return add(root, edit);
  if (edit.action === "replace") return replace(root, edit);
  const done = edit.action === "delete" ? deleteValue(root, edit) : remove(root, edit);
  if (done && edit.footing) tidy(root, edit.path, edit.footing);
  return done;
}

function set(root: Draft, edit: EditOf<"set">): Edit | undefined {
  const present = root.at(edit.path)?.current();
  if (sameValue(present, edit.value) || ("ifValue" in edit && !sameValue(present, edit.ifValue))) return undefined;
  root.put(edit.path, edit.value).source = edit.source;
  return edit;
}

function add(root: Draft, edit: EditOf<"add">): Edit | undefined {
  if (edit.items.length === 0) return undefined;
  const present = root.at(edit.path);
  // In YAML, a key with nothing after it is how people write an empty list.
  const list = present && present.value !== null ? present : root.put(edit.path, []);
  if (!list.isList) throw wrongShapeError("list", edit.path);
  list.source = undefined;
  if (edit.first) {
    list.addItems(edit.items, true);
    return edit;
  }
  const items: unknown[] = [];
  for (const item of edit.items) {
    if (list.itemsEqualTo(item).length > 0) continue;
    list.addItems([item]);
    items.push(item);
  }
  return items.length > 0 ? { ...edit, items } : undefined;
}

function replace(root: Draft, edit: EditOf<"replace">): Edit | undefined {
  const draft = root.at(edit.path);
  if (typeof draft?.value !== "string" || !draft.value.includes(edit.from)) return undefined;
  draft.value = draft.value.replace(edit.from, () => edit.to);
  // Moving a pin takes the old one out and puts the new one in, and the text has seen neither step.
  draft.replacement = { from: draft.replacement?.from ?? edit.from, to: edit.to };
  return edit;
}

function deleteValue(root: Draft, edit: EditOf<"delete">): Edit | undefined {
  const trail = root.trail(edit.path);
  const [parent, doomed] = trail.slice(edit.path.length - 1);
  if (!doomed) return undefined;
  parent?.drop(doomed);
  return edit;
}

function remove(root: Draft, edit: EditOf<"remove">): Edit | undefined {
  const list = root.at(edit.path);
  if (!list?.isList) return undefined;
  const doomed = edit.first ? leadingItems(list, edit.items) : edit.items.flatMap((item) => list.itemsEqualTo(item));
  const items = [...new Set(doomed)].map((item) => item.current());
  for (const item of new Set(doomed)) list.drop(item);
  if (items.length > 0) list.source = undefined;
  return items.length > 0 ? { ...edit, items } : undefined;
}

function leadingItems(list: Draft, values: unknown[]): Draft[] {
  const items = [...list.children].slice(0, values.length);
  const found = items.map((item) => item.current());
  return sameValue(found, values) ? items : [];
}

/** Takes out the containers that were made for what has gone, as far as nothing else has been added to them. */
function tidy(root: Draft, path: KeyPath, footing: PriorStructure): void {
  const trail = root.trail(path);
  for (let depth = trail.length - 1; depth > footing.depth; depth--) {
    const draft = trail[depth];
    if (!draft || typeof draft.value !== "object" || draft.children.size > 0) break;
    trail[depth - 1]?.drop(draft);
  }
  const holder = trail[footing.depth];
  if (holder) holder.footing = footing;
}
