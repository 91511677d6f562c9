// The official registry, from a program that `go install` has built, holding the same catalogue.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createDatabase, freePort, runSql, until } from '../test/support/services.js';
import type { Stocked } from './catalogue.js';
import { pagePaths } from './load.js';

export interface Peer {
  url: string;
  version: string;
  stop(): Promise<unknown>;
}

const OFFICIAL = `entry #> '{_meta,io.modelcontextprotocol.registry/official}'`;

export async function startPeer(program: string, postgresUrl: string, lookout: Stocked): Promise<Peer> {
  // Built in that way, it calls itself "dev". Go has recorded the module's version.
  const [, version] = /^\s*mod\s+\S+\s+(\S+)/m.exec(execFileSync('go', ['version', '-m', program]).toString()) ?? [];
  const [database, port] = [await createDatabase(postgresUrl), await freePort()];
  const env = {
    MCP_REGISTRY_SERVER_ADDRESS: `127.0.0.1:${port}`,
    MCP_REGISTRY_DATABASE_URL: `${database}?sslmode=disable`,
    MCP_REGISTRY_DATABASE_MAX_CONNECTIONS: '32',
    MCP_REGISTRY_JWT_PRIVATE_KEY: randomBytes(32).toString('hex'),
    MCP_REGISTRY_ENABLE_REGISTRY_VALIDATION: 'false',
    MCP_REGISTRY_MALWARE_CHECK_MODE: 'off',
  };
  const child = spawn(program, { env, stdio: 'ignore' });
  const [url, exited] = [`http://127.0.0.1:${port}`, once(child, 'exit')];
  const stop = (): Promise<unknown> => Promise.all([child.kill(), exited]);
  try {
    await until(async () => (await fetch(`${url}/v0.1/ping`)).ok, 60_000);
    await runSql(database, 'create table listed (entry jsonb)');
    await pagePaths(lookout, (entries) =>
      runSql(database, 'insert into listed select jsonb_array_elements($1)', [JSON.stringify(entries)]),
    );
    await runSql(
      database,
      `insert into servers (server_name, version, status, status_changed_at, published_at, updated_at, is_latest, value)
         select entry #>> '{server,name}', entry #>> '{server,version}', 'active', at, at, at, (${OFFICIAL} -> 'isLatest')::boolean, entry -> 'server'
         from listed, lateral (select (${OFFICIAL} ->> 'updatedAt')::timestamptz as at) as time order by at;
       drop table listed`,
    );
    await runSql(database, 'vacuum analyze');
    return { url, version, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
