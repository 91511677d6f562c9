// 2026-07-28 forbids two errors that older servers send, so its clients get what that revision has in their place.
import { RPC_CODES, RpcFailure } from '../../connector/failure.js';
import { hasFields, type Result } from '../../connector/messages.js';
import { type ClientRequest, MAY_ASK, opensLinks } from './request.js';

/** The state of a request that is sent again once the person has visited a page. The server knows nothing of it. */
export const AFTER_VISIT = 'lookout-visit';

function pagesIn(data: unknown): { url: string; message: string }[] {
  const asked: unknown[] = hasFields(data) && Array.isArray(data.elicitations) ? data.elicitations : [];
  return asked
    .filter(hasFields)
    .flatMap(({ url, message = '' }) => (typeof url === 'string' ? { url, message: String(message) } : []));
}

/** Throws any failure that has no result in its place. */
export function inPlaceOf(failure: unknown, { method, terms }: ClientRequest): Result {
  if (!(failure instanceof RpcFailure)) throw failure;
  const { fault } = failure;
  if (fault.code === RPC_CODES.missingResource) throw new RpcFailure({ ...fault, code: RPC_CODES.invalidParams });
  if (fault.code !== RPC_CODES.urlElicitationRequired) throw failure;
  const pages = pagesIn(fault.data);
  if (pages.length > 0 && MAY_ASK.has(method) && opensLinks(terms)) {
    const questions = pages.map((page, index) => [
      `page${index + 1}`,
      { method: 'elicitation/create', params: { mode: 'url', ...page } },
    ]);
    return { resultType: 'input_required', inputRequests: Object.fromEntries(questions), requestState: AFTER_VISIT };
  }
  const text = [fault.message, ...pages.map(({ url, message }) => `${message} ${url}`.trim())].join('\n');
  if (method === 'tools/call') return { content: [{ type: 'text', text }], isError: true };
  throw new RpcFailure({ code: RPC_CODES.internalError, message: text });
}
