import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Schemas } from '../../client/index.js';
import { useAction } from '../loading.js';
import { beginLogin } from '../login.js';
import { beginSignIn } from '../oidc.js';
import { SecretField, submitted } from '../parts/fields.js';
import { Heading } from '../parts/layout.js';
import { Failure } from '../parts/states.js';
import { clientFor } from '../session.js';

interface SignInProps {
  settings: Schemas['ConsoleSettings'];
  /** Why the last session ended, or never began. */
  problem?: Error;
  onSignedIn(token: string): void;
}

export function SignIn({ settings: { oidc, login }, problem, onSignedIn }: SignInProps): JSX.Element {
  const [typed, setTyped] = useState('');
  const { busy, error, run } = useAction();
  const key = typed.trim().replace(/^Bearer\s+/i, '');
  const signIn = login ? async () => beginLogin() : oidc && (() => beginSignIn(oidc));
  const tryKey = (): Promise<void> =>
    run(() =>
      clientFor(key)
        .whoami()
        .then(() => onSignedIn(key)),
    );
  return (
    <div class="panel sign-in">
      <Heading title="Sign in" />
      <p class="muted">Find the MCP server that can help, and see how far to trust it.</p>
      <Failure error={error ?? problem} />
      {signIn && (
        <button type="button" class="primary" disabled={busy} onClick={() => run(signIn)}>
          Sign in with your company account
        </button>
      )}
      <form class="stack tight" onSubmit={submitted(tryKey)}>
        <SecretField label={signIn ? 'Or paste a key' : 'Paste a key'} value={typed} onChange={setTyped} />
        <button type="submit" class={signIn ? '' : 'primary'} disabled={busy}>
          Sign in with the key
        </button>
      </form>
      <p class="muted small">
        {login
          ? 'Your company account stays signed in in this browser for 12 hours. A key stays only in this tab.'
          : 'Your sign-in stays in this tab, and ends when you close it.'}
      </p>
    </div>
  );
}
