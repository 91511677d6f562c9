// The packages that no entry may use.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction, useLoad } from '../loading.js';
import { Select, submitted, TextField } from '../parts/fields.js';
import { Heading, Panel, Table } from '../parts/layout.js';
import { Empty, Failure, Loaded, Notice, Outcome } from '../parts/states.js';
import { Revealed, Time } from '../parts/text.js';
import { useSession } from '../session.js';
import { blockedPackage, counted, someOf } from '../words.js';

type RegistryType = Schemas['PackageBlockRequest']['registryType'];

const REGISTRY_TYPES: RegistryType[] = ['npm', 'pypi', 'nuget', 'oci', 'mcpb', 'cargo'];
const BLANK = { registryType: 'npm' as RegistryType, identifier: '', versions: '', reason: '' };

const usersOf = (names: string[]): string =>
  names.length > 0 ? `${counted(names.length, 'server')}: ${someOf(names)}` : 'no server';

const readingOf = ({ block, releases }: Schemas['PackageBlockResult']): string =>
  [
    block.readAs && `Read as ${block.readAs}.`,
    releases && `Known releases that it covers: ${releases.covered.join(', ') || 'none'}.`,
    releases && `Known releases that it leaves: ${releases.others.join(', ') || 'none'}.`,
  ]
    .filter(Boolean)
    .join(' ');

export function PackageBlocks(): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listPackageBlocks({ signal }));
  const [form, setForm] = useState(BLANK);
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
        const text = `The package ${blockedPackage(block)} is blocked. That covers ${usersOf(names)}. ${readingOf(result)}`;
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
        const text = `The block on ${blockedPackage(block)} is lifted. It covered ${usersOf(names)}.${remains ? ' Another block on that package remains.' : ''}`;
        setOutcome({ id: block.id, isBlocked: false, text });
        list.reload();
      },
      `Lift the block on ${blockedPackage(block)}? Approved versions that use it can be served again.`,
    );
  const rowOf = (block: Schemas['PackageBlock']): ComponentChildren[] => [
    <Revealed text={blockedPackage(block)} />,
    block.registryType,
    <Revealed text={block.readAs ?? 'All'} />,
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
      </Panel>
      <div class="panel">
        <Loaded from={list}>
          {({ blocks }) =>
            blocks.length > 0 ? (
              <Table
                columns={['Package', 'Registry', 'Read as', 'Why', 'Blocked by', 'Action']}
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
