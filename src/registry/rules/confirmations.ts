// Calls that wait for a person at the console. The call itself is refused meanwhile, and its caller repeats it, so a
// wait holds nothing at any replica.
import { randomBytes } from 'node:crypto';
import {
  confirmationsFor,
  findConfirmation,
  insertConfirmation,
  lockConfirmationsOf,
  markUsed,
  type StoredConfirmation,
  saveDecision,
} from '../../db/confirmations.js';
import { allRules } from '../../db/rules.js';
import { actorOf, type Caller, requireRole, requireWriter } from '../../domain/access/caller.js';
import type { NewEvent } from '../../domain/catalogue/record.js';
import { digestOf } from '../../domain/digest.js';
import { fault } from '../../domain/document/issues.js';
import { isObject } from '../../domain/document/json.js';
import { invalid, RegistryError } from '../../domain/errors.js';
import { concerns, isAtConsole, type Party, whyNotConfirm } from '../../domain/rules/confirmation.js';
import { type CallRule, INDIRECT_WRITE, isEnforced, rulesFor } from '../../domain/rules/rule.js';
import { wellFormed } from '../../domain/text.js';
import type { Schemas } from '../../generated/api.js';
import { withEvents } from '../identity/changes.js';
import type { Registry } from '../registry.js';
import { partyOf } from './party.js';
import { requireVisible } from './visible.js';

type Standing = Schemas['ConfirmationStanding'];

const MINUTE_MS = 60_000;
const WAITS_MS = { forCaller: 15 * MINUTE_MS, forOthers: 60 * MINUTE_MS };
const DECISION_HOLDS_MS = 10 * MINUTE_MS;
const MOST_OF_A_CALLER = 20;
const MOST_LISTED = 200;

const subjectOf = (id: string): string[] => ['confirmation', id];

const impossible = (why: string): Standing => ({ status: 'impossible', message: `Nobody can be asked: ${why}.` });

function whyCallerCannotBeAsked({ login, policy }: Registry, party: Party): string | undefined {
  const issuers = [login?.issuer.issuer, policy.consoleClient?.issuer];
  const isService = party.credential === 'issuer_token' && party.user === undefined;
  if (isService || !issuers.some((issuer) => issuer && party.personId?.startsWith(`${issuer}#`)))
    return "the client takes no questions, and the caller is no person who can sign in at Lookout's console";
  return isAtConsole(party, policy) ? "the call came with the console's own credential" : undefined;
}

/** Rules that name the same groups share one confirmation. */
function byDeciders(rules: CallRule[]): { byGroups: string[]; rules: Schemas['Confirmation']['rules'] }[] {
  const groupsOf = ({ by = [] }: CallRule): string => JSON.stringify(by.toSorted());
  return [...new Set(rules.map(groupsOf))].map((groups) => ({
    byGroups: JSON.parse(groups),
    rules: rules.filter((rule) => groupsOf(rule) === groups).map(({ id, message }) => ({ id, message })),
  }));
}

function waitingFor({ publicUrl }: Registry, rows: Pick<StoredConfirmation, 'id' | 'byGroups'>[]): Standing {
  const steps = rows.map(({ id, byGroups }) =>
    byGroups.length > 0
      ? `Another person, in the group ${byGroups.join(' or ')}, has to confirm it at ${publicUrl}/#/confirmations/${id}`
      : `Ask the user to confirm it at ${publicUrl}/#/confirmations/${id}`,
  );
  return {
    status: 'waiting',
    message: `${steps.join('\n')}\nOnce that is done, repeat the call with the same arguments.`,
  };
}

const eventOf = (
  type: NewEvent['type'],
  actor: Caller,
  { id, status, byGroups, details }: Pick<StoredConfirmation, 'id' | 'status' | 'byGroups' | 'details'>,
): NewEvent => ({ type, actor: actorOf(actor), after: { id, status, ...details, by: byGroups } });

function argumentsIn(json: string): object {
  try {
    const value: unknown = JSON.parse(json);
    if (isObject(value)) return value;
  } catch {}
  throw invalid([fault('confirmation', 'arguments', 'must be an object, as JSON')]);
}

/** Uses up all that the call needs, or else none of it. */
export async function claimConfirmation(
  registry: Registry,
  caller: Caller,
  { serverId, method, name, arguments: json, rules: ids }: Schemas['ConfirmationClaim'],
): Promise<Standing> {
  requireRole(caller, 'reader');
  await requireVisible(registry, caller, serverId);
  const args = argumentsIn(json);
  const rules = rulesFor([INDIRECT_WRITE, ...(await allRules(registry.database.db))], serverId, caller.groups).filter(
    (rule) => ids.includes(rule.id) && rule.effect === 'confirm' && isEnforced(rule),
  );
  if (rules.length < new Set(ids).size)
    return { status: 'impossible', message: 'The rules have just changed. Repeat the call.' };
  const sealer = registry.gateway?.sealer;
  if (!sealer) return impossible('the registry has no LOOKOUT_GATEWAY_SECRET, with which it would store the arguments');
  const party = await partyOf(registry, caller);
  const obstacle = rules.some(({ by }) => !by) && whyCallerCannotBeAsked(registry, party);
  if (obstacle) return impossible(obstacle);
  const call = digestOf([caller.id, serverId, method, name, wellFormed(args)]);
  const needs = byDeciders(rules).map((need) => ({
    ...need,
    digest: sealer.digest(JSON.stringify([call, need.byGroups, need.rules.map(({ id }) => id)])),
  }));

  return withEvents(registry, async (tx, events): Promise<Standing> => {
    const unused = (await lockConfirmationsOf(tx, caller.id)).filter(({ status }) => status !== 'used');
    const present = unused.filter((row) => needs.some(({ digest }) => digest === row.digest));
    const missing = needs.filter(({ digest }) => !present.some((row) => row.digest === digest));
    if (present.some(({ status }) => status === 'declined'))
      return { status: 'declined', message: 'It was declined. Do not repeat it.' };
    const waiting: Pick<StoredConfirmation, 'id' | 'byGroups'>[] = present.filter(({ status }) => status === 'waiting');
    if (missing.length + waiting.length === 0) {
      await markUsed(
        tx,
        present.map(({ id }) => id),
      );
      return { status: 'confirmed' };
    }
    if (unused.length + missing.length > MOST_OF_A_CALLER)
      return impossible(`${MOST_OF_A_CALLER} recent calls of this caller are waiting or were declined`);
    for (const { byGroups, rules, digest } of missing) {
      const id = randomBytes(16).toString('hex');
      const details = { caller: actorOf(caller), serverId, method, name, rules };
      const row = {
        id,
        callerId: caller.id,
        personId: party.personId ?? null,
        byGroups,
        digest,
        details,
        status: 'waiting' as const,
      };
      const isByOthers = byGroups.length > 0;
      await insertConfirmation(
        tx,
        { ...row, sealed: sealer.seal(subjectOf(id), args) },
        WAITS_MS[isByOthers ? 'forOthers' : 'forCaller'],
      );
      if (isByOthers) events.push(eventOf('confirmation_requested', caller, row));
      waiting.push(row);
    }
    return waitingFor(registry, waiting);
  });
}

function shown({ gateway, policy }: Registry, party: Party, row: StoredConfirmation): Schemas['Confirmation'] {
  const { id, status, details, byGroups, sealed } = row;
  const args = sealed ? gateway?.sealer.open<Record<string, unknown>>(subjectOf(id), sealed) : undefined;
  const isUnreadable = sealed && !args;
  const whyNot = isUnreadable ? 'Its arguments were stored under another secret' : whyNotConfirm(row, party, policy);
  return {
    id,
    status,
    ...details,
    by: byGroups.length > 0 ? byGroups : undefined,
    requestedAt: new Date(row.requestedAt).toISOString(),
    expiresAt: new Date(row.expiresAt).toISOString(),
    decidedBy: row.decidedBy ?? undefined,
    arguments: args,
    whyNot: status === 'waiting' ? whyNot : undefined,
  };
}

export async function listConfirmations(registry: Registry, caller: Caller): Promise<Schemas['ConfirmationList']> {
  requireRole(caller, 'reader');
  const party = await partyOf(registry, caller);
  const rows = await confirmationsFor(registry.database.db, party, MOST_LISTED);
  return { confirmations: rows.map((row) => logged(registry, caller, shown(registry, party, row))) };
}

function logged({ readLog }: Registry, caller: Caller, read: Schemas['Confirmation']): Schemas['Confirmation'] {
  if (read.caller.id !== caller.id) readLog.addOnce('requests', caller);
  return read;
}

async function requireShown(registry: Registry, party: Party, id: string): Promise<Schemas['Confirmation']> {
  const row = await findConfirmation(registry.database.db, id);
  if (!row || !concerns(row, party))
    throw new RegistryError('not_found', 'This confirmation has expired, or is for somebody else');
  return shown(registry, party, row);
}

export async function getConfirmation(
  registry: Registry,
  caller: Caller,
  id: string,
): Promise<Schemas['Confirmation']> {
  requireRole(caller, 'reader');
  return logged(registry, caller, await requireShown(registry, await partyOf(registry, caller), id));
}

export async function decideConfirmation(
  registry: Registry,
  caller: Caller,
  id: string,
  { status }: Schemas['ConfirmationDecision'],
): Promise<Schemas['Confirmation']> {
  requireWriter(caller, 'reader');
  const party = await partyOf(registry, caller);
  const { whyNot } = await requireShown(registry, party, id);
  if (whyNot && status === 'confirmed') throw new RegistryError('forbidden', whyNot);
  return withEvents(registry, async (tx, events) => {
    const row = await saveDecision(tx, id, { status, decidedBy: actorOf(caller) }, DECISION_HOLDS_MS);
    if (!row) throw new RegistryError('conflict', 'It has been decided already, or has just expired');
    events.push(eventOf('confirmation', caller, row));
    return shown(registry, party, row);
  });
}
