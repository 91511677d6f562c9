// Databases on the PostgreSQL server that all tests share.
import { inject } from 'vitest';
import { createDatabase, runSql } from './services.js';

const urls = [];

/** It lasts until the end of the test file. */
export async function sharedServerDatabase(template?) {
  const url = await createDatabase(inject('services').postgresUrl, template);
  urls.push(url);
  return url;
}

/** Autovacuum keeps visiting every database, so hundreds of old ones would slow the tests that follow. */
export async function dropDatabases() {
  for (const url of urls.splice(0))
    await runSql(
      inject('services').postgresUrl,
      `drop database if exists ${new URL(url).pathname.slice(1)} with (force)`,
    );
}
