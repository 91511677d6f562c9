// A history is a list of steps, made from a seed. Any part of one is a history too, so it can be shortened.
import { createHash } from 'node:crypto';
import type { DatabaseFault } from './database-proxy.js';
import { type Reply, type RuleStep, ruleEpisode } from './rule-episodes.js';

/** The first two have the same short name. */
export const SERVERS = ['a/db', 'b/db', 'c/files'];
export const CALLERS = 2;
export const ENDPOINTS = ['server', 'collection', 'enabled'] as const;
const OFFERS = ['look', 'write', 'begin', 'link', 'brief', 'hr'] as const;

export type Endpoint = (typeof ENDPOINTS)[number];
export type Offer = (typeof OFFERS)[number];

export interface Place {
  replica: number;
  caller: number;
  endpoint: Endpoint;
  server: number;
  /** By default a client of the older protocol with no session. */
  client?: 'session' | 'modern';
}

export interface CallStep extends Place {
  do: 'call';
  offer: Offer;
  /** `slow` runs until the history ends, and `background` beside the next steps. */
  pace?: 'slow' | 'background';
  /** Through `capability_execute`, or with another spelling of the URI, where that is possible. */
  indirect?: boolean;
  inBatch?: boolean;
  args?: { topic: string; note: string };
  /** How the client answers a question. Without it, the client takes none. */
  reply?: Reply;
}

export type Step =
  | CallStep
  | RuleStep
  /** `follow` uses each link and task that the caller got from that server at that endpoint. */
  | ({ do: 'list' | 'ping' | 'follow' | 'endSession' } & Place)
  | { do: 'enable' | 'disable'; replica: number; caller: number; servers: number[] }
  | { do: 'collect'; replica: number; servers: number[] }
  | { do: 'block'; replica: number; server: number; offer: Offer }
  | { do: 'hold' | 'lift'; replica: number; server: number }
  | { do: 'unlist'; server: number }
  | ({ do: 'database'; replica: number } & DatabaseFault)
  | { do: 'drain' | 'kill'; replica: number }
  /** Waits until the other replica must know of each change. */
  | { do: 'pause' };

/**
 * Steps that concern one another are rare among independent ones. So a history is made of episodes, each about one
 * caller, server and offer, and neighbouring episodes overlap. Those about rules are spread among the others.
 */
export function historyOf(seed: number, episodes: number, ruleEpisodes = 0): Step[] {
  let draws = 0;
  const random = (): number => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const pick = <Value>(...values: Value[]): Value => values[Math.floor(random() * values.length)];
  const replica = (): number => pick(0, 1);

  const somePlace = (): Place => ({
    replica: replica(),
    caller: Math.floor(random() * CALLERS),
    endpoint: pick(...ENDPOINTS),
    server: pick(0, 0, 1, 1, 2),
    client: pick(undefined, 'session', 'modern'),
  });

  function episode(): Step[] {
    const place = somePlace();
    const { caller, server } = place;
    const twin = server === 0 ? 1 : 0;
    const offer = pick(...OFFERS);
    const here = { replica: place.replica };
    const other = { replica: 1 - place.replica };
    const call = (rest: Partial<CallStep> = {}): Step => ({ do: 'call', ...place, offer, ...rest });
    const follow = (rest = {}): Step => ({ do: 'follow', ...place, replica: replica(), ...rest });
    const switched = (how: 'enable' | 'disable', ...servers: number[]): Step => ({ do: how, ...here, caller, servers });
    const fault = (rest = {}): Step => ({
      do: 'database',
      ...here,
      effect: pick('slow', 'lost'),
      answers: pick('all', 'read', 'write'),
      ...rest,
    });
    const block: Step = { do: 'block', ...here, server, offer };
    const hold: Step = { do: 'hold', ...here, server };
    const lift: Step = { do: 'lift', replica: replica(), server };
    const handle = pick<Offer>('link', 'begin');
    const steps = pick<() => Step[]>(
      () => [call(), call({ offer: pick(...OFFERS), indirect: true }), call({ ...other, pace: 'background' })],
      () => [call({ pace: 'slow', replica: replica() }), block, call(), { do: 'pause' }, call(other)],
      () => [call(), hold, call(), call({ replica: replica(), offer: 'write' }), lift, call()],
      () => [call(), fault({ effect: 'slow', answers: 'read' }), { do: 'ping', ...place }, block, call(), call()],
      () => [
        call({ offer: 'hr', pace: pick(undefined, 'slow') }),
        { ...block, offer: 'hr' },
        pick<Step>({ do: 'unlist', server }, { do: 'list', ...place }),
        call({ offer: 'hr' }),
        call({ offer: 'hr', endpoint: 'server', indirect: true }),
      ],
      () => [
        switched('disable', server, twin),
        ...pick([switched('enable', server, twin)], [switched('enable', server)]),
        { do: 'list', ...place, endpoint: 'enabled' },
        switched('disable', server),
        switched('enable', twin),
        { do: 'list', ...place, endpoint: 'enabled' },
        call({ endpoint: 'enabled' }),
      ],
      () => [
        { do: 'collect', ...here, servers: [server] },
        call({ endpoint: 'collection' }),
        { do: 'collect', ...here, servers: pick([twin], [0, 1, 2]) },
        call({ endpoint: 'collection' }),
        call({ endpoint: 'collection', server: twin }),
        { do: 'collect', ...here, servers: [0, 1, 2] },
      ],
      () => [call({ offer: handle }), call({ offer: handle, server: twin }), follow(), follow({ server: twin })],
      () => [call(), fault(), call({ offer: 'write' }), call({ pace: 'background' }), call()],
      () => [fault({ effect: 'lost', answers: 'write' }), call({ offer: 'begin' }), follow()],
      () => [
        call({ client: 'session' }),
        { do: 'endSession', ...place, client: 'session' },
        call({ client: 'session' }),
      ],
      () => [
        call({ offer: handle }),
        call({ pace: 'slow', offer: pick('write', offer) }),
        { do: pick('drain', 'kill'), ...here },
        pick<Step>({ ...block, ...other }, call(other)),
        follow(here),
      ],
    )();
    return place.endpoint === 'enabled' ? [switched('enable', server), ...steps] : steps;
  }

  const history: Step[] = [];
  function add(next: () => Step[]): void {
    const earlier = history.splice(history.length - Math.min(history.length, pick(0, 0, 1, 3)));
    const later = next();
    while (earlier.length > 0 && later.length > 0) history.push(pick(earlier, later).shift() as Step);
    history.push(...earlier, ...later);
  }
  let ruled = 0;
  for (let count = 1; count <= episodes; count++) {
    add(episode);
    for (; ruled < (count * ruleEpisodes) / episodes; ruled++)
      add(() => ruleEpisode(seed * ruleEpisodes + ruled, history, somePlace(), pick));
  }
  return history;
}

/** Leaves out ever smaller parts, for as long as the history still fails. */
export async function shorten(history: Step[], fails: (history: Step[]) => Promise<boolean>): Promise<Step[]> {
  let shortest = history;
  for (let size = Math.ceil(history.length / 2); size > 0; size = Math.floor(size / 2))
    for (let start = 0; start < shortest.length; ) {
      const shorter = shortest.toSpliced(start, size);
      if (await fails(shorter)) shortest = shorter;
      else start += size;
    }
  return shortest;
}
