import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useLoad, usePages } from '../loading.js';
import { Badge } from '../parts/badges.js';
import { FirstSteps } from '../parts/first-steps.js';
import { Heading, Panel, Table } from '../parts/layout.js';
import { Names } from '../parts/names.js';
import { Learned, UnmetGoals } from '../parts/search-use.js';
import { Empty, Loaded } from '../parts/states.js';
import { Time } from '../parts/text.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { counted } from '../words.js';

type Status = Schemas['RegistryStatus'];

const uncheckedOf = ({ health }: Status['validator']): number => (health.not_probed ?? 0) + (health.unknown ?? 0);

function Figures({ status: { database, validator } }: { status: Status }): JSX.Element {
  const figures = {
    Servers: [database.servers, href(['entries'])],
    Versions: [database.versions, href(['entries'])],
    'Waiting for review': [database.awaitingReview, href(['review'])],
    'Failing remotes': [
      (validator.health.unreachable ?? 0) + (validator.health.not_mcp ?? 0),
      href(['entries'], { show: 'failing' }),
    ],
    'Unchecked remotes': [uncheckedOf(validator), href(['entries'], { show: 'unchecked' })],
  } as const;
  return (
    <dl class="figures">
      {Object.entries(figures).map(([label, [figure, list]]) => (
        <div key={label} class="panel">
          <dt>{label}</dt>
          <dd>
            <a href={list}>{figure.toLocaleString('en')}</a>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function workRows({
  config,
  search,
  validator,
  upstreams,
  webhooks,
  collector,
  jobsReplicas,
  failingJobs = [],
  misreadBlocks = [],
  setAside = [],
}: Status): JSX.Element[][] {
  const row = (
    name: string,
    error: string | undefined,
    behind: string | false,
    detail?: string | JSX.Element,
  ): JSX.Element[] => [
    <span>{name}</span>,
    error ? (
      <Badge tone="bad">Failing</Badge>
    ) : behind ? (
      <Badge tone="warn">{behind}</Badge>
    ) : (
      <Badge tone="good">Up to date</Badge>
    ),
    <span>{error ?? detail}</span>,
  ];
  const left = (pending: number): string | false => pending > 0 && `${pending.toLocaleString('en')} behind`;
  const { embeddings } = search;
  const skipped = validator.health.not_probed ?? 0;
  return [
    row(
      'Search index',
      search.error,
      search.rebuilding ? 'Rebuilding' : left(search.pending),
      search.engine === 'database' ? 'In the database' : 'In Meilisearch',
    ),
    ...(embeddings.model || embeddings.error
      ? [row('Embeddings', embeddings.error, left(embeddings.pending), embeddings.model)]
      : []),
    row(
      'Validator',
      undefined,
      left(validator.due) || (skipped > 0 && (skipped === validator.remotes ? 'Probes nothing' : 'Probes only some')),
      skipped > 0
        ? `${skipped.toLocaleString('en')} of ${counted(validator.remotes, 'remote')} not probed. LOOKOUT_PROBE_ALLOW names the hosts to probe.`
        : counted(validator.remotes, 'remote'),
    ),
    ...(jobsReplicas === 0
      ? [row('Replicas', 'None does background work. Start one with --role jobs.', false, '')]
      : []),
    ...(config
      ? [
          row(
            'Config file',
            config.error ?? (config.refusedAt && `It is refused at ${config.refusedAt.join(', ')}`),
            config.needsRestart.length > 0 && 'Needs a restart',
            config.needsRestart.join(', '),
          ),
        ]
      : []),
    ...misreadBlocks.map(({ identifier, versions, misread = '' }) =>
      row(`Block on ${identifier} ${versions}`, misread, false),
    ),
    ...failingJobs.map(({ job, error, replica }) => row(`Job ${job}${replica ? ` at ${replica}` : ''}`, error, false)),
    ...setAside.map(({ queue, count, items }) =>
      row(
        `Queue ${queue}`,
        undefined,
        `${count} set aside`,
        items
          .slice(-3)
          .map(({ item, reason }) => `${item}: ${reason}`)
          .join('; '),
      ),
    ),
    ...upstreams.map(({ name, error, syncing, lastSuccessAt }) =>
      row(
        `Upstream ${name}`,
        error,
        syncing ? 'Syncing' : !lastSuccessAt && 'Never synced',
        lastSuccessAt && <Time at={lastSuccessAt} />,
      ),
    ),
    ...webhooks.map(({ name, error, pending, lastDeliveredAt }) =>
      row(`Webhook ${name}`, error, left(pending), lastDeliveredAt && <Time at={lastDeliveredAt} />),
    ),
    ...(collector ? [collector] : []).map(({ error, pending, lastDeliveredAt }) =>
      row('Collector', error, left(pending), lastDeliveredAt && <Time at={lastDeliveredAt} />),
    ),
  ];
}

export function Overview(): JSX.Element {
  const { client } = useSession();
  const status = useLoad('', (signal) => client.getStatus({ signal }));
  const attention = usePages('attention', async (cursor, signal) => {
    const { names, metadata } = await client.listNames({ attention: true, cursor, limit: 25 }, { signal });
    return [names, metadata.nextCursor];
  });
  const unchecked = status.value ? uncheckedOf(status.value.validator) : 0;
  return (
    <>
      <Heading title="Overview" />
      {status.value?.database.servers === 0 && (
        <div class="panel">
          <FirstSteps />
        </div>
      )}
      {status.value && <Figures status={status.value} />}
      <Panel title="Needs attention">
        <Loaded from={attention}>
          {(names) =>
            names.length > 0 ? (
              <Names names={names} />
            ) : (
              <Empty title="No server in use is known to fail, to have drift or an advisory, or to be suspended or wholly blocked">
                {unchecked > 0 &&
                  `Nothing is known of ${counted(unchecked, 'remote')}, which the validator has not checked.`}
              </Empty>
            )
          }
        </Loaded>
      </Panel>
      <div class="columns even">
        <Panel title="Background work">
          <Loaded from={status}>
            {(value) => <Table columns={['Work', 'State', 'Detail']} rows={workRows(value)} />}
          </Loaded>
        </Panel>
        <UnmetGoals />
      </div>
      <Learned />
    </>
  );
}
