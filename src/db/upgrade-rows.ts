// The parts of migrations that SQL cannot compute. Each runs once, after all the SQL, so it works on today's tables.
import { sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import { selects } from '../domain/catalogue/collection.js';
import { type Outline, outlineOf } from '../domain/catalogue/content.js';
import { defaultPrefixOf, newPrefixes } from '../domain/catalogue/prefixes.js';
import { latestOf, type ServerRecord, type SourceRecord } from '../domain/catalogue/record.js';
import type { Submission } from '../domain/document/check.js';
import { isSameOffer } from '../domain/observation/digests.js';
import { withoutUserForms } from '../domain/observation/user-forms.js';
import { digestOfDrifts } from '../domain/trust/derive.js';
import { driftOf, openFindings } from '../domain/trust/drift.js';
import { sourceDigestsOf } from '../domain/trust/neighbours.js';
import { noteUriTemplates } from '../domain/trust/offer-decisions.js';
import { byName } from '../domain/trust/offers.js';
import { sourcesOf } from '../domain/trust/sources.js';
import { OFFER_KINDS } from '../offers/forms.js';
import { type Db, rowsOf } from './database.js';
import { remoteNamesLike } from './listings.js';
import { loadRecords, loadSubmission, saveNames, saveVersions } from './records.js';
import { collections, givenNames } from './schema.js';

/** Takes out of a pin each form that only users of the hosted gateway were shown. */
function separatePersonalForms(source: SourceRecord): void {
  const probed = withoutUserForms(source);
  for (const kind of OFFER_KINDS) {
    const pinned = source.pin?.[kind];
    if (!pinned) continue;
    const shown = byName(probed[kind]);
    const users = new Map(source.userForms.filter((form) => form.kind === kind).map((form) => [form.offer.name, form]));
    const isBehindSignIn = !probed[kind] && source.health === 'auth_required';
    const personal = pinned.filter(
      (offer) => (isBehindSignIn || users.has(offer.name)) && !isSameOffer(kind, offer, shown.get(offer.name)),
    );
    source.pin = { ...source.pin, [kind]: pinned.filter((offer) => !personal.includes(offer)) };
    for (const offer of personal) {
      const seen = users.get(offer.name);
      source.personalForms.push({
        kind,
        offer,
        userId: isSameOffer(kind, offer, seen?.offer) ? seen?.userId : undefined,
      });
    }
  }
}

async function completeRecord(tx: Db, record: ServerRecord): Promise<void> {
  const { state, versions, sources } = record;
  const revised = versions.filter(({ revision }) => revision && !revision.outline);
  for (const { revision } of revised) if (revision) revision.outline = outlineOf(revision.submission);
  if (state.hold) state.heldSources = sourceDigestsOf(versions.map(({ outline }) => outline));
  for (const source of sources) separatePersonalForms(source);
  noteUriTemplates(record);
  const latest = latestOf(record);
  if (state.driftDigest === '') {
    const declared = (latest && (await loadSubmission(tx, state.name, latest)).declared?.tools) ?? [];
    const standard = { declared, rules: state.offerRules };
    state.driftDigest = digestOfDrifts(
      sourcesOf(record, latest?.outline).map((one) => [one, driftOf(one, openFindings(record, one), standard)]),
    );
  }
  await saveNames(
    tx,
    [state],
    sources.map((source) => [state.name, source]),
  );
  await saveVersions(
    tx,
    revised.map((version) => [state.name, version]),
  );
}

async function completeRecords(tx: Db): Promise<void> {
  const lacking = await rowsOf<{ name: string }>(
    tx,
    sql`select name from servers where drift_digest = '' or hold is not null or offer_rules like '%"resourceTemplates"%'
      union select name from versions where revision is not null
      union select name from remotes where pin is not null and (user_forms <> '[]' or health = 'auth_required')`,
  );
  for (const { name } of lacking)
    for (const record of (await loadRecords(tx, [name], 0)).values()) await completeRecord(tx, record);
}

/** A collection's prefixes were not stored. Each caller keeps those of the servers that they have called. */
async function keepCalledPrefixes(tx: Db): Promise<void> {
  const all = await tx.select().from(collections);
  if (all.length === 0) return;
  const callers = await rowsOf<{ userId: string; names: string[] }>(
    tx,
    sql`select actor_id as "userId", array_agg(name order by name) as names
      from (select distinct actor_id, name from gateway_calls) as called group by actor_id`,
  );
  for (const { id, details } of all) {
    const members = (await remoteNamesLike(tx, details.include)).filter(({ name }) => selects(details, name));
    const namesakes = new Map<string, string[]>();
    for (const { name } of members)
      namesakes.set(defaultPrefixOf(name), [...(namesakes.get(defaultPrefixOf(name)) ?? []), name]);
    for (const { userId, names } of callers) {
      const called = new Set(names.filter((name) => selects(details, name)));
      // Whether a namesake put a hash in the prefix went by whether the caller could use it, which is known if they did.
      const certain = [...called].filter((name) =>
        (namesakes.get(defaultPrefixOf(name)) ?? []).every((other) => called.has(other)),
      );
      if (certain.length > 0)
        await tx.insert(givenNames).values({ userId, collection: id, prefixes: newPrefixes(certain, []), uris: [] });
    }
  }
}

function withVariables(stored: Outline, submission: Submission): Outline {
  const { productionBasis, defaultUrls } = outlineOf(submission);
  return { ...stored, productionBasis, defaultUrls };
}

/** Outlines left out the variables of remotes, so a new release would differ from a stored one with the same text. */
async function outlineVariables(tx: Db): Promise<void> {
  const templated = await rowsOf<{ name: string }>(
    tx,
    sql`select distinct name from versions where revision is not null
      or (document like '%"remotes"%' and document ~ '"variables"|"url":"[^"]*[{]')`,
  );
  const names = templated.map(({ name }) => name);
  for (const [name, { state, versions }] of await loadRecords(tx, names, 0)) {
    for (const version of versions) {
      const { outline, revision } = version;
      version.outline = withVariables(outline, await loadSubmission(tx, name, version));
      if (revision) revision.outline = withVariables(revision.outline, revision.submission);
    }
    await saveVersions(
      tx,
      versions.map((version) => [name, version]),
    );
    if (!state.hold) continue;
    state.heldSources = sourceDigestsOf(versions.map(({ outline }) => outline));
    await saveNames(tx, [state], []);
  }
}

/** By the time of the migration that each belongs to, as migrations/meta/_journal.json has it. */
const STEPS = new Map([
  [1798692601367, completeRecords],
  [1798699730907, keepCalledPrefixes],
  [1798707788202, outlineVariables],
]);

export async function upgradeRows(tx: Db, applied: MigrationMeta[]): Promise<void> {
  for (const { folderMillis } of applied) await STEPS.get(folderMillis)?.(tx);
}
