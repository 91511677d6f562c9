import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { LookoutClient, Schemas } from '../../client/index.js';
import { useLoad } from '../loading.js';
import { activeFacets, constraintsOf, Facets } from '../parts/facets.js';
import { Checkbox, submitted } from '../parts/fields.js';
import { FirstStepsOr } from '../parts/first-steps.js';
import { Heading } from '../parts/layout.js';
import { Card, isTool, Steps, ToolCard } from '../parts/matches.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { href, type Route, replaceRoute } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { counted } from '../words.js';

const PAGE_SIZE = 24;
const LAST_PAGE = 40_000;
const TYPING_PAUSE_MS = 150;
const MOST_FOUND_BY_NAME = 10_000;

type Found = Schemas['SearchResult'] | Schemas['ToolSearchResult'];

const findsTools = (query: URLSearchParams): boolean => query.get('find') === 'tools';

const nounOf = (query: URLSearchParams): string => (findsTools(query) ? 'tool' : 'server');

const pageOf = (query: URLSearchParams): number =>
  Math.min(Math.max(1, Number.parseInt(query.get('page') ?? '', 10) || 1), LAST_PAGE);

const countOf = (total: number, query: URLSearchParams): string =>
  `${query.has('q') && total >= MOST_FOUND_BY_NAME ? 'At least ' : ''}${counted(total, nounOf(query))}`;

function changed(query: URLSearchParams, values: Record<string, string>): string {
  const next = new URLSearchParams(query);
  for (const [name, value] of Object.entries({ page: '', ...values })) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  return href([], next);
}

/**
 * Every search is a draft, so that a URL shows what typing it showed. A facet that is in use is counted without its
 * own filter, or its other values would vanish.
 */
async function find(
  client: LookoutClient,
  query: URLSearchParams,
  entered: boolean,
  signal: AbortSignal,
): Promise<Found> {
  const search = (body: Schemas['SearchRequest']): Promise<Found> =>
    findsTools(query) ? client.searchTools(body, { signal }) : client.search(body, { signal });
  const active = activeFacets(query);
  const request = {
    query: query.get('q') ?? undefined,
    collection: query.get('collection') ?? undefined,
    callable: query.has('callable') || undefined,
    facets: true,
    draft: true,
  };
  const offset = (pageOf(query) - 1) * PAGE_SIZE;
  const [result, ...widened] = await Promise.all([
    search({
      ...request,
      constraints: constraintsOf(query, active),
      limit: PAGE_SIZE,
      offset,
      split: request.query ? true : undefined,
    }),
    ...active.map((facet) => {
      const constraints = constraintsOf(
        query,
        active.filter((other) => other !== facet),
      );
      return search({ ...request, constraints, limit: 1 });
    }),
  ]);
  // A draft is never recorded as a goal that nothing fits, so one that was meant is sent once more. That is without
  // its filters, which may be all that kept a server out.
  if (entered && !findsTools(query) && request.query && (result.total === 0 || result.fit === 'weak'))
    await client.search({ query: request.query }, { signal });
  const own = Object.fromEntries(active.map((facet, index) => [facet, widened[index]?.facets?.[facet]]));
  return { ...result, facets: result.facets && { ...result.facets, ...own } };
}

function Results({
  result: { matches, total = 0, fit, steps = [] },
  query,
}: {
  result: Found;
  query: URLSearchParams;
}): JSX.Element {
  const session = useSession();
  const { identity } = session;
  const goal = query.get('q')?.trim();
  const [page, pages] = [pageOf(query), Math.ceil(total / PAGE_SIZE)];
  const noun = nounOf(query);
  const only = (text = ''): string => changed(new URLSearchParams(), { find: query.get('find') ?? '', q: text });
  if (matches.length === 0 && page > pages && total > 0)
    return (
      <Empty title={`There is no page ${page}`}>
        <a href={changed(query, { page: `${pages}` })}>Go to the last one, page {pages}</a>
      </Empty>
    );
  if (matches.length === 0 && query.size === 0) {
    if (hasRole(session, 'publisher', 'reviewer'))
      return (
        <FirstStepsOr>
          <Empty title="No server is served to you">
            <a href={href(['entries'])}>The list of those that you look after</a> says why each is not.
          </Empty>
        </FirstStepsOr>
      );
    return (
      <Empty title={identity ? 'There is no server for you yet' : 'No server is public'}>
        {identity
          ? 'Servers appear here once they are published, approved and shown to you.'
          : 'Sign in to see those of your organisation.'}
      </Empty>
    );
  }
  const isNarrowed = query.has('collection') || query.has('callable') || activeFacets(query).length > 0;
  const widen = <a href={only(goal)}>Look in the whole catalogue</a>;
  if (matches.length === 0 && isNarrowed)
    return <Empty title={`No ${noun} fits in this part of the catalogue`}>{widen}</Empty>;
  if (matches.length === 0 && findsTools(query)) {
    return (
      <Empty title="No tool fits">
        Only the tools that you may call or inspect are found.{' '}
        <a href={changed(query, { find: '' })}>Look for a server</a>.
      </Empty>
    );
  }
  if (matches.length === 0) {
    return (
      <Empty title="No server fits">
        Try one step of your task in other words, or <a href="#/">start again</a>.
        {!identity && ' More may show after you sign in.'}
      </Empty>
    );
  }
  return (
    <>
      {goal && fit === 'weak' && page === 1 && (
        <Notice tone="warn">
          <span>
            Probably no {noun} {isNarrowed && 'in this part of the catalogue '}does this. These are the nearest.
          </span>
          {isNarrowed && widen}
        </Notice>
      )}
      {steps.length > 1 && page === 1 && <Steps steps={steps} noun={noun} hrefOf={only} />}
      <ul class="cards">
        {matches.map((match) =>
          isTool(match) ? (
            <ToolCard key={`${match.serverId} ${match.tool.name}`} match={match} goal={goal} />
          ) : (
            <Card key={match.serverId} match={match} goal={goal} />
          ),
        )}
      </ul>
      {pages > 1 && (
        <nav class="pager" aria-label="Pages">
          {page > 1 && (
            <a class="button" href={changed(query, { page: `${page - 1}` })}>
              Previous
            </a>
          )}
          <span class="muted">
            Page {page} of {pages}
          </span>
          {page < pages && (
            <a class="button" href={changed(query, { page: `${page + 1}` })}>
              Next
            </a>
          )}
        </nav>
      )}
    </>
  );
}

export function Catalogue({ query }: Route): JSX.Element {
  const { client, identity, settings } = useSession();
  const [lastEntered, setLastEntered] = useState<string>();
  const entered = lastEntered === `${query}`;
  const [filtersOpen, setFiltersOpen] = useState(false);
  const found = useLoad(
    `${entered} ${query}`,
    async (signal) => ({ ...(await find(client, query, entered, signal)), query }),
    entered ? 0 : TYPING_PAUSE_MS,
  );
  const filters = activeFacets(query).length;
  return (
    <>
      <Heading title="Catalogue">
        <span class="muted" role="status">
          {found.value && countOf(found.value.total ?? 0, found.value.query)}
        </span>
        {query.has('collection') && (
          <span>
            in the collection {query.get('collection')}. <a href={changed(query, { collection: '' })}>Show all</a>
          </span>
        )}
      </Heading>
      <form class="search" onSubmit={submitted(() => setLastEntered(`${query}`))}>
        <input
          type="search"
          aria-label="What do you want to do?"
          placeholder="What do you want to do?"
          maxLength={2000}
          value={query.get('q') ?? ''}
          onInput={(event) => replaceRoute(changed(query, { q: event.currentTarget.value }))}
        />
        {identity && (
          <select
            aria-label="What to find"
            value={findsTools(query) ? 'tools' : ''}
            onChange={(event) => location.assign(changed(query, { find: event.currentTarget.value }))}
          >
            <option value="">Servers</option>
            <option value="tools">Tools</option>
          </select>
        )}
        <button
          type="button"
          class="narrow-only"
          aria-expanded={filtersOpen}
          onClick={() => setFiltersOpen(!filtersOpen)}
        >
          Filters{filters > 0 && ` (${filters})`}
        </button>
      </form>
      <div class="catalogue">
        <aside aria-label="Filters" class={filtersOpen ? '' : 'wide-only'}>
          {Boolean(found.value?.matches.length) && (
            <button type="button" class="skip" onClick={() => document.querySelector<HTMLElement>('.card a')?.focus()}>
              Skip to the results
            </button>
          )}
          {identity && settings.gateway && (
            <Checkbox
              label="Only what I may call"
              value={query.has('callable')}
              onChange={(isOn) => location.assign(changed(query, { callable: isOn ? 'true' : '' }))}
            />
          )}
          {found.value?.facets && (
            <Facets counts={found.value.facets} query={query} onChange={(next) => location.assign(changed(next, {}))} />
          )}
          {filters > 0 && (
            <a
              href={changed(new URLSearchParams(), {
                q: query.get('q') ?? '',
                collection: query.get('collection') ?? '',
                find: query.get('find') ?? '',
              })}
            >
              Clear the filters
            </a>
          )}
        </aside>
        <Loaded from={found}>{(result) => <Results result={result} query={result.query} />}</Loaded>
      </div>
    </>
  );
}
