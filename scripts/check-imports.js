// Fails where a file imports against the direction of the layers, or uses a package outside its home.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';

const rules = ['domain', 'launch', 'offers', 'generated'];
const adapters = ['db', 'search', 'outbound', ...rules];
const useCases = ['registry', 'tracing', ...adapters];
const mayImport = {
  'main.ts': ['cli', 'domain'],
  'cli/commands/serve.ts': ['server', 'demo', 'client'],
  'cli/commands/restore.ts': ['server'],
  'cli/commands/config.ts': ['server'],
  'cli/commands/gateway.ts': ['gateway', 'client'],
  'cli/commands/host.ts': ['host'],
  'cli/commands/init.ts': ['host', 'files', 'domain', 'launch'],
  'cli/inspect/remote.ts': ['outbound', 'connector'],
  'cli/inspect/program.ts': ['connector', 'launch'],
  'cli/login': ['connector', 'files', 'client'],
  cli: ['files', 'client', 'domain', 'launch', 'offers'],
  'http/gateway-route.ts': ['gateway', 'connector', 'registry', 'timing', ...rules],
  'gateway/hosted': ['client', 'connector', ...useCases],
  'registry/gateway': ['connector', ...adapters],
  server: ['files', 'connector', 'gateway', 'http', 'mcp', 'oauth', 'jobs', ...useCases],
  oauth: useCases,
  http: ['registry', 'tracing', 'timing', ...rules],
  mcp: ['registry', 'tracing', ...rules],
  jobs: useCases,
  registry: ['tracing', ...adapters],
  db: ['files', ...rules],
  search: rules,
  outbound: ['connector', ...rules],
  connector: ['offers', 'files', 'generated'],
  domain: ['offers', 'generated'],
  client: ['files', 'offers', 'generated'],
  offers: ['generated'],
  launch: ['generated'],
  'gateway/stdio': ['tracing', 'files', 'client', 'connector', 'domain', 'launch', 'offers'],
  gateway: ['tracing', 'timing', 'client', 'connector', 'domain', 'launch', 'offers'],
  host: ['gateway', 'outbound', 'client', 'connector', 'domain', 'launch', 'offers'],
  web: ['client', 'launch'],
  demo: ['host', 'client'],
  generated: [],
  files: [],
  timing: [],
  tracing: [],
};
const homes = {
  express: 'http',
  'drizzle-orm': 'db',
  pg: 'db',
  '@electric-sql/pglite': 'db',
  meilisearch: 'search',
  '@opentelemetry': 'tracing',
};

/** These have no cycle among their files, not even of types. */
const ACYCLIC = ['gateway'];

const layerOf = (file) => file.split('/')[0];

function* faultsIn(file) {
  const layer = layerOf(file);
  const allowed = mayImport[file] ?? mayImport[posix.dirname(file)] ?? mayImport[layer];
  if (!allowed) return yield 'is in no known layer';
  for (const { fileName: target } of ts.preProcessFile(readFileSync(`src/${file}`, 'utf8')).importedFiles) {
    if (target.startsWith('.')) {
      const targetLayer = layerOf(posix.join(posix.dirname(file), target));
      if (targetLayer !== layer && !allowed.includes(targetLayer)) yield `may not import from ${targetLayer}`;
    } else {
      const name = Object.keys(homes).find((home) => target === home || target.startsWith(`${home}/`));
      if (name && homes[name] !== layer) yield `may not import ${name}, which stays in ${homes[name]}`;
    }
  }
}

function cycleFrom(file, finished, trail = []) {
  if (trail.includes(file)) return [...trail.slice(trail.indexOf(file)), file];
  if (finished.has(file)) return undefined;
  for (const { fileName: target } of ts.preProcessFile(readFileSync(`src/${file}`, 'utf8')).importedFiles) {
    const next = posix.join(posix.dirname(file), target).replace(/\.js$/, '.ts');
    const cycle =
      target.startsWith('.') && layerOf(next) === layerOf(file) && cycleFrom(next, finished, [...trail, file]);
    if (cycle) return cycle;
  }
  finished.add(file);
  return undefined;
}

const files = readdirSync('src', { recursive: true }).filter((file) => /\.tsx?$/.test(file));
for (const file of files) {
  for (const fault of faultsIn(file.replaceAll('\\', '/'))) {
    console.error(`src/${file} ${fault}`);
    process.exitCode = 1;
  }
}
const finished = new Set();
for (const file of files.map((name) => name.replaceAll('\\', '/')).filter((name) => ACYCLIC.includes(layerOf(name)))) {
  const cycle = cycleFrom(file, finished);
  if (!cycle) continue;
  console.error(`These files import each other: ${cycle.join(', ')}`);
  process.exitCode = 1;
  break;
}
if (!process.exitCode) console.log(`Imports run one way in ${files.length} files.`);
