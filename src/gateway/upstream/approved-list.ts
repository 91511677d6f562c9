// Of what a server lists, the part that a client is shown: what is approved, allowed and well formed.
import { createHash } from 'node:crypto';
import { isSpecType } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { type LookoutClient, type Schemas, toolName, usableOffers, withoutWithheld } from '../../client/index.js';
import type { ListKind } from '../../connector/lists.js';
import { hasFields } from '../../connector/messages.js';
import { definitionOf, type Offer } from '../../offers/forms.js';
import { fitTool } from '../protocol/schemas.js';

export interface LiveList {
  items: Offer[];
  digest: string;
}

export interface Admitted {
  /** By the name under which a client sees each; a resource by its URI, and a template by its URI template. */
  offers: Map<string, Offer>;
  /** Nobody has approved their text, so it is shown to no client. */
  withheld: Offer[];
  digest: string;
  /** The registry could not be asked about reworded offers. */
  isPartial?: boolean;
}

export interface Admitting extends Pick<LookoutClient, 'getApprovedWording'> {
  /** Put before each name. Without one, names stay as they are. */
  prefix?: string;
  /** Admits what nobody has decided on. */
  unpinned?: boolean;
  exposes?(kind: ListKind, offer: Offer): boolean;
}

const IS_WELL_FORMED = {
  tools: isSpecType.Tool,
  prompts: isSpecType.Prompt,
  resourceTemplates: isSpecType.ResourceTemplate,
  resources: isSpecType.Resource,
};
const TASK_SUPPORT = ['forbidden', 'optional', 'required'];

const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64');

/** A thousand clients of one server were each sent the same list, and one copy of it is enough. */
const liveLists = new LRUCache<string, LiveList>({ maxSize: 8 * 2 ** 20 });

export function liveListOf(sent: unknown[]): LiveList {
  const text = JSON.stringify(sent);
  const digest = digestOf(text);
  const isNamed = (item: unknown): item is Offer =>
    hasFields(item) && [item.name, item.uri ?? '', item.uriTemplate ?? ''].every((text) => typeof text === 'string');
  const list = liveLists.get(digest) ?? { items: sent.filter(isNamed), digest };
  liveLists.set(digest, list, { size: text.length });
  return list;
}

export const EMPTY_LIST = liveListOf([]);

/** `execution` says how a tool is run. No model reads it, so it needs no approval. */
function withTaskSupport(tool: Offer, live: Offer | undefined): Offer {
  const taskSupport = TASK_SUPPORT.find((value) => hasFields(live?.execution) && live.execution.taskSupport === value);
  return taskSupport ? { ...tool, execution: { taskSupport } } : tool;
}

/** Some languages write a missing field as null. */
function withPlainArguments(prompt: Offer): Offer {
  if (!Array.isArray(prompt.arguments)) return prompt;
  return { ...prompt, arguments: JSON.parse(JSON.stringify(prompt.arguments, (_, value) => value ?? undefined)) };
}

export async function admit(
  kind: ListKind,
  live: Offer[],
  { serverId, source, isModern }: { serverId: string; source: Schemas['DiscoveredSource']; isModern: boolean },
  { prefix, unpinned, exposes = () => true, getApprovedWording }: Admitting,
): Promise<Admitted> {
  const wanted = live.filter((offer) => exposes(kind, offer));
  let [approved, isPartial] = [wanted, false];
  if (kind !== 'resources' && unpinned) {
    approved = (await withoutWithheld(wanted, source, kind)).map((offer) => definitionOf(kind, offer));
  } else if (kind !== 'resources') {
    const orNone: typeof getApprovedWording = (...question) =>
      getApprovedWording(...question).catch(() => {
        isPartial = true;
        return {};
      });
    approved = await usableOffers({ getApprovedWording: orNone }, { serverId, source, live: wanted, kind });
  }
  const keyOf = ({ name, uri, uriTemplate }: Offer): string =>
    String({ tools: name, prompts: name, resources: uri, resourceTemplates: uriTemplate }[kind]);
  const liveByKey = new Map(wanted.map((offer) => [keyOf(offer), offer]));
  const offers = new Map<string, Offer>();
  for (const offer of approved) {
    let fit = kind === 'tools' ? fitTool(offer, isModern) : withPlainArguments(offer);
    if (kind === 'tools' && !isModern) fit = withTaskSupport(fit, liveByKey.get(offer.name));
    if (!IS_WELL_FORMED[kind](fit)) continue;
    const isRenamed = prefix !== undefined && (kind === 'tools' || kind === 'prompts');
    offers.set(isRenamed ? await toolName(`${prefix}__${offer.name}`) : keyOf(offer), fit);
  }
  const shown = new Set([...offers.values()].map(keyOf));
  const withheld = (kind === 'tools' ? wanted : live).filter((offer) => !shown.has(keyOf(offer)));
  return { offers, withheld, digest: digestOf(JSON.stringify([...offers])), isPartial };
}

export const NOTHING_ADMITTED: Admitted = { offers: new Map(), withheld: [], digest: digestOf('[]') };
