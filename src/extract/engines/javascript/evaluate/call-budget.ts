import { CallAborted, type Evaluation } from "./evaluation.ts";
import {
  type Closure,
  Computed,
  holdsTool,
  type Invocation,
  isPrimitive,
  List,
  ObjectValue,
  optionsOf,
  type Slot,
  Unknown,
  type Value,
} from "./values.ts";

const DEEPEST_CALL = 150;
const DEEPEST_RECURSION = 12;
/** So many unknown conditions are met only by code that is working on unknown input, such as a parser. */
const DEEP_UNKNOWN_CONDITIONS = 10;

/** Steps that may pass without anything being learnt about tools: in one call, and in all calls of one function. */
const STEP_LIMITS = {
  unknownInputInBundle: { call: 6000, calls: 3000 },
  unknownInput: { call: 30_000, calls: 15_000 },
  bundle: { call: 40_000, calls: 150_000 },
  other: { call: 300_000, calls: 400_000 },
};
/** Patience with new calls halves each time that so many steps pass without news, down to a floor. */
const HALF_LIFE = 100_000;
const SMALLEST_STEP_LIMIT = 500;
/** The most that a call counts against its caller's patience, so that the culprit is given up on and not its caller. */
const COSTLIEST_CALL = 150;
/** A server is often built once for each transport. A call that cost this much is not made again in the same way. */
const CHEAPEST_REMEMBERED_CALL = 100_000;

/** Makes a call, unless it proves a waste of steps. Its result is then unknown, which no list can hide. */
export function withStepLimit(
  evaluation: Evaluation,
  callee: Closure,
  invocation: Invocation,
  run: () => Value,
): Value {
  const earlier = evaluation.costlyCalls.get(callee);
  if (earlier && isSameCall(earlier.invocation, invocation)) return earlier.result;
  const stepLimit = stepLimitsFor(evaluation, callee, invocation);
  const wasted = evaluation.waste.get(callee.node) ?? 0;
  const matters =
    evaluation.observer.matters(callee) || (!evaluation.isShortOfSteps && invocation.args.some(holdsTool));
  if ((wasted > stepLimit.calls && !matters) || isTooDeep(evaluation, callee)) return new Unknown();
  const { steps, progress, deadline } = evaluation;
  evaluation.deadline = matters ? Infinity : steps + stepLimit.call;
  try {
    const result = run();
    const isCostly = evaluation.steps - steps > CHEAPEST_REMEMBERED_CALL && evaluation.progress > progress;
    if (isCostly) evaluation.costlyCalls.set(callee, { invocation, result });
    return result;
  } catch (error) {
    if (error instanceof CallAborted) return new Unknown();
    throw error;
  } finally {
    const cost = evaluation.steps - steps;
    const wasUseful = evaluation.progress > progress;
    const excess = Math.max(cost - COSTLIEST_CALL, 0);
    evaluation.deadline = wasUseful ? Infinity : deadline + excess;
    if (wasUseful) evaluation.waste.delete(callee.node);
    else if (excess > 0)
      evaluation.waste.set(callee.node, Math.max(wasted + excess, evaluation.waste.get(callee.node) ?? 0));
  }
}

function stepLimitsFor(
  evaluation: Evaluation,
  callee: Closure,
  invocation: Invocation,
): { call: number; calls: number } {
  const { isBundle } = callee.scope.frame.source;
  const { args } = invocation;
  const isBlind = args.some(isInput) && (isUninformed(invocation) || (isBundle && isInput(args[0])));
  const unknownInput = isBundle ? STEP_LIMITS.unknownInputInBundle : STEP_LIMITS.unknownInput;
  const knownInput = isBundle ? STEP_LIMITS.bundle : STEP_LIMITS.other;
  const stepLimit = isBlind || evaluation.doubt >= DEEP_UNKNOWN_CONDITIONS ? unknownInput : knownInput;
  const halvings =
    Math.floor((evaluation.steps - evaluation.advancedAt) / HALF_LIFE) + (evaluation.isShortOfSteps ? 2 : 0);
  if (halvings === 0) return stepLimit;
  // Code that is given known data may be about to make the tools, so it keeps far more.
  const floor = stepLimit === unknownInput ? SMALLEST_STEP_LIMIT : stepLimit.call / 8;
  return {
    call: Math.max(stepLimit.call / 2 ** halvings, floor),
    calls: Math.max(stepLimit.calls / 2 ** halvings, floor),
  };
}

/** Recursion over known data is followed. Recursion under an unknown condition would never end. */
function isTooDeep({ stack, doubt }: Evaluation, callee: Closure): boolean {
  let depth = 0;
  for (const active of stack) {
    if (active.callee.node !== callee.node) continue;
    if (active.doubt >= doubt) depth++;
    else depth += isUninformed(active.invocation) ? DEEPEST_RECURSION : DEEPEST_RECURSION / 3;
  }
  return depth >= DEEPEST_RECURSION || stack.length >= DEEPEST_CALL;
}

function isUninformed({ args }: Invocation): boolean {
  const isUnknown = (value: Value): boolean => optionsOf(value).some((option) => option instanceof Unknown);
  return args.every((argument) => isUnknown(argument) || (isPrimitive(argument) && typeof argument !== "string"));
}

/** A schema is an unknown too, but one that says all that is needed. */
function isInput(value: Value): boolean {
  return optionsOf(value).some((option) => option instanceof Unknown && !option.origin?.startsWith("zod"));
}

function isSameCall(earlier: Invocation, later: Invocation): boolean {
  // An argument that can be changed may be what the call fills, so only plain settings count as the same.
  const isSameSetting = (one: Slot, other: Slot): boolean =>
    one instanceof Unknown ? other instanceof Unknown : one === other && !(one instanceof Computed);
  const isSame = (one: Value, other: Value): boolean => {
    if (!(one instanceof ObjectValue && other instanceof ObjectValue) || one instanceof List)
      return isSameSetting(one, other) && !(one instanceof List);
    const slots = [...(one.slots ?? [])];
    return (
      slots.length > 0 &&
      slots.length === other.slots?.size &&
      slots.every(([key, slot]) => isSameSetting(slot, other.slots?.get(key)))
    );
  };
  return (
    earlier.self === later.self &&
    earlier.args.length === later.args.length &&
    earlier.args.every((one, index) => isSame(one, later.args[index]))
  );
}
