/** Raise when any rule can give a different answer: stored evidence is then judged again, without refetching. */
export const RULES_VERSION = "3";

/** Raise when the same bytes can give different evidence: records are then read again. */
export const EXTRACTOR_VERSION = "3";

/** The shape of stored evidence. Every earlier format must keep opening. */
export const EVIDENCE_FORMAT = 1;

export const PRODUCT_VERSION = "0.1.0";

export const USER_AGENT = `policylayer-registry/${PRODUCT_VERSION}`;
