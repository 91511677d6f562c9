// The groups that a reviewer has typed for a server's tools and not saved. An approval must not pass over them.
import type { Schemas } from '../client/index.js';
import { ofVisit, recall, useKept } from './kept.js';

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

export function useLimits(server: string): Limits {
  const name = ofVisit(`limits ${server}`);
  const [typed, setTyped] = useKept<Typed>(name, {});
  function set(offer: Offer, groups?: string[]): void {
    // What is typed back to the stored groups is no edit, and must not undo a colleague's later one.
    const isStored = groups?.join() === (offer.groups ?? []).join();
    setTyped({ ...recall(name, {}), [keyOf(offer)]: isStored ? undefined : groups });
  }
  return { typed, set };
}
