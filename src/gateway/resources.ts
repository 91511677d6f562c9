// Which server a resource's URI belongs to. URIs stay as they are, unless two servers have the same one.
import { LRUCache } from 'lru-cache';
import { type Fields, hasFields, type Result } from '../connector/messages.js';
import type { Offer } from '../offers/forms.js';
import type { Link } from './upstream/upstream.js';

export interface Owned {
  link: Link;
  /** As the server knows it. */
  uri: string;
}

const QUALIFIED = /^lookout:\/\/([^/]+)\/(.*)$/s;

/** A result may link to a resource that its server does not list. */
const mentioned = new WeakMap<Link, LRUCache<string, true>>();

export const qualified = ({ settings }: Link, uri: string): string => `lookout://${settings.prefix}/${uri}`;

function mention(link: Link, uri: string): void {
  const known =
    mentioned.get(link) ?? new LRUCache({ maxSize: 200_000, sizeCalculation: (_, key) => key.length + 100 });
  mentioned.set(link, known.set(uri, true));
}

/** A link in a result must lead back to the server that gave it, also where another has the same URI. */
export async function withOwnLinks(links: Link[], link: Link, result: Result): Promise<Result> {
  const isLink = (block: unknown): block is Fields => hasFields(block) && block.type === 'resource_link';
  if (links.length < 2 || !Array.isArray(result.content) || !result.content.some(isLink)) return result;
  const content = [];
  for (const block of result.content) {
    const uri = isLink(block) ? String(block.uri) : undefined;
    if (uri) mention(link, uri);
    const rivals = uri
      ? await Promise.all(links.map(async (other) => other !== link && (await claimOf(other, uri)) > uri.length))
      : [];
    content.push(uri && rivals.includes(true) ? { ...block, uri: qualified(link, uri) } : block);
  }
  return { ...result, content };
}

/** How many characters of the URI the template spells out, or -1. A variable stands for any text. */
function closeness(template: unknown, uri: string): number {
  const [first = '', ...rest] = String(template).split(/\{[^{}]*\}/);
  const last = rest.pop();
  if (last === undefined) return first === uri ? uri.length : -1;
  let position = uri.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = position < 0 ? -1 : uri.indexOf(part, position);
    position = found < 0 ? -1 : found + part.length;
  }
  return position >= 0 && uri.slice(position).endsWith(last) ? [first, ...rest, last].join('').length : -1;
}

const closest = (templates: Iterable<Offer>, uri: string): number =>
  Math.max(-1, ...[...templates].map(({ uriTemplate }) => closeness(uriTemplate, uri)));

/** A server may read a URI in its normal form, so each form is tried. */
function spellingsOf(uri: string): string[] {
  const normal = (text: string): string => (URL.canParse(text) ? new URL(text).href : text);
  const decoded = (text: string): string =>
    text.replace(/%([2-7][\da-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  return [...new Set([uri, normal(uri), decoded(uri), decoded(normal(uri)), normal(decoded(normal(uri)))])];
}

/**
 * A URI is out of reach where a withheld template describes it at least as closely as any admitted one. Where any
 * part of a server is out of reach, so is a URI with `..`, which could lead there.
 */
export async function reachOf(link: Link): Promise<(uri: string) => boolean> {
  const { offers, withheld } = await link.admitted('resourceTemplates');
  const isWithheld = (uri: string): boolean => closest(withheld, uri) >= Math.max(0, closest(offers.values(), uri));
  const { exposes } = link.settings;
  const climbs = (uri: string): boolean => /(?:^|[/\\])\.\.(?:[/\\]|$)/.test(uri);
  const isExposed = (uri: string): boolean => !exposes || exposes('resources', { name: '', uri });
  const isNarrowed = withheld.length > 0 || !isExposed('\0');
  return (uri) =>
    !isNarrowed || (isExposed(uri) && !spellingsOf(uri).some((spelling) => climbs(spelling) || isWithheld(spelling)));
}

async function claimOf(link: Link, uri: string): Promise<number> {
  const [resources, templates] = [await link.admitted('resources'), await link.admitted('resourceTemplates')];
  if (resources.offers.has(uri) || templates.offers.has(uri)) return Number.MAX_SAFE_INTEGER;
  return mentioned.get(link)?.has(uri) ? uri.length + 1 : closest(templates.offers.values(), uri);
}

export async function ownerOf(links: Link[], uri: string): Promise<Owned | undefined> {
  const [, prefix, own = ''] = QUALIFIED.exec(uri) ?? [];
  const named = prefix && links.find(({ settings }) => settings.prefix === prefix);
  if (named) return { link: named, uri: own };
  if (links.length === 1) return { link: links[0] as Link, uri };
  const best = async (): Promise<Owned | undefined> => {
    const claims = await Promise.all(links.map((link) => claimOf(link, uri)));
    const most = Math.max(0, ...claims);
    return claims.includes(most) ? { link: links[claims.indexOf(most)] as Link, uri } : undefined;
  };
  const known = await best();
  if (known) return known;
  await Promise.all(links.flatMap((link) => [link.glance('resources'), link.glance('resourceTemplates')]));
  const [only, another] = links.filter(({ line }) => line.connection?.announces('resources'));
  return (await best()) ?? (only && !another ? { link: only, uri } : undefined);
}

/** A client looks for the URI that it asked for. */
export function withUri(result: Result, own: string, asked: string): Result {
  if (own === asked || !Array.isArray(result.contents)) return result;
  const contents = result.contents.map((part) =>
    hasFields(part) && part.uri === own ? { ...part, uri: asked } : part,
  );
  return { ...result, contents };
}
