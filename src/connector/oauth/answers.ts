// Issuers' answers are often slightly off, and are read for what they mean.
import { type Fields, hasFields } from '../messages.js';
import type { Fetch } from '../send.js';
import { failureOfIssuer } from './sign-in-failure.js';

/** The fields that have a value, from JSON or from a form. */
export async function fieldsOf(response: Response): Promise<Fields> {
  const isForm = response.headers.get('content-type')?.includes('x-www-form-urlencoded');
  const text = await response.text();
  const sent = await new Response(text).json().catch(() => isForm && Object.fromEntries(new URLSearchParams(text)));
  return Object.fromEntries(Object.entries(hasFields(sent) ? sent : {}).filter(([, value]) => (value ?? '') !== ''));
}

/** For the SDK, whose schemas refuse a whole answer for one null or one absent field. `defaults` stand in for those. */
export const tidying =
  (fetch: Fetch, defaults: Fields, resource?: string): Fetch =>
  async (url, init) => {
    const response = await fetch(url, init);
    const { status } = response;
    // The SDK follows a redirect itself, within the origin.
    if (status >= 300 && status < 400) return response;
    const { scope, ...fields } = await fieldsOf(response);
    if (!response.ok || fields.error) throw failureOfIssuer(fields.error, { status, resource });
    return Response.json({ ...defaults, ...fields, scope: Array.isArray(scope) ? scope.join(' ') : scope });
  };
