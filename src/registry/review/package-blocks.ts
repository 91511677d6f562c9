// Places and lifts blocks on packages. A block is stored first and then swept through the names, which a job resumes.

import { readClock } from '../../db/clock.js';
import type { VersionKey } from '../../db/entries.js';
import { appendEvents } from '../../db/events.js';
import {
  allBlocks,
  deleteBlock,
  insertBlock,
  lockBlocks,
  markEnforced,
  namesUnderLiftedBlocks,
  unenforcedBlocks,
  versionsMentioning,
} from '../../db/package-blocks.js';
import { actorOf, type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import { nameAndRelease } from '../../domain/catalogue/packages.js';
import { RegistryError } from '../../domain/errors.js';
import { type BlockChange, covers, newBlock } from '../../domain/trust/package-blocks.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { changeEachName } from '../write.js';

type Block = Schemas['PackageBlock'];

const PAGE = 50;
const MOST_BLOCKS = 2000;

export async function listPackageBlocks({ database }: Registry, caller: Caller): Promise<Block[]> {
  requireRole(caller, 'reviewer');
  return allBlocks(database.db);
}

async function sweep(registry: Registry, block: Block, blockChange?: BlockChange): Promise<string[]> {
  const { db } = registry.database;
  const word =
    nameAndRelease(block)
      .name.toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.at(-1) ?? '';
  const names = new Set<string>();
  for (let after: VersionKey | undefined; ; ) {
    const rows = await versionsMentioning(db, word, after, PAGE);
    for (const { name, outline } of rows) if (covers(block, outline)) names.add(name);
    const last = rows.at(-1);
    if (!last || rows.length < PAGE) break;
    after = [last.name, last.version];
  }
  await changeEachName(registry, [...names], undefined, { blockChange });
  await markEnforced(db, block);
  return [...names];
}

async function release(registry: Registry, blockChange?: BlockChange): Promise<string[]> {
  const names = await namesUnderLiftedBlocks(registry.database.db);
  await changeEachName(registry, names, undefined, { blockChange });
  return names;
}

/** Finishes what a replica that stopped has left half done. */
export async function resumeBlocks(registry: Registry): Promise<void> {
  for (const block of await unenforcedBlocks(registry.database.db)) await sweep(registry, block);
  await release(registry);
}

export async function blockPackage(
  registry: Registry,
  caller: Caller,
  request: Schemas['PackageBlockRequest'],
): Promise<Schemas['PackageBlockResult']> {
  requireWriter(caller, 'reviewer');
  const block = await registry.database.transaction(async (tx) => {
    const [blocks, wanted] = [await lockBlocks(tx), newBlock(request, caller, await readClock(tx))];
    const present = blocks.find(({ id }) => id === wanted.id);
    if (present) return present;
    if (blocks.length >= MOST_BLOCKS)
      throw new RegistryError('bad_request', 'There can be at most 2,000 package blocks');
    await insertBlock(tx, wanted);
    await appendEvents(tx, [{ type: 'package_block', actor: actorOf(caller), before: null, after: wanted }]);
    return wanted;
  });
  return { block, names: await sweep(registry, block, { id: block.id, by: actorOf(caller) }) };
}

export async function liftPackageBlock(
  registry: Registry,
  caller: Caller,
  id: string,
): Promise<Schemas['PackageBlockResult']> {
  requireWriter(caller, 'reviewer');
  const block = await registry.database.transaction(async (tx) => {
    const block = (await lockBlocks(tx)).find((one) => one.id === id);
    if (!block) throw new RegistryError('not_found', 'No package block has that id');
    await deleteBlock(tx, id);
    await appendEvents(tx, [{ type: 'package_block', actor: actorOf(caller), before: block, after: null }]);
    return block;
  });
  return { block, names: await release(registry, { id, by: actorOf(caller) }) };
}
