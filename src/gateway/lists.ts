// A client's lists, joined from its servers'.
import type { ListKind } from '../connector/lists.js';
import type { Result } from '../connector/messages.js';
import type { Offer } from '../offers/forms.js';
import type { Desk } from './desk.js';
import type { Link } from './link.js';
import { NotConnected } from './refusal.js';
import { qualified, reachOf } from './resources.js';

export const placeholderName = ({ settings }: Link): string => `${settings.prefix ?? 'lookout'}__connect`;

const placeholderOf = (link: Link, { message }: NotConnected): Offer => ({
  name: placeholderName(link),
  description: `Stands in for ${link.serverId}, which is not connected. ${message} Call this to try again.`,
  inputSchema: { type: 'object', properties: {} },
});

async function refresh({ isTransparent }: Desk, link: Link, kind: ListKind, signal: AbortSignal): Promise<void> {
  try {
    await (isTransparent ? link.fresh(kind, signal) : link.glance(kind));
  } catch (error) {
    if (!(error instanceof NotConnected)) throw error;
  }
}

export async function listOf(desk: Desk, kind: ListKind, signal: AbortSignal): Promise<Result> {
  const needed: ListKind[] = kind === 'resources' ? [kind, 'resourceTemplates'] : [kind];
  await Promise.all(desk.links.flatMap((link) => needed.map((each) => refresh(desk, link, each, signal))));
  const field = { tools: 'name', prompts: 'name', resources: 'uri', resourceTemplates: 'uriTemplate' }[kind];
  const listed = new Map(kind === 'tools' ? desk.ownTools.map(({ definition }) => [definition.name, definition]) : []);
  for (const link of desk.links) {
    const { offers } = await link.admitted(kind);
    if (kind === 'tools' && link.notConnected)
      listed.set(placeholderName(link), placeholderOf(link, link.notConnected));
    const reaches = kind === 'resources' ? await reachOf(link) : () => true;
    for (const [key, offer] of offers) {
      const shown = listed.has(key) && field !== 'name' ? qualified(link, key) : key;
      if (reaches(key) && !listed.has(shown)) listed.set(shown, { ...offer, [field]: shown });
    }
  }
  return { [kind]: [...listed.values()] };
}
