// An overseer's decisions: trust, holds and access.
import type { Access } from '../../domain/access/access.js';
import { type Caller, requireOverseer } from '../../domain/access/caller.js';
import type { Disclosure } from '../../domain/access/disclosure.js';
import { requireVersion, type ServerRecord } from '../../domain/catalogue/record.js';
import { notFound } from '../../domain/errors.js';
import { changeAccess, decideTrust, requestHold } from '../../domain/trust/decisions.js';
import type { Schemas } from '../../generated/api.js';
import { requireExactVersion, writtenVersion } from '../catalogue/publish.js';
import type { Registry } from '../registry.js';
import { changeName } from '../write.js';
import { sharedRemotes } from './review.js';

const changeStoredName = (
  registry: Registry,
  name: string,
  change: (record: ServerRecord) => void,
): Promise<ServerRecord> =>
  changeName(registry, name, (record) => {
    if (record.versions.length === 0) throw notFound();
    change(record);
    return record;
  });

export async function setTrust(
  registry: Registry,
  caller: Caller,
  name: string,
  version: string,
  decision: Schemas['TrustDecision'],
): Promise<Disclosure> {
  requireExactVersion(version);
  await changeStoredName(registry, name, (record) =>
    decideTrust(record, requireVersion(record, version), decision, caller),
  );
  return writtenVersion(registry, caller, name, version);
}

export async function setHold(
  registry: Registry,
  caller: Caller,
  name: string,
  request: Schemas['HoldRequest'],
): Promise<Schemas['HoldResult']> {
  requireOverseer(caller, name);
  const { state, remotes } = await changeStoredName(registry, name, (record) => requestHold(record, request, caller));
  const urls = remotes.filter(({ active }) => active).map(({ url }) => url);
  return {
    serverId: name,
    ...(state.hold ?? { status: 'none' }),
    sharedRemotes: await sharedRemotes(registry, caller, name, urls),
  };
}

export async function setAccess(registry: Registry, caller: Caller, name: string, access: Access): Promise<Access> {
  return (await changeStoredName(registry, name, (record) => changeAccess(record, access, caller))).state.access;
}
