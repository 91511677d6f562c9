// The console's entry point: finds out who is here, then shows the sign-in or the pages.
import { type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { LookoutError, type Schemas } from '../client/index.js';
import { keepFor } from './kept.js';
import { useLoad } from './loading.js';
import { endLogin, loginToken, loginTokenAt } from './login.js';
import { finishSignIn } from './oidc.js';
import { SignIn } from './pages/sign-in.js';
import { Pages } from './pages.js';
import { Heading } from './parts/layout.js';
import { Shell } from './parts/shell.js';
import { Loaded } from './parts/states.js';
import { startAfreshOnReturn } from './revival.js';
import { replaceRoute, useRoute } from './route.js';
import { rememberPlaces } from './scroll.js';
import { clientFor, type Session, SessionContext, storedToken, storeToken, type Token } from './session.js';
import { followTheme } from './theme.js';

async function openSession(
  settings: Schemas['ConsoleSettings'],
  token: Token,
  onRefused: () => void,
): Promise<Session | null> {
  if (!token && !settings.anonymous) return null;
  const client = clientFor(token, token ? onRefused : undefined);
  try {
    const identity = token ? await client.whoami() : undefined;
    if (identity?.roles.length === 0)
      throw new Error(
        `You are signed in as ${identity.name}, and have no role here. Ask an admin of this registry for one.`,
      );
    if (identity) keepFor(identity.id);
    const tokenAt = typeof token === 'function' ? loginTokenAt : async () => token;
    return { client, settings, identity, tokenAt, categories: (await client.listCategories()).categories };
  } catch (error) {
    if (error instanceof LookoutError && error.status === 401) return null;
    throw error;
  }
}

function Console({
  settings,
  isLoggedIn = false,
  failedSignIn,
}: {
  settings: Schemas['ConsoleSettings'];
  isLoggedIn?: boolean;
  failedSignIn?: Error;
}): JSX.Element {
  const route = useRoute();
  const [{ token, problem }, setCredential] = useState<{ token: Token; problem?: Error }>({
    token: storedToken() ?? (isLoggedIn ? loginToken : undefined),
    problem: failedSignIn,
  });
  const [signingIn, setSigningIn] = useState(false);
  function become(next?: string, why?: Error): void {
    storeToken(next);
    setCredential({ token: next, problem: why });
    setSigningIn(false);
  }
  // The demo's start-up link. A fragment reaches no server, and this one is taken out of the history at once.
  const linkedKey = route.path[0] === 'sign-in' && route.query.get('key');
  useEffect(() => {
    if (!linkedKey) return;
    become(linkedKey);
    replaceRoute('#');
  }, [linkedKey]);

  const refused = (): void => become(undefined, new Error('The registry no longer accepts your sign-in.'));
  const { value, error, busy, reload } = useLoad(String(token ?? ''), () => openSession(settings, token, refused));
  async function leave(): Promise<void> {
    try {
      if (settings.login) await endLogin();
    } catch (error) {
      return alert(`You are still signed in. ${(error as Error).message}`);
    }
    sessionStorage.clear();
    become();
    // The next person lands where their own work is.
    replaceRoute('#');
  }
  const signOut = token && (
    <button type="button" class="quiet" onClick={leave}>
      Sign out
    </button>
  );
  if (busy || linkedKey || value === undefined) {
    return (
      <Shell account={signOut}>
        {error && !busy && <Heading title="The console cannot open" />}
        <Loaded from={{ error, busy, reload }}>{() => null}</Loaded>
      </Shell>
    );
  }
  if (!value || signingIn || problem) {
    const browse = value && (
      <button type="button" class="quiet" onClick={() => become()}>
        Browse without signing in
      </button>
    );
    return (
      <Shell account={browse}>
        <SignIn settings={settings} problem={problem} onSignedIn={become} />
      </Shell>
    );
  }
  const account = value.identity ? (
    [<bdi class="muted who">{value.identity.name}</bdi>, signOut]
  ) : (
    <button type="button" onClick={() => setSigningIn(true)}>
      Sign in
    </button>
  );
  return (
    <SessionContext.Provider key={value.identity?.id} value={value}>
      <Pages route={route} account={account} />
    </SessionContext.Provider>
  );
}

function App(): JSX.Element {
  const start = useLoad('', async () => {
    const settings = await clientFor().getConsoleSettings();
    try {
      if (settings.login) return { settings, isLoggedIn: !storedToken() && (await loginToken()) !== undefined };
      const token = settings.oidc && (await finishSignIn(settings.oidc));
      // Asked here, because only here can the reason for a refusal be shown.
      if (token)
        await clientFor(token)
          .whoami()
          .then(() => storeToken(token));
      return { settings };
    } catch (error) {
      return { settings, failedSignIn: error as Error };
    }
  });
  if (start.value) return <Console {...start.value} />;
  return (
    <Shell>
      {start.error && !start.busy && <Heading title="The console cannot open" />}
      <Loaded from={start}>{() => null}</Loaded>
    </Shell>
  );
}

followTheme();
startAfreshOnReturn();
rememberPlaces();
render(<App />, document.body);
