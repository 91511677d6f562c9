// An operator's block on a package takes every version that uses it out of service.

import { LRUCache } from 'lru-cache';
import type { Schemas } from '../../generated/api.js';
import { type Actor, VALIDATOR } from '../access/caller.js';
import type { Outline } from '../catalogue/content.js';
import { nameAndRelease, namesOf, type Package } from '../catalogue/packages.js';
import { note, type ServerRecord } from '../catalogue/record.js';
import { notationOf } from '../catalogue/release-order.js';
import { type ReleaseRange, readRange, UnreadableRange } from '../catalogue/release-range.js';
import { digestOf } from '../digest.js';
import { RegistryError } from '../errors.js';

type Block = Schemas['PackageBlock'];

const EVERY_RELEASE: ReleaseRange = { text: '*', holds: () => true };

/** Every write meets the same blocks again. */
const ranges = new LRUCache<string, ReleaseRange>({ max: 4000 });

/** A stored range that cannot be read covers every release, since any of them may have been meant. */
function rangeOf({ registryType, versions = '*' }: Block): ReleaseRange {
  const key = `${registryType} ${versions}`;
  let range = ranges.get(key);
  try {
    range ??= readRange(registryType, versions);
  } catch (error) {
    if (!(error instanceof UnreadableRange)) throw error;
    range = EVERY_RELEASE;
  }
  ranges.set(key, range);
  return range;
}

/** npm takes `npm:other@1.0.0` for a version, and then installs that package. */
function withAlias(one: Package): Package[] {
  const [, identifier, version] = /^npm:(@?[^@]+)(?:@(.+))?$/.exec(one.version ?? '') ?? [];
  if (identifier) return [{ registryType: one.registryType, identifier, version }];
  return one.version?.includes('/') ? [{ ...one, version: undefined }] : [one];
}

const keysOf = (one: Package): string[] => namesOf(one).map((name) => `${one.registryType.toLowerCase()} ${name}`);
const keyOf = (block: Block): string => keysOf(block)[0] as string;

/** A release that cannot be compared with a range, such as a tag or a digest, counts as being inside it. */
function testOf(one: Package): (range: ReleaseRange) => boolean {
  const forms = notationOf(one.registryType.toLowerCase()).formsOf(nameAndRelease(one).release ?? '');
  return ({ holds }) => forms.length === 0 || forms.some(holds);
}

/** Each use that a version makes of the block's package. */
export const usesOf = (
  block: Block,
  { packages }: Pick<Outline, 'packages'>,
): { release?: string; isCovered: boolean }[] =>
  packages
    .flatMap(withAlias)
    .filter((one) => keysOf(one).includes(keyOf(block)))
    .map((one) => ({ release: nameAndRelease(one).release, isCovered: testOf(one)(rangeOf(block)) }));

export const covers = (block: Block, outline: Pick<Outline, 'packages'>): boolean =>
  usesOf(block, outline).some(({ isCovered }) => isCovered);

/** Finds the first block that covers a version. Blocks are looked up by name, so those on other packages cost nothing. */
function finderOf(blocks: Block[]): (outline: Outline) => Block | null {
  const byKey = new Map<string, { block: Block; place: number; range?: ReleaseRange }[]>();
  for (const [place, block] of blocks.entries()) {
    const key = keyOf(block);
    if (!byKey.get(key)?.push({ block, place })) byKey.set(key, [{ block, place }]);
  }
  return ({ packages }) => {
    let first = blocks.length;
    for (const one of packages.flatMap(withAlias)) {
      const named = keysOf(one).flatMap((key) => byKey.get(key) ?? []);
      if (named.length === 0) continue;
      const isIn = testOf(one);
      for (const entry of named) {
        entry.range ??= rangeOf(entry.block);
        if (entry.place < first && isIn(entry.range)) first = entry.place;
      }
    }
    return blocks[first] ?? null;
  };
}

export const blockOn = (outline: Outline, blocks: Block[]): Block | null => finderOf(blocks)(outline);

function readingOf(registryType: string, versions: string): string {
  try {
    return readRange(registryType, versions).text;
  } catch (error) {
    throw error instanceof UnreadableRange ? new RegistryError('invalid', `versions: ${error.message}`) : error;
  }
}

export function newBlock(request: Schemas['PackageBlockRequest'], by: Actor, now: number): Block {
  const { registryType, identifier, versions } = request;
  // A block that can match nothing would make the operator believe that the package is blocked.
  const hasRelease =
    registryType === 'oci' ? nameAndRelease(request).release : registryType !== 'mcpb' && /.[@=<>:]/.test(identifier);
  if (hasRelease || /\s/.test(identifier))
    throw new RegistryError('invalid', "identifier: must be the package's name alone; give its versions apart");
  const reading = versions !== undefined && { readAs: readingOf(registryType, versions) };
  const id = `block_${digestOf([registryType, namesOf(request), versions ?? null]).slice(0, 16)}`;
  return { id, ...request, ...reading, by: by.name, at: new Date(now).toISOString() };
}

/** The block that somebody has just placed or lifted. */
export interface BlockChange {
  id: string;
  by: Actor;
}

export function enforceBlocks(record: ServerRecord, blocks: Block[], change?: BlockChange): void {
  const find = finderOf(blocks);
  for (const version of record.versions) {
    const [before, after] = [version.block, find(version.outline)];
    version.block = after;
    if (before?.id === after?.id) continue;
    const actor = change && [before?.id, after?.id].includes(change.id) ? change.by : VALIDATOR;
    note(record, { type: 'package_block', actor, version: version.version, before, after });
  }
}
