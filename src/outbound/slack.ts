// An event as a message for Slack's incoming webhooks.

import { isObject } from '../domain/document/json.js';
import { cut } from '../domain/text.js';
import type { Schemas } from '../generated/api.js';

interface Event {
  type: Schemas['EventType'];
  name: string | null;
  version: string | null;
  actorName: string;
  change: { before?: unknown; after?: unknown };
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** As code, in which Slack makes no link, mention or formatting. */
const literal = (text: string): string =>
  `\`${cut(text, 250)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}`]/gu, ' ')
    .replace(/[&<>]/g, (character) => ENTITIES[character] as string)}\``;

function headlineOf({ type, change: { after } }: Event): string {
  const { trust, revision, drift, status } = isObject(after) ? after : ({} as Record<string, unknown>);
  const headlines: Partial<Record<Event['type'], string>> = {
    published: trust === 'pending' ? 'Published for review' : 'Published',
    rejected: revision === 'rejected' ? 'Edit rejected' : 'Rejected',
    drift: drift === 'none' ? 'Drift has ended' : `Drift is ${drift}`,
    hold: after ? 'On hold' : 'Hold lifted',
    package_block: after ? 'Package blocked' : 'Package block lifted',
    advisory: 'Advisories changed',
    renewal: 'Due for review again',
    health: `Health is ${status}`,
    status: `Status is ${status}`,
    offer: 'Decision on a tool',
    rule: after ? 'Call rule saved' : 'Call rule deleted',
    confirmation_requested: 'A call waits for a confirmation',
    confirmation: `A call was ${status}`,
    access_requested: 'Access requested',
    access_decided: `Access ${status}`,
  };
  return headlines[type] ?? type.replace(/^./, (first) => first.toUpperCase());
}

type Fields = Record<string, unknown>;

function detailsOf(
  { type }: Event,
  { id, identifier, reason, changes, ids, serverId, name, by, caller }: Fields,
): unknown[] {
  if (type === 'rule') return [id];
  if (type.startsWith('confirmation')) return [`${serverId} ${name}`, [by].flat().join(', ')];
  return [type === 'access_decided' && isObject(caller) && caller.name, identifier, reason, changes, ids].flat();
}

function pageOf({ type, name, version }: Event, { id }: Fields): [path: string, label: string] | undefined {
  if (type === 'confirmation_requested') return [`confirmations/${id}`, 'See the call'];
  if (type === 'access_requested' || type === 'access_decided') return ['requests', 'Open the requests'];
  return name
    ? [['review', name, version ?? 'latest'].map(encodeURIComponent).join('/'), 'Open the review']
    : undefined;
}

export function slackMessage(event: Event, publicUrl: string): object {
  const { name, version, actorName, change } = event;
  const fields = Object.assign({}, change.after ?? change.before) as Fields;
  const details = detailsOf(event, fields)
    .filter((text) => typeof text === 'string' && text)
    .slice(0, 5) as string[];
  const [path, label] = pageOf(event, fields) ?? [];
  const text = [
    `*${headlineOf(event)}*${name ? ` ${literal([name, version].join(' ').trim())}` : ''}, by ${literal(actorName)}`,
    ...details.map(literal),
    ...(path ? [`<${publicUrl}/#/${path}|${label}>`] : []),
  ].join('\n');
  return { text, parse: 'none', unfurl_links: false, unfurl_media: false };
}
