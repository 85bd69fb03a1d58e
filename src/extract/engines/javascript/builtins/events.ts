import { call } from "../evaluate/calls.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { Closure, type Invocation, type Unknown } from "../evaluate/values.ts";

const LISTENS = /^(?:on|once|(?:add|prepend)Listener)$/;
const EMITTERS = /^(?:events|eventemitter\d|mitt|emittery)$/;
const MOST_LISTENERS = 4;

/** Remembers who listens to one of the program's own events, or to its requests. Emitters are not told apart. */
export function noteListener(
  { listeners }: Evaluation,
  { origin = "", name = "", parent }: Unknown,
  { args }: Invocation,
): void {
  const intercepts = name === "use" && parent?.parent?.name === "interceptors";
  if (!intercepts && !(LISTENS.test(name) && EMITTERS.test(origin))) return;
  const [event, listener] = intercepts ? [`${origin} ${parent.name}`, args[0]] : args;
  if (typeof event !== "string" || !(listener instanceof Closure)) return;
  const others = listeners.get(event)?.filter(({ node }) => node !== listener.node) ?? [];
  listeners.set(event, [...others, listener].slice(-MOST_LISTENERS));
}

/** Calls those who listen to an event that is emitted. False if the call is no such thing, or nobody is known to listen. */
export function emit(evaluation: Evaluation, { origin = "", name }: Unknown, invocation: Invocation): boolean {
  const [event, ...args] = invocation.args;
  const listeners =
    name === "emit" && typeof event === "string" && EMITTERS.test(origin) ? evaluation.listeners.get(event) : undefined;
  for (const listener of listeners ?? []) evaluation.maybe(() => call(evaluation, listener, { ...invocation, args }));
  return listeners !== undefined;
}
