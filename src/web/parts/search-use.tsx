// What people looked for in vain, and what search has learned from them.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useAction, useLoad } from '../loading.js';
import { useSession } from '../session.js';
import { counted } from '../words.js';
import { Panel, Table } from './layout.js';
import { Empty, Failure, Loaded } from './states.js';
import { Revealed, Time, Who } from './text.js';

const MOST_GOALS = 100;

export function UnmetGoals(): JSX.Element {
  const { client } = useSession();
  const [limit, setLimit] = useState(20);
  const unmet = useLoad(`${limit}`, async (signal) => ({
    ...(await client.listUnmetGoals({ limit }, { signal })),
    recorded: (await client.getLearned({ limit: 1 }, { signal })).keepsGoals,
  }));
  const more = unmet.value?.more && limit < MOST_GOALS ? () => setLimit(MOST_GOALS) : undefined;
  return (
    <Panel title="Goals that nothing fits" aside={<span class="muted">30 days</span>}>
      <Loaded from={{ ...unmet, more }}>
        {({ goals, recorded, more }) => (
          <>
            {!recorded && <Empty title="Goals are not recorded">The setting readLog.keepQueries is off.</Empty>}
            {recorded && goals.length === 0 && <Empty title="None on record" />}
            {goals.length > 0 && (
              <Table
                columns={['Goal', 'Times', 'Callers', 'Last asked']}
                rows={goals.map(({ query, otherWordings = [], count, callers, lastAskedAt }) => [
                  <div>
                    <Revealed text={query} />
                    {otherWordings.length > 0 && (
                      <div class="muted small">
                        With others like it, such as: <Revealed text={otherWordings.join('; ')} />
                      </div>
                    )}
                  </div>,
                  count,
                  callers,
                  <Time at={lastAskedAt} />,
                ])}
              />
            )}
            {more && <p class="muted">These are the {goals.length} commonest. There are more.</p>}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export function Learned(): JSX.Element {
  const { client } = useSession();
  const learned = useLoad('', (signal) => client.getLearned({ limit: 10 }, { signal }));
  const { error, run } = useAction();
  const forget = (label: string, query: { server: string } | { caller: string }): JSX.Element => (
    <button
      type="button"
      aria-label={`Forget ${label}`}
      onClick={() => run(() => client.forgetLearned(query).then(learned.reload), `Forget what was learned ${label}?`)}
    >
      Forget
    </button>
  );
  return (
    <Panel title="What search has learned">
      <Failure error={error} />
      <Loaded from={learned}>
        {({ on, counts, servers, callers }) => (
          <>
            <p>
              {!on && 'Learning is off. '}
              {counted(counts.goals, 'goal')} for {counted(counts.servers, 'server')}, from{' '}
              {counted(counts.callers, 'caller')}.
              {Math.max(counts.servers, counts.callers) > 10 && ' These have the most; lookout learned lists the rest.'}
            </p>
            {counts.goals > 0 && (
              <Table
                columns={['Server or caller', 'Goals', 'Action']}
                rows={[
                  ...servers.map(({ serverId, goals }) => [
                    serverId,
                    goals,
                    forget(`about ${serverId}`, { server: serverId }),
                  ]),
                  ...callers.map(({ caller, goals }) => [
                    <Who is={caller} />,
                    goals,
                    forget(`from ${caller.name}`, { caller: caller.id }),
                  ]),
                ]}
              />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
