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
export const normalDigest = remembered(normalFormOf);
export const shapeDigest = remembered(shapeOf);

export const isSameOffer = (kind: OfferKind, a: Offer | undefined, b: Offer | undefined): boolean =>
  a && b ? normalDigest(kind, a) === normalDigest(kind, b) : a === b;

/** A person may name a definition by either digest. */
export const hasDigest = (kind: OfferKind, offer: Offer, digest: string): boolean =>
  exactDigest(kind, offer) === digest || normalDigest(kind, offer) === digest;

/** Equal for two observations that mean the same. */
export const fingerprintOf = (observation: Observation): string =>
  digestOf({
    ...observation,
    supportedVersions: observation.supportedVersions?.toSorted(),
    ...Object.fromEntries(
      OFFER_KINDS.map((kind) => [kind, observation[kind]?.map((offer) => normalDigest(kind, offer)).sort()]),
    ),
  });
