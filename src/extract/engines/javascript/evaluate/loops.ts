import { isNode } from "../syntax/nodes.ts";
import type { Evaluation } from "./evaluation.ts";
import { BREAKS, CONTINUES, type Exits, GOES_ON, LEAVES_LABEL, RETURNS } from "./exits.ts";
import { entriesOf, itemsOf } from "./members.ts";
import { Scope } from "./scope.ts";
import type { Of } from "./statements.ts";
import { bind } from "./targets.ts";
import { Choice, ObjectValue, optionsOf, truthOf, type Value } from "./values.ts";

const MOST_TURNS = 3000;
/** How many turns a loop that has no end of its own is given after it may have been left. */
const MOST_UNCERTAIN_ITERATIONS = 2;
const MOST_COUNTED_TURNS = 16;
const LEAVES = RETURNS | BREAKS | LEAVES_LABEL;
const REPEATS = GOES_ON | CONTINUES | LEAVES_LABEL;

export function runLoop(evaluation: Evaluation, node: Of<"loop">, scope: Scope): Exits {
  let exits: Exits = 0;
  let turnsInDoubt = 0;
  const mostTurns = evaluation.tracer ? turnsWorthTracing(node) : MOST_TURNS;
  for (let turn = 0; ; turn++) {
    const truth = turn === 0 && !node.testsFirst ? true : truthOf(evaluation.evaluate(node.test, scope));
    if (truth === false) break;
    if (truth === undefined || turn > mostTurns || turnsInDoubt > MOST_UNCERTAIN_ITERATIONS) {
      // One turn stands for all that remain. Updating first makes the counter unknown.
      exits |= evaluation.maybe(() => {
        evaluation.evaluate(node.update, scope);
        return evaluation.runBlock(node.body, scope);
      });
      break;
    }
    const ways = runTurn(evaluation, Boolean(exits & LEAVES), () => evaluation.runBlock(node.body, scope));
    exits |= ways;
    if (!(ways & REPEATS)) return afterLoop(exits, false);
    if (exits & LEAVES && node.update === undefined) turnsInDoubt++;
    evaluation.evaluate(node.update, scope);
  }
  return afterLoop(exits, true);
}

/** A retry does what the first try did, and a long count that goes through no list only works on numbers. */
function turnsWorthTracing({ test }: Of<"loop">): number {
  if (!isNode(test) || test.kind !== "binary" || !isNode(test.left) || test.left.kind !== "name") return MOST_TURNS;
  if (/attempt|retr|tries/i.test(test.left.name)) return 0;
  return isNode(test.right) && test.right.kind === "member" && test.right.key === "length"
    ? MOST_TURNS
    : MOST_COUNTED_TURNS;
}

export function runEach(evaluation: Evaluation, node: Of<"each">, outer: Scope): Exits {
  const over = evaluation.evaluate(node.over, outer);
  evaluation.noteVisit(over);
  const { items, loose } = node.keys ? keysOf(evaluation, over) : itemsOf(evaluation, over);
  let exits: Exits = 0;
  for (const item of items) {
    for (const option of separate(item)) {
      const inDoubt = loose || option !== item;
      const ways = runTurn(evaluation, inDoubt || Boolean(exits & LEAVES), () => {
        const scope = new Scope(outer, outer.frame, evaluation.now());
        bind(evaluation, node.target, option, scope, node.declares ? scope : undefined);
        return evaluation.runBlock(node.body, scope);
      });
      exits |= ways;
      if (!inDoubt && ways !== 0 && !(ways & REPEATS)) return afterLoop(exits, false);
    }
  }
  return afterLoop(exits, true);
}

/** The objects that an item may be, one at a time, so that the name of one never meets the description of another. */
export function separate(item: Value): readonly Value[] {
  const several = item instanceof Choice && item.options.some((option) => option instanceof ObjectValue);
  return several ? optionsOf(item) : [item];
}

/** A `continue` that may have been taken casts doubt on the rest of its turn only. */
function runTurn(evaluation: Evaluation, inDoubt: boolean, run: () => Exits): Exits {
  const { branchedAt, doubtedAt } = evaluation;
  const ways = evaluation.maybeIf(inDoubt, run);
  evaluation.branchedAt = branchedAt;
  evaluation.doubtedAt = doubtedAt;
  return ways;
}

function afterLoop(exits: Exits, mayFinish: boolean): Exits {
  return (exits & (RETURNS | LEAVES_LABEL)) | (mayFinish || exits & BREAKS ? GOES_ON : 0);
}

function keysOf(evaluation: Evaluation, value: Value): { items: Value[]; loose: boolean } {
  const { pairs, loose } = entriesOf(evaluation, value);
  return { items: pairs.map(([key]) => key), loose };
}
