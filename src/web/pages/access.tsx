// Asking for access to one server.
import type { JSX } from 'preact';
import { useDraft } from '../kept.js';
import { useAction, useLoad } from '../loading.js';
import { AccessRequests, useAccessRequests } from '../parts/access-requests.js';
import { submitted, TextField } from '../parts/fields.js';
import { Heading, Panel } from '../parts/layout.js';
import { Failure, Loaded, Notice } from '../parts/states.js';
import { href, type Route } from '../route.js';
import { useSession } from '../session.js';

export function Access({ path: [, name = ''] }: Route): JSX.Element {
  const { client } = useSession();
  const waysIn = useLoad(name, (signal) => client.getWaysIn(name, {}, { signal }));
  const own = useAccessRequests({ server: name, own: true });
  const [reason, setReason] = useDraft(`access ${name}`, '');
  const { busy, error, run } = useAction();
  const has = (status: string): boolean => own.value?.some((request) => request.status === status) ?? false;
  function reload(): void {
    own.reload();
    waysIn.reload();
  }
  async function ask(): Promise<void> {
    await client.requestAccess(name, { reason }).finally(reload);
    setReason('');
  }
  const form = (
    <Panel title={has('granted') ? 'Ask for more time' : 'Ask for access'}>
      <p class="muted">The server's owner or a reviewer reads your reason, and can grant access for a time.</p>
      <form class="row" onSubmit={submitted(() => run(ask))}>
        <TextField required label="Why you need it" value={reason} onChange={setReason} />
        <button type="submit" class="primary" disabled={busy}>
          Ask
        </button>
      </form>
    </Panel>
  );
  return (
    <>
      <Heading title={`Access to ${name}`}>
        <a href={href(['servers', name])}>The server</a>
      </Heading>
      <Failure error={error} />
      <Loaded from={waysIn}>
        {({ mayRequest, gateway, note }) => {
          if (has('waiting')) return <Notice>Your request waits for the server's owner or a reviewer.</Notice>;
          const otherwise = note ?? 'The hosted gateway does not serve this server, so there is nothing to ask for.';
          return (
            <>
              {gateway && <Notice tone="good">You may call this server through the hosted gateway.</Notice>}
              {!gateway && !mayRequest && <Notice>{otherwise}</Notice>}
              {(mayRequest || has('granted')) && form}
            </>
          );
        }}
      </Loaded>
      <Loaded from={own}>
        {(requests) =>
          requests.length > 0 && (
            <Panel title="Your requests">
              <AccessRequests requests={requests} onEnded={reload} />
            </Panel>
          )
        }
      </Loaded>
    </>
  );
}
