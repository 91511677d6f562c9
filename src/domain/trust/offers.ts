// Rule 4: each tool, prompt and resource template of a source is approved in some form, blocked, or undecided.

import type { Schemas } from '../../generated/api.js';
import { wholeDefinitionOf } from '../../offers/extensions.js';
import { isReadOnly, type Offer, type OfferKind } from '../../offers/forms.js';
import type { OfferRule, SourceRecord } from '../catalogue/record.js';
import { childPath } from '../document/json.js';

export type Tool = Schemas['Tool'];
export type Approved = Pick<SourceRecord, 'pin' | 'personalForms' | 'announced'>;
export type OfferId = Pick<OfferRule, 'kind' | 'name'>;

export const NOTHING_APPROVED: Approved = { pin: null, personalForms: [], announced: [] };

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

export const mayWrite = (tool: Tool): boolean => !isReadOnly(tool);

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
 * The personal forms, the pinned ones and then the declared ones, before any block. A declaration may leave fields out:
 * those stay as they are pinned, or as they were first seen.
 */
export function approvedForms({ pin, personalForms, announced }: Approved, kind: OfferKind, declared: Tool[]): Offer[] {
  const reviewed = [...personalForms.flatMap((form) => (form.kind === kind ? form.offer : [])), ...(pin?.[kind] ?? [])];
  if (kind !== 'tools') return reviewed;
  const known = byName([...announced, ...reviewed]);
  return [...reviewed, ...declared.map(({ withExtensions: _, ...tool }) => ({ ...known.get(tool.name), ...tool }))];
}

/** One definition a name, before any block. It holds no text that was neither pinned nor declared. */
export function approvedDefinitions(sources: Approved[], kind: OfferKind, declared: Tool[]): Offer[] {
  const offers = byName<Offer>(sources.flatMap(({ pin }) => pin?.[kind] ?? []));
  for (const tool of kind === 'tools' ? declared : []) offers.set(tool.name, { ...offers.get(tool.name), ...tool });
  return [...offers.values()].map((offer) => wholeDefinitionOf(kind, offer)).sort(inNameOrder);
}

/** Whether approving this offer may let through what the finding reports. */
export const mayBeAbout = (finding: Schemas['Finding'], id: OfferId): boolean =>
  finding.rule === 'more-findings' || isAbout(finding, id);

/** Whether a finding is about this offer. `more-findings` summarises many places, so it is about no single offer. */
export function isAbout({ path, rule }: Schemas['Finding'], { kind, name }: OfferId): boolean {
  if (rule === 'more-findings' || !path.startsWith(kind)) return false;
  const own = childPath(kind, name);
  return path === own || path.startsWith(`${own}.`) || path.startsWith(`${own}[`);
}
