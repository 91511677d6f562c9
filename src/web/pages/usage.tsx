import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useLoad } from '../loading.js';
import { containing, type Filter, Filters, NoMatch, serverIn } from '../parts/filters.js';
import { Fold } from '../parts/fold.js';
import { Heading, Panel, Table } from '../parts/layout.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { Revealed, Time, Who } from '../parts/text.js';
import { Calls } from '../parts/trails.js';
import { href, type Route } from '../route.js';
import { useSession } from '../session.js';
import { counted } from '../words.js';

const DAY_MS = 86_400_000;
const FILTERS: Record<string, Filter> = {
  server: { label: 'Server' },
  tool: { label: 'Tool' },
  caller: { label: 'Caller' },
  days: { label: 'Period', options: { '': '30 days', 7: '7 days', 90: '90 days' } },
  limit: { label: 'Rows', options: { '': '20', 200: '200', 10000: 'All' } },
};

function Chart({ days, count }: { days: Schemas['Usage']['days']; count: number }): JSX.Element {
  const dates = Array.from({ length: count }, (_, index) =>
    new Date(Date.now() - (count - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const most = Math.max(1, ...days.map(({ calls }) => calls));
  const peak = `At most ${counted(most, 'call')} a day, the failed and refused ones in red`;
  return (
    <figure class="chart tall">
      <svg viewBox={`0 0 ${count} ${most}`} preserveAspectRatio="none" role="img" aria-label={`Calls by day. ${peak}`}>
        {days.map(({ day, calls, failed, refused }) => (
          <g>
            <title>{`${day}: ${counted(calls, 'call')}, ${failed} failed, ${refused} refused`}</title>
            <rect
              class="good"
              x={dates.indexOf(day) + 0.1}
              width="0.8"
              y={most - calls}
              height={calls - failed - refused}
            />
            <rect
              class="bad"
              x={dates.indexOf(day) + 0.1}
              width="0.8"
              y={most - failed - refused}
              height={failed + refused}
            />
          </g>
        ))}
      </svg>
      <figcaption>
        <span>{dates[0]}</span>
        <span>{peak}</span>
        <span>Today, UTC</span>
      </figcaption>
    </figure>
  );
}

interface TalliesProps<Row> {
  noun: string;
  rows: Row[];
  of: number;
  label(row: Row): ComponentChildren;
}

const Tallies = <Row extends Schemas['UsageTally']>({ noun, rows, of, label }: TalliesProps<Row>): JSX.Element => (
  <Panel
    title={`By ${noun.toLowerCase()}`}
    aside={
      rows.length < of && (
        <span class="muted">
          The busiest {rows.length} of {of}
        </span>
      )
    }
  >
    <Table
      columns={[noun, 'Calls', 'Failed', 'Refused', 'Mean ms', 'Last']}
      rows={rows.map((row) => [
        label(row),
        row.calls,
        row.failed,
        row.refused,
        row.meanMs,
        row.lastAt && <Time at={row.lastAt} />,
      ])}
    />
  </Panel>
);

export function Usage(route: Route): JSX.Element {
  const { client } = useSession();
  const { query } = route;
  const count = Math.max(1, Math.min(Number(query.get('days')) || 30, 400));
  const since = new Date((Math.floor(Date.now() / DAY_MS) - count + 1) * DAY_MS).toISOString();
  const server = serverIn(query, 'server');
  const caller = query.get('actorId') ?? containing(query.get('caller'));
  const filter = { server, tool: containing(query.get('tool')), caller };
  const loading = useLoad(`${query}`, (signal) =>
    client.getUsage({ ...filter, since, limit: Number(query.get('limit')) || 20 }, { signal }),
  );
  const only = (filter: Record<string, string>, label: ComponentChildren): JSX.Element => (
    <a href={href(route.path, { ...Object.fromEntries(query), ...filter })}>{label}</a>
  );
  return (
    <>
      <Heading title="Usage">
        <span class="muted">Calls through the gateways. Those made directly are not seen.</span>
      </Heading>
      <div class="panel">
        <Filters route={route} filters={FILTERS} reload={loading.reload} />
      </div>
      <Loaded from={loading}>
        {({ gatewayOn, keepDays, total, days, servers, tools, callers, unused, counts }) => (
          <>
            {!gatewayOn && <Notice tone="warn">The hosted gateway is off here.</Notice>}
            {keepDays !== undefined && keepDays < count && (
              <Notice>Calls are kept for {counted(keepDays, 'day')} only.</Notice>
            )}
            {total.calls === 0 &&
              (query.size > 0 ? <NoMatch route={route} /> : <Empty title="No call in these 30 days" />)}
            {total.calls > 0 && (
              <>
                <Panel title={`${counted(total.calls, 'call')} by ${counted(total.callers, 'caller')}`}>
                  <Chart days={days} count={count} />
                </Panel>
                <Tallies
                  noun="Server"
                  rows={servers}
                  of={counts.servers}
                  label={({ serverId }) => only({ serverId }, serverId)}
                />
                <Tallies
                  noun="Tool"
                  rows={tools}
                  of={counts.tools}
                  label={({ serverId, tool }) => <Revealed text={`${tool} of ${serverId}`} />}
                />
                <Tallies
                  noun="Caller"
                  rows={callers}
                  of={counts.callers}
                  label={({ caller }) => only({ actorId: caller.id }, <Who is={caller} />)}
                />
              </>
            )}
            {gatewayOn && (unused.length > 0 || !!counts.notAdmitted) && (total.calls > 0 || !caller) && (
              <Panel
                title={caller ? 'Not called by this caller' : 'Not called'}
                aside={
                  <span class="muted">
                    {unused.length} of {counts.unused}. A refused call does not count
                  </span>
                }
              >
                {!!counts.notAdmitted && (
                  <p class="muted">
                    This leaves out {counted(counts.notAdmitted, 'server')} that nobody can call, since no rule of
                    gateway.allow admits anybody there.
                  </p>
                )}
                {unused.length > 0 && (
                  <Table
                    columns={['Server', 'Tool']}
                    rows={unused.map(({ serverId, tool }) => [
                      <a href={href(['servers', serverId])}>{serverId}</a>,
                      tool ? <Revealed text={tool} /> : 'All',
                    ])}
                  />
                )}
              </Panel>
            )}
          </>
        )}
      </Loaded>
      <Fold name="each call" summary="Each call">
        <div class="panel">
          <Calls filter={{ name: server, tool: filter.tool, actor: caller, since }} empty={<Empty title="No call" />} />
        </div>
      </Fold>
    </>
  );
}
