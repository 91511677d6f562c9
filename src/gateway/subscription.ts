// A modern client's `subscriptions/listen`: one long request, on which it gets the notices that it has named.
import { type Fields, hasFields, type Id, META, type Params, type Result } from '../connector/messages.js';
import type { Desk } from './endpoint.js';
import { invalidParams } from './errors.js';
import type { Audience, Exchange } from './protocol/request.js';
import { setSubscribed } from './router.js';
import { ignore } from './waiting.js';

const FILTER_BY_NOTICE = new Map([
  ['notifications/tools/list_changed', 'toolsListChanged'],
  ['notifications/prompts/list_changed', 'promptsListChanged'],
  ['notifications/resources/list_changed', 'resourcesListChanged'],
]);

const MOST_URIS = 100;

/** `attend` passes notices to the audience, and resolves when there will be no more. */
export async function listen(
  id: Id,
  desk: Desk,
  exchange: Exchange,
  attend: (audience: Audience) => Promise<{ ended: Promise<unknown> }>,
): Promise<Result> {
  const wanted = exchange.params.notifications as Fields;
  if (!hasFields(wanted)) throw invalidParams('notifications: must be an object');
  const uris = [wanted.resourceSubscriptions ?? []].flat().filter((uri) => typeof uri === 'string');
  if (uris.length > MOST_URIS) throw invalidParams(`notifications.resourceSubscriptions: must be ${MOST_URIS} at most`);
  const _meta = { [META.subscriptionId]: id };
  const [agreed, filters] = [
    [] as string[],
    [...FILTER_BY_NOTICE.values()].filter((filter) => wanted[filter] === true),
  ];
  let early: [string, Params][] | undefined = [];
  function notify(method: string, params: Params = {}): void {
    const isWanted =
      method === 'notifications/resources/updated'
        ? agreed.some((uri) => String(params.uri).startsWith(uri))
        : filters.includes(FILTER_BY_NOTICE.get(method) ?? '');
    if (isWanted && early) early = [...early.slice(-MOST_URIS), [method, params]];
    else if (isWanted) exchange.notify(method, { ...params, _meta });
  }
  const { ended } = await attend({ notify });
  for (const uri of uris) await setSubscribed(desk, exchange, uri, true, notify).then(() => agreed.push(uri), ignore);
  const lists = Object.fromEntries(filters.map((filter) => [filter, true]));
  const notifications = { ...lists, ...(agreed.length > 0 && { resourceSubscriptions: agreed }) };
  // The acknowledgement must be the first message.
  exchange.notify('notifications/subscriptions/acknowledged', { notifications, _meta });
  const held = early;
  early = undefined;
  for (const notice of held) notify(...notice);
  await ended;
  const afterwards = { ...exchange, signal: new AbortController().signal };
  for (const uri of agreed) setSubscribed(desk, afterwards, uri, false, notify).catch(ignore);
  return { _meta };
}

export const whenAborted = (signal: AbortSignal): Promise<unknown> =>
  new Promise((resolve) => (signal.aborted ? resolve(undefined) : signal.addEventListener('abort', resolve)));
