// The names that a reviewer or an owner looks after, served or not.
import { z } from 'zod';
import { blockedVersionsOf, newestVersionsOf, overseenNames, remotesOf, unseenRemotesOf } from '../../db/oversight.js';
import { reachOf } from '../../domain/access/access.js';
import { type Caller, requireRole } from '../../domain/access/caller.js';
import { decodeCursor, pageOf, pageSize } from '../../domain/cursor.js';
import { nameDigest } from '../../domain/trust/preconditions.js';
import { healthOfName } from '../../domain/trust/review.js';
import type { operations, Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';

export async function listNames(
  { database: { db }, policy }: Registry,
  caller: Caller,
  query: NonNullable<operations['listNames']['parameters']['query']>,
): Promise<Schemas['NamePage']> {
  requireRole(caller, 'overseer');
  const size = pageSize(query.limit);
  const [after, checksAdvisories] = [decodeCursor(query.cursor, z.string()), !!policy.advisoryIntervalSeconds];
  const filter = { ...query, reach: reachOf(caller), after, checksAdvisories, limit: size + 1 };
  const { items, metadata } = pageOf(await overseenNames(db, filter), size, ({ name }) => name);
  const listed = items.map(({ name }) => name);
  const [newestVersions, failing] = [await newestVersionsOf(db, listed), await remotesOf(db, listed, 'failing')];
  const blockedVersions = await blockedVersionsOf(db, listed);
  const unchecked = query.unchecked ? await remotesOf(db, listed, 'unchecked') : undefined;
  const unseen = await unseenRemotesOf(db, listed);
  const names = items.map((state) => {
    const newest = newestVersions.find(({ name }) => name === state.name);
    const blocked = blockedVersions.find(({ name }) => name === state.name);
    const own = (remotes: typeof failing): Schemas['NameState']['failingRemotes'] =>
      remotes
        .filter(({ name }) => name === state.name)
        .map(({ url, reason }) => ({ url, reason: reason ?? undefined }));
    return {
      name: state.name,
      latestVersion: state.latestVersion ?? undefined,
      versions: newest?.versionCount,
      waiting: newest?.waiting,
      newest: newest && {
        version: newest.version,
        trust: newest.trust,
        status: newest.status,
        edit: newest.edit ?? undefined,
        reason: newest.trustReason ?? undefined,
      },
      blocked: blocked?.block ? { version: blocked.version, block: blocked.block } : undefined,
      failingRemotes: own(failing),
      uncheckedRemotes: unchecked && own(unchecked),
      unseenRemotes: unseen.filter(({ name }) => name === state.name).map(({ url, status }) => ({ url, status })),
      upstream: state.upstream ?? undefined,
      contact: state.contact ?? undefined,
      access: state.access,
      hold: state.hold ?? undefined,
      health: healthOfName(state),
      holds: state.holds,
      drift: state.drift,
      advisories: (checksAdvisories && state.advisories) || undefined,
      digest: nameDigest(state),
    };
  });
  return { names, metadata };
}
