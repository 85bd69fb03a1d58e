import * as z from "zod/mini";
import { Category } from "../../src/model/scales.ts";
import type { Measurement } from "../run-parts.ts";
import { type Answer, answerFor, classificationFigures, describeMisses, UNSEEN_BARS } from "./classification.ts";
import { treeAt } from "./clones.ts";
import { inspect } from "./inspect.ts";
import { measureEach, readData, type Setup } from "./part.ts";

/** Each tool's label, and then its second where reasonable people would differ. */
const Server = z.object({ repo: z.string(), commit: z.string(), labels: z.record(z.string(), z.array(Category)) });
type Server = z.infer<typeof Server>;

/** Classifies labelled tools as they are read from their own repositories. */
export async function measureCategories(setup: Setup): Promise<Measurement> {
  const servers = z.array(Server).parse(readData(setup.labels, "first-try-tools.json"));
  const byRepo = new Map(servers.map((server) => [server.repo, server]));
  const { rows, notRun } = await measureEach(byRepo, (server) => answersFor(server, setup));
  const answers = rows.flat();
  return { figures: classificationFigures(answers, UNSEEN_BARS), misses: answers.flatMap(describeMisses), notRun };
}

async function answersFor({ repo, commit, labels }: Server, setup: Setup): Promise<Answer[]> {
  const result = await inspect(treeAt(repo, commit, setup), setup.scratch);
  return Object.entries(labels).map(([name, accepted]) => answerFor(repo, name, accepted, result?.report));
}
