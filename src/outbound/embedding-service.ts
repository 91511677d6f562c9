// A service that speaks OpenAI's embeddings API.

import { z } from 'zod';
import { cut } from '../domain/text.js';
import { configuredFetch, jsonOf, retryAfterMs, withDeadline } from './configured-fetch.js';

const TIMEOUT_MS = 30_000;
/** How services refuse more tokens or texts than their model takes. */
const TOO_MUCH = [400, 413, 422];
/** A text this short is not refused for its length. */
const SHORT_TEXT = 64;

export interface EmbeddingService {
  url: string;
  model: string | undefined;
  key: string | undefined;
}

export class RateLimited extends Error {
  constructor(readonly waitMs: number | undefined) {
    super('The service limits its rate');
  }
}

const answer = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1).max(16_384) })),
});

/** The URL may be the service's root, its base with the version, or the route itself. */
function routeOf(given: string): URL {
  const url = new URL(given);
  url.pathname = `${url.pathname.replace(/(\/embeddings)?\/*$/, '') || '/v1'}/embeddings`;
  return url;
}

function smallerParts(input: string[]): string[][] {
  if (input.length > 1) return [input.slice(0, input.length >> 1), input.slice(input.length >> 1)];
  const [text = ''] = input;
  return text.length > SHORT_TEXT ? [[cut(text, text.length >> 1)]] : [];
}

/**
 * A refused request is retried in halves, so that one overlong text does not make embedding fail for all the others.
 */
export async function embedByService(
  service: EmbeddingService,
  input: string[],
  signal: AbortSignal,
): Promise<Float32Array[]> {
  const { url, model, key } = service;
  const response = await configuredFetch(routeOf(url), {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(key && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model, input }),
    signal: withDeadline(signal, TIMEOUT_MS),
  });
  if (!response.ok) {
    await response.body?.cancel();
    const waitMs = retryAfterMs(response);
    if (response.status === 429 || waitMs !== undefined) throw new RateLimited(waitMs);
    const parts = TOO_MUCH.includes(response.status) ? smallerParts(input) : [];
    if (parts.length === 0) throw new Error(`It answered ${response.status}`);
    const vectors: Float32Array[] = [];
    for (const part of parts) vectors.push(...(await embedByService(service, part, signal)));
    return vectors;
  }
  const { data } = answer.safeParse(await jsonOf(response, 32)).data ?? { data: [] };
  if (data.length !== input.length) throw new Error('Its answer does not hold one embedding for each text');
  return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => Float32Array.from(embedding));
}
