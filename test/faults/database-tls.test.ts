import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../src/db/connect.js';
import { issueCertificate } from '../support/private-ca.js';
import { environmentForTest, serveProcess } from '../support/process.js';
import { registryForTest } from '../support/registry.js';
import { hasServices, runSql, startPostgres } from '../support/services.js';
import { databaseChecks } from './databases.js';

describe.skipIf(!hasServices)('sslmode', () => {
  let postgres = null;
  beforeAll(async () => {
    const { ca, key, cert } = issueCertificate('localhost');
    const rules = ['hostnossl all strict all reject', 'hostssl all clear all reject', 'host all all all trust'];
    const files = { 'server.key': key, 'server.crt': cert, 'pg_hba.conf': rules.join('\n'), ours: ca };
    postgres = await startPostgres({ files });
    writeFileSync(join(postgres.folder, 'foreign'), issueCertificate('localhost').ca);
    await runSql(postgres.url, 'create role strict login; create role clear login');
  });
  afterAll(() => postgres?.close());

  /** The certificate is for `localhost`, from a private authority. */
  function urlOf(target, query) {
    const [user, host] = target.split('@');
    const port = new URL(host === 'no-tls' ? inject('services').postgresUrl : postgres.url).port;
    const parameters = query.replace(/ours|foreign/, (file) => join(postgres.folder, file));
    return `postgres://${user}@${host === 'localhost' ? host : '127.0.0.1'}:${port}/postgres?${parameters}`;
  }

  async function outcomeOf(url) {
    const { client, weakness } = await connect(url);
    const { rows } = await client.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()');
    await client.end();
    return [rows[0].ssl, weakness];
  }

  const [UNVERIFIED, UNNAMED, CLEAR] = ['is not verified', 'does not check the name', 'is not encrypted'];

  test.each([
    ['postgres@localhost', '', false, undefined],
    ['strict@localhost', '', true, UNVERIFIED],
    ['postgres@localhost', 'sslmode=disable', false, undefined],
    ['strict@localhost', 'sslmode=allow', true, UNVERIFIED],
    ['postgres@no-tls', 'sslmode=allow', false, CLEAR],
    ['postgres@localhost', 'sslmode=prefer', true, UNVERIFIED],
    ['postgres@no-tls', 'sslmode=prefer', false, CLEAR],
    ['clear@localhost', 'sslmode=prefer', false, CLEAR],
    ['postgres@localhost', 'sslmode=require', true, UNVERIFIED],
    ['postgres@localhost', 'uselibpqcompat=true&sslmode=require', true, UNVERIFIED],
    ['postgres@localhost', 'sslmode=require&sslrootcert=ours', true, UNNAMED],
    ['postgres@ip', 'sslmode=prefer&sslrootcert=ours', true, UNNAMED],
    ['postgres@localhost', 'sslrootcert=ours', true, undefined],
    ['postgres@localhost', 'sslmode=disable&sslrootcert=/no/such/file', false, undefined],
    ['postgres@localhost', 'ssl=false', false, undefined],
    ['postgres@localhost', 'ssl=no-verify', true, undefined],
    ['postgres@localhost', 'sslmode=no-verify&sslrootcert=foreign', true, undefined],
    ['postgres@ip', 'sslmode=require&sslrootcert=ours', true, UNNAMED],
    ['postgres@ip', 'sslmode=verify-ca&sslrootcert=ours', true, UNNAMED],
    ['postgres@localhost', 'sslmode=verify-full&sslrootcert=ours', true, undefined],
    ['postgres@localhost', 'sslmode=no-verify', true, undefined],
  ])('%s?%s connects, and says what it lacks', async (target, query, encrypted, weakness) => {
    expect(await outcomeOf(urlOf(target, query))).toEqual([encrypted, weakness && expect.stringContaining(weakness)]);
  });

  test.each([
    ['postgres@no-tls', 'sslmode=require', 'Turn TLS on'],
    ['postgres@no-tls', 'sslmode=no-verify', 'Turn TLS on'],
    ['postgres@no-tls', 'sslmode=verify-full', 'Turn TLS on'],
    ['postgres@no-tls', 'sslmode=prefer&sslrootcert=system', 'Turn TLS on'],
    ['postgres@localhost', 'sslmode=verify-ca&sslrootcert=foreign', 'Set sslrootcert'],
    ['postgres@localhost', 'sslmode=verify-full&sslrootcert=/no/such/file', '/no/such/file'],
    ['nobody@no-tls', '', 'role "nobody" does not exist'],
    ['strict@localhost', 'sslmode=disable', 'pg_hba.conf rejects'],
    ['postgres@localhost', 'sslmode=prefer&sslrootcert=foreign', 'Set sslrootcert'],
    ['postgres@localhost', 'sslmode=require&sslrootcert=foreign', 'Set sslrootcert'],
    ['postgres@localhost', 'sslmode=require&sslrootcert=system', 'Set sslrootcert'],
    ['postgres@localhost', 'sslmode=verify-ca', 'Set sslrootcert'],
    ['postgres@localhost', 'sslmode=verify-full', 'Set sslrootcert'],
    ['postgres@localhost', 'sslmode=verify_full', 'Set sslrootcert'],
    ['postgres@localhost', 'ssl=true', 'Set sslrootcert'],
    ['postgres@ip', 'sslrootcert=ours', 'Use the name in its certificate'],
    ['postgres@ip', 'sslmode=verify-full&sslrootcert=ours', 'Use the name in its certificate'],
  ])('%s?%s is refused with the reason', async (target, query, advice) => {
    await expect(connect(urlOf(target, query))).rejects.toThrow(advice);
  });

  test('a mode that does not verify connects once', async () => {
    let connections = 0;
    const relay = createServer((socket) => {
      connections += 1;
      pipeline(socket, createConnection(new URL(postgres.url).port, '127.0.0.1'), socket, () => {});
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void relay.close());
    await outcomeOf(`postgres://postgres@127.0.0.1:${relay.address().port}/postgres?sslmode=require`);
    expect(connections).toBe(1);
  });

  test.each(['sslrootcert=system', 'sslmode=verify-ca', 'ssl=true'])("%s trusts Node's authorities", async (query) => {
    const DATABASE_URL = urlOf('postgres@localhost', query);
    const env = await environmentForTest({ env: { DATABASE_URL, NODE_EXTRA_CA_CERTS: join(postgres.folder, 'ours') } });
    const checks = await databaseChecks(await serveProcess(env));
    expect(checks.map(({ finding }) => finding)).toEqual([expect.stringContaining('fsync is off')]);
  });

  test('may come from the environment', async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PGSSLMODE', 'verify-full').stubEnv('PGSSLROOTCERT', join(postgres.folder, 'ours'));
    expect(await outcomeOf(urlOf('postgres@localhost', ''))).toEqual([true, undefined]);
  });

  test('a connection that is not verified is in the log and the diagnosis', async () => {
    const logger = { warn: vi.fn(), info() {}, error() {}, debug() {} };
    const env = { DATABASE_URL: urlOf('postgres@localhost', 'sslmode=require') };
    const registry = await registryForTest({ env, logger });
    const finding = expect.stringContaining(UNVERIFIED);
    expect(logger.warn).toHaveBeenCalledWith(finding);
    expect(await databaseChecks(registry)).toContainEqual(expect.objectContaining({ result: 'warning', finding }));
    const sessions = `select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'lookout'`;
    expect((await runSql(postgres.url, sessions)).rows).toEqual([{ ssl: true }]);
  });
});
