// What a server has listed, before any decision is applied to it.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { hasFields } from '../../connector/messages.js';
import type { Offer } from '../../offers/forms.js';

export interface LiveList {
  items: Offer[];
  digest: string;
  bytes: number;
}

/** A thousand clients of one server were each sent the same list, and one copy of it is enough. */
const known = new LRUCache<string, LiveList>({ maxSize: 8 * 2 ** 20, sizeCalculation: ({ bytes }) => bytes });

const isNamed = (item: unknown): item is Offer =>
  hasFields(item) && [item.name, item.uri ?? '', item.uriTemplate ?? ''].every((text) => typeof text === 'string');

export function liveListOf(sent: unknown[]): LiveList {
  const text = JSON.stringify(sent);
  const digest = hash('sha256', text, 'base64');
  const list = known.get(digest) ?? { items: sent.filter(isNamed), digest, bytes: text.length };
  known.set(digest, list);
  return list;
}

export const EMPTY_LIST = liveListOf([]);
