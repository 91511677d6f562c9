// The packages that no entry may use.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useDraft } from '../kept.js';
import { useAction, useLoad } from '../loading.js';
import { Select, submitted, TextField } from '../parts/fields.js';
import { Fold, SomeOf } from '../parts/fold.js';
import { Heading, Panel, Table } from '../parts/layout.js';
import { Empty, Failure, Loaded, Notice, Outcome } from '../parts/states.js';
import { Revealed, Time } from '../parts/text.js';
import { href } from '../route.js';
import { useSession } from '../session.js';
import { blockedPackage, counted } from '../words.js';

type RegistryType = Schemas['PackageBlockRequest']['registryType'];

const REGISTRY_TYPES: RegistryType[] = ['npm', 'pypi', 'nuget', 'oci', 'mcpb', 'cargo'];
const BLANK = { registryType: 'npm' as RegistryType, identifier: '', versions: '', reason: '' };

function Coverage({ id }: { id: string }): JSX.Element {
  const { client } = useSession();
  const coverage = useLoad(id, (signal) => client.getPackageBlock(id, { signal }));
  return (
    <Loaded from={coverage}>
      {(result) => (
        <>
          {result.names.length > 0 ? (
            <SomeOf name={id} items={result.names.map((name) => <a href={href(['servers', name])}>{name}</a>)} />
          ) : (
            <p>No server</p>
          )}
          <p class="muted small">{releasesOf(result)}</p>
        </>
      )}
    </Loaded>
  );
}

const releasesOf = ({
  releases: { covered, others } = { covered: [], others: [] },
}: Schemas['PackageBlockResult']): string =>
  covered.length + others.length === 0
    ? 'No stored version uses this package. If one should, check the registry and the spelling.'
    : `Known releases that it covers: ${covered.join(', ') || 'none'}. Known releases that it leaves: ${others.join(', ') || 'none'}.`;

export function PackageBlocks(): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listPackageBlocks({ signal }));
  const [form, setForm] = useDraft('new block', BLANK);
  const [outcome, setOutcome] = useState<{ id: string; isBlocked: boolean; text: string }>();
  const { busy, error, run } = useAction();
  const set = (field: keyof typeof BLANK) => (value: string) => setForm({ ...form, [field]: value });

  function place(): Promise<void> {
    const [identifier, versions, reason] = [form.identifier.trim(), form.versions.trim(), form.reason.trim()];
    const request = { ...form, identifier, versions: versions || undefined, reason: reason || undefined };
    return run(
      async () => {
        setOutcome(undefined);
        const result = await client.blockPackage(request);
        const { block, names } = result;
        setForm(BLANK);
        const text = `The package ${blockedPackage(block)} is blocked. That covers ${counted(names.length, 'server')}. ${block.readAs ? `Read as ${block.readAs}. ` : ''}${releasesOf(result)}`;
        setOutcome({ id: block.id, isBlocked: true, text });
        list.reload();
      },
      `Block ${blockedPackage(request)}? No version that uses it is served from now on.`,
    );
  }
  const lift = (block: Schemas['PackageBlock']): Promise<void> =>
    run(
      async () => {
        setOutcome(undefined);
        const { names } = await client.liftPackageBlock(block.id);
        const { blocks } = await client.listPackageBlocks();
        const remains = blocks.some((other) => other.identifier === block.identifier);
        const text = `The block on ${blockedPackage(block)} is lifted. It covered ${counted(names.length, 'server')}.${remains ? ' Another block on that package remains.' : ''}`;
        setOutcome({ id: block.id, isBlocked: false, text });
        list.reload();
      },
      `Lift the block on ${blockedPackage(block)}? Approved versions that use it can be served again.`,
    );
  const rowOf = (block: Schemas['PackageBlock']): ComponentChildren[] => [
    <Revealed text={blockedPackage(block)} />,
    block.registryType,
    <Revealed text={block.readAs ?? 'All'} />,
    <Fold key={block.id} name={block.id} summary="Show">
      <Coverage id={block.id} />
    </Fold>,
    block.reason && <Revealed text={block.reason} />,
    <span>
      <Revealed text={block.by} />, <Time at={block.at} />
    </span>,
    <button type="button" disabled={busy} aria-label={`Lift ${blockedPackage(block)}`} onClick={() => lift(block)}>
      Lift
    </button>,
  ];
  // A colleague may have undone it since.
  const stillHolds = list.value?.blocks.some(({ id }) => id === outcome?.id) === outcome?.isBlocked;
  return (
    <>
      <Heading title="Blocked packages">
        <span class="muted">No version that uses one is served, whenever it is published</span>
      </Heading>
      <Outcome text={stillHolds ? outcome?.text : undefined} />
      <Failure error={error} />
      {list.value?.blocks.map(
        (block) =>
          block.misread && (
            <Notice key={block.id} tone="warn">
              <Revealed text={`${blockedPackage(block)}: ${block.misread}`} />
            </Notice>
          ),
      )}
      <Panel title="Block a package">
        <form class="row" onSubmit={submitted(place)}>
          <Select
            label="Registry"
            labelOf={String}
            options={REGISTRY_TYPES}
            value={form.registryType}
            onChange={set('registryType')}
          />
          <TextField required label="Package" value={form.identifier} onChange={set('identifier')} />
          <TextField label="Versions" placeholder="All" value={form.versions} onChange={set('versions')} />
          <TextField label="Why" value={form.reason} onChange={set('reason')} />
          <button type="submit" class="danger" disabled={busy}>
            Block
          </button>
        </form>
        <p class="muted">To correct a reason, place the same block again with the new one.</p>
      </Panel>
      <div class="panel">
        <Loaded from={list}>
          {({ blocks }) =>
            blocks.length > 0 ? (
              <Table
                columns={['Package', 'Registry', 'Read as', 'Covers', 'Why', 'Last set by', 'Action']}
                rows={blocks.map(rowOf)}
              />
            ) : (
              <Empty title="No package is blocked" />
            )
          }
        </Loaded>
      </div>
    </>
  );
}
