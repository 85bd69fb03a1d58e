import { type Gap, type GapKind, gapAbout } from "../../../../model/gap.ts";
import type { SourceLocation } from "../../../../model/tool.ts";
import type { Unknown } from "../../../engines/javascript/evaluate/values.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { isSetting } from "./names.ts";
import type { Occurrence } from "./tool-recorder.ts";

export function placeOf({ source, at }: Site): SourceLocation {
  return source.locate(at);
}

export function gapAt(kind: GapKind, site: Site | undefined, subject?: string): Gap {
  return { kind, location: site && placeOf(site), subject };
}

export function unresolvedName({ value, site }: Occurrence<Unknown | undefined>): Gap {
  return isSetting(value) ? gapAt("name-from-setting", site) : gapAt("unresolved-name", site, value?.origin);
}

/** One gap for all the tools that it holds of, or none. */
export function gapAboutAll(kind: GapKind, tools: { name: string; site: Site | undefined }[]): Gap[] {
  return gapAbout(
    kind,
    tools.map(({ name, site }) => ({ name, location: site && placeOf(site) })),
  );
}
