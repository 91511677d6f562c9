// Places and lifts blocks on packages. A block is stored first and then swept through the names, which a job resumes.

import { readClock } from '../../db/clock.js';
import type { Db } from '../../db/database.js';
import type { VersionKey } from '../../db/entries.js';
import { appendEvents } from '../../db/events.js';
import {
  allBlocks,
  deleteBlock,
  insertBlock,
  lockBlocks,
  markEnforced,
  namesUnderLiftedBlocks,
  replaceBlock,
  unenforcedBlocks,
  versionsMentioning,
} from '../../db/package-blocks.js';
import { actorOf, type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import { nameAndRelease } from '../../domain/catalogue/packages.js';
import { RegistryError } from '../../domain/errors.js';
import { isEarlierBlock, reread } from '../../domain/trust/earlier-blocks.js';
import { type BlockChange, newBlock, usesOf } from '../../domain/trust/package-blocks.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { yieldToRequests } from '../workload.js';
import { changeEachName } from '../write.js';

type Block = Schemas['PackageBlock'];
type Result = Schemas['PackageBlockResult'];

type Adoption = 'imported' | 'unchanged' | RegistryError;

const PAGE = 50;
const MOST_BLOCKS = 2000;

const tooManyBlocks = (): RegistryError =>
  new RegistryError('bad_request', 'There can be at most 2,000 package blocks');

export async function listPackageBlocks({ database }: Registry, caller: Caller): Promise<Block[]> {
  requireRole(caller, 'reviewer');
  return allBlocks(database.db);
}

function requireBlock(blocks: Block[], id: string): Block {
  const block = blocks.find((one) => one.id === id);
  if (!block) throw new RegistryError('not_found', 'No package block has that id');
  return block;
}

const inOrder = (releases: Set<string>): string[] =>
  [...releases].sort(new Intl.Collator('en', { numeric: true }).compare);

/** `users` are all the names that use the package, and `names` those that the block covers. */
async function findUses(db: Db, block: Block): Promise<Required<Omit<Result, 'block'>> & { users: string[] }> {
  const word =
    nameAndRelease(block)
      .name.toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.at(-1) ?? '';
  const names = new Set<string>();
  const users = new Set<string>();
  const covered = new Set<string>();
  const others = new Set<string>();
  for (let after: VersionKey | undefined; ; ) {
    const rows = await versionsMentioning(db, word, after, PAGE);
    for (const { name, outline } of rows) {
      for (const { release = 'unspecified', isCovered } of usesOf(block, outline)) {
        (isCovered ? covered : others).add(release);
        users.add(name);
        if (isCovered) names.add(name);
      }
    }
    const last = rows.at(-1);
    if (!last || rows.length < PAGE) break;
    after = [last.name, last.version];
  }
  return { names: [...names], users: [...users], releases: { covered: inOrder(covered), others: inOrder(others) } };
}

export async function getPackageBlock({ database: { db } }: Registry, caller: Caller, id: string): Promise<Result> {
  requireRole(caller, 'reviewer');
  const block = requireBlock(await allBlocks(db), id);
  const { names, releases } = await findUses(db, block);
  return { block, names, releases };
}

async function sweep(registry: Registry, block: Block, blockChange?: BlockChange): Promise<Result> {
  const { db } = registry.database;
  const { names, users, releases } = await findUses(db, block);
  // A misread block may have withheld versions that it does not cover.
  await changeEachName(registry, block.misread ? users : names, undefined, { blockChange });
  await markEnforced(db, block);
  return { block, names, releases };
}

async function release(registry: Registry, blockChange?: BlockChange): Promise<string[]> {
  const names = await namesUnderLiftedBlocks(registry.database.db);
  await changeEachName(registry, names, undefined, { blockChange });
  return names;
}

async function rereadEarlierBlocks({ database }: Registry): Promise<void> {
  if (!(await allBlocks(database.db)).some(isEarlierBlock)) return;
  await database.transaction(async (tx) => {
    for (const before of (await lockBlocks(tx)).filter(isEarlierBlock)) {
      await replaceBlock(tx, reread(before, (await findUses(tx, before)).releases.others));
      await yieldToRequests();
    }
  });
}

/** Finishes what a replica that stopped has left half done, and enforces what an earlier Lookout misread. */
export async function resumeBlocks(registry: Registry): Promise<void> {
  await rereadEarlierBlocks(registry);
  for (const block of await unenforcedBlocks(registry.database.db)) await sweep(registry, block);
  await release(registry);
}

export async function blockPackage(
  registry: Registry,
  caller: Caller,
  request: Schemas['PackageBlockRequest'],
): Promise<Result> {
  requireWriter(caller, 'reviewer');
  const block = await registry.database.transaction(async (tx) => {
    const [blocks, wanted] = [await lockBlocks(tx), newBlock(request, caller, await readClock(tx))];
    const present = blocks.find(({ id }) => id === wanted.id);
    const isSound = present && !present.misread && !isEarlierBlock(present);
    if (isSound && (wanted.reason ?? present.reason) === present.reason) return present;
    if (!present && blocks.length >= MOST_BLOCKS) throw tooManyBlocks();
    // Placing a misread block again confirms how it is read now.
    if (present) await deleteBlock(tx, present.id);
    const after = {
      ...(isSound ? present : wanted),
      by: wanted.by,
      at: wanted.at,
      reason: wanted.reason ?? present?.reason,
    };
    await insertBlock(tx, after);
    await appendEvents(tx, [{ type: 'package_block', actor: actorOf(caller), before: present ?? null, after }]);
    return after;
  });
  return sweep(registry, block, { id: block.id, by: actorOf(caller) });
}

/** Stores an export's blocks as they were written there. Returns what became of each. */
export async function adoptBlocks(
  registry: Registry,
  caller: Caller,
  exported: Block[],
  dryRun = false,
): Promise<Adoption[]> {
  const outcomes = await registry.database.transaction(async (tx) => {
    const ids = new Set((await lockBlocks(tx)).map(({ id }) => id));
    const outcomes: Adoption[] = [];
    for (const block of exported) {
      if (ids.has(block.id)) outcomes.push('unchanged');
      else if (ids.size >= MOST_BLOCKS) outcomes.push(tooManyBlocks());
      else {
        ids.add(block.id);
        outcomes.push('imported');
        if (!dryRun) await insertBlock(tx, block);
      }
    }
    const added = dryRun ? [] : exported.filter((_, index) => outcomes[index] === 'imported');
    const events = added.map((after) => ({
      type: 'package_block' as const,
      actor: actorOf(caller),
      before: null,
      after,
    }));
    if (events.length > 0) await appendEvents(tx, events);
    return outcomes;
  });
  if (!dryRun && outcomes.includes('imported')) await resumeBlocks(registry);
  return outcomes;
}

export async function liftPackageBlock(registry: Registry, caller: Caller, id: string): Promise<Result> {
  requireWriter(caller, 'reviewer');
  const block = await registry.database.transaction(async (tx) => {
    const block = requireBlock(await lockBlocks(tx), id);
    await deleteBlock(tx, id);
    await appendEvents(tx, [{ type: 'package_block', actor: actorOf(caller), before: block, after: null }]);
    return block;
  });
  return { block, names: await release(registry, { id, by: actorOf(caller) }) };
}
