import type { Caller } from '../../domain/access/caller.js';
import { type Entry, seesDetails } from '../../domain/access/disclosure.js';
import { notFound } from '../../domain/errors.js';
import type { Registry } from '../registry.js';

/** Of a served name whose details the caller may see. */
export async function visibleEntry(registry: Registry, caller: Caller, name: string): Promise<Entry | undefined> {
  const entry = await registry.latestEntry(name);
  return entry && seesDetails(entry, caller) ? entry : undefined;
}

export async function requireVisible(registry: Registry, caller: Caller, name: string): Promise<Entry> {
  const entry = await visibleEntry(registry, caller, name);
  if (!entry) throw notFound();
  return entry;
}
