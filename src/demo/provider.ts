// Stands in for the company's identity provider in the demo.
import { toyIssuer } from './issuer.js';
import { type Listener, listenOnLoopback, sendJson, urlOf } from './loopback.js';

const USERS = [
  { sub: 'developer', label: 'a developer', groups: ['staff'] },
  { sub: 'payroll-clerk', label: 'a payroll clerk', groups: ['staff', 'payroll'] },
  { sub: 'reviewer', label: 'a reviewer', groups: ['staff', 'reviewers'] },
].map(({ sub, label, groups }) => ({
  sub,
  label,
  claims: { preferred_username: sub, email: `${sub}@example.com`, groups },
}));

export interface DemoProvider extends Listener {
  /** The `issuers` and `login` of a config file. */
  config: object;
  /** Lookout's address is known only once it listens. */
  redirectTo(url: string): void;
}

export async function startDemoProvider(): Promise<DemoProvider> {
  const redirects = new Map<string, string>();
  const issuer = toyIssuer('Example company', USERS, redirects);
  const listener = await listenOnLoopback((request, response) => {
    const handle = issuer.handlerFor(urlOf(request));
    return handle ? handle(request, response) : sendJson(response, 404, {});
  });
  const rules = [{ roles: 'reader' }, { when: { groups: 'reviewers' }, roles: 'reviewer' }];
  return {
    ...listener,
    config: {
      issuers: [{ issuer: listener.origin, groupsClaim: 'groups', rules }],
      login: { issuer: listener.origin, clientId: 'lookout' },
    },
    redirectTo: (url) => void redirects.set('lookout', url),
  };
}
