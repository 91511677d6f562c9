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

type Adoption = 'imported' | 'unchanged' | RegistryError;

const PAGE = 50;
const MOST_BLOCKS = 2000;

const tooManyBlocks = (): RegistryError =>
  new RegistryError('bad_request', 'There can be at most 2,000 package blocks');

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
    if (blocks.length >= MOST_BLOCKS) throw tooManyBlocks();
    await insertBlock(tx, wanted);
    await appendEvents(tx, [{ type: 'package_block', actor: actorOf(caller), before: null, after: wanted }]);
    return wanted;
  });
  return { block, names: await sweep(registry, block, { id: block.id, by: actorOf(caller) }) };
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
