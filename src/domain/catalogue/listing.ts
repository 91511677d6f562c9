// What readers get of a served name. Every answer about its tools, prompts and resource templates comes from here.

import type { Schemas } from '../../generated/api.js';
import { bothForms, hidingMetaOf, metaOf, normalMetaOf } from '../../offers/extensions.js';
import {
  DIGEST_FIELDS,
  definitionOf,
  OFFER_KINDS,
  type Offer,
  type OfferKind,
  type Offers,
  shapeOf,
} from '../../offers/forms.js';
import { patternOf } from '../../offers/uri-templates.js';
import { type Caller, oversees } from '../access/caller.js';
import type { Entry } from '../access/disclosure.js';
import { digestOf, sha256 } from '../digest.js';
import { clientDigests, shapeDigest } from '../observation/digests.js';
import {
  type Approved,
  approvedDefinitions,
  approvedForms,
  type Membership,
  NOTHING_APPROVED,
  withheldNames,
} from '../trust/offers.js';
import type { Declared } from './content.js';
import type { Package } from './packages.js';
import type { OfferRule, SourceRecord } from './record.js';

export type ListedSource = Pick<SourceRecord, 'url' | 'health' | 'reason' | 'checkedAt' | 'dueAt'> & Approved;

/** The served latest version of a name, with all that is approved about it. It holds no unapproved observation. */
export interface Listing {
  entry: Entry;
  server: Schemas['ServerJson'];
  declared: Declared;
  rules: OfferRule[];
  remotes: (ListedSource & Pick<Schemas['Remote'], 'type' | 'headers' | 'variables'>)[];
  packages: (ListedSource & { package: Package })[];
}

export const membershipOf = (caller: Caller, { entry }: Listing): Membership =>
  oversees(caller, entry.name) ? 'all' : caller.groups;

export const sourcesIn = ({ remotes, packages }: Listing): ListedSource[] => [...remotes, ...packages];

function usable(listing: Listing, kind: OfferKind, membership: Membership, offers: Offer[]): Offer[] {
  const withheld = withheldNames(listing.rules, kind, membership);
  return offers.filter(({ name }) => !withheld.has(name));
}

export const offersOf = (listing: Listing, kind: OfferKind, membership: Membership): Offer[] =>
  usable(listing, kind, membership, approvedDefinitions(sourcesIn(listing), kind, listing.declared.tools ?? []));

const formsAt = (listing: Listing, source: Approved, kind: OfferKind, membership: Membership): Offer[] =>
  usable(listing, kind, membership, approvedForms(source, kind, listing.declared.tools ?? [])).flatMap(bothForms);

type Digests = Pick<
  Schemas['DiscoveredSource'],
  (typeof DIGEST_FIELDS)[OfferKind] | 'withheldNameDigests' | 'withheldUriPatterns' | 'offerMeta' | 'withoutExtensions'
>;

/** What may be about one account is told by its digest only, so only a caller who was shown it can use it. */
function metaAt(listing: Listing, source: Approved, kind: OfferKind, membership: Membership): Schemas['OfferMeta'][] {
  const forms = formsAt(listing, source, kind, membership).filter(metaOf);
  if (forms.length === 0) return [];
  const metaDigest = (form: Offer): string => `sha256:${digestOf(normalMetaOf(form))}`;
  const pinned = formsAt(listing, { ...NOTHING_APPROVED, pin: source.pin }, kind, membership);
  const common = new Set(pinned.filter(metaOf).map(metaDigest));
  return forms.map((form) => {
    const digest = metaDigest(form);
    return {
      shapeDigest: shapeDigest(kind, form),
      digest,
      meta: common.has(digest) ? metaOf(form) : hidingMetaOf(form),
    };
  });
}

export function digestsAt(listing: Listing, source: Approved, membership: Membership): Digests {
  const digests: Digests = { toolDigests: [] };
  for (const kind of OFFER_KINDS) {
    const forms = formsAt(listing, source, kind, membership);
    const all = new Set(forms.flatMap((form) => clientDigests(kind, form)));
    if (all.size > 0) digests[DIGEST_FIELDS[kind]] = [...all].sort();
  }
  const offerMeta = OFFER_KINDS.flatMap((kind) => metaAt(listing, source, kind, membership));
  if (offerMeta.length > 0) digests.offerMeta = offerMeta;
  if (source.pin?.withoutExtensions) digests.withoutExtensions = true;
  const withheld = OFFER_KINDS.flatMap((kind) =>
    [...withheldNames(listing.rules, kind, membership)].map((name) => `sha256:${digestOf([kind, name])}`),
  );
  const templates = withheldNames(listing.rules, 'resourceTemplates', membership);
  const patterns = listing.rules
    .flatMap(({ name, uriTemplates = [] }) => (templates.has(name) ? uriTemplates : []))
    .map((template) => patternOf(template, sha256));
  if (patterns.length > 0) digests.withheldUriPatterns = patterns;
  return withheld.length > 0 ? { ...digests, withheldNameDigests: withheld.sort() } : digests;
}

/** The caller has the shape already. The wording of these forms may be about the account that was shown them. */
const withoutPersonalWording = ({ pin, personalForms, announced }: Approved): Approved => ({
  pin,
  personalForms: personalForms.map((form) => ({ ...form, offer: shapeOf(form.kind, form.offer) })),
  announced: announced.map((tool) => shapeOf('tools', tool)),
});

/** Rule 8 of the trust model: the approved definitions that differ from one of these shapes only in wording. */
export function wordingFor(listing: Listing, sources: Approved[], shapes: Set<string>, membership: Membership): Offers {
  const lists = OFFER_KINDS.map((kind) => {
    const forms = sources.flatMap((source) => formsAt(listing, withoutPersonalWording(source), kind, membership));
    const byShape = [...new Map(forms.map((form) => [shapeDigest(kind, form), form]))];
    return [kind, byShape.flatMap(([shape, form]) => (shapes.has(shape) ? definitionOf(kind, form) : []))];
  });
  return Object.fromEntries(lists);
}
