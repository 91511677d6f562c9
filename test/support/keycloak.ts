// A real Keycloak on loopback, with a realm as a company has it: people, groups, and no client that registers itself.
import { spawn } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram, freePort, supervise } from './services.ts';

const INSTALLED = fileURLToPath(new URL('../../.ci/state/keycloak-26.5.6', import.meta.url));

export const hasKeycloak = existsSync(INSTALLED) && Boolean(findProgram('java'));

const CLIENT = { clientId: 'lookout', clientSecret: 'the-secret-of-lookout-at-keycloak' };
const GROUPS = ['engineering', 'finance', 'lookout-admins'];
const GROUPS_BY_USER = { alice: ['engineering', 'finance'], bob: ['engineering'], carol: ['lookout-admins'], dave: [] };

export const passwordOf = (username) => `the-password-of-${username}`;

/** A server that lives for a minute never earns back the optimising compiler or a concurrent collector. */
const JAVA_OPTS = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms512m -Xmx1g';

const mapper = (name, protocolMapper, config) => ({ name, protocol: 'openid-connect', protocolMapper, config });

const realmFor = (redirectUris) => ({
  realm: 'corp',
  enabled: true,
  passwordPolicy: 'hashAlgorithm(pbkdf2-sha256) and hashIterations(1)',
  groups: GROUPS.map((name) => ({ name })),
  users: Object.entries(GROUPS_BY_USER).map(([username, groups]) => ({
    username,
    enabled: true,
    email: `${username}@corp.example`,
    emailVerified: true,
    firstName: username[0].toUpperCase() + username.slice(1),
    lastName: 'Sample',
    credentials: [{ type: 'password', value: passwordOf(username) }],
    // A user who is made in the admin console gets these too. `offline_access` is among them.
    realmRoles: ['default-roles-corp'],
    groups,
  })),
  clients: [
    {
      clientId: CLIENT.clientId,
      secret: CLIENT.clientSecret,
      redirectUris,
      attributes: { 'standard.token.exchange.enabled': 'true' },
      protocolMappers: [
        mapper('groups', 'oidc-group-membership-mapper', {
          'claim.name': 'groups',
          'full.path': 'false',
          'id.token.claim': 'true',
          'access.token.claim': 'true',
          'userinfo.token.claim': 'true',
        }),
        // An exchange only narrows the audiences that the client's tokens can have.
        mapper('finance', 'oidc-audience-mapper', {
          'included.client.audience': 'finance',
          'access.token.claim': 'true',
        }),
      ],
    },
    { clientId: 'finance', standardFlowEnabled: false },
  ],
});

/** Keycloak keeps its data beside its programs, so each server gets a home that links to them. */
function newHome() {
  const home = mkdtempSync(join(tmpdir(), 'lookout-keycloak-'));
  for (const part of ['bin', 'conf', 'data']) cpSync(join(INSTALLED, part), join(home, part), { recursive: true });
  for (const part of ['lib', 'providers', 'themes']) symlinkSync(join(INSTALLED, part), join(home, part));
  return home;
}

async function succeeded(request) {
  const response = await request;
  const text = await response.text();
  if (!response.ok) throw new Error(`Keycloak answered ${response.status} at ${response.url}: ${text}`);
  return text ? JSON.parse(text) : undefined;
}

/** Calls the admin API, as the admin that `.ci/install` made. */
function adminOf(origin) {
  const form = { grant_type: 'password', client_id: 'admin-cli', username: 'admin', password: 'admin' };
  let token = null;
  const send = (method, path, body) =>
    fetch(`${origin}/admin/realms${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  return async (method, path, body?) => {
    const response = token && (await send(method, path, body));
    if (response && response.status !== 401) return succeeded(response);
    const tokenUrl = `${origin}/realms/master/protocol/openid-connect/token`;
    token = (await succeeded(fetch(tokenUrl, { method: 'POST', body: new URLSearchParams(form) }))).access_token;
    return succeeded(send(method, path, body));
  };
}

/** Fills in the sign-in form as a browser with no cookies would, and returns the address that it is sent back to. */
async function signIn(page, username) {
  const form = await fetch(page, { redirect: 'manual' });
  const html = await form.text();
  const action = /<form[^>]* action="([^"]+)"/.exec(html)?.[1].replaceAll('&amp;', '&');
  if (!action) throw new Error(`Keycloak shows no form (${form.status}): ${form.headers.get('location') ?? html}`);
  const cookies = form.headers.getSetCookie().map((line) => line.split(';')[0]);
  const answer = await fetch(action, {
    method: 'POST',
    redirect: 'manual',
    headers: { cookie: cookies.join('; ') },
    body: new URLSearchParams({ username, password: passwordOf(username) }),
  });
  const shown = await answer.text();
  if (!answer.headers.has('location')) throw new Error(`Keycloak did not sign ${username} in: ${shown}`);
  return answer.headers.get('location');
}

/** It takes many seconds of CPU, so a file should start one, in `beforeAll`. */
export async function startKeycloak({ redirectUri }) {
  const folder = newHome();
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const flags = [
    '--optimized',
    '--cache=local',
    '--http-enabled=true',
    '--http-host=127.0.0.1',
    `--http-port=${port}`,
    `--hostname=${origin}`,
    '--log-level=error',
  ];
  const service = await supervise({
    folder,
    launch: () =>
      spawn(join(folder, 'bin/kc.sh'), ['start', ...flags], {
        env: { PATH: process.env.PATH, JAVA_OPTS },
        stdio: 'ignore',
      }),
    isReady: async () => (await fetch(`${origin}/realms/master`)).ok,
    // The script passes this signal on to Java.
    stopSignal: 'SIGTERM',
    startMs: 100_000,
  });
  const master = adminOf(origin);
  await master('POST', '', realmFor([redirectUri].flat())).catch(async (error) => {
    await service.close();
    throw error;
  });
  /** A request to the admin API of the realm, such as `admin('GET', '/users')`. */
  const admin = (method, path, body?) => master(method, `/corp${path}`, body);
  /** The `sub` of a user's tokens. */
  const idOf = async (username) => (await admin('GET', `/users?exact=true&username=${username}`))[0].id;
  const setEnabled = async (username, enabled) => admin('PUT', `/users/${await idOf(username)}`, { enabled });

  return {
    ...CLIENT,
    origin,
    issuer: `${origin}/realms/corp`,
    admin,
    idOf,
    signIn,
    disable: (username) => setEnabled(username, false),
    enable: (username) => setEnabled(username, true),
    async setGroups(username, names) {
      const unknown = names.filter((name) => !GROUPS.includes(name));
      if (unknown.length > 0) throw new Error(`The realm has no group ${unknown.join(', ')}`);
      const user = await idOf(username);
      for (const { id, name } of await admin('GET', '/groups'))
        await admin(names.includes(name) ? 'PUT' : 'DELETE', `/users/${user}/groups/${id}`);
    },
    /** For a registry whose port is known only after Keycloak has started. */
    async setRedirectUri(uri) {
      const [{ id }] = await admin('GET', `/clients?clientId=${CLIENT.clientId}`);
      await admin('PUT', `/clients/${id}`, { redirectUris: [uri].flat() });
    },
    /** Ends the server and removes its data. */
    stop: service.close,
  };
}
