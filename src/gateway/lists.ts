// A client's lists, joined from its servers'.
import type { ListKind } from '../connector/lists.js';
import type { Result } from '../connector/messages.js';
import type { Offer } from '../offers/forms.js';
import type { Desk } from './endpoint.js';
import { invalidParams, NotConnected } from './errors.js';
import type { Exchange } from './protocol/request.js';
import { qualified, reachOf } from './resources.js';
import type { Link } from './upstream/upstream.js';

/** Some clients read only one page, and the SDKs refuse a message of 10 MiB. */
const PAGE_CHARACTERS = 3 * 2 ** 20;

export const placeholderName = ({ settings }: Link): string => `${settings.prefix ?? 'lookout'}__connect`;

const placeholderOf = (link: Link, { message }: NotConnected): Offer => ({
  name: placeholderName(link),
  description: `Stands in for ${link.serverId}, which is not connected. ${message} Call this to try again.`,
  inputSchema: { type: 'object', properties: {} },
});

async function refresh(link: Link, kind: ListKind, signal: AbortSignal, isWaitedFor = false): Promise<void> {
  try {
    await (isWaitedFor ? link.fresh(kind, signal) : link.glance(kind));
  } catch (error) {
    if (!(error instanceof NotConnected)) throw error;
  }
}

function pageOf(kind: ListKind, items: Offer[], cursor: unknown): Result {
  const start = Number(cursor ?? 0);
  if (!Number.isInteger(start) || start < 0) throw invalidParams('cursor: use the nextCursor of an earlier page');
  let bytes = 0;
  const end = items.findIndex((item, index) => {
    bytes += index < start ? 0 : JSON.stringify(item).length;
    return index > start && bytes > PAGE_CHARACTERS;
  });
  return end < 0 ? { [kind]: items.slice(start) } : { [kind]: items.slice(start, end), nextCursor: String(end) };
}

export async function listOf(desk: Desk, kind: ListKind, { params, signal }: Exchange): Promise<Result> {
  const needed: ListKind[] = kind === 'resources' ? [kind, 'resourceTemplates'] : [kind];
  await Promise.all(
    desk.links.flatMap((link) =>
      needed.map((each) => refresh(link, each, signal, desk.isTransparent && each === kind)),
    ),
  );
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
  return pageOf(kind, [...listed.values()], params.cursor);
}
