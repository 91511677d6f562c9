// Who answers for a name, and what takes its place.

import type { Schemas } from '../../generated/api.js';
import type { Actor } from '../access/caller.js';
import type { Submission } from '../document/check.js';
import { RegistryError } from '../errors.js';
import { addressesIn } from '../trust/sources.js';
import { contentOf, outlineOf } from './content.js';
import { latestOf, note, type ServerRecord, type VersionRecord } from './record.js';
import { changeStatus } from './status.js';

/** As in the official API. */
const LONGEST_MESSAGE = 500;

export function changeContact(record: ServerRecord, contact: string | null, actor: Actor): void {
  if (contact === record.state.contact) return;
  note(record, { type: 'contact', actor, before: { contact: record.state.contact }, after: { contact } });
  record.state.contact = contact;
}

/** Clients of the official API see only the message, so that names the successor too. */
export function deprecateName(
  record: ServerRecord,
  { successor, statusMessage }: Schemas['Deprecation'],
  actor: Actor,
): void {
  const message = [statusMessage, successor && `Use ${successor} instead.`].filter(Boolean).join(' ');
  const excess = [...message].length - LONGEST_MESSAGE;
  if (excess > 0)
    throw new RegistryError(
      'invalid',
      `statusMessage: must be ${excess} characters shorter, to leave room for the successor`,
    );
  for (const version of record.versions.filter(({ status }) => status !== 'deleted')) {
    changeStatus(record, version, { status: 'deprecated', statusMessage: message }, actor);
  }
  record.state.successor = successor ?? null;
}

/** `renamed` is the latest version's text under the new name. Nothing is approved there that was not approved here. */
export function moveName(from: ServerRecord, to: ServerRecord, renamed: Submission, actor: Actor): void {
  const latest = latestOf(from) as VersionRecord;
  const { access, offerRules, decisionCount, acceptedFindings, reviewedAt, advisoryChecks } = from.state;
  Object.assign(
    to.state,
    structuredClone({ access, offerRules, decisionCount, acceptedFindings, reviewedAt, advisoryChecks }),
  );
  const inUse = addressesIn([latest.outline]);
  to.sources = structuredClone(from.sources.filter(({ url }) => inUse.has(url)));
  const text = { outline: outlineOf(renamed), newContent: contentOf(renamed) };
  to.versions = [{ ...structuredClone(latest), ...text, revision: null, appliedSet: null, pastAudiences: [] }];
  const after = { from: from.state.name, to: to.state.name };
  for (const record of [from, to]) note(record, { type: 'moved', actor, version: latest.version, after });
  note(to, {
    type: 'published',
    actor,
    version: latest.version,
    after: { status: latest.status, trust: latest.trust, digest: text.outline.digest },
  });
  deprecateName(from, { successor: to.state.name }, actor);
}
