import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Each takes half a minute or so. Started last, one would run alone while the other cores idle. */
const LONG = /(?:scripts\/deploy|web\/browser|faults\/crawl|registry\/start|eval\/eval)\.test\.ts$/;

/** In a clean clone Vitest knows no durations, and goes by the size of a file. */
export class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification) => Number(LONG.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}
