// The three logs: what was changed, what was read and what was called.
import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { usePages } from '../loading.js';
import { href } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { capitalised } from '../words.js';
import { Diff } from './diff.js';
import { Fold, SomeOf } from './fold.js';
import { Judgement } from './judgement.js';
import { Table } from './layout.js';
import { Loaded } from './states.js';
import { dotted, Revealed, Who } from './text.js';

interface TrailProps {
  filter: {
    actor?: string;
    actorId?: string;
    name?: string;
    since?: string;
    until?: string;
    rule?: string;
    tool?: string;
  };
  empty: ComponentChildren;
  /** A new one loads the list again. */
  round?: number;
}

const PAGE = { limit: 50 };

function Actor({ is, log }: { is: Schemas['Actor']; log?: 'reads' | 'calls' }): JSX.Element {
  if (!hasRole(useSession(), 'reviewer')) return <Who is={is} />;
  return (
    <a href={href(['admin', 'audit'], { ...(log && { log }), actorId: is.id })}>
      <Who is={is} />
    </a>
  );
}

const whenAndWho = (at: string, actor: Schemas['Actor'], log?: 'reads' | 'calls'): JSX.Element[] => [
  <time dateTime={at}>{new Date(at).toLocaleString()}</time>,
  <Actor is={actor} log={log} />,
];

/** The field that names what an event is about, where that is no server's version. */
const SUBJECTS: Partial<Record<Schemas['EventType'], string>> = {
  key_created: 'name',
  key_rotated: 'name',
  key_deleted: 'name',
  offer: 'name',
  connection: 'serverId',
  collection: 'id',
  package_block: 'identifier',
};

function whatHappened({ type, name, before, after }: Schemas['AuditEvent']): string {
  const fields = (after ?? before ?? {}) as Record<string, unknown>;
  const subject = fields[SUBJECTS[type] ?? ''];
  if (type === 'rejected' && fields.revision === 'rejected') return 'Edit rejected';
  if (type === 'approved' && fields.revision === 'rejected') return 'Approved, without the rejected edit';
  if (type === 'package_block' && name) return `${after ? 'Under' : 'No longer under'} the block on ${subject}`;
  if (type === 'hold')
    return after
      ? `On hold, ${fields.status}`
      : `Hold lifted${fields.liftedBecause ? `: ${fields.liftedBecause}` : ''}`;
  if (type === 'person_block')
    return `${fields.blocked ? 'Blocked' : 'Block lifted'}: ${(fields.person as Schemas['Actor']).name}`;
  if (type === 'rule') return `Rule ${!before ? 'created' : after ? 'changed' : 'deleted'}: ${fields.id}`;
  if (type === 'confirmation_requested' || type === 'confirmation') {
    const { status, name, method, serverId, caller } = fields as Schemas['Confirmation'];
    const verb = type === 'confirmation' ? capitalised(status) : 'Asked to confirm';
    return `${verb}: ${name || method} of ${serverId}, called by ${caller.name}`;
  }
  if (type === 'access_requested') return 'Asked for access';
  if (type === 'access_decided') return `Access ${fields.status}: ${(fields.caller as Schemas['Actor']).name}`;
  if (type === 'consent') return `Allowed the client ${(fields.client as Schemas['Actor']).name}`;
  if (type === 'signed_out') return `Signed out: ${fields.reason}`;
  if (type === 'rights') return 'Rights changed at the provider';
  if (type === 'forgotten') return `Search forgot ${fields.forgotten} of its goals`;
  if (type === 'signing_key') return 'Signing key replaced';
  if (type === 'config') return `Config file ${fields.isRefused ? 'refused' : 'read again'} at ${fields.replica}`;
  if (type === 'status') return `Status: ${fields.status}`;
  if (type === 'drift') return fields.drift === 'none' ? 'Drift has ended' : `Drift, ${fields.drift}`;
  if (type === 'offer') return `${capitalised(String(fields.status))}: ${subject}`;
  if (!subject) return capitalised(type);
  const isRemoval = (!after && type !== 'key_deleted') || fields.connected === false;
  return `${capitalised(type)}${isRemoval ? ' removed' : ''}: ${subject}`;
}

const Change = ({ event: { id, before, after } }: { event: Schemas['AuditEvent'] }): JSX.Element => (
  <Fold name={`event ${id}`} summary="Show">
    <Diff
      changes={[{ path: '', before: before ?? undefined, after: after ?? undefined }]}
      sides={['Before', 'After']}
    />
  </Fold>
);

const READS: Record<Schemas['Read']['type'], string> = {
  search: 'Search',
  discover: 'Discovery',
  tools: 'Tool definitions',
  export: 'Export',
  feedback: 'Feedback on a search',
  audit: 'The audit trail',
  keys: 'The keys',
  people: 'People',
  usage: 'Usage',
  goals: "Others' goals",
  requests: "Others' requests",
};

export function Writes({ filter, empty, round }: TrailProps): JSX.Element {
  const { client } = useSession();
  const list = usePages(`writes ${JSON.stringify([filter, round])}`, async (cursor, signal) => {
    const { events, metadata } = await client.listAudit({ ...filter, ...PAGE, cursor }, { signal });
    return [events, metadata.nextCursor];
  });
  const rowOf = (event: Schemas['AuditEvent']): ComponentChildren[] => [
    ...whenAndWho(event.at, event.actor),
    <Revealed text={whatHappened(event)} />,
    event.name && (
      <a href={href(['admin', 'audit'], { serverId: event.name })}>
        {dotted(event.name)} {event.version}
      </a>
    ),
    <Change key={event.id} event={event} />,
  ];
  const columns = ['When', 'Who', 'What', 'Server', 'Change'];
  return (
    <>
      {filter.name && (
        <p class="muted">This filter leaves out the connecting and disconnecting of people's accounts.</p>
      )}
      <Loaded from={list}>
        {(all) => (all.length > 0 ? <Table columns={columns} rows={all.map(rowOf)} /> : empty)}
      </Loaded>
    </>
  );
}

export function Reads({ filter, empty, round }: TrailProps): JSX.Element {
  const { client } = useSession();
  const list = usePages(`reads ${JSON.stringify([filter, round])}`, async (cursor, signal) => {
    const { reads, metadata } = await client.listReads({ ...filter, ...PAGE, cursor }, { signal });
    return [reads, metadata.nextCursor];
  });
  const rowOf = ({ id, at, actor, type, query, servers }: Schemas['Read']): ComponentChildren[] => [
    ...whenAndWho(at, actor, 'reads'),
    READS[type],
    query && <Revealed text={query} />,
    servers.length > 0 && <SomeOf name={`read ${id}`} items={servers} />,
  ];
  const columns = ['When', 'Who', 'What', 'Goal', 'Servers'];
  return (
    <>
      <p class="muted">
        Searches, feedback, discoveries, tool definitions and exports are logged, and once a minute a read of the audit
        trail, the keys, people, usage, or others' goals and requests. Lists of servers, single entries, synopses,
        rules, collections, allow lists, the change feed and the lists of tools at the hosted gateway are not.
      </p>
      <Loaded from={list}>
        {(all) => (all.length > 0 ? <Table columns={columns} rows={all.map(rowOf)} /> : empty)}
      </Loaded>
    </>
  );
}

export function Calls({ filter: { actor, actorId, name, ...span }, empty, round }: TrailProps): JSX.Element {
  const { client } = useSession();
  const filter = { ...span, caller: actor, callerId: actorId, server: name };
  const list = usePages(`calls ${JSON.stringify([filter, round])}`, async (cursor, signal) => {
    const { calls, metadata } = await client.listCalls({ ...filter, ...PAGE, cursor }, { signal });
    return [calls, metadata.nextCursor];
  });
  const rowOf = ({ at, caller, client, serverId, outcome, reason, ...call }: Schemas['Call']): ComponentChildren[] => [
    ...whenAndWho(at, caller, 'calls'),
    <>
      <Revealed text={[client?.name, client?.address].filter(Boolean).join(', ')} />
      {call.requestId && <p class="muted small">Request {call.requestId}</p>}
    </>,
    dotted(serverId),
    <Revealed text={call.tool ?? call.uri ?? call.method} />,
    <>
      {capitalised(reason ? `${outcome}: ${reason}` : outcome)}
      {call.reported && <p class="muted">The caller's own word</p>}
    </>,
    call.judgement && <Judgement of={call.judgement} />,
  ];
  const columns = ['When', 'Who', 'Client', 'Server', 'Tool or resource', 'Outcome', 'Rules'];
  return (
    <>
      <p class="muted">
        Calls through the hosted gateway are logged, and those that a caller's own gateway reports. Their arguments and
        results never are.
      </p>
      <Loaded from={list}>
        {(all) => (all.length > 0 ? <Table columns={columns} rows={all.map(rowOf)} /> : empty)}
      </Loaded>
    </>
  );
}
