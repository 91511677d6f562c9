// Who may answer for a call that needs a confirmation.
import type { Caller } from '../access/caller.js';
import type { Policy } from '../policy.js';

/** A caller, and the person whom their credential is for, if that is known. */
export type Party = Caller & { personId: string | undefined };

export interface Asked {
  callerId: string;
  personId: string | null;
  /** Empty where the caller is to confirm. */
  byGroups: string[];
}

/** Keys and the tokens of editors and of `lookout login` lie where an agent can read them. The console's do not. */
export function isAtConsole({ id, credential, workload }: Caller, { consoleClient, editorClient }: Policy): boolean {
  if (credential === 'sign_in') return workload === 'console';
  if (credential !== 'issuer_token' || !consoleClient || consoleClient.clientId === editorClient?.clientId)
    return false;
  return workload === consoleClient.clientId && id.startsWith(`${consoleClient.issuer}#`);
}

const isOwn = ({ callerId, personId }: Asked, party: Party): boolean =>
  callerId === party.id || (personId !== null && personId === party.personId);

export const concerns = (asked: Asked, party: Party): boolean =>
  isOwn(asked, party) || asked.byGroups.some((group) => party.groups.includes(group));

/** Of a party whom it concerns. Any of them may decline it. */
export function whyNotConfirm(asked: Asked, party: Party, policy: Policy): string | undefined {
  const isByOthers = asked.byGroups.length > 0;
  if (isByOthers && isOwn(asked, party)) return 'Another person has to confirm this call';
  // An admin who gives a key to a group has chosen to let that key's holder answer for it.
  if (isAtConsole(party, policy) || (isByOthers && party.credential === undefined)) return undefined;
  return 'Only a person who has signed in at the console can confirm this call. A key or a token of an agent cannot';
}
