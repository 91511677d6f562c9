// Asks the operator's own service about a call, in the form of Open Policy Agent's data API.
import { z } from 'zod';
import { configuredFetch, jsonOf, withDeadline } from './configured-fetch.js';

export interface HookSettings {
  url: string;
  servers: string[];
  on: ('call' | 'result')[];
  token?: string;
  timeoutSeconds: number;
}

/** As large as a result can be. */
const MOST_MEBIBYTES = 64;

const fields = z.record(z.string(), z.unknown());
const decision = z.object({
  allow: z.boolean().default(false),
  message: z.string().optional(),
  args: fields.optional(),
  result: fields.optional(),
});
/** A policy that is undefined gives no `result`, which is no permission. */
const answer = z.object({ result: z.union([z.boolean().transform((allow) => ({ allow })), decision]).prefault({}) });

export type HookDecision = z.infer<typeof decision>;

export async function askHook(
  { url, token, timeoutSeconds }: HookSettings,
  input: object,
  signal: AbortSignal,
): Promise<HookDecision> {
  const response = await configuredFetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ input }),
    redirect: 'error',
    signal: withDeadline(signal, timeoutSeconds * 1000),
  });
  const parsed = answer.safeParse(await jsonOf(response, MOST_MEBIBYTES));
  if (!response.ok) throw new Error(`It answered ${response.status}`);
  if (!parsed.success) throw new Error('Its answer is neither true, false nor a decision');
  return parsed.data.result;
}
