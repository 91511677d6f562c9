// The groups that a reviewer has typed for a server's tools and not saved. An approval must not pass over them.
import type { Schemas } from '../client/index.js';
import { recall, useKept } from './kept.js';

type Offer = Schemas['OfferReview'];
type Typed = Record<string, string[] | undefined>;

export interface Limits {
  typed: Typed;
  set(offer: Offer, groups?: string[]): void;
}

const keyOf = ({ kind, name }: Offer): string => `${kind} ${name}`;

export const groupsOf = (offer: Offer, typed: Typed): string[] => typed[keyOf(offer)] ?? offer.groups ?? [];

export const isUnsaved = (offer: Offer, typed: Typed): boolean =>
  offer.status !== 'blocked' && groupsOf(offer, typed).join() !== (offer.groups ?? []).join();

export const typedLimits = (server: string): Typed => recall(`limits ${server}`, {});

export function useLimits(server: string): Limits {
  const [typed, setTyped] = useKept<Typed>(`limits ${server}`, {});
  return { typed, set: (offer, groups) => setTyped({ ...typedLimits(server), [keyOf(offer)]: groups }) };
}
