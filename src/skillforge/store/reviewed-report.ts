import { join } from "node:path";
import { REAL_DISK } from "../../clients/machine.ts";
import { decodeText } from "../../model/decode-text.ts";
import { tryParseJson } from "../../model/json.ts";
import { Report } from "../../model/report.ts";

/** Beside a manifest: the whole report that was reviewed, from which the rules are made. */
export const REPORT = "report.json";

/** Undefined for what the first release stored, which kept no report. */
export function reviewedReport(folder: string): Report | undefined {
  const bytes = REAL_DISK.read(join(folder, REPORT));
  return bytes && Report.safeParse(tryParseJson(decodeText(bytes))).data;
}
