import { listingsOf } from '../../db/listings.js';
import type { Caller } from '../../domain/access/caller.js';
import { seesDetails } from '../../domain/access/disclosure.js';
import type { Listing } from '../../domain/catalogue/listing.js';
import { notFound } from '../../domain/errors.js';
import type { Registry } from '../registry.js';
import { onNames } from '../workload.js';

/** Of a served name whose details the caller may see. */
export async function requireListing({ database: { db } }: Registry, caller: Caller, name: string): Promise<Listing> {
  const [listing] = await onNames(db, [name], () => listingsOf(db, [name]));
  if (!listing || !seesDetails(listing.entry, caller)) throw notFound();
  return listing;
}
