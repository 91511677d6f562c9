// The one way in which a name changes: lock, load, change, derive, and save with the events in one transaction.

import { readClock } from '../db/clock.js';
import type { Db } from '../db/database.js';
import { appendEvents } from '../db/events.js';
import { blocksInForce } from '../db/package-blocks.js';
import { loadRecords, loadSubmission, lockNames, saveNames, saveVersions } from '../db/records.js';
import { vacuumGrownTables } from '../db/vacuum.js';
import { VALIDATOR } from '../domain/access/caller.js';
import {
  emptyRecord,
  latestOf,
  type NewEvent,
  note,
  type ServerRecord,
  type SourceRecord,
  type VersionRecord,
} from '../domain/catalogue/record.js';
import { appearanceOf, derive, electLatest } from '../domain/trust/derive.js';
import { sourceDigestsOf } from '../domain/trust/neighbours.js';
import type { Tool } from '../domain/trust/offers.js';
import { type BlockChange, enforceBlocks } from '../domain/trust/package-blocks.js';
import type { Registry } from './registry.js';
import { digestAhead, observationsIn, onNames, partsOf, yieldToRequests } from './workload.js';

/** The tools that the latest version declares. */
export async function declaredTools(db: Db, record: ServerRecord): Promise<Tool[]> {
  const latest = latestOf(record);
  if (!latest?.outline.declaresTools) return [];
  return (await loadSubmission(db, record.state.name, latest)).declared?.tools ?? [];
}

interface Changed {
  stateChanged: boolean;
  sources: SourceRecord[];
  versions: VersionRecord[];
  /** Those of the versions that a mirror has to fetch again. */
  touched: VersionRecord[];
}

/** Notes how a record stands, and returns the function that tells what has changed since. */
function watch(record: ServerRecord): () => Changed {
  const parts = [record.state, ...record.sources, ...record.versions];
  const stored = new Map<object, string>(parts.map((part) => [part, JSON.stringify(part)]));
  const appearances = new Map(record.versions.map((version) => [version, appearanceOf(record, version)]));
  const differs = (part: object): boolean => stored.get(part) !== JSON.stringify(part);
  return () => {
    // A new text counts even if only the order of its keys differs, since `updatedAt` vouches for the very bytes.
    const isTouched = (version: VersionRecord): boolean =>
      appearances.get(version) !== appearanceOf(record, version) || (version.served && !!version.newContent);
    const touched = new Set(record.versions.filter(isTouched));
    return {
      stateChanged: differs(record.state),
      sources: record.sources.filter(differs),
      versions: record.versions.filter((version) => touched.has(version) || differs(version)),
      touched: [...touched],
    };
  };
}

/** Returns the log's new position, if there was anything to log. */
async function save(tx: Db, changes: (Changed & { record: ServerRecord })[]): Promise<number | undefined> {
  const named = <T>(pick: (change: Changed) => T[]): [string, T][] =>
    changes.flatMap((change) => pick(change).map((part): [string, T] => [change.record.state.name, part]));
  const states = changes.flatMap(({ record, stateChanged }) => (stateChanged ? record.state : []));
  await saveNames(
    tx,
    states,
    named(({ sources }) => sources),
  );
  const events = changes.flatMap(({ record }) => record.events);
  const position = events.length > 0 ? await appendEvents(tx, events) : undefined;
  for (const version of changes.flatMap(({ touched }) => touched))
    version.updatedAt = position?.clock ?? version.updatedAt;
  await saveVersions(
    tx,
    named(({ versions }) => versions),
  );
  return position?.seq;
}

interface WriteOptions {
  dryRun?: boolean;
  /** Waits for no heavy name. */
  urgent?: boolean;
  /** So that the events of the versions that it affects name who made it. */
  blockChange?: BlockChange;
}

/** `change` gets an empty record for a name that is not stored, and must make no network call. */
export async function changeNames<T>(
  { database, policy, head, logger }: Registry,
  names: string[],
  change: (recordOf: (name: string) => ServerRecord, tx: Db) => T | Promise<T>,
  { dryRun, urgent, blockChange }: WriteOptions = {},
): Promise<T> {
  const write = (heavy: boolean): Promise<{ result: T; seq?: number }> =>
    database.transaction(async (tx) => {
      await lockNames(tx, names);
      const now = await readClock(tx);
      const stored = await loadRecords(tx, names, now);
      const records = new Map(names.map((name) => [name, stored.get(name) ?? emptyRecord(name, policy, now)]));
      await yieldToRequests();
      const watched = [...records.values()].map((record) => ({ record, changed: watch(record) }));
      if (heavy) await digestAhead([...stored.values()].flatMap(observationsIn));

      await yieldToRequests();
      const result = await change((name) => {
        const record = records.get(name);
        if (!record) throw new Error(`${name} was not locked`);
        return record;
      }, tx);
      if (dryRun) return { result, seq: undefined };

      const hasPackages = [...records.values()].some(({ versions }) =>
        versions.some(({ outline }) => outline.packages.length > 0),
      );
      const blocks = hasPackages ? await blocksInForce(tx) : [];
      const changes = [];
      for (const { record, changed } of watched.filter(({ record }) => record.versions.length > 0)) {
        await yieldToRequests();
        enforceBlocks(record, blocks, blockChange);
        electLatest(record);
        derive(record, await declaredTools(tx, record), policy);
        await yieldToRequests();
        record.state.heldSources = record.state.hold
          ? sourceDigestsOf(record.versions.map(({ outline }) => outline))
          : [];
        await yieldToRequests();
        const difference = changed();
        if (difference.touched.length > 0 && record.events.length === 0)
          note(record, { type: 'observed', actor: VALIDATOR });
        changes.push({ record, ...difference });
      }
      await yieldToRequests();
      return { result, seq: await save(tx, changes) };
    });
  const { result, seq } = await (urgent ? write(true) : onNames(database.db, names, write));
  if (seq === undefined) return result;
  head.advance(seq);
  // The write has committed, and must not be reported as failed.
  await vacuumGrownTables(database).catch((err) => logger.warn({ err }, 'A vacuum failed'));
  return result;
}

export const changeName = <T>(
  registry: Registry,
  name: string,
  change: (record: ServerRecord, tx: Db) => T | Promise<T>,
  options?: WriteOptions,
): Promise<T> => changeNames(registry, [name], (recordOf, tx) => change(recordOf(name), tx), options);

const NAMES_A_WRITE = 100;

/** Changes any number of names, a part at a time. With no `change`, it brings them in line with the present policy. */
export async function changeEachName(
  registry: Registry,
  names: string[],
  change?: (record: ServerRecord, tx: Db) => unknown,
  options?: WriteOptions,
): Promise<void> {
  for (let start = 0; start < names.length; start += NAMES_A_WRITE) {
    for (const part of await partsOf(registry.database.db, names.slice(start, start + NAMES_A_WRITE))) {
      await changeNames(
        registry,
        part.names,
        async (recordOf, tx) => {
          for (const name of part.names) await change?.(recordOf(name), tx);
        },
        options,
      );
    }
  }
}

/** For what belongs in the audit trail though it changes no name. */
export async function noteEvent({ database, head }: Registry, event: NewEvent): Promise<void> {
  head.advance((await database.transaction((tx) => appendEvents(tx, [event]))).seq);
}
