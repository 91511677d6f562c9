// What every method of the client is made of.
import createApi, { type Client } from 'openapi-fetch';
import type { operations, paths, Schemas } from '../generated/api.js';
import { LookoutError } from './errors.js';
import { type ClientOptions, createTransport, type Send, type Sending } from './transport.js';

export interface CallOptions {
  signal?: AbortSignal;
}

/** The query parameters of an operation. */
export type Query<Operation extends keyof operations> = NonNullable<operations[Operation]['parameters']['query']>;
export type Answer<Name extends keyof Schemas> = Promise<Schemas[Name]>;
export type Items<Name extends keyof Schemas> = AsyncGenerator<Schemas[Name], void>;

export const X = '/v0.1/x/internal.lookout';

export class Connection {
  readonly url: string;
  readonly #send: Send;

  constructor(options: ClientOptions) {
    this.url = options.url.replace(/\/+$/, '');
    this.#send = createTransport({ ...options, url: this.url });
  }

  protected read(call?: CallOptions, heldMs = 0): Client<paths> {
    return this.#api({ signal: call?.signal, readOnly: true, heldMs });
  }

  protected write(call?: CallOptions, { answersNothing = false } = {}): Client<paths> {
    return this.#api({ signal: call?.signal, readOnly: false, heldMs: 0, answersNothing });
  }

  #api(sending: Sending): Client<paths> {
    return createApi<paths>({ baseUrl: this.url, pathSerializer, fetch: (request) => this.#send(request, sending) });
  }
}

/** The transport throws for every answer that has no data. */
export const data = async <Data>(answer: Promise<{ data?: Data }>): Promise<Data> => (await answer).data as Data;

function pathSerializer(template: string, values: Record<string, unknown>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String(values[name]);
    // No encoding keeps these from turning the URL into another route's.
    if (['', '.', '..'].includes(value)) throw new LookoutError('bad_request', `"${value}" is not a valid ${name}`);
    return encodeURIComponent(value);
  });
}

export async function* walk<Field extends string, Filter extends { cursor?: string; limit?: number }, Item>(
  field: Field,
  query: Filter,
  getPage: (query: Filter) => Promise<Record<NoInfer<Field>, Item[]> & { metadata: Schemas['Page'] }>,
): AsyncGenerator<Item, void> {
  let { cursor } = query;
  do {
    const page = await getPage({ ...query, limit: query.limit ?? 100, cursor });
    yield* page[field];
    cursor = page.metadata.nextCursor;
  } while (cursor);
}
