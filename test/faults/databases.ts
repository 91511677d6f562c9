import { inject } from 'vitest';
import { X } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { createDatabase, runSql } from '../support/services.js';

export const newDatabase = () => createDatabase(inject('services').postgresUrl);

export const rowsAt = async (url, text) => (await runSql(url, text)).rows;

/** A new role that may log in, and the database's URL for it. */
export async function newRole(url, options = 'login') {
  const name = `role_${crypto.randomUUID().replaceAll('-', '')}`;
  await runSql(url, `create role ${name} ${options}`);
  return { name, url: Object.assign(new URL(url), { username: name }).href };
}

export const databaseChecks = async ({ admin }) =>
  (await admin.read(`${X}/diagnosis`)).checks.filter(({ subject }) => subject === 'Database');

const RELEASED_BACKUP = new URL('../releases/0.1.0/backup.jsonl.gz', import.meta.url).pathname;

export const restoreRelease = (DATABASE_URL) => runCli(['restore', RELEASED_BACKUP], { env: { DATABASE_URL } });
