// What waits for this person's answer, and what they have asked for themselves.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useDraft } from '../kept.js';
import { type Loading, useAction, useLoad } from '../loading.js';
import { type AccessRequest, AccessRequests, useAccessRequests } from '../parts/access-requests.js';
import { waitsFor } from '../parts/also-waiting.js';
import { Select, TextField } from '../parts/fields.js';
import { Facts, Heading, Panel, Table } from '../parts/layout.js';
import { Failure, Loaded, Outcome } from '../parts/states.js';
import { Revealed, Time, Who } from '../parts/text.js';
import { href } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { capitalised, counted } from '../words.js';

type Confirmation = Schemas['Confirmation'];

const HOUR_MS = 3_600_000;
const HOURS = ['1', '8', '24', '168', '720', '2160', '8760'];

const spanOf = (hours: string): string =>
  Number(hours) < 24 ? counted(Number(hours), 'hour') : counted(Number(hours) / 24, 'day');

const Confirmations = ({ of }: { of: Confirmation[] }): JSX.Element => (
  <Table
    columns={['Call', 'Caller', 'Rules', 'Asked', 'State']}
    rows={of.map(({ id, name, method, serverId, caller, rules, requestedAt, status, by }) => [
      <a href={href(['confirmations', id])}>
        <Revealed text={`${name || method} of ${serverId}`} />
      </a>,
      <Who is={caller} />,
      rules.map((rule) => rule.id).join(', '),
      <Time at={requestedAt} />,
      <Revealed text={status === 'waiting' ? `Waits for ${by?.join(' or ') ?? 'the caller'}` : capitalised(status)} />,
    ])}
  />
);

interface AnswerProps {
  to: AccessRequest;
  busy: boolean;
  onDecide(decision: Schemas['AccessRequestDecision']): void;
}

function Answer({ to: { id, serverId, caller, reason, requestedAt }, busy, onDecide }: AnswerProps): JSX.Element {
  const [hours, setHours] = useDraft(`hours ${id}`, '168');
  const [typed, setTyped] = useDraft(`answer ${id}`, '');
  const answer = typed.trim() || undefined;
  const grant = (): void =>
    onDecide({ status: 'granted', answer, until: new Date(Date.now() + Number(hours) * HOUR_MS).toISOString() });
  return (
    <fieldset class="request stack tight" aria-label={`${caller.name} asks for ${serverId}`}>
      <Facts
        of={{
          Server: <a href={href(['servers', serverId])}>{serverId}</a>,
          'Asked by': <Who is={caller} />,
          Asked: <Time at={requestedAt} />,
        }}
      />
      <Revealed text={reason} />
      <div class="row">
        <Select label="Grant for" options={HOURS} labelOf={spanOf} value={hours} onChange={setHours} />
        <TextField label="Your answer" value={typed} onChange={setTyped} />
        <button type="button" class="primary" disabled={busy} onClick={grant}>
          Grant
        </button>
        <button type="button" class="danger" disabled={busy} onClick={() => onDecide({ status: 'declined', answer })}>
          Decline
        </button>
      </div>
    </fieldset>
  );
}

interface SectionProps<Item> {
  title: string;
  from: Loading<Item[]>;
  only?(item: Item): boolean;
  children(items: Item[]): ComponentChildren;
}

const Section = <Item,>({ title, from, only = () => true, children }: SectionProps<Item>): JSX.Element => (
  <Panel title={title}>
    <Loaded from={from}>{(all) => (all.some(only) ? children(all.filter(only)) : <p class="muted">None.</p>)}</Loaded>
  </Panel>
);

/** The requests and grants of other people, at the servers that this person looks after. */
function Overseen(): JSX.Element {
  const { client, identity } = useSession();
  const waiting = useAccessRequests({ status: 'waiting' });
  const granted = useAccessRequests({ status: 'granted' });
  const [outcome, setOutcome] = useState<string>();
  const { busy, error, run } = useAction();
  const isOfAnother = ({ caller }: AccessRequest): boolean => caller.id !== identity?.id;
  function reload(): void {
    setOutcome(undefined);
    waiting.reload();
    granted.reload();
  }
  async function decide(id: number, decision: Schemas['AccessRequestDecision']): Promise<void> {
    const { caller, serverId, status } = await client.decideAccessRequest(id, decision).finally(reload);
    setOutcome(`The request of ${caller.name} for ${serverId} is ${status}.`);
  }
  return (
    <>
      <Outcome text={outcome} />
      <Failure error={error} />
      <Section title="Requests for access that wait for you" from={waiting} only={isOfAnother}>
        {(requests) =>
          requests.map((one) => (
            <Answer key={one.id} to={one} busy={busy} onDecide={(decision) => run(() => decide(one.id, decision))} />
          ))
        }
      </Section>
      <Section title="Granted access" from={granted} only={(one) => isOfAnother(one) && one.status === 'granted'}>
        {(requests) => <AccessRequests requests={requests} onEnded={reload} />}
      </Section>
    </>
  );
}

export function Requests(): JSX.Element {
  const session = useSession();
  const calls = useLoad('', async (signal) => (await session.client.listConfirmations({ signal })).confirmations);
  const own = useAccessRequests({ own: true });
  const waitsForMe = (call: Confirmation): boolean => waitsFor(session, call);
  return (
    <>
      <Heading title="Requests" />
      <Section title="Calls that wait for you" from={calls} only={waitsForMe}>
        {(waiting) => <Confirmations of={waiting} />}
      </Section>
      {hasRole(session, 'reviewer', 'publisher') && <Overseen />}
      <Section title="Calls that wait for others, or were just decided" from={calls} only={(one) => !waitsForMe(one)}>
        {(others) => <Confirmations of={others} />}
      </Section>
      <Section title="Your requests for access" from={own}>
        {(requests) => <AccessRequests requests={requests} onEnded={own.reload} />}
      </Section>
    </>
  );
}
