import type { Content } from "../model/content.ts";
import { type Evidence, hasEverChecked, type NotChecked } from "../model/evidence.ts";
import { ScanFailure } from "../model/failure.ts";
import type { Target } from "../model/identifier.ts";
import { EVIDENCE_FORMAT, EXTRACTOR_VERSION } from "../model/versions.ts";
import { AnswerCache } from "../sources/json-requests.ts";
import type { Upstream, UpstreamName } from "../sources/upstreams.ts";
import type { Absent, ScanContext, Scanned } from "./outcome.ts";
import { installedVersion, sourceOf, wrappedDependencies } from "./packages/resolve-dependency.ts";
import { IN_WORKSPACE } from "./repository/workspace.ts";

export type Findings = Pick<Evidence, "version" | "digest" | "content" | "origin" | "earlier">;

/** One scan in progress: what it is about, and which of its checks did not run. */
export class ScanJob {
  readonly target: Target;
  readonly context: ScanContext;
  readonly cache: AnswerCache;
  readonly #notChecked = new Map<string, string>();
  #scannedAt: string;
  readonly #failed = new Set<string>();

  constructor(target: Target, context: ScanContext) {
    this.target = target;
    this.context = context;
    this.cache = new AnswerCache(context.known?.origin.answers);
    this.#scannedAt = context.now;
  }

  /** Whether a lookup has failed for a reason that may pass. */
  get interrupted(): boolean {
    return this.#failed.size > 0;
  }

  /** What an earlier scan read of these very bytes, unless reading them today could give something else. */
  async knownContent(digest: string): Promise<Content | undefined> {
    const { known, upstreams } = this.context;
    if (known?.digest !== digest || known.extractorVersion !== EXTRACTOR_VERSION) return undefined;
    if (known.content.surface.gaps?.some(({ upstreamOff }) => upstreamOff && upstreamOff in upstreams))
      return undefined;
    // A sibling package changes without a commit in the scanned folder.
    if (known.content.surface.readFrom?.some(({ version }) => version === IN_WORKSPACE)) return undefined;
    // A wrapper gains tools without a release of its own, when the dependency that holds them has one.
    for (const { dependency, version } of wrappedDependencies(known.content)) {
      const today = await this.attempt("wrapped dependency", sourceOf(dependency), (registry) =>
        installedVersion(registry, dependency),
      );
      if (today !== undefined && today !== version) return undefined;
    }
    this.#scannedAt = known.scannedAt;
    return known.content;
  }

  /** Runs a lookup that the scan can do without. If its upstream is off or fails, notes that and gives undefined. */
  async attempt<Value>(
    check: string,
    name: UpstreamName,
    ask: (upstream: Upstream) => Promise<Value>,
  ): Promise<Value | undefined> {
    const upstream = this.context.upstreams[name];
    try {
      if (upstream) return await ask(upstream);
      this.skip(check, `the ${name} upstream is off`);
    } catch (error) {
      if (!(error instanceof ScanFailure)) throw error;
      if (error.code !== "too-large") this.#failed.add(check);
      this.skip(check, error.message.replace(/^(?:The|A) /, (word) => word.toLowerCase()).replace(/\.$/, ""));
    }
    return undefined;
  }

  /** Notes a check that did not run, or not in full. The first reason stands. */
  skip(check: string, reason: string): void {
    if (!this.#notChecked.has(check)) this.#notChecked.set(check, reason);
  }

  conclude({ origin, ...findings }: Findings, current: boolean): Scanned {
    // Lookups finish in any order, and the same facts must give the same evidence.
    const notChecked = [...this.#notChecked.keys()].sort().map((check) => this.#gap(check));
    const answers = Object.keys(this.cache.kept).length > 0 ? this.cache.kept : undefined;
    const evidence: Evidence = {
      format: EVIDENCE_FORMAT,
      id: this.target.id,
      extractorVersion: EXTRACTOR_VERSION,
      scannedAt: this.#scannedAt,
      ...findings,
      origin: { ...origin, answers },
      notChecked,
    };
    return { status: "scanned", evidence, current, interrupted: this.interrupted };
  }

  #gap(check: string): NotChecked {
    const { known } = this.context;
    const gap = { check, reason: this.#notChecked.get(check) ?? "" };
    return this.#failed.has(check) && known && hasEverChecked(known, check) ? { ...gap, kept: true } : gap;
  }
}

export function absent(reason: Absent["reason"], message: string, members?: string[]): Absent {
  return { status: "absent", reason, message, members };
}

export function upstreamOff(name: UpstreamName): Absent {
  return absent("upstream-off", `Not checked: the ${name} upstream is off.`);
}
