import { availableParallelism } from "node:os";

/** One more than the cores, since a test spends part of its time waiting. Projects that run together must agree on it. */
export const MAX_WORKERS = availableParallelism() + 1;
