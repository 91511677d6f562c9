// The client of an advisory service with OSV's API.

import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { z } from 'zod';
import { nameAndRelease, type Package } from '../domain/catalogue/packages.js';
import { messageOf } from '../domain/errors.js';
import { cut, storable } from '../domain/text.js';
import type { AdvisoryAnswer } from '../domain/trust/advisories.js';
import { type Affected, isSpared, type Release } from '../domain/trust/malware.js';
import type { Schemas } from '../generated/api.js';
import { configuredFetch, jsonOf, withDeadline } from './configured-fetch.js';

export interface AdvisoryService {
  url: string;
  token?: string;
}

/** By `registryType`. Beyond the official registry's kinds, an entry may use a package URL's word or OSV's. */
const ECOSYSTEMS = new Map([
  ['npm', 'npm'],
  ['pypi', 'PyPI'],
  ['nuget', 'NuGet'],
  ['cargo', 'crates.io'],
  ['maven', 'Maven'],
  ['gem', 'RubyGems'],
  ['rubygems', 'RubyGems'],
  ['composer', 'Packagist'],
  ['packagist', 'Packagist'],
  ['hex', 'Hex'],
  ['pub', 'Pub'],
]);
const QUERIES_A_BATCH = 1000;
const MOST_PAGES = 100;
const MOST_ADVISORIES = 100;
const TIMEOUT_MS = 30_000;
/** "Embedded malicious code", by which GitHub's advisories mark malware. */
const MALWARE_WEAKNESS = 'CWE-506';

const mention = z.object({ id: z.string().regex(/^[\w.:-]{1,100}$/), modified: z.string().optional() });
const batchAnswer = z.object({
  results: z.array(z.object({ vulns: z.array(mention).default([]), next_page_token: z.string().optional() })),
});
const details = z.object({
  id: z.string(),
  summary: z.string().optional(),
  aliases: z.array(z.string()).nullish(),
  withdrawn: z.string().optional(),
  affected: z
    .array(
      z.object({
        package: z.object({ name: z.string(), ecosystem: z.string() }).optional(),
        versions: z.array(z.string()).nullish(),
      }),
    )
    .catch([]),
  database_specific: z.object({ cwe_ids: z.array(z.string()).catch([]) }).optional(),
});

type Mention = z.infer<typeof mention>;
type Query = Release & { page_token?: string };
/** `listed` is empty unless the record's list of releases counts in place of its ranges. */
type Described = { advisory: Schemas['Advisory']; listed: Affected[] };

class Refusal extends Error {
  constructor(readonly status: number) {
    super(`It answered ${status}`);
  }
}

export class OsvClient {
  /** By id and time of modification. Empty for an advisory that has been withdrawn. */
  private readonly known = new LRUCache<string, Promise<Described[]>>({ max: 10_000 });
  private readonly limit = pLimit(8);

  constructor(
    private readonly service: AdvisoryService,
    private readonly stopping: AbortSignal,
  ) {}

  /** An answer for each package, under the same key. Every failure is an answer. */
  async check(packages: Map<string, Package>): Promise<Map<string, AdvisoryAnswer>> {
    const answers = new Map<string, AdvisoryAnswer>();
    // One ecosystem that the service lacks fails its whole batch, so none is mixed with another.
    const byEcosystem = new Map<string, [string, Query][]>([...ECOSYSTEMS.values()].map((name) => [name, []]));
    for (const [key, one] of packages) {
      const ecosystem = ECOSYSTEMS.get(one.registryType.toLowerCase()) ?? '';
      const { name, release } = nameAndRelease(one);
      const queries = byEcosystem.get(ecosystem);
      if (!queries) answers.set(key, { failure: 'Lookout does not look up this kind of package', lasting: true });
      else if (!release || !/^v?\d/.test(release))
        answers.set(key, { failure: 'The entry names no exact release', lasting: true });
      else {
        // NuGet's names keep their letter case there, and Maven's are `group:artifact`.
        const spelled = { NuGet: one.identifier, Maven: name.replace('/', ':') }[ecosystem] ?? name;
        queries.push([key, { package: { name: spelled, ecosystem }, version: release }]);
      }
    }
    for (const queries of byEcosystem.values()) {
      while (queries.length > 0) {
        const batch = queries.splice(0, QUERIES_A_BATCH);
        const results = await this.answer(batch.map(([, query]) => query)).catch((error) =>
          batch.map(() => failureOf(error)),
        );
        for (const [index, [key]] of batch.entries()) answers.set(key, results[index] as AdvisoryAnswer);
      }
    }
    return answers;
  }

  private async answer(queries: Query[]): Promise<AdvisoryAnswer[]> {
    const found = queries.map((query) => ({ query, mentions: [] as Mention[] }));
    // Each query has pages of its own, and only those with a token are asked again.
    for (let open = found, page = 0; open.length > 0; open = open.filter(({ query }) => query.page_token)) {
      if (++page > MOST_PAGES) throw new Error('Its pages never end');
      const { results } = batchAnswer.parse(
        await this.request('querybatch', { queries: open.map(({ query }) => query) }),
      );
      if (results.length !== open.length) throw new Error('It did not answer each query');
      for (const [index, { vulns, next_page_token }] of results.entries()) {
        const item = open[index] as (typeof found)[number];
        item.mentions = item.mentions.concat(vulns);
        item.query.page_token = next_page_token || undefined;
      }
    }
    return Promise.all(found.map(({ query, mentions }) => this.describeAll(query, mentions).catch(failureOf)));
  }

  private async describeAll(release: Release, mentions: Mention[]): Promise<AdvisoryAnswer> {
    const distinct = [...new Map(mentions.map((one) => [one.id, one])).values()];
    const described = (await Promise.all(distinct.map((one) => this.describe(one)))).flat();
    const advisories = described.filter(({ listed }) => !isSpared(release, listed)).map(({ advisory }) => advisory);
    advisories.sort((a, b) => Number(b.malicious) - Number(a.malicious) || a.id.localeCompare(b.id));
    return { advisories: advisories.slice(0, MOST_ADVISORIES) };
  }

  private describe({ id, modified }: Mention): Promise<Described[]> {
    const key = `${id} ${modified}`;
    const read = async (): Promise<Described[]> => {
      const { summary, aliases, withdrawn, affected, database_specific } = details.parse(
        await this.request(`vulns/${id}`),
      );
      const malicious =
        [id, ...(aliases ?? [])].some(isMalwareId) || !!database_specific?.cwe_ids.includes(MALWARE_WEAKNESS);
      const advisory = { id, summary: summary && storable(cut(summary, 300)), malicious };
      return withdrawn ? [] : [{ advisory, listed: isMalwareId(id) ? affected : [] }];
    };
    const described =
      this.known.get(key) ??
      this.limit(read).catch((error) => {
        this.known.delete(key);
        // The service has matched the release with malware, and only the record could clear it.
        if (isMalwareId(id)) return [{ advisory: { id, malicious: true }, listed: [] }];
        throw error;
      });
    this.known.set(key, described);
    return described;
  }

  private async request(path: string, body?: object): Promise<unknown> {
    const { url, token } = this.service;
    const response = await configuredFetch(`${url}/v1/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: body && JSON.stringify(body),
      redirect: 'error',
      signal: withDeadline(this.stopping, TIMEOUT_MS),
    });
    if (response.ok) return jsonOf(response);
    await response.body?.cancel();
    throw new Refusal(response.status);
  }
}

const isMalwareId = (id: string): boolean => id.startsWith('MAL-');

function failureOf(error: unknown): AdvisoryAnswer {
  if (error instanceof Refusal && error.status === 400)
    return { failure: 'The service refused the query, and may lack this ecosystem', lasting: true };
  const isMalformed = error instanceof z.ZodError;
  return { failure: `The service failed: ${isMalformed ? "It did not answer in OSV's format" : messageOf(error)}` };
}
