import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useKept } from '../kept.js';
import { hasCode, useLoad } from '../loading.js';
import { Badge, BlockBadge, HealthLine, RiskBadge, SynopsisBadges, TrustBadge } from '../parts/badges.js';
import { BlockNotice } from '../parts/block-notice.js';
import { Connect } from '../parts/connect.js';
import { HealthChart } from '../parts/health-chart.js';
import { Facts, Heading, Panel, Snippet, Table } from '../parts/layout.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { Revealed, Time, WebLink } from '../parts/text.js';
import { Tools } from '../parts/tools.js';
import { href, type Route } from '../route.js';
import { oversees, useSession } from '../session.js';
import { capitalised, categoryLabel, knownAdvisories, MODES } from '../words.js';

type Entry = Schemas['Entry'];

const FIRST_VERSIONS = 8;

const officialOf = ({ _meta }: Entry): Schemas['OfficialMeta'] => _meta['io.modelcontextprotocol.registry/official'];
const synopsisOf = ({ _meta, server }: Entry): Schemas['Synopsis'] =>
  _meta['internal.lookout/synopsis'] ?? {
    serverId: server.name,
    displayName: server.name,
    description: server.description,
  };

function Health({ name, health }: { name: string; health: Schemas['Health'] }): JSX.Element {
  const { client } = useSession();
  const loading = useLoad(name, (signal) => client.getHealthHistory(name, { signal }));
  return (
    <Panel title="Health" aside={<HealthLine health={health} />}>
      {health.reason && <p class="muted">{health.reason}</p>}
      <Loaded from={loading}>
        {({ history, remotes = [] }) => (
          <>
            {remotes.length > 1 && (
              <>
                <Table
                  columns={['Remote', 'Health']}
                  rows={remotes.map(({ url, status }) => [
                    <code>
                      <Revealed text={url} />
                    </code>,
                    <HealthLine health={{ status }} />,
                  ])}
                />
                {history.length > 0 && <p class="muted">The server counts as up while any of them answers.</p>}
              </>
            )}
            <HealthChart history={history} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Gateway({ name }: { name: string }): JSX.Element | null {
  const { client, settings } = useSession();
  const { value } = useLoad(name, (signal) => client.getConnection(name, { signal }));
  if (!value || !settings.gateway) return null;
  const needsLogin = value.login === 'oauth' || value.login === 'api_key';
  const loginLabel = value.connection?.usable ? 'Your saved login' : 'Connect your account';
  return (
    <Panel title="Through the gateway">
      <Snippet label="Its address, for any MCP client" text={value.url} />
      {!settings.gateway.signsIn && <p class="muted">Send your key for Lookout as a bearer token.</p>}
      {value.refusal && <p>{value.refusal}</p>}
      {(needsLogin || !!value.inputs?.length) && (
        <a class="button" href={href(['connections', name])}>
          {needsLogin ? loginLabel : 'Your values for this server'}
        </a>
      )}
    </Panel>
  );
}

function Versions({ entries }: { entries: Entry[] }): JSX.Element {
  const [all, setAll] = useKept(`versions ${entries[0]?.server.name}`, false);
  const rows = (all ? entries : entries.slice(0, FIRST_VERSIONS)).map((entry) => {
    const [{ name, version }, { isLatest, status, publishedAt }, { trust }] = [
      entry.server,
      officialOf(entry),
      synopsisOf(entry),
    ];
    return [
      <a href={href(['servers', name, version])}>{version}</a>,
      publishedAt && <Time at={publishedAt} />,
      <div class="badges">
        {trust && <TrustBadge status={trust.status} />}
        <BlockBadge block={trust?.block} />
        {isLatest && <Badge>Latest</Badge>}
        {status !== 'active' && <Badge tone="warn">{capitalised(status)}</Badge>}
      </div>,
    ];
  });
  return (
    <Panel title="Versions">
      <Table columns={['Version', 'Published', 'State']} rows={rows} />
      {rows.length < entries.length && (
        <button type="button" class="more" onClick={() => setAll(true)}>
          Show all {entries.length}
        </button>
      )}
    </Panel>
  );
}

function About({ entry }: { entry: Entry }): JSX.Element {
  const { categories } = useSession();
  const [{ websiteUrl, repository, version }, synopsis] = [entry.server, synopsisOf(entry)];
  const { owner, documentationUrl, metadata } = synopsis;
  const facts = {
    Version: version,
    Owner: [owner?.team, owner?.domain].filter(Boolean).join(', '),
    Categories: [...new Set(synopsis.capabilityCategories?.map((id) => categoryLabel(categories, id)))].join(', '),
    Tags: synopsis.tags?.join(', '),
    'Log in': synopsis.authorisation?.supportedModes?.map((mode) => MODES[mode]).join(', '),
    Environments: synopsis.environments?.join(', '),
    'Last validated': metadata?.lastValidatedAt && <Time at={metadata.lastValidatedAt} />,
    'Mirrored from': synopsis.origin?.upstream,
    Documentation: documentationUrl && <WebLink url={documentationUrl} />,
    Website: websiteUrl && <WebLink url={websiteUrl} />,
    Source: repository?.url && <WebLink url={repository.url} />,
  };
  return (
    <Panel title="About">
      <Facts of={facts} />
    </Panel>
  );
}

function Details({ entry, entries }: { entry: Entry; entries: Entry[] }): JSX.Element {
  const session = useSession();
  const [{ name, version }, official, synopsis] = [entry.server, officialOf(entry), synopsisOf(entry)];
  const { trust, health, advisories, capabilities = [], needsSignIn } = synopsis;
  const isRestricted = synopsis.detailsRestricted && !needsSignIn;
  const served =
    (trust?.status ?? 'approved') === 'approved' && !trust?.hold && !trust?.block && official.status !== 'deleted';
  const latest = entries.find((other) => officialOf(other).isLatest)?.server.version;
  const isLive = served && official.isLatest && !isRestricted;
  const capabilityRows = capabilities.map(({ id, description, operationType, risk, scopes = [] }) => [
    <code>{id}</code>,
    (description || scopes.length > 0) && (
      <div>
        {description}
        {scopes.length > 0 && <div class="muted small">Scopes: {scopes.join(', ')}</div>}
      </div>
    ),
    operationType && capitalised(operationType),
    risk && <RiskBadge risk={risk} />,
  ]);
  return (
    <>
      <div class="stack tight">
        <Heading title={synopsis.displayName}>
          <code>{name}</code>
          {oversees(session, name) && (
            <a class="button end" href={href(['review', name, version])}>
              Manage
            </a>
          )}
        </Heading>
        <p class="lead">{synopsis.description}</p>
        <SynopsisBadges of={synopsis} />
      </div>
      {latest && latest !== version && (
        <Notice tone="warn">
          <span>This is version {version}, which is not the one in use.</span>
          <a href={href(['servers', name])}>See {latest}</a>
        </Notice>
      )}
      {official.status !== 'active' && (
        <Notice tone="warn">
          This version is {official.status}. {official.statusMessage}
        </Notice>
      )}
      {trust?.hold && (
        <Notice tone="warn">
          No version is served while it is {trust.hold.status}. {trust.hold.reason}
        </Notice>
      )}
      <BlockNotice block={trust?.block} />
      {advisories?.ids.length ? <Notice tone="warn">{knownAdvisories(advisories.ids)}</Notice> : undefined}
      {trust?.reason && trust.status !== 'approved' && (
        <Notice tone="warn">
          This version is {trust.status}. {trust.reason}
        </Notice>
      )}
      {served && trust?.drift && trust.drift !== 'none' && (
        <Notice tone="warn">
          What it offers has changed since it was approved. Lookout's gateways hold the changes back until a review. An
          editor that connects to it directly gets them.
        </Notice>
      )}
      {isRestricted && <Notice>The details of this server, and how to connect to it, are for its own groups.</Notice>}
      {needsSignIn && <Notice>Sign in to see its capabilities, its health and how it handles data.</Notice>}
      <div class="columns">
        <div class="stack">
          <About entry={entry} />
          {capabilities.length > 0 && (
            <Panel title="Capabilities">
              <Table columns={['Capability', 'Description', 'Operation', 'Risk']} rows={capabilityRows} />
            </Panel>
          )}
          {isLive && session.identity && <Tools name={name} />}
          <Versions entries={entries} />
        </div>
        <div class="stack side">
          {!isRestricted && (
            <Connect
              key={version}
              server={entry.server}
              served={served}
              ifHosted={isLive && session.identity && <Gateway name={name} />}
            />
          )}
          {isLive && health && <Health name={name} health={health} />}
        </div>
      </div>
    </>
  );
}

export function Server({ path: [, name = '', version] }: Route): JSX.Element {
  const session = useSession();
  const query = { include_deleted: oversees(session, name) || undefined };
  const loading = useLoad(name, (signal) => session.client.listVersions(name, query, { signal }));
  const missing = (
    <>
      <Heading title={session.identity ? 'No such server' : 'Sign in to look for this server'} />
      <Empty title={[name, version].join(' ')}>
        {session.identity
          ? 'It does not exist, or you may not see it.'
          : 'It is not among the public ones. Use Sign in, above.'}{' '}
        <a href={href([], { q: [name, version].filter(Boolean).join('/') })}>Search the catalogue</a>.
      </Empty>
    </>
  );
  if (hasCode(loading.error, 'not_found')) return missing;
  return (
    <>
      {!loading.value && <Heading title={name} />}
      <Loaded from={loading}>
        {({ servers }) => {
          const entry = version
            ? servers.find(({ server }) => server.version === version)
            : (servers.find((entry) => officialOf(entry).isLatest) ?? servers[0]);
          if (entry) return <Details entry={entry} entries={servers} />;
          return (
            <>
              <Heading title="No such version" />
              <Empty title={`${name} ${version}`}>
                It does not exist, or is not served. <a href={href(['servers', name])}>See the other versions</a>.
              </Empty>
            </>
          );
        }}
      </Loaded>
    </>
  );
}
