import { call } from "../evaluate/calls.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { copyProperties, getMember, itemsOf } from "../evaluate/members.ts";
import {
  type Builtin,
  entryOf,
  type Invocation,
  List,
  Native,
  ObjectValue,
  Unknown,
  type Value,
} from "../evaluate/values.ts";
import { assign, firstArgument } from "./objects.ts";

/** TypeScript, Babel and esbuild emit these. Their real bodies handle cases that would only blur the result. */
const HELPERS: Record<string, Builtin> = {
  __awaiter: (evaluation, { args: [self, given, , body], site }) =>
    evaluation.runAsync(body, { self, args: listed(given), site }),
  __async: (evaluation, { args: [self, given, body], site }) =>
    evaluation.runAsync(body, { self, args: listed(given), site }),
  _asyncToGenerator: (_, { args: [body] }) =>
    new Native((evaluation, invocation) => evaluation.runAsync(body, invocation)),
  __importDefault: withDefault,
  __importStar: withDefault,
  __toESM: withDefault,
  _interopRequireDefault: withDefault,
  _interopRequireWildcard: withDefault,
  _interopNamespace: withDefault,
  _interopNamespaceDefault: withDefault,
  __name: firstArgument,
  __assign: assign,
  _extends: assign,
  _objectSpread: assign,
  __spreadValues: assign,
  __spreadProps: assign,
  __spreadArray: (evaluation, { args: [start, more], site }) => {
    const { items, loose } = itemsOf(evaluation, more);
    return call(evaluation, getMember(evaluation, start, "concat"), {
      self: start,
      args: [evaluation.list(items, loose)],
      site,
    });
  },
  __exportStar: (evaluation, { args: [from, to] }) => exportAll(evaluation, from, to),
  __decorate: decorate,
  __decorateClass: decorate,
  _ts_decorate: decorate,
};

/** Bundlers number a helper that several modules bring. */
export function compilerHelper(name: string): Builtin | undefined {
  return name.startsWith("_") ? entryOf(HELPERS, name.replace(/\$?\d{1,3}$/, "")) : undefined;
}

function withDefault(evaluation: Evaluation, { args: [module] }: Invocation): Value {
  if (module instanceof ObjectValue && module.slots?.has("__esModule")) return module;
  if (module instanceof Unknown) return module;
  const wrapper = Object.assign(evaluation.objectValue({ default: module }), { prototype: module });
  if (module instanceof ObjectValue)
    for (const [name, slot] of module.slots ?? []) if (name !== "default") wrapper.define(name, slot);
  return wrapper;
}

/** A function that unpacks its parameters is compiled to one that hands them on in a list. */
export function listed(given: Value): Value[] {
  return given instanceof List ? given.items : [];
}

function exportAll(evaluation: Evaluation, from: Value, to: Value): undefined {
  if (!(from instanceof ObjectValue && to instanceof ObjectValue)) return void copyProperties(evaluation, to, from);
  for (const [name, slot] of from.slots ?? []) if (name !== "default") to.define(name, slot);
}

function decorate(evaluation: Evaluation, { args: [decorators, target, key], site }: Invocation): Value {
  const descriptor = evaluation.objectValue({ value: key === undefined ? target : getMember(evaluation, target, key) });
  for (const decorator of itemsOf(evaluation, decorators).items) {
    const isHandled =
      decorator instanceof Unknown &&
      evaluation.observer.decorated(decorator.name ?? "", decorator.args ?? [], key, site);
    if (!isHandled) call(evaluation, decorator, { self: undefined, args: [target, key, descriptor], site });
  }
  return target;
}
