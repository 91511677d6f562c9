// Every write loads all of a name but its documents, so that much has a limit.
import type { ServerRecord } from './record.js';

export const NAME_MEBIBYTES = 12;

/** `added` is what is about to be stored as well. */
export function isOverfull({ versions, sources }: ServerRecord, ...added: unknown[]): boolean {
  const parts = [
    ...versions.map(({ outline, provenance, revision }) => [outline, provenance, revision]),
    ...sources.map((one) => [one.url, one.observation, one.pin, one.findings, one.userForms, one.personalForms]),
    added,
  ];
  return parts.reduce((total, part) => total + JSON.stringify(part).length, 0) > NAME_MEBIBYTES * 2 ** 20;
}
