import * as z from "zod/mini";
import { stateFile } from "../state/state-file.ts";
import type { Concern, Item } from "./item.ts";
import { dependsOnEntry, hasSameContent, hasSameEntry, hasSameId, Subject, subjectOf } from "./subject.ts";

/** A concern as it stood when someone reviewed it. */
export const Acceptance = z.object({
  rule: z.string(),
  detail: z.optional(z.string()),
  tools: z.optional(z.array(z.string())),
  reason: z.optional(z.string()),
});
export type Acceptance = z.infer<typeof Acceptance>;

const Review = z.object({
  file: z.string(),
  key: z.string(),
  ...Subject.shape,
  acceptedAt: z.string(),
  accepted: z.array(Acceptance),
});
type Review = z.infer<typeof Review>;

const reviews = stateFile("accepted-signals.json", z.object({ reviews: z.array(Review) }), { reviews: [] });

/** Marks the concerns that the user has accepted, on records that have not changed since. */
export function applyReviews(items: Item[]): void {
  const stored = items.some(({ concerns }) => concerns.length > 0) ? reviews.read().reviews : [];
  const byFile = new Map(stored.map((review) => [review.file + review.key, review]));
  for (const item of items) {
    const review = byFile.get(item.file + keyOf(item));
    for (const concern of item.concerns) {
      const match = review && acceptanceIn(review, item, concern);
      if (match) concern.accepted = { by: "user", reason: match.reason };
    }
  }
}

/** `item.concerns` holds all that it has now. What was accepted earlier stays so, as far as it still holds. */
export async function saveReview(item: Item, chosen: Concern[], reason: string): Promise<void> {
  await reviews.update((data) => {
    const earlier = data.reviews.find((review) => isOf(review, item));
    const isWhole = earlier && isOfSameRecord(earlier, item) && hasSameEntry(earlier, item);
    const kept = isWhole
      ? earlier.accepted
      : item.concerns.flatMap((concern) => (earlier && acceptanceIn(earlier, item, concern)) ?? []);
    const accepted = [
      ...kept.filter(({ rule }) => !chosen.some((concern) => concern.rule === rule)),
      ...chosen.map((concern) => acceptanceOf(concern, reason)),
    ];
    const review = {
      file: item.file,
      key: keyOf(item),
      ...subjectOf(item),
      acceptedAt: new Date().toISOString(),
      accepted,
    };
    return { reviews: [...data.reviews.filter((other) => !isOf(other, item)), review] };
  });
}

/** Resolves to how many of the items had a review. */
export async function forgetReviews(items: Item[]): Promise<number> {
  const isForgotten = (review: Review): boolean => items.some((item) => isOf(review, item));
  const count = reviews.read().reviews.filter(isForgotten).length;
  if (count > 0) await reviews.update((data) => ({ reviews: data.reviews.filter((review) => !isForgotten(review)) }));
  return count;
}

/** Missing rules are accepted tool by tool. Why something is unknown may be worded differently from run to run. */
export function acceptanceOf({ rule, kind, detail, tools }: Concern, reason: string | undefined): Acceptance {
  if (tools) return { rule, tools: tools.toSorted(), reason };
  return kind === "unknown" ? { rule, reason } : { rule, detail, reason };
}

export function covers(acceptance: Acceptance, concern: Concern): boolean {
  if (acceptance.rule !== concern.rule) return false;
  const tools = new Set(acceptance.tools);
  return (
    concern.tools?.every((tool) => tools.has(tool)) ??
    (concern.kind === "unknown" || acceptance.detail === concern.detail)
  );
}

/** Nobody accepts these in passing: they take `accept`, and a reason. */
export function needsReason({ kind, rule }: Concern): boolean {
  return kind === "alarm" || rule === "config.inline-secret";
}

function acceptanceIn(review: Review, item: Item, concern: Concern): Acceptance | undefined {
  if (!isOfSameRecord(review, item) || (dependsOnEntry(concern, item) && !hasSameEntry(review, item))) return undefined;
  return review.accepted.find((acceptance) => covers(acceptance, concern));
}

function isOfSameRecord(review: Review, item: Item): boolean {
  return hasSameId(review, item) && hasSameContent(review, item);
}

function isOf(review: Review, item: Item): boolean {
  return review.file === item.file && review.key === keyOf(item);
}

function keyOf({ server }: Item): string {
  return JSON.stringify(server?.path ?? []);
}
