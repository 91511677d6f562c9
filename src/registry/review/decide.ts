// Decisions on versions, on single tools, on holds and on access.
import type { Db } from '../../db/database.js';
import { blocksInForce } from '../../db/package-blocks.js';
import { loadSubmission } from '../../db/records.js';
import type { Access } from '../../domain/access/access.js';
import { type Caller, hasRole, requireOverseer, requireWriter } from '../../domain/access/caller.js';
import type { Disclosure } from '../../domain/access/disclosure.js';
import { requireStored, requireVersion, type ServerRecord, type VersionRecord } from '../../domain/catalogue/record.js';
import {
  changeAccess,
  decideTrust,
  requireUnblockedEdit,
  requireUnmovedVersion,
} from '../../domain/trust/decisions.js';
import { requestHold } from '../../domain/trust/holds.js';
import { decideOffer, requireKnownOffers, setRule } from '../../domain/trust/offer-decisions.js';
import type { OfferId, Tool } from '../../domain/trust/offers.js';
import { nameDigest, versionReviewed } from '../../domain/trust/preconditions.js';
import { waitingRevision } from '../../domain/trust/publishing.js';
import { offersAt, reportOn } from '../../domain/trust/review.js';
import { isRemote } from '../../domain/trust/sources.js';
import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import { requireExactVersion, writtenVersion } from '../catalogue/publish.js';
import type { Registry } from '../registry.js';
import { changeName, declaredTools } from '../write.js';
import { sharedRemotes } from './review.js';

const changeStoredName = (
  registry: Registry,
  caller: Caller,
  name: string,
  change: (record: ServerRecord, tx: Db) => unknown,
): Promise<ServerRecord> =>
  changeName(
    registry,
    name,
    async (record, tx) => {
      requireStored(record);
      await change(record, tx);
      return record;
    },
    { urgent: hasRole(caller, 'reviewer') },
  );

/** The tools that the latest version declares, those that wait for review, and the one being decided on. */
async function allDeclaredTools(db: Db, record: ServerRecord, decided?: VersionRecord): Promise<Tool[]> {
  const lists = [await declaredTools(db, record)];
  for (const version of record.versions) {
    lists.push(waitingRevision(version)?.submission.declared?.tools ?? []);
    if ((version.awaits !== 'version' && version !== decided) || !version.outline.declaresTools) continue;
    lists.push(
      (await loadSubmission(db, record.state.name, version)).declared?.tools?.map(({ name }) => ({ name })) ?? [],
    );
  }
  return lists.flat();
}

export async function setTrust(
  registry: Registry,
  caller: Caller,
  name: string,
  version: string,
  decision: Schemas['TrustDecision'],
): Promise<Disclosure> {
  requireWriter(caller, 'reviewer');
  requireExactVersion(version);
  const blocks = OFFER_KINDS.flatMap((kind) => decision.block?.[kind]?.map((name) => ({ kind, name })) ?? []);
  await changeStoredName(registry, caller, name, async (record, tx) => {
    const stored = requireVersion(record, version);
    requireUnmovedVersion(record, stored, decision, caller);
    if (decision.status === 'approved' && waitingRevision(stored))
      requireUnblockedEdit(stored, await blocksInForce(tx));
    if (blocks.length > 0) requireKnownOffers(record, blocks, await allDeclaredTools(tx, record, stored));
    for (const id of blocks) setRule(record, { ...id, status: 'blocked', reason: decision.reason }, caller);
    if (decision.access) changeAccess(record, { ...decision.access, digest: decision.digest }, caller);
    decideTrust(record, stored, decision, caller);
  });
  return writtenVersion(registry, caller, name, version);
}

export async function setOfferTrust(
  registry: Registry,
  caller: Caller,
  name: string,
  id: OfferId,
  decision: Schemas['OfferDecision'],
): Promise<Schemas['OfferReview']> {
  requireWriter(caller, 'reviewer');
  const record = await changeStoredName(registry, caller, name, async (record, tx) =>
    decideOffer(
      record,
      id,
      decision,
      await allDeclaredTools(tx, record, versionReviewed(record, decision.digest)),
      caller,
    ),
  );
  const sources = record.sources.filter(({ active }) => active);
  const declared = await declaredTools(registry.database.db, record);
  const reports = sources.map((source) => reportOn(record, source, declared, caller));
  const offers = offersAt(record, sources, declared, [], reports);
  return offers.find((offer) => offer.kind === id.kind && offer.name === id.name) as Schemas['OfferReview'];
}

export async function setHold(
  registry: Registry,
  caller: Caller,
  name: string,
  request: Schemas['HoldRequest'],
): Promise<Schemas['HoldResult']> {
  requireWriter(caller, 'overseer');
  requireOverseer(caller, name);
  const { state, sources } = await changeStoredName(registry, caller, name, (record) =>
    requestHold(record, request, caller),
  );
  const urls = sources.filter((source) => source.active && isRemote(source)).map(({ url }) => url);
  return {
    serverId: name,
    ...(state.hold ?? { status: 'none' }),
    holds: state.holds,
    digest: nameDigest(state),
    sharedRemotes: await sharedRemotes(registry, caller, name, urls),
  };
}

export async function setAccess(
  registry: Registry,
  caller: Caller,
  name: string,
  access: Schemas['AccessRequest'],
): Promise<Access> {
  requireWriter(caller, 'reviewer');
  return (await changeStoredName(registry, caller, name, (record) => changeAccess(record, access, caller))).state
    .access;
}
