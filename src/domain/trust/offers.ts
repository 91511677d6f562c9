// Rule 4: each tool, prompt and resource template of a source is approved in some form, blocked, or undecided.
import type { Schemas } from '../../generated/api.js';
import { definitionOf, OFFER_KINDS, type Offer, type OfferKind } from '../../offers/forms.js';
import type { OfferRule, SourceRecord } from '../catalogue/record.js';
import { childPath } from '../document/json.js';
import { normalDigest } from '../observation/digests.js';

export type Tool = Schemas['Tool'];
export type Approved = Pick<SourceRecord, 'pin' | 'announced'>;
export type OfferId = Pick<OfferRule, 'kind' | 'name'>;

/** What an observation is compared with, in addition to its source's pin. */
export interface Standard {
  /** The tools that the latest version declares. */
  declared: Tool[];
  rules: OfferRule[];
}

export const byName = <T extends { name: string }>(offers: T[] = []): Map<string, T> =>
  new Map(offers.map((offer) => [offer.name, offer]));

export const inNameOrder = (a: { name: string }, b: { name: string }): number =>
  a.name < b.name ? -1 : Number(a.name > b.name);

/** MCP takes a tool to write unless it says otherwise. */
export const mayWrite = (tool: Tool): boolean => tool.annotations?.readOnlyHint !== true;

export const ruleOn = (rules: OfferRule[], { kind, name }: OfferId): OfferRule | undefined =>
  rules.find((rule) => rule.name === name && rule.kind === kind);

const namesWhere = (rules: OfferRule[], kind: OfferKind, holds: (rule: OfferRule) => boolean): Set<string> =>
  new Set(rules.filter((rule) => rule.kind === kind && holds(rule)).map(({ name }) => name));

export const blockedNames = (rules: OfferRule[], kind: OfferKind): Set<string> =>
  namesWhere(rules, kind, ({ status }) => status === 'blocked');

/** The groups of whoever asks. Those who oversee the name get `all`. */
export type Membership = string[] | 'all';

export const withheldNames = (rules: OfferRule[], kind: OfferKind, membership: Membership): Set<string> =>
  namesWhere(
    rules,
    kind,
    ({ status, groups }) =>
      status === 'blocked' ||
      (membership !== 'all' && groups !== undefined && !groups.some((group) => membership.includes(group))),
  );

/**
 * The pinned forms and then the declared ones, before any block. A declaration may leave fields out: those stay as
 * they are pinned, or as they were first seen.
 */
export function approvedForms({ pin, announced }: Approved, kind: OfferKind, declared: Tool[]): Offer[] {
  if (kind !== 'tools') return pin?.[kind] ?? [];
  const known = byName([...announced, ...(pin?.tools ?? [])]);
  return [...(pin?.tools ?? []), ...declared.map((tool) => ({ ...known.get(tool.name), ...tool }))];
}

/** One definition a name, before any block. It holds no text that was neither pinned nor declared. */
export function approvedDefinitions(sources: Approved[], kind: OfferKind, declared: Tool[]): Offer[] {
  const offers = byName<Offer>(sources.flatMap(({ pin }) => pin?.[kind] ?? []));
  for (const tool of kind === 'tools' ? declared : []) offers.set(tool.name, { ...offers.get(tool.name), ...tool });
  return [...offers.values()].map((offer) => definitionOf(kind, offer)).sort(inNameOrder);
}

/** Whether a finding is about this offer. `more-findings` summarises many places, so it is about no single offer. */
export function isAbout({ path, rule }: Schemas['Finding'], { kind, name }: OfferId): boolean {
  if (rule === 'more-findings' || !path.startsWith(kind)) return false;
  const own = childPath(kind, name);
  return path === own || path.startsWith(`${own}.`) || path.startsWith(`${own}[`);
}

/** Pins the observed offers whose names are chosen. A chosen offer that the source no longer shows is unpinned. */
export function pinOffers(source: SourceRecord, kind: OfferKind, isChosen: (name: string) => boolean): void {
  const [pinned, seen] = [source.pin?.[kind], source.observation?.[kind]];
  if (!pinned && !seen) return;
  const offers = [
    ...(pinned ?? []).filter(({ name }) => !isChosen(name)),
    ...(seen ?? []).filter(({ name }) => isChosen(name)),
  ];
  source.pin = { ...source.pin, [kind]: seen || offers.length > 0 ? offers.sort(inNameOrder) : undefined };
}

/** Pins all that the source shows, but for what is blocked. */
export function pinObservation(source: SourceRecord, rules: OfferRule[]): void {
  const { tools, prompts, resourceTemplates } = source.pin ?? {};
  source.pin = { ...source.observation, tools, prompts, resourceTemplates };
  for (const kind of OFFER_KINDS) {
    const blocked = blockedNames(rules, kind);
    pinOffers(source, kind, (name) => !blocked.has(name));
  }
}

/** Release 0.1.0 pinned a server's tools without listing the prompts and resource templates that it announced. */
export const wasNeverListed = ({ pin }: Approved, kind: OfferKind): boolean =>
  pin?.tools !== undefined &&
  pin[kind] === undefined &&
  pin.capabilities?.[kind === 'prompts' ? 'prompts' : 'resources'] !== undefined;

const fulfils = (seen: Tool, declared: Tool | undefined): boolean =>
  declared !== undefined &&
  seen.description === declared.description &&
  normalDigest('tools', { ...seen, ...declared }) === normalDigest('tools', seen);

/** What is approved with no reviewer, once the scan has passed it. `findings` are those that nobody has accepted. */
export function pinWithoutReview(
  source: SourceRecord,
  { declared, rules }: Standard,
  findings: Schemas['Finding'][],
): void {
  const { observation, scanned } = source;
  // The registry cannot verify a report, so a reported observation is never pinned without a review.
  if (source.reported) return;
  const clean = scanned && findings.length === 0;
  if (clean && !source.pin && source.type !== 'package') pinObservation(source, rules);
  for (const kind of OFFER_KINDS.filter((kind) => scanned && wasNeverListed(source, kind))) {
    const complete = !findings.some(({ rule }) => rule === 'more-findings');
    pinOffers(source, kind, (name) => complete && !findings.some((finding) => isAbout(finding, { kind, name })));
  }
  const [pinned, declarations] = [byName(source.pin?.tools), byName(declared)];
  const candidates = [...(clean ? (observation?.tools ?? []) : []), ...source.announced];
  const announced = candidates.filter((tool) => !pinned.has(tool.name) && fulfils(tool, declarations.get(tool.name)));
  source.announced = [...byName(announced).values()].sort(inNameOrder);
}
