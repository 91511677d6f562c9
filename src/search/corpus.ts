// Each replica's own summary of the search documents: what ranking needs, and an engine's list of ids does not hold.
import { type Access, levelUnder, showsDetails } from '../domain/access/access.js';
import { type Caller, hasRole, oversees, ownNamespaces } from '../domain/access/caller.js';
import type { Condition } from '../domain/catalogue/constraints.js';
import {
  aliasOf,
  audienceToken,
  documentId,
  ownerToken,
  type SearchDocument,
  TIERS,
  type Tier,
  tokenOf,
} from './document.js';
import { NameIndex } from './name-index.js';
import { SignIndex } from './sign-index.js';
import { ToolIndex, type ToolScope } from './tool-index.js';
import { type PassageVectors, signsOf } from './vectors.js';

/** The documents of one tier under one access setting. Statistics are kept apart, so that no score tells of a hidden entry. */
interface Audience {
  token: string;
  tier: Tier;
  access: Access;
  group: string | undefined;
  size: number;
  totalLength: number;
  /** For each term's number, how many of these documents hold it. */
  holders: Map<number, number>;
}

export interface Member
  extends Pick<
    SearchDocument,
    'name' | 'version' | 'capabilityVersion' | 'aliases' | 'passages' | 'firstJobRow' | 'tools' | 'remotes' | 'faults'
  > {
  vectors: PassageVectors | undefined;
  audience: Audience;
  /** Pairs of a term's number and its count. A Map for each document would take ten times the memory. */
  terms: number[];
  length: number;
  labels: number[];
}

/** What a search is limited to, beyond its caller's rights and its conditions. */
export interface Narrowing {
  /** For a part that may be so small that an engine would propose nothing of it. */
  within?: (name: string) => boolean;
  keeps?: (member: Member) => boolean;
}

/** The corpus as one caller may search it. */
export interface Scope {
  size: number;
  meanLength: number;
  numberOf: (term: string) => number | undefined;
  holdersOf: (term: string) => number;
  /** Every term that may be held. Ask `holdersOf` before one is used. */
  terms: () => Iterable<string>;
  /** For an engine. An empty list in it means that nothing can match. */
  filter: string[][];
  admits: (member: Member) => boolean;
  admitted: () => Member[];
  /** The tools of the admitted, but for those whose indexes `leftOutOf` gives. */
  tools: (leftOutOf: (member: Member) => number[]) => ToolScope;
  /** A few hundred of the admitted, the nearest by the signs of their vectors. */
  nearest: (vector: Float32Array) => Member[];
  /** Some of the admitted whose name or title holds this text, if spaces and punctuation are left out. */
  partlyNamed: (text: string) => Member[];
  /** The admitted documents of a name that hold its details. */
  detailsOf: (name: string) => Member[];
  /** Those admitted that an engine may not propose: it knows neither the tools limited to a group, nor collections. */
  limited: () => Member[];
  /** Those admitted whose name, short name or title this is. */
  named: (text: string) => Member[];
}

/** A list that has grown keeps room for at least 16 more items, and its copy does not. */
const tight = <Item>(items: Item[]): Item[] => items.slice();

/** Past either limit a document keeps only its first terms, so that no publisher can fill the heap with words. */
const ROOM = { distinctTerms: 400_000, heldTerms: 4_000_000 };
export const TERMS_ALWAYS_KEPT = 100;
/** How many terms and labels may be released before those that nobody holds are forgotten. */
const SWEEP_AFTER = 100_000;

const BY_MEANING = 300;
const BY_NAME = 10_000;

export const squeezed = (text: string): string => aliasOf(text).replaceAll(' ', '');

export class Corpus {
  /** The names of which some terms were left out for lack of room. */
  readonly cutShort = new Set<string>();
  readonly members = new Map<string, Member>();
  /** The members that wait for their vectors, the newest last. */
  readonly unembedded = new Set<Member>();
  private tools = new ToolIndex();
  /** For each name, the ids of its documents for single groups. */
  private readonly limitedIds = new Map<string, string[]>();
  private model: string | undefined;
  private bySigns = new SignIndex<Member>();
  private readonly byPart = new NameIndex<Member>(({ aliases }) => aliases.join('\t').replaceAll(' ', ''));
  private readonly byAlias = new Map<string, Member[]>();
  private readonly termNumbers = new Map<string, number>();
  private readonly audiences = new Map<string, Audience>();
  private readonly labelNumbers = new Map<string, Map<string, number>>();
  private lastNumber = 0;
  private heldTerms = 0;
  private released = 0;

  constructor(private readonly room = ROOM) {}

  replace(names: string[], documents: SearchDocument[]): void {
    const keptVectors = new Map<string, PassageVectors | undefined>();
    const ids = names.flatMap((name) => [
      ...TIERS.map((tier) => documentId(name, tier)),
      ...(this.limitedIds.get(name) ?? []),
    ]);
    for (const name of names) {
      this.limitedIds.delete(name);
      this.cutShort.delete(name);
    }
    for (const id of ids) {
      const member = this.members.get(id);
      if (!member) continue;
      keptVectors.set(member.passages, member.vectors);
      this.count(member, -1);
      this.members.delete(id);
      this.unembedded.delete(member);
      this.released += member.terms.length / 2 + member.labels.length;
    }
    if (this.released > SWEEP_AFTER) this.forgetUnheld();
    this.tools = this.tools.compacted();
    for (const document of documents) {
      const member = this.memberOf(document, keptVectors.get(document.passages));
      this.members.set(document.id, member);
      if (document.group !== undefined)
        this.limitedIds.set(member.name, [...(this.limitedIds.get(member.name) ?? []), document.id]);
      this.count(member, 1);
      if (this.model && !member.vectors) this.unembedded.add(member);
    }
  }

  private forgetUnheld(): void {
    const held = new Set<number>();
    for (const { holders } of this.audiences.values()) for (const term of holders.keys()) held.add(term);
    for (const { labels } of this.members.values()) for (const label of labels) held.add(label);
    for (const numbers of [this.termNumbers, ...this.labelNumbers.values()]) {
      for (const [key, number] of numbers) if (!held.has(number)) numbers.delete(key);
    }
    this.released = 0;
  }

  /** The vectors of another model cannot be compared with this one's, so they go. */
  useModel(model: string): void {
    if (model === this.model) return;
    this.model = model;
    this.bySigns = new SignIndex();
    for (const member of this.members.values()) {
      member.vectors = undefined;
      this.unembedded.add(member);
    }
  }

  give(member: Member, vectors: PassageVectors): void {
    if (!this.unembedded.delete(member)) return;
    member.vectors = vectors;
    this.bySigns.add(member, vectors.signs);
  }

  labelsOfKind(kind: string): [label: string, number: number][] {
    return [...(this.labelNumbers.get(kind) ?? [])];
  }

  scopeFor(caller: Caller, conditions: Condition[], { within, keeps }: Narrowing = {}): Scope {
    const visible = [...this.audiences.values()].filter(({ tier, access, group }) => {
      const level = hasRole(caller, 'reviewer') ? 'overseer' : levelUnder(access, caller);
      if (group !== undefined && level !== 'overseer' && !caller.groups.includes(group)) return false;
      return level !== 'none' && showsDetails(level) === (tier === 'whole');
    });
    const sum = (count: (audience: Audience) => number): number =>
      visible.reduce((total, audience) => total + count(audience), 0);
    const accepted = conditions.map(({ kind, accepts }) => ({
      kind,
      labels: this.labelsOfKind(kind).filter(([label]) => accepts(label)),
    }));
    const wanted = accepted.map(({ labels }) => new Set(labels.map(([, number]) => number)));
    const [open, owned] = [new Set(visible), ownNamespaces(caller)];
    const size = sum((audience) => audience.size);
    const sees = ({ name, audience }: Member): boolean =>
      owned.length > 0 && oversees(caller, name) ? audience.tier === 'whole' : open.has(audience);
    const admits = (member: Member): boolean =>
      sees(member) &&
      wanted.every((numbers) => member.labels.some((label) => numbers.has(label))) &&
      (!within || within(member.name)) &&
      (!keeps || keeps(member));
    let ownTerms: Set<number> | undefined;
    /** An owner also searches its own entries, under whatever access setting they stand. */
    const ownsHolder = (term: number): boolean => {
      ownTerms ??= new Set(
        [...this.members.values()]
          .filter((member) => !open.has(member.audience) && sees(member))
          .flatMap(({ terms }) => terms.filter((_, index) => index % 2 === 0)),
      );
      return ownTerms.has(term);
    };
    return {
      size,
      meanLength: sum(({ totalLength }) => totalLength) / size || 1,
      numberOf: (term) => this.termNumbers.get(term),
      terms: () => this.termNumbers.keys(),
      holdersOf: (term) => {
        const number = this.termNumbers.get(term);
        if (number === undefined) return 0;
        return sum(({ holders }) => holders.get(number) ?? 0) || Number(owned.length > 0 && ownsHolder(number));
      },
      filter: [
        [...visible.map(({ token }) => token), ...owned.map(ownerToken)],
        ...accepted.map(({ kind, labels }) => labels.map(([label]) => tokenOf(kind, label))),
      ],
      admits,
      admitted: () => [...this.members.values()].filter(admits),
      tools: (leftOutOf) => this.tools.scopeOf(admits, leftOutOf),
      nearest: (vector) => this.bySigns.nearest(signsOf(vector), BY_MEANING, admits),
      partlyNamed: (text) => {
        const found: Member[] = [];
        for (const member of this.byPart.holding(squeezed(text)))
          if (admits(member) && found.push(member) >= BY_NAME) break;
        return found;
      },
      detailsOf: (name) =>
        [documentId(name, 'whole'), ...(this.limitedIds.get(name) ?? [])]
          .flatMap((id) => this.members.get(id) ?? [])
          .filter(admits),
      limited: () =>
        (within
          ? [...this.members.values()]
          : [...this.limitedIds.values()].flat().flatMap((id) => this.members.get(id) ?? [])
        ).filter(admits),
      named: (text) => this.byAlias.get(aliasOf(text))?.filter(admits) ?? [],
    };
  }

  private memberOf(document: SearchDocument, vectors: PassageVectors | undefined): Member {
    const { name, version, capabilityVersion, aliases, passages, faults, tier, group, access, terms, labels } =
      document;
    const token = group === undefined ? audienceToken(tier, access) : tokenOf(audienceToken(tier, access), group);
    const audience = this.audiences.get(token) ?? {
      token,
      tier,
      access,
      group,
      size: 0,
      totalLength: 0,
      holders: new Map(),
    };
    this.audiences.set(token, audience);
    const isFull = this.termNumbers.size > this.room.distinctTerms || this.heldTerms > this.room.heldTerms;
    const kept = [...terms].slice(0, isFull ? TERMS_ALWAYS_KEPT : undefined);
    if (kept.length < terms.size) this.cutShort.add(name);
    return {
      name,
      version,
      capabilityVersion,
      aliases: tight(aliases),
      passages,
      firstJobRow: document.firstJobRow,
      tools: document.tools,
      remotes: tight(document.remotes),
      faults,
      vectors,
      audience,
      terms: tight(kept.flatMap(([term, count]) => [this.numberIn(this.termNumbers, term), count])),
      length: [...terms.values()].reduce((total, count) => total + count, 0),
      labels: tight(
        Object.entries(labels).flatMap(([kind, values]) => values.map((label) => this.labelNumber(kind, label))),
      ),
    };
  }

  private labelNumber(kind: string, label: string): number {
    const numbers = this.labelNumbers.get(kind) ?? new Map<string, number>();
    this.labelNumbers.set(kind, numbers);
    return this.numberIn(numbers, label);
  }

  /** No number is given twice, so a search that is under way cannot mistake one for another. */
  private numberIn(numbers: Map<string, number>, key: string): number {
    // A copy, because a piece of a string keeps the whole of it in memory.
    if (!numbers.has(key)) numbers.set(key.length > 12 ? structuredClone(key) : key, ++this.lastNumber);
    return numbers.get(key) as number;
  }

  private count(member: Member, step: 1 | -1): void {
    const { audience, terms, length } = member;
    this.byPart[step > 0 ? 'add' : 'delete'](member);
    this.tools[step > 0 ? 'add' : 'delete'](member);
    if (step < 0) this.bySigns.delete(member);
    else if (member.vectors) this.bySigns.add(member, member.vectors.signs);
    for (const alias of member.aliases) {
      const namesakes = this.byAlias.get(alias) ?? [];
      if (step > 0) namesakes.push(member);
      else namesakes.splice(namesakes.indexOf(member), 1);
      if (namesakes.length > 0) this.byAlias.set(alias, namesakes.length === 1 ? tight(namesakes) : namesakes);
      else this.byAlias.delete(alias);
    }
    audience.size += step;
    audience.totalLength += step * length;
    for (let index = 0; index < terms.length; index += 2) {
      const term = terms[index] as number;
      const holders = (audience.holders.get(term) ?? 0) + step;
      if (holders > 0) audience.holders.set(term, holders);
      else audience.holders.delete(term);
    }
    this.heldTerms += (step * terms.length) / 2;
    if (audience.size === 0) this.audiences.delete(audience.token);
  }
}
