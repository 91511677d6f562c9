// An operator's block on a package takes every version that uses it out of service.

import { satisfies as fitsPep440, valid as isPep440, validRange as isPep440Range } from '@renovatebot/pep440';
import semver from 'semver';
import type { Schemas } from '../../generated/api.js';
import { type Actor, VALIDATOR } from '../access/caller.js';
import type { Outline } from '../catalogue/content.js';
import { nameAndRelease, namesOf, type Package } from '../catalogue/packages.js';
import { note, type ServerRecord } from '../catalogue/record.js';
import { digestOf } from '../digest.js';
import { RegistryError } from '../errors.js';

type Block = Schemas['PackageBlock'];

const pep440Range = (range: string): string => (isPep440(range) ? `==${range}` : range);

/** npm takes `npm:other@1.0.0` for a version, and then installs that package. */
function withAlias(one: Package): Package[] {
  const [, identifier, version] = /^npm:(@?[^@]+)(?:@(.+))?$/.exec(one.version ?? '') ?? [];
  if (identifier) return [{ registryType: one.registryType, identifier, version }];
  return one.version?.includes('/') ? [{ ...one, version: undefined }] : [one];
}

/** A release that cannot be compared with a range, such as a tag or a digest, counts as being inside it. */
function isInRange({ registryType, versions }: Block, release = ''): boolean {
  if (versions === undefined) return true;
  if (registryType === 'pypi')
    return !isPep440(release) || fitsPep440(release, pep440Range(versions), { prereleases: true });
  const exact = semver.parse(release, { loose: true });
  // An image's tag may add a variant, as 1.2.3-alpine does.
  const forms = exact && [exact, semver.coerce(release) ?? exact];
  return !forms || forms.some((form) => semver.satisfies(form, versions, { includePrerelease: true, loose: true }));
}

export const covers = (block: Block, { packages }: Pick<Outline, 'packages'>): boolean =>
  packages
    .flatMap(withAlias)
    .some(
      (one) =>
        one.registryType.toLowerCase() === block.registryType &&
        namesOf(one).includes(namesOf(block)[0] as string) &&
        isInRange(block, nameAndRelease(one).release),
    );

export const blockOn = (outline: Outline, blocks: Block[]): Block | null =>
  blocks.find((block) => covers(block, outline)) ?? null;

export function newBlock(request: Schemas['PackageBlockRequest'], by: Actor, now: number): Block {
  const { registryType, identifier, versions } = request;
  // A block that can match nothing would make the operator believe that the package is blocked.
  const hasRelease =
    registryType === 'oci' ? nameAndRelease(request).release : registryType !== 'mcpb' && /.[@=<>:]/.test(identifier);
  if (hasRelease || /\s/.test(identifier))
    throw new RegistryError('invalid', "identifier: must be the package's name alone; give its versions apart");
  if (
    versions !== undefined &&
    !(registryType === 'pypi' ? isPep440Range(pep440Range(versions)) : semver.validRange(versions, { loose: true }))
  ) {
    const example = registryType === 'pypi' ? '>=1.2,<2' : '>=1.2.0 <2.0.0';
    throw new RegistryError('invalid', `versions: must be a version or a range such as "${example}"`);
  }
  const id = `block_${digestOf([registryType, namesOf(request), versions ?? null]).slice(0, 16)}`;
  return { id, ...request, by: by.name, at: new Date(now).toISOString() };
}

/** The block that somebody has just placed or lifted. */
export interface BlockChange {
  id: string;
  by: Actor;
}

export function enforceBlocks(record: ServerRecord, blocks: Block[], change?: BlockChange): void {
  for (const version of record.versions) {
    const [before, after] = [version.block, blockOn(version.outline, blocks)];
    version.block = after;
    if (before?.id === after?.id) continue;
    const actor = change && [before?.id, after?.id].includes(change.id) ? change.by : VALIDATOR;
    note(record, { type: 'package_block', actor, version: version.version, before, after });
  }
}
