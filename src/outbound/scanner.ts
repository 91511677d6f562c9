// The client of an operator's own HTTP scanner.

import { z } from 'zod';
import { digestOf } from '../domain/digest.js';
import { cut, storable } from '../domain/text.js';
import type { Schemas } from '../generated/api.js';
import { fetchJson } from './configured-fetch.js';

export interface ScannerSettings {
  url: string;
  token?: string;
  timeoutSeconds: number;
}

const answer = z.object({
  findings: z.array(
    z.object({
      rule: z.string().min(1).max(100).transform(storable),
      path: z.string().transform(storable),
      excerpt: z.string().default(''),
      certainty: z.enum(['sure', 'doubtful']).default('doubtful'),
    }),
  ),
});

export async function askScanner(
  { url, token, timeoutSeconds }: ScannerSettings,
  name: string,
  texts: { path: string; text: string }[],
): Promise<Schemas['Finding'][]> {
  const { findings } = answer.parse(
    await fetchJson(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ name, texts }),
      redirect: 'error',
      signal: AbortSignal.timeout(timeoutSeconds * 1000),
    }),
  );
  return findings.slice(0, 50).map((finding) => {
    // Accepted findings are remembered by id, so the id must change whenever the text does.
    const atPath = texts.filter(({ path }) => path === finding.path);
    const id = digestOf([finding.rule, atPath.length > 0 ? atPath : texts]).slice(0, 16);
    return { ...finding, id, excerpt: storable(cut(finding.excerpt, 200)) };
  });
}
