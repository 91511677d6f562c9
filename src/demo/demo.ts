import { readdir, readFile } from 'node:fs/promises';
import { compare } from 'semver';
import { currentEndpoint, type Endpoint, legacyEndpoint, sseEndpoint } from './endpoints.js';
import { expensesEndpoint } from './expenses.js';
import { listenOnLoopback } from './loopback.js';
import { handbook, serviceDesk, serviceHealth, staffOperations } from './toolboxes.js';

export interface DemoEntry {
  server: object;
  access?: { visibility: 'public' | 'organisation' | 'restricted'; groups?: string[]; detailsRestricted?: boolean };
  productionApproved?: boolean;
  trust?: 'pending';
  status?: 'deprecated';
}

export interface DemoServers {
  /** In the order to publish them: a name's older versions come first. */
  entries: DemoEntry[];
  close(): Promise<void>;
}

interface SeedServer {
  name: string;
  version: string;
  remotes?: { type: string; url: string }[];
}

const SEED = new URL('../../seed/demo/', import.meta.url);

/** What reviewers have decided, by name or name@version. Everything else is approved for production. */
const DECISIONS: Record<string, Omit<DemoEntry, 'server'>> = {
  'com.example/handbook': { access: { visibility: 'public' } },
  'com.example.finance/exchange-rates': { access: { visibility: 'public' } },
  'com.example.platform/api-reference': { access: { visibility: 'public' } },
  'com.example.security/incident-response': { access: { visibility: 'restricted', groups: ['security'] } },
  'com.example.finance/payroll': {
    access: { visibility: 'organisation', groups: ['payroll'], detailsRestricted: true },
  },
  'com.example.finance/invoices@2.1.0': { trust: 'pending', productionApproved: false },
  'com.example.sales/customer-accounts@5.0.0': { trust: 'pending', productionApproved: false },
  'com.example/helpdesk-classic': { status: 'deprecated' },
  'com.example/recruiting': { productionApproved: false },
  'com.example/document-converter': { productionApproved: false },
  'com.example.data/local-database': { productionApproved: false },
  'com.example.platform/cloud-costs': { productionApproved: false },
  'com.example.security/dependency-audit': { productionApproved: false },
};

const liveEndpoints = (): Record<string, Endpoint> => ({
  'com.example/staff-operations': currentEndpoint(staffOperations()),
  'com.example/handbook': currentEndpoint(handbook()),
  'com.example/service-desk': legacyEndpoint(serviceDesk()),
  'com.example.platform/service-health': sseEndpoint(serviceHealth()),
  'com.example.finance/expenses': expensesEndpoint(),
});

async function readCatalogue(): Promise<SeedServer[]> {
  const files = (await readdir(SEED)).filter((file) => file.endsWith('.json'));
  const servers: SeedServer[] = await Promise.all(
    files.map(async (file) => JSON.parse(await readFile(new URL(file, SEED), 'utf8'))),
  );
  return servers.sort((a, b) => a.name.localeCompare(b.name, 'en') || compare(a.version, b.version));
}

/** Starts a few of the catalogue's servers on 127.0.0.1, and points their entries at them. */
export async function startDemoServers(): Promise<DemoServers> {
  const catalogue = await readCatalogue();
  const listeners = new Map(
    await Promise.all(
      Object.entries(liveEndpoints()).map(
        async ([name, { handle }]) => [name, await listenOnLoopback(handle)] as const,
      ),
    ),
  );
  const entries = catalogue.map((server): DemoEntry => {
    const origin = listeners.get(server.name)?.origin;
    const remotes =
      origin && server.remotes?.map((remote) => ({ ...remote, url: origin + new URL(remote.url).pathname }));
    return {
      server: remotes ? { ...server, remotes } : server,
      productionApproved: true,
      ...DECISIONS[server.name],
      ...DECISIONS[`${server.name}@${server.version}`],
    };
  });
  return {
    entries,
    async close() {
      await Promise.all([...listeners.values()].map((listener) => listener.close()));
    },
  };
}
