// Rule 1, across names: a hold must not be dodged by publishing the same server under another name.

import type { Schemas } from '../../generated/api.js';
import type { Outline } from '../catalogue/content.js';
import type { ServerRecord } from '../catalogue/record.js';
import { sha256 } from '../digest.js';
import { identitiesOf } from './sources.js';

export interface Neighbours {
  /** The stored names that equal one of those being written, but for letter case. */
  similarNames: string[];
  /** The held names that use each source, by the digest of its identity. */
  holders: Map<string, string[]>;
  /** The names that this write is changing. The two above may not know of them yet. */
  written: ServerRecord[];
  /** Loaded only if a text that names packages edits a stored version. */
  blocks: Schemas['PackageBlock'][];
}

/** The digests of the sources' identities, each once. */
export const sourceDigestsOf = (outlines: Outline[]): string[] =>
  [...new Set(outlines.flatMap(identitiesOf))].map((identity) => sha256(identity).slice(0, 16));

/** Why a text has to wait for a person. The author reads these, so they name no other server. */
export function cautionsAbout(record: ServerRecord, outline: Outline, neighbours: Neighbours): string[] {
  const { name } = record.state;
  const written = neighbours.written.filter((other) => other !== record && other.versions.length > 0);
  const hasTwin =
    !record.versions.some(({ trust }) => trust === 'approved') &&
    [...neighbours.similarNames, ...written.map(({ state }) => state.name)].some(
      (other) => other !== name && other.toLowerCase() === name.toLowerCase(),
    );
  const justHeld = written
    .filter(({ state }) => state.hold)
    .flatMap(({ versions }) => versions.map((one) => one.outline));
  const held = new Set(sourceDigestsOf(justHeld));
  const sharesHeldSource = sourceDigestsOf([outline]).some(
    (digest) => held.has(digest) || neighbours.holders.get(digest)?.some((other) => other !== name),
  );
  return [
    ...(hasTwin ? ['Its name differs from another only in letter case'] : []),
    ...(sharesHeldSource ? ['It shares a remote or a package with a name that is on hold'] : []),
  ];
}
