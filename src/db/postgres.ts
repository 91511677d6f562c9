import { Socket } from 'node:net';
import { drizzle } from 'drizzle-orm/node-postgres';
import pg from 'pg';
import { sha256 } from '../domain/digest.js';
import { RegistryError } from '../domain/errors.js';
import { type Connection, connect } from './connect.js';
import { type Database, type Db, DRIZZLE_OPTIONS, type Opening, PLAN_ONCE } from './database.js';
import { OUTAGE_STATES, outageFrom } from './outage.js';
import { preparePostgres } from './prepare-postgres.js';

const CONNECT_TIMEOUT_MS = 3000;
const QUERY_TIMEOUT_MS = 5000;
const GOODBYE_MS = 1000;

type Query = (config: pg.QueryConfig, values?: unknown[]) => Promise<unknown>;

function asOutage(error: unknown): never {
  if (error instanceof pg.DatabaseError && !OUTAGE_STATES.test(error.code ?? '')) throw error;
  throw outageFrom(error);
}

const queryOn =
  (client: pg.Pool | pg.PoolClient): Query =>
  (config, values) =>
    client.query(config, values).catch(asOutage);

/** A named statement stays prepared in its session, so this is not for connections through a pooler. */
const preparing =
  (query: Query): Query =>
  (config, values) =>
    query(config.text.startsWith(PLAN_ONCE) ? { ...config, name: sha256(config.text).slice(0, 32) } : config, values);

const drizzleOver = (query: Query): Db => drizzle({ client: { query } as unknown as pg.Client, ...DRIZZLE_OPTIONS });

/** A pooler greets its clients with a process id of its own making. */
async function isPooled(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');
  return rows[0]?.pid !== (client as pg.Client & { processID: number }).processID;
}

async function prepare(url: string, opening: Opening): Promise<Omit<Connection, 'client'> & { pooled: boolean }> {
  const { client, config, weakness } = await connect(url, opening.signal);
  try {
    if (weakness) opening.logger?.warn(`${weakness}. To refuse such a connection, set sslmode=verify-full`);
    await preparePostgres(client, opening);
    return { config, weakness, pooled: await isPooled(client) };
  } finally {
    await client.end();
  }
}

export async function openPostgres(url: string, opening: Opening = {}): Promise<Database> {
  const { config, weakness, pooled } = await prepare(url, opening);
  const limitMs = opening.patient ? 0 : QUERY_TIMEOUT_MS;
  const setLimits = (scope: 'session' | 'local'): string =>
    `set ${scope} statement_timeout = ${limitMs}; set ${scope} idle_in_transaction_session_timeout = ${2 * limitMs}`;
  const sockets = new Set<Socket>();
  const pool = new pg.Pool({
    ...config,
    stream() {
      const socket: Socket = new Socket().once('close', () => sockets.delete(socket));
      sockets.add(socket);
      return socket;
    },
    application_name: opening.patient ? 'lookout-restore' : 'lookout',
    max: 10,
    // A new connection is slow until its caches are warm.
    idleTimeoutMillis: 300_000,
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    // The client's limit catches a frozen server; the server's frees the locks of a frozen replica.
    query_timeout: limitMs,
    // A pooler's sessions are shared with other clients, so there the limits are set in each transaction.
    onConnect: pooled ? undefined : (client) => client.query(setLimits('session')),
  });
  // A lost connection fails its next query, which is where it is reported. Unheard, its event would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));

  // Drizzle's own transaction leaks a connection when `begin` fails, and returns broken ones to the pool.
  async function transact<T>(work: (query: Query) => Promise<T>, mode?: 'snapshot'): Promise<T> {
    const client = await pool.connect().catch(asOutage);
    try {
      const begin = mode === 'snapshot' ? 'begin isolation level repeatable read read only' : 'begin';
      await client.query(pooled ? `${begin}; ${setLimits('local')}` : begin).catch(asOutage);
      const result = await work(queryOn(client));
      await client.query('commit').catch(asOutage);
      client.release();
      return result;
    } catch (error) {
      const connectionIsSound = error instanceof RegistryError && error.code !== 'unavailable';
      const rolledBack = connectionIsSound && (await client.query('rollback').then(Boolean, () => false));
      client.release(!rolledBack);
      throw error;
    }
  }

  return {
    kind: 'postgresql',
    weakness,
    db: drizzleOver(pooled ? (...statement) => transact((query) => query(...statement)) : preparing(queryOn(pool))),
    transaction: (work, mode) => transact((query) => work(drizzleOver(query)), mode),
    close() {
      // A frozen server never closes its side, and an open socket keeps the process from ending.
      setTimeout(() => {
        for (const socket of sockets) socket.destroy();
      }, GOODBYE_MS).unref();
      return pool.end();
    },
  };
}
