// The names that someone looks after, each with its state and the reason for it.
import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { href } from '../route.js';
import { capitalised, counted, knownAdvisories, whyBlocked } from '../words.js';
import { AdvisoryBadge, Badge, BlockBadge, DriftBadge, HoldBadge, TrustBadge } from './badges.js';
import { Table } from './layout.js';
import { dotted, Revealed } from './text.js';

type Name = Schemas['NameState'];

function reasonsOf({
  holds,
  advisories,
  drift,
  failingRemotes = [],
  uncheckedRemotes = [],
  newest,
  blocked,
  latestVersion,
  upstream,
}: Name): string[] {
  const isRefused = newest?.edit === 'rejected' || newest?.trust === 'rejected' || newest?.trust === 'revoked';
  return [
    ...holds.map(({ status, reason }) => reason || `${capitalised(status)}, with no reason given`),
    ...(blocked ? [`${blocked.version}: ${whyBlocked(blocked.block)}`] : []),
    ...(advisories?.ids.length ? [`${latestVersion}: ${knownAdvisories(advisories.ids)}`] : []),
    ...(drift === 'none' ? [] : ['What it offers differs from what was approved']),
    ...failingRemotes.map(({ url, reason }) => `${url}: ${reason}`),
    ...uncheckedRemotes.map(({ url }) => `${url} has not been checked`),
    ...(upstream && newest?.status === 'deleted' ? [`Withdrawn by ${upstream}, from which it is mirrored`] : []),
    ...(isRefused
      ? [
          `${newest?.edit === 'rejected' ? 'Edit rejected' : capitalised(newest?.trust ?? '')}: ${newest?.reason ?? 'no reason was given'}`,
        ]
      : []),
    ...(latestVersion && latestVersion !== newest?.version ? [`The latest approved version is ${latestVersion}`] : []),
  ];
}

function rowOf(state: Name): ComponentChildren[] {
  const { name, newest, latestVersion, versions = 0, waiting = 0, hold, drift, failingRemotes = [] } = state;
  // Drift and advisories are those of the version in use.
  const isAboutLatest = drift !== 'none' || !!state.advisories?.ids.length;
  const version = (isAboutLatest && latestVersion) || (newest?.version ?? 'latest');
  const reasons = reasonsOf(state).join('\n');
  return [
    <a href={href(['review', name, version])}>{dotted(name)}</a>,
    <span>
      {newest?.version} {versions > 1 && <a href={href(['servers', name])}>of {counted(versions, 'version')}</a>}
    </span>,
    <div class="badges">
      {newest &&
        (newest.status === 'deleted' ? <Badge tone="bad">Deleted</Badge> : <TrustBadge status={newest.trust} />)}
      {newest?.status === 'deprecated' && <Badge tone="warn">Deprecated</Badge>}
      {newest?.edit && <Badge tone={newest.edit === 'rejected' ? 'bad' : 'warn'}>Edit {newest.edit}</Badge>}
      {waiting > Number(newest?.trust === 'pending') && (
        <a href={href(['review'], { serverId: name })}>{waiting} waiting for review</a>
      )}
      <BlockBadge block={state.blocked?.block} />
      <AdvisoryBadge ids={state.advisories?.ids} />
      <HoldBadge hold={hold} />
      <DriftBadge drift={drift} />
      {failingRemotes.length > 0 && <Badge tone="bad">{counted(failingRemotes.length, 'failing remote')}</Badge>}
      {state.uncheckedRemotes && <Badge>{counted(state.uncheckedRemotes.length, 'unchecked remote')}</Badge>}
    </div>,
    reasons && <Revealed text={reasons} />,
  ];
}

export const Names = ({ names }: { names: Name[] }): JSX.Element => (
  <Table columns={['Server', 'Last published', 'State', 'Why']} rows={names.map(rowOf)} />
);
