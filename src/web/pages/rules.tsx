// The call rules, and the calls that they matched.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction, useLoad } from '../loading.js';
import { Badge } from '../parts/badges.js';
import { containing, Filters, NoMatch, serverIn } from '../parts/filters.js';
import { deedOf } from '../parts/judgement.js';
import { Heading, Table } from '../parts/layout.js';
import { RuleSample } from '../parts/rule-sample.js';
import { Empty, Failure, Loaded, Notice, Outcome } from '../parts/states.js';
import { Revealed } from '../parts/text.js';
import { Calls } from '../parts/trails.js';
import { href, type Route } from '../route.js';
import { useSession } from '../session.js';
import { capitalised, counted, textOfList } from '../words.js';

type Rule = Schemas['CallRule'];
type Count = Schemas['RuleUsage']['counts'][number];

const FILTERS = { rule: { label: 'Rule, in full' }, name: { label: 'Server' }, actor: { label: 'Who' } };

const scopeOf = ({ servers, tools, groups }: Rule): string =>
  [
    servers.includes('*') ? 'All servers' : servers.join(', '),
    tools && `Tools: ${tools.join(', ')}`,
    groups && `Callers in: ${textOfList(groups)}`,
  ]
    .filter(Boolean)
    .join('\n');

const effectOf = ({ effect, on, by, message }: Rule): string =>
  `${effect === 'warn' ? 'Add a warning to' : capitalised(effect)} the ${effect === 'waive' ? 'confirmation of capability_execute_write' : on}${by ? `, by another person in ${by.join(' or ')}` : ''}${message ? `: ${message}` : ''}`;

const linesOf = ({ effect, mode, calls, failed }: Count): string[] => [
  ...(calls > failed ? [`${deedOf({ effect, mode })} ${counted(calls - failed, 'call')}`] : []),
  ...(failed > 0
    ? [`${deedOf({ effect, mode, failed: true })} ${counted(failed, 'call')}, as its condition failed`]
    : []),
];

function Counts({ rule, counts }: { rule: string; counts: Count[] }): JSX.Element {
  const lines = counts.filter((count) => count.rule === rule).flatMap(linesOf);
  if (lines.length === 0) return <span class="muted">No call</span>;
  return (
    <a class="exact" href={href(['rules', 'calls'], { rule })}>
      {lines.map(capitalised).join('\n')}
    </a>
  );
}

export function Rules(): JSX.Element {
  const { client } = useSession();
  const list = useLoad('', (signal) => client.listRules({ signal }));
  const usage = useLoad('', (signal) => client.getRuleUsage({}, { signal }));
  const [outcome, setOutcome] = useState<{ id: string; mode?: Rule['mode']; text: string }>();
  const { busy, error, run } = useAction();

  /** Acts only on the rule as it is on screen. Without a `mode` it is deleted. */
  async function change(shown: Rule, mode?: Rule['mode']): Promise<void> {
    setOutcome(undefined);
    const { id, ...rule } = shown;
    try {
      if (JSON.stringify(await client.getRule(id)) !== JSON.stringify(shown))
        throw new Error(`Somebody has just changed ${id}, so nothing was done. Look at it again.`);
      await (mode ? client.putRule(id, { ...rule, mode }) : client.deleteRule(id));
    } finally {
      list.reload();
    }
    const state = mode === 'report' ? 'only reports' : mode ? 'is enforced' : 'is deleted';
    setOutcome({ id, mode, text: `The rule ${id} ${state}.` });
  }
  function rowOf(rule: Rule): ComponentChildren[] {
    const { id, when } = rule;
    const isEnforced = rule.mode === 'enforce';
    const switchLabel = isEnforced ? 'Only report' : 'Enforce';
    return [
      <>
        <div class="badges">
          <a href={href(['rules', 'edit', id])}>{id}</a>
          {!isEnforced && <Badge tone="warn">Only reports</Badge>}
        </div>
        <p class="muted small">
          <Revealed isPath text={scopeOf(rule)} />
        </p>
      </>,
      when ? (
        <code>
          <Revealed text={when} />
        </code>
      ) : (
        'Always'
      ),
      <Revealed text={effectOf(rule)} />,
      usage.value && <Counts rule={id} counts={usage.value.counts} />,
      <div key={id} class="actions">
        <button
          type="button"
          disabled={busy}
          aria-label={`${switchLabel} ${id}`}
          onClick={() => run(() => change(rule, isEnforced ? 'report' : 'enforce'))}
        >
          {switchLabel}
        </button>
        <button
          type="button"
          class="danger"
          disabled={busy}
          aria-label={`Delete ${id}`}
          onClick={() => run(() => change(rule), `Delete the rule ${id}?`)}
        >
          Delete
        </button>
      </div>,
    ];
  }
  // A colleague may have undone it since.
  const stillHolds = list.value?.rules.find(({ id }) => id === outcome?.id)?.mode === outcome?.mode;
  return (
    <>
      <Heading title="Rules">
        <a href={href(['rules', 'calls'])}>What they stopped or found</a>
        <a class="button primary end" href={href(['rules', 'new'])}>
          New rule
        </a>
      </Heading>
      <Outcome text={stillHolds ? outcome?.text : undefined} />
      <Failure error={error} />
      {usage.error && <Notice tone="warn">The counts could not be loaded. {usage.error.message}</Notice>}
      <div class="panel rules">
        <Loaded from={list}>
          {({ rules }) =>
            rules.length > 0 ? (
              <Table columns={['Rule', 'Condition', 'Effect', 'Last 7 days', 'Actions']} rows={rules.map(rowOf)} />
            ) : (
              <Empty title="No rules yet">Without one, the gateways do not look into calls or results.</Empty>
            )
          }
        </Loaded>
      </div>
      <RuleSample />
    </>
  );
}

export function RuleCalls(route: Route): JSX.Element {
  const { rule, actor } = Object.fromEntries(route.query);
  const [round, setRound] = useState(0);
  const empty =
    route.query.size > 0 ? <NoMatch route={route} /> : <Empty title="No rule has matched a call or found anything" />;
  return (
    <>
      <Heading title="What the rules stopped or found">
        <a href={href(['rules'])}>All rules</a>
      </Heading>
      <div class="panel">
        <Filters route={route} filters={FILTERS} reload={() => setRound(round + 1)} />
        <Calls
          filter={{ rule: rule?.toLowerCase() || '*', name: serverIn(route.query), actor: containing(actor) }}
          empty={empty}
          round={round}
        />
      </div>
    </>
  );
}
