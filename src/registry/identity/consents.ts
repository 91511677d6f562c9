// Which clients a person has allowed, for what, and where their codes may go.
import type { Db } from '../../db/database.js';
import { deleteRecordsOf } from '../../db/oauth-records.js';
import { consentsOf, deleteConsents, lockPerson, type StoredConsent, saveConsent } from '../../db/people.js';
import { type Actor, actorOf } from '../../domain/access/caller.js';
import { timestamp } from '../../domain/access/disclosure.js';
import type { NewEvent } from '../../domain/catalogue/record.js';
import type { Schemas } from '../../generated/api.js';
import type { Registry } from '../registry.js';
import { withEvents } from './changes.js';
import { blocked } from './profiles.js';

export interface ConsentRequest {
  clientId: string;
  clientName: string;
  permissions: Schemas['Permission'][];
  /** Absent for a device, which asks for its token by itself. */
  redirect?: string;
}

/** Some editors register anew at each sign-in. Past this many, the client that was used longest ago is ended. */
const MOST_CLIENTS = 200;

export const clientOf = ({ clientId, details, usedAt }: StoredConsent): Schemas['AllowedClient'] => ({
  id: clientId,
  name: details.name,
  permissions: [...new Set(Object.values(details.permissions).flat())],
  redirects: Object.keys(details.permissions).filter(Boolean),
  allowedAt: details.allowedAt,
  lastUsedAt: timestamp(usedAt),
});

/** Never for a device, whose code somebody else may have sent to the person. */
export async function hasConsented(
  { database }: Registry,
  personId: string,
  request: ConsentRequest,
): Promise<boolean> {
  const [consent] = await consentsOf(database.db, personId, request.clientId);
  const allowed = request.redirect ? consent?.details.permissions[request.redirect] : undefined;
  return allowed !== undefined && request.permissions.every((permission) => allowed.includes(permission));
}

export async function endConsent(
  tx: Db,
  events: NewEvent[],
  by: Actor,
  person: Actor,
  clientId: string,
): Promise<Schemas['AllowedClient'] | undefined> {
  const [consent] = await deleteConsents(tx, person.id, clientId);
  if (!consent) return undefined;
  await deleteRecordsOf(tx, person.id, clientId);
  const client = { id: clientId, name: consent.details.name };
  events.push({
    type: 'signed_out',
    actor: actorOf(by),
    after: { person: actorOf(person), client, reason: 'The client was ended' },
  });
  return clientOf(consent);
}

export function storeConsent(registry: Registry, personId: string, request: ConsentRequest): Promise<void> {
  const { clientId, clientName: name, redirect = '' } = request;
  return withEvents(registry, async (tx, events) => {
    const person = await lockPerson(tx, personId);
    if (person.block) throw blocked('forbidden');
    const all = await consentsOf(tx, personId);
    const former = all.find((consent) => consent.clientId === clientId)?.details;
    const permissions = [...new Set([...(former?.permissions[redirect] ?? []), ...request.permissions])];
    const details = {
      name,
      allowedAt: new Date().toISOString(),
      permissions: { ...former?.permissions, [redirect]: permissions },
    };
    await saveConsent(tx, { personId, clientId, details });
    const after = { person: actorOf(person), client: { id: clientId, name }, permissions, redirect: request.redirect };
    events.push({ type: 'consent', actor: actorOf(person), after });
    for (const oldest of former ? [] : all.slice(MOST_CLIENTS - 1))
      await endConsent(tx, events, person, person, oldest.clientId);
  });
}
