// A TCP proxy before PostgreSQL, which delays, loses or fails its answers.
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { hosting } from '../hosted/support.js';
import { sharedServerDatabase } from '../support/databases.js';
import { listen } from '../support/http-servers.js';
import { registryForTest } from '../support/registry.js';

/** The ReadyForQuery message outside a transaction: all that came before it is committed. */
const COMMITTED = Buffer.from('Z\0\0\0\x05I');

async function startDatabaseProxy(databaseUrl) {
  const clients = new Set();
  let isDown = false;
  let armed = null;
  const { port } = await listen(
    createServer({ noDelay: true }, (client) => {
      if (isDown) return void client.destroy();
      const database = connect({ host: '127.0.0.1', port: Number(new URL(databaseUrl).port), noDelay: true });
      let fault = null;
      clients.add(client);
      client.on('close', () => clients.delete(client) && database.destroy());
      database.on('error', () => {}).on('close', () => client.destroy());
      client.on('data', (chunk) => {
        if (armed?.matches(chunk.toString('latin1'))) {
          fault = armed;
          armed = null;
        }
        database.write(chunk);
      });
      database.on('data', (chunk) => {
        if (!fault || (fault.loses && !chunk.includes(COMMITTED))) return void client.write(chunk);
        fault.hasStruck = true;
        if (fault.loses) return void client.destroy();
        database.pause();
        fault.resume = () => {
          client.write(chunk);
          database.resume();
        };
        fault = null;
      });
    }),
  );

  function arm(pattern, loses) {
    const fault = { matches: (text) => pattern.test(text), loses, hasStruck: false };
    fault.release = () => {
      armed = null;
      fault.resume?.();
      fault.resume = null;
    };
    armed = fault;
    return fault;
  }

  return {
    url: Object.assign(new URL(databaseUrl), { port }).href,
    /** Keeps back the answer to the next query that matches, until `release`. */
    delayAnswer: (pattern) => arm(pattern, false),
    /** Lets the next query that matches commit, and closes its connection in place of saying so. */
    loseAnswer: (pattern) => arm(pattern, true),
    /** Closes every connection and takes no new one, until the test ends. */
    fail() {
      isDown = true;
      for (const client of clients) client.destroy();
      onTestFinished(() => {
        isDown = false;
      });
    },
  };
}

export async function registryBehindProxy() {
  const proxy = await startDatabaseProxy(await sharedServerDatabase());
  return { proxy, registry: await registryForTest(hosting({ env: { DATABASE_URL: proxy.url } })) };
}
