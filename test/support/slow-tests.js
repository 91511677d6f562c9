// These start many databases or processes, a model or a browser, and take most of the time. CI and `npm run test:all` run them.
const SLOW = [
  'test/{cli,deploy,docs,faults,federation,login,operations,process,releases,simulation,web}/**',
  'test/gateway/{capabilities,credentials,declared-servers,odd-issuers,odd-servers,packages,protocol,trust,upstreams}.test.ts',
  'test/host/host.test.ts',
  'test/hosted/{connections,enforcement,personal-text,reload}.test.ts',
  'test/http/{drift,entry-bytes,oidc,permissions,search-learning,search-meaning,secrecy,snapshot,validator}.test.ts',
  'test/launch/set-ups.test.ts',
  'test/rules/{cli,gateways}.test.ts',
  'test/trust/{advisories,export,histories,package-blocks}.test.ts',
];

const namesFiles = process.argv.some((argument) => argument.includes('test/'));

/** What a plain `npm test` leaves out. */
export const leftOut = process.env.npm_lifecycle_event === 'test' && !process.env.CI && !namesFiles ? SLOW : [];
