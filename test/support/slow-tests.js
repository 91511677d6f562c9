// These start many processes, a model or a browser, and take three quarters of the time. CI and `npm run test:all` run them.
const SLOW = [
  'test/cli/{apply,commands,inspect}.test.ts',
  'test/deploy/**',
  'test/docs/**',
  'test/faults/**',
  'test/federation/{followers,upstream,webhooks}.test.ts',
  'test/gateway/{odd-issuers,odd-servers,packages,protocol,upstreams}.test.ts',
  'test/host/host.test.ts',
  'test/hosted/{connections,reload}.test.ts',
  'test/http/{drift,oidc,search-learning,search-meaning,snapshot}.test.ts',
  'test/launch/set-ups.test.ts',
  'test/login/{cli,keycloak,providers}.test.ts',
  'test/operations/**',
  'test/process/**',
  'test/simulation/**',
  'test/trust/histories.test.ts',
  'test/web/**',
];

const namesFiles = process.argv.some((argument) => argument.includes('test/'));

/** What a plain `npm test` leaves out. */
export const leftOut = process.env.npm_lifecycle_event === 'test' && !process.env.CI && !namesFiles ? SLOW : [];
