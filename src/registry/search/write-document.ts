import { eq, sql } from "drizzle-orm";
import type { DrizzleD1Database } from "drizzle-orm/d1";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Statement } from "../db/batch.ts";
import { records } from "../db/schema.ts";
import type { SearchDocument } from "./document.ts";
import { STATIC_RANK_STEP } from "./static-rank.ts";

/** The FTS5 table, as far as writing it goes. A migration creates it. */
const search = sqliteTable("search", { rowid: integer(), tags: text(), names: text(), words: text() });

/** Replaces a record's entry in the index. With no document, or if the record is not listed, it only removes it. */
export function writeDocument(db: DrizzleD1Database, id: string, document?: SearchDocument): Statement[] {
  const isRecord = eq(records.id, id);
  const removal = [
    db.delete(search).where(sql`rowid = (select search_key from records where ${isRecord})`),
    db.update(records).set({ searchKey: null, searchHash: null }).where(sql`${isRecord} and search_key is not null`),
  ];
  if (!document) return removal;
  const { staticRank, tags, names, words, hash } = document;
  const isListed = sql`${isRecord} and visibility = 'listed'`;
  const searchKey = sql`cast(${staticRank * STATIC_RANK_STEP} as integer) + seq`;
  return [
    ...removal,
    db.update(records).set({ searchKey, searchHash: hash }).where(isListed),
    db.insert(search).select(sql`select search_key, ${tags}, ${names}, ${words} from records where ${isListed}`),
  ];
}
