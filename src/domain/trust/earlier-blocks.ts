// Lookout 0.2.0 handed a block's range to a library that passed over what it could not read.
import { satisfies as fitsPep440, valid as isPep440 } from '@renovatebot/pep440';
import semver from 'semver';
import type { Schemas } from '../../generated/api.js';
import { readRange, samplesOf, UnreadableRange } from '../catalogue/release-range.js';

type Block = Schemas['PackageBlock'];

export const isEarlierBlock = ({ versions, readAs }: Block): boolean => versions !== undefined && readAs === undefined;

function heldEarlier(registryType: string, versions: string, release: string): boolean | undefined {
  if (registryType === 'pypi')
    return fitsPep440(release, isPep440(versions) ? `==${versions}` : versions, { prereleases: true });
  if (!semver.valid(release)) return undefined;
  return semver.satisfies(release, versions, { includePrerelease: true, loose: true });
}

/**
 * The block with today's reading, and with a notice if that is not what it did before. `left` are the releases in use
 * that it does not cover now.
 */
export function reread(block: Block, left: string[] = []): Block {
  const { registryType, versions = '*' } = block;
  try {
    const { text, holds } = readRange(registryType, versions);
    const differs = samplesOf(registryType, versions).some(
      (release) => heldEarlier(registryType, versions, release) === !holds(release),
    );
    // It also took a prerelease for its release.
    const freesPrerelease = left.some(
      (release) =>
        registryType !== 'pypi' && heldEarlier(registryType, versions, semver.coerce(release)?.version ?? ''),
    );
    const misread = `An earlier Lookout misread this range. It now covers ${text}. Block it again to confirm that, or lift it.`;
    return { ...block, readAs: text, ...((differs || freesPrerelease) && { misread }) };
  } catch (error) {
    if (!(error instanceof UnreadableRange)) throw error;
    const misread = `This range is unclear, so it covers every release: ${error.message}. Block the releases that were meant, and lift this block.`;
    return { ...block, readAs: '*', misread };
  }
}
