// Requests for access, with how each stands.
import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { type Loading, useAction, usePages } from '../loading.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { capitalised, type Tone } from '../words.js';
import { Badge } from './badges.js';
import { Table } from './layout.js';
import { Failure } from './states.js';
import { Revealed, Time, Who } from './text.js';

export type AccessRequest = Schemas['ServerAccessRequest'];

const TONES: Record<AccessRequest['status'], Tone> = {
  waiting: 'warn',
  granted: 'good',
  declined: 'bad',
  ended: 'plain',
};

export function useAccessRequests(filter: {
  status?: AccessRequest['status'];
  server?: string;
  own?: boolean;
}): Loading<AccessRequest[]> {
  const { client } = useSession();
  return usePages(`access requests ${JSON.stringify(filter)}`, async (cursor, signal) => {
    const { requests, metadata } = await client.listAccessRequests({ ...filter, cursor, limit: 50 }, { signal });
    return [requests, metadata.nextCursor];
  });
}

const Standing = ({ of: { status, until, decidedBy, answer } }: { of: AccessRequest }): JSX.Element => (
  <div>
    <Badge tone={TONES[status]}>{capitalised(status)}</Badge>
    {status === 'granted' && until && ` until ${new Date(until).toLocaleString()}`}
    {/* A grant that has run out still names whoever gave it. */}
    {decidedBy && status !== 'ended' && [' by ', <Who is={decidedBy} />]}
    {answer && (
      <p>
        <Revealed text={answer} />
      </p>
    )}
  </div>
);

export function AccessRequests({ requests, onEnded }: { requests: AccessRequest[]; onEnded(): void }): JSX.Element {
  const { client } = useSession();
  const { busy, error, run } = useAction();
  function rowOf(request: AccessRequest): ComponentChildren[] {
    const { id, serverId, caller, status } = request;
    const verb = status === 'waiting' ? 'Withdraw' : 'End';
    const label = `${verb} the ${status === 'waiting' ? 'request' : 'access'} of ${caller.name} to ${serverId}`;
    const end = (): Promise<unknown> => client.decideAccessRequest(id, { status: 'ended' }).finally(onEnded);
    return [
      <a href={href(['servers', serverId])}>{serverId}</a>,
      <span>
        <Who is={caller} />, <Time at={request.requestedAt} />
      </span>,
      <Revealed text={request.reason} />,
      <Standing of={request} />,
      (status === 'waiting' || status === 'granted') && (
        <button key={id} type="button" disabled={busy} aria-label={label} onClick={() => run(end, `${label}?`)}>
          {verb}
        </button>
      ),
    ];
  }
  return (
    <>
      <Failure error={error} />
      <Table columns={['Server', 'Asked by', 'Reason', 'State', 'Action']} rows={requests.map(rowOf)} />
    </>
  );
}
