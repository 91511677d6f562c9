// The first connection, which settles how all the others are protected.
import { Socket } from 'node:net';
import pg from 'pg';
import { messageOf } from '../domain/errors.js';
import { planTls } from './tls-modes.js';

const CONNECT_TIMEOUT_MS = 10_000;
const BAD_CERTIFICATE = /CERT|UNABLE_TO_VERIFY|INVALID_(CA|PURPOSE)/;
/** Among others, pg_hba.conf's refusal of a connection for having TLS. */
const NOT_ADMITTED = '28000';

class NoTls extends Error {}

type Failure = NodeJS.ErrnoException;

export interface Connection {
  client: pg.Client;
  config: pg.ClientConfig;
  /** How it falls short of a verified connection, unless that was asked for. */
  weakness?: string;
}

/** Whether the server turned this way of connecting down, so that the other is worth a try. An outage is no reason. */
const isTurnedDown = (mode: string, error: Failure): boolean =>
  mode === 'disable' ? error instanceof pg.DatabaseError : error instanceof NoTls || error.code === NOT_ADMITTED;

function adviceFor(error: Failure): string {
  const { code = '' } = error;
  if (error instanceof NoTls) return '. Turn TLS on there, or set sslmode=disable.';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return '. Use the name in its certificate, or sslmode=verify-ca with sslrootcert.';
  if (!BAD_CERTIFICATE.test(code)) return '';
  return ". Set sslrootcert to the file of your provider's authority. Without one, sslmode=require encrypts and does not verify.";
}

async function open(config: pg.ClientConfig, signal?: AbortSignal): Promise<pg.Client> {
  signal?.throwIfAborted();
  const socket = new Socket();
  const cut = (): void => void socket.destroy();
  signal?.addEventListener('abort', cut);
  socket.once('close', () => signal?.removeEventListener('abort', cut));
  // A server without TLS answers the request for it with N, and pg's error for that has no code.
  let hasNoTls = false;
  socket.once('data', (answer) => {
    hasNoTls = String(answer) === 'N';
  });
  // Without a name it would take over that of the last client of a pooler's session, and pass for a running replica.
  const client = new pg.Client({
    ...config,
    application_name: 'lookout-start',
    stream: () => socket,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  client.on('error', () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    cut();
    throw hasNoTls ? new NoTls(messageOf(error)) : error;
  }
}

/** The signal cuts the connection, also once it is made. */
export async function connect(url: string, signal?: AbortSignal): Promise<Connection> {
  const { modes, configFor, weaknessOf } = planTls(url);
  let cause: Failure | undefined;
  for (const mode of modes) {
    try {
      const config = configFor(mode);
      const lack = weaknessOf(mode);
      return { client: await open(config, signal), config, weakness: lack && `The connection to PostgreSQL ${lack}` };
    } catch (error) {
      // A server without TLS refused the plain connection for another reason, and that one is worth telling.
      if (!(cause && error instanceof NoTls)) cause = error as Failure;
      if (!isTurnedDown(mode, error as Failure)) break;
    }
  }
  const reason = `${messageOf(cause) || cause?.code}${adviceFor(cause as Failure)}`;
  throw new Error(`Cannot connect to the PostgreSQL server in DATABASE_URL: ${reason}`);
}
