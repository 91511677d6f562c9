// The change feed. Each version's `updatedAt` is the clock of the event that last changed it, so reading versions in
// that order is reading the log with all but the last change of each left out. No cursor can be too old for that.
import { z } from 'zod';
import { entriesChangedAfter } from '../../db/entries.js';
import { hasEventAt, readPosition } from '../../db/events.js';
import { versionOfRules } from '../../db/rules.js';
import { reachOf, rightsOf } from '../../domain/access/access.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { discloseToMirror } from '../../domain/access/disclosure.js';
import { decodeCursor, encodeCursor, pageSize } from '../../domain/cursor.js';
import { digestOf } from '../../domain/digest.js';
import { RegistryError } from '../../domain/errors.js';
import type { operations, Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';

const LONGEST_WAIT_SECONDS = 30;

type FeedQuery = NonNullable<operations['listChanges']['parameters']['query']>;

const feedCursor = z.object({
  view: z.string(),
  after: z.tuple([z.int(), z.string(), z.string()]),
  rules: z.string().optional(),
});

const rulesIn = (cursor: string | undefined): string | undefined => decodeCursor(cursor, feedCursor)?.rules;

async function readChanges(
  { database: { db }, policy, head }: Registry,
  caller: Caller,
  query: FeedQuery,
): Promise<Schemas['ChangePage']> {
  requireRole(caller, 'reader');
  const view = digestOf([head.databaseId, rightsOf(caller), policy.gatewayUrl ?? null]).slice(0, 16);
  const { after, ...cursor } = decodeCursor(query.cursor, feedCursor) ?? {
    view,
    after: [query.from === 'now' ? (await readPosition(db)).clock : 0, '', ''],
  };
  // A database that went back in time has lost the event at which the cursor stands.
  if (cursor.view !== view || (after[0] > 0 && !(await hasEventAt(db, after[0])))) {
    throw new RegistryError(
      'cursor_expired',
      'The database was restored, or your rights have changed: start again without a cursor',
    );
  }

  const entries = await entriesChangedAfter(db, after, reachOf(caller), pageSize(query.limit ?? 100));
  const last = entries.at(-1);
  const changes = entries.flatMap((entry): Schemas['FeedItem'] | [] => {
    const shown = discloseToMirror(entry, caller, policy);
    if (!shown) return [];
    const type = shown.status === 'deleted' ? 'remove' : 'upsert';
    return { type, name: entry.name, version: entry.version, at: new Date(entry.updatedAt).toISOString() };
  });
  const position = last ? [last.updatedAt, last.name, last.version] : after;
  const nextCursor = encodeCursor({ view, after: position, rules: await versionOfRules(db) });
  return { changes, metadata: { count: changes.length, nextCursor } };
}

/** `identify` is asked again after each wait, because a key can be deleted during one. */
export async function listChanges(
  registry: Registry,
  identify: () => Promise<Caller>,
  query: FeedQuery,
  signal: AbortSignal,
): Promise<Schemas['ChangePage']> {
  const deadline = Date.now() + Math.min(query.wait ?? 0, LONGEST_WAIT_SECONDS) * 1000;
  for (let { cursor } = query; ; ) {
    const { seq } = registry.head;
    const page = await readChanges(registry, await identify(), { ...query, cursor });
    // A change of the call rules ends the wait too, so that a caller's own gateway hears of it.
    const haveRulesChanged = cursor !== undefined && rulesIn(cursor) !== rulesIn(page.metadata.nextCursor);
    cursor = page.metadata.nextCursor;
    if (page.changes.length > 0 || haveRulesChanged || Date.now() >= deadline || signal.aborted) return page;
    await registry.head.movedFrom(seq, deadline - Date.now(), signal);
    if (signal.aborted) return page;
  }
}
