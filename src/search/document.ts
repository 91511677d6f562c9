// What search knows of a name. Callers who get the short synopsis are matched on a document of their own.

import { hash } from 'node:crypto';
import type { Access } from '../domain/access/access.js';
import { type Synopsis, shortSynopsis, wholeSynopsis } from '../domain/access/disclosure.js';
import { type Labels, labelsOf } from '../domain/catalogue/constraints.js';
import { type Listing, offersOf } from '../domain/catalogue/listing.js';
import { namespaceOf } from '../domain/catalogue/names.js';
import { digestOf, sha256 } from '../domain/digest.js';
import type { Policy } from '../domain/policy.js';
import { serverFactsOf } from '../domain/rules/facts.js';
import { cut } from '../domain/text.js';
import { isReachable } from '../launch/remote-request.js';
import { isForModel } from '../offers/extensions.js';
import type { Offer } from '../offers/forms.js';
import { termOf, wordsOf } from './text.js';
import { type ToolTable, toolTableOf } from './tool-table.js';

/** Raise this when terms or tokens are made differently: stored indexes then rebuild themselves. */
export const INDEX_FORMAT = 4;

export const TIERS = ['whole', 'short'] as const;
export type Tier = (typeof TIERS)[number];

export interface SearchDocument {
  id: string;
  name: string;
  version: string;
  tier: Tier;
  access: Access;
  /** Set on a document that also holds the tools which are limited to this group. No engine has those. */
  group?: string;
  /** Its name's `capabilityVersion` when it was made. */
  capabilityVersion: number;
  /** How often each term occurs. */
  terms: Map<string, number>;
  labels: Labels;
  /** What an exact search for it may say. */
  aliases: string[];
  /** Changes exactly when its passages do. */
  passages: string;
  /** The row of the first passage that is about one job, as a capability or a tool is. */
  firstJobRow: number;
  /** Those of its tools that no other document of its name gives to everyone. */
  tools?: ToolTable;
  /** The URLs that the hosted gateway could call it at. */
  remotes: string[];
  /** One for being deprecated, and one for being down. */
  faults: number;
}

const MOST_SEARCHED = 100_000;
const MOST_TERMS = 10_000;
const LONGEST_PASSAGE = 600;
const TOOL_DESCRIPTION = 200;

export const documentId = (name: string, tier: Tier): string => `${tier[0]}${sha256(name).slice(0, 20)}`;

/** Engines filter on hashes, so that no user's text reaches a filter expression and letter case is kept. */
export const tokenOf = (kind: string, label: string): string => sha256(`${kind} ${label}`).slice(0, 16);

export const audienceToken = (tier: Tier, access: Access): string => tokenOf(tier, digestOf(access));

export const ownerToken = (namespace: string): string => tokenOf('owner', namespace);

export function tokensOf({ name, tier, access, labels }: SearchDocument): string[] {
  const parts = tier === 'whole' ? namespaceOf(name).split('.') : [];
  return [
    audienceToken(tier, access),
    ...parts.map((_, index) => ownerToken(parts.slice(0, index + 1).join('.'))),
    ...Object.entries(labels).flatMap(([kind, values]) => values.map((label) => tokenOf(kind, label))),
  ];
}

const toolsOf = (listing: Listing, group?: string): Offer[] =>
  offersOf(listing, 'tools', group === undefined ? [] : [group]).filter(isForModel);

function textsOf(listing: Listing, synopsis: Synopsis, tier: Tier, group?: string): (string | undefined)[] {
  const { server, declared } = listing;
  const names = [...new Set([server.name.replace(/^(io\.github|[a-z]{2,3})\./, ''), server.title])];
  const short = [...names, server.description, ...(synopsis.capabilityCategories ?? [])];
  if (tier === 'short') return short;
  return [
    // A description is often the start of the summary, and would then count twice.
    ...short.filter((text) => text !== server.description || !declared.summary?.startsWith(text)),
    ...[declared.summary, declared.owner?.domain, declared.owner?.team, ...(declared.tags ?? [])],
    ...(declared.exampleGoals ?? []),
    ...(declared.capabilities ?? []).flatMap(({ id, description }) => [id, description]),
    ...toolsOf(listing, group).flatMap(({ name, title, description }) => [name, title, description]),
  ];
}

/** Past a limit the texts share it equally, so that one long description does not crowd out the other tools. */
function searchedText(given: (string | undefined)[]): string {
  const texts = given.filter((text) => text !== undefined);
  const isLong = texts.reduce((total, { length }) => total + length, 0) > MOST_SEARCHED;
  return texts
    .map((text) => (isLong ? text.slice(0, MOST_SEARCHED / texts.length) : text))
    .join('\n')
    .toWellFormed();
}

const spaced = (identifier: string): string =>
  identifier.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').replace(/[\s_./-]+/g, ' ');

const shortNameOf = (name: string): string => name.slice(name.indexOf('/') + 1);

const titled = ({ server }: Listing, ...parts: (string | undefined)[]): string =>
  cut([spaced(server.title ?? shortNameOf(server.name)), ...parts].filter(Boolean).join(': '), LONGEST_PASSAGE);

const passageOfTool = (listing: Listing, { name, description }: Offer): string =>
  titled(listing, spaced(name), description && cut(description.replace(/\s+/g, ' ').trim(), TOOL_DESCRIPTION));

function passagesAboutAll(listing: Listing, tier: Tier): Set<string> {
  const { server, declared } = listing;
  if (tier === 'short') return new Set([titled(listing, server.description)]);
  const examples = (declared.exampleGoals ?? []).map((goal) => cut(goal, LONGEST_PASSAGE));
  return new Set([titled(listing, declared.summary ?? server.description), ...examples]);
}

/** The texts that get a vector each. Most start with the title, which tells what their other words are about. */
export function passagesOf(listing: Listing, tier: Tier, group?: string): string[] {
  const jobs =
    tier === 'short'
      ? []
      : [
          ...(listing.declared.capabilities ?? []).map(({ id, description }) =>
            titled(listing, spaced(id), description),
          ),
          ...toolsOf(listing, group).map((tool) => passageOfTool(listing, tool)),
        ];
  return [...new Set([...passagesAboutAll(listing, tier), ...jobs])];
}

function ownToolsOf(listing: Listing, passages: string[], group: string | undefined): ToolTable | undefined {
  const common = new Set(group === undefined ? [] : toolsOf(listing).map(({ name }) => name));
  // Row 0 is the mean.
  const rows = new Map(passages.map((text, index) => [text, index + 1]));
  return toolTableOf(
    toolsOf(listing, group).filter(({ name }) => !common.has(name)),
    serverFactsOf(listing.entry),
    (tool) => rows.get(passageOfTool(listing, tool)) ?? 0,
  );
}

export const passagesDigest = (passages: string[]): string => hash('sha1', JSON.stringify(passages), 'base64url');

export const aliasOf = (text: string): string => spaced(text.toLowerCase()).trim();

export function documentsOf(listing: Listing, policy: Policy): SearchDocument[] {
  const { entry } = listing;
  const { name, version, access, capabilityVersion } = entry;
  const tiers = access.visibility === 'public' || access.detailsRestricted ? TIERS : (['whole'] as const);
  const groups = new Set(
    listing.rules.flatMap((rule) => (rule.kind === 'tools' && rule.status === 'approved' && rule.groups) || []),
  );
  const variants: { tier: Tier; group?: string }[] = [
    ...tiers.map((tier) => ({ tier })),
    ...[...groups].map((group) => ({ tier: 'whole' as const, group })),
  ];
  return variants.map(({ tier, group }) => {
    const synopsis = tier === 'whole' ? wholeSynopsis(entry, policy) : shortSynopsis(entry);
    const terms = new Map<string, number>();
    for (const term of wordsOf(searchedText(textsOf(listing, synopsis, tier, group))).map(termOf)) {
      if (terms.size < MOST_TERMS || terms.has(term)) terms.set(term, (terms.get(term) ?? 0) + 1);
    }
    const down = ['unreachable', 'not_mcp'].includes(synopsis.health?.status ?? '');
    const passages = passagesOf(listing, tier, group);
    return {
      id: documentId(group === undefined ? name : `${name} ${group}`, tier),
      ...{ name, version, capabilityVersion, tier, group, access, terms, labels: labelsOf(synopsis) },
      aliases: [...new Set([name, shortNameOf(name), listing.server.title ?? name].map(aliasOf))],
      passages: passagesDigest(passages),
      firstJobRow: passagesAboutAll(listing, tier).size + 1,
      tools: tier === 'whole' ? ownToolsOf(listing, passages, group) : undefined,
      remotes: (listing.server.remotes ?? []).filter(isReachable).map(({ url }) => url),
      faults: Number(entry.status === 'deprecated') + Number(down),
    };
  });
}

/** What an engine is asked for: documents with any of the terms, and a token from every list of the filter. */
export interface CandidateQuery {
  /** Rarest first. */
  terms: { term: string; weight: number }[];
  filter: string[][];
}
