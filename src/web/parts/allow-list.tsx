import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useKept } from '../kept.js';
import { useLoad } from '../loading.js';
import { useSession } from '../session.js';
import { counted } from '../words.js';
import { Checkbox, Field } from './fields.js';
import { Snippet, Table } from './layout.js';
import { Loaded, Notice } from './states.js';

const PRODUCTS = { copilot: 'GitHub Copilot', 'claude-code': 'Claude Code', cursor: 'Cursor', kiro: 'Kiro' };

const STEPS: Record<Schemas['AllowListProduct'], string> = {
  copilot: "Merge this into the enterprise's managed-settings.json.",
  'claude-code': 'Merge this into the managed-settings.json that device management installs.',
  cursor: "Type each entry into the MCP allowlist of the team's dashboard.",
  kiro: 'Kiro takes no file. It fetches the URL over HTTPS and with no key, so it gets only the public servers.',
};

function KiroUrl({ collection, direct }: { collection?: string; direct: boolean }): JSX.Element {
  const { identity, settings } = useSession();
  const query = new URLSearchParams({ ...(collection && { collection }), ...(direct && { direct: 'true' }) });
  const url = `${identity?.publicUrl}/v0.1/x/internal.lookout/allowlists/kiro${query.size > 0 ? `?${query}` : ''}`;
  return (
    <>
      <Snippet label="The MCP Registry URL of Kiro's profile" text={url} />
      {!settings.anonymous && (
        <Notice tone="warn">Kiro is refused here until an operator sets LOOKOUT_ANONYMOUS=true.</Notice>
      )}
    </>
  );
}

export function AllowList({ collection }: { collection?: string }): JSX.Element {
  const { client, settings } = useSession();
  const [direct, setDirect] = useKept(`direct ${collection ?? ''}`, false);
  const [product, setProduct] = useKept<Schemas['AllowListProduct'] | ''>(`allow list ${collection ?? ''}`, '');
  const report = useLoad(`${product} ${direct}`, async (signal) =>
    product ? client.getAllowListReport(product, { collection, direct }, { signal }) : null,
  );
  return (
    <>
      <Field label="Allow list for">
        {(id) => (
          <select id={id} value={product} onChange={(event) => setProduct(event.currentTarget.value as typeof product)}>
            <option value="">Choose an editor</option>
            {Object.entries(PRODUCTS).map(([value, label]) => (
              <option value={value}>{label}</option>
            ))}
          </select>
        )}
      </Field>
      {product && settings.gateway && (
        <Checkbox label="Without the hosted gateway" value={direct} onChange={setDirect} />
      )}
      {product && <p class="muted">{STEPS[product]}</p>}
      {product === 'kiro' && <KiroUrl collection={collection} direct={direct} />}
      {product && (
        <Loaded from={report}>
          {(value) =>
            value && (
              <>
                <Snippet label="Of the servers that you may see" text={JSON.stringify(value.list, null, 2)} />
                {value.leftOut.length > 0 && (
                  <details>
                    <summary>{counted(value.leftOut.length, 'source')} left out</summary>
                    <Table
                      columns={['Server', 'Source', 'Why']}
                      rows={value.leftOut.map(({ name, version, source, reason }) => [
                        `${name} ${version}`,
                        source,
                        reason,
                      ])}
                    />
                  </details>
                )}
              </>
            )
          }
        </Loaded>
      )}
    </>
  );
}
