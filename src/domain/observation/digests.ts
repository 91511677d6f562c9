import { formsShown, hasExtensions, reviewedFormOf } from '../../offers/extensions.js';
import { definitionOf, normalFormOf, OFFER_KINDS, type Offer, type OfferKind, shapeOf } from '../../offers/forms.js';
import type { Observation } from '../catalogue/record.js';
import { digestOf } from '../digest.js';

type Digest = (kind: OfferKind, offer: Offer) => string;

/** One write compares each offer many times. */
function remembered(formOf: typeof definitionOf): Digest {
  const known = new WeakMap<Offer, string>();
  return (kind, offer) => {
    const digest = known.get(offer) ?? `sha256:${digestOf(formOf(kind, offer))}`;
    known.set(offer, digest);
    return digest;
  };
}

export const exactDigest = remembered(definitionOf);
export const normalDigest = remembered(reviewedFormOf);
export const shapeDigest = remembered(shapeOf);

const bareDigest = remembered(normalFormOf);

/** The digests by which clients know an offer. They leave out what extensions add, as released clients do. */
export const clientDigests = (kind: OfferKind, offer: Offer): string[] => [
  exactDigest(kind, offer),
  (hasExtensions(offer) ? bareDigest : normalDigest)(kind, offer),
];

/** The normal digest of each way in which one client may be shown these offers. */
export const shownDigests = (kind: OfferKind, offers: Offer[]): Set<string> =>
  new Set(offers.flatMap((offer) => formsShown(kind, offer)).map((form) => normalDigest(kind, form)));

export const isSameOffer = (kind: OfferKind, a: Offer | undefined, b: Offer | undefined): boolean =>
  a && b ? normalDigest(kind, a) === normalDigest(kind, b) : a === b;

/** A person may name a definition by any of its digests. */
export const hasDigest = (kind: OfferKind, offer: Offer, digest: string): boolean =>
  clientDigests(kind, offer).includes(digest) || normalDigest(kind, offer) === digest;

/** Equal for two observations that mean the same. */
export const fingerprintOf = (observation: Observation): string =>
  digestOf({
    ...observation,
    supportedVersions: observation.supportedVersions?.toSorted(),
    ...Object.fromEntries(
      OFFER_KINDS.map((kind) => [kind, observation[kind]?.map((offer) => normalDigest(kind, offer)).sort()]),
    ),
  });
