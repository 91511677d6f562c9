// The first connection, which settles how all the others are protected.
import { Socket } from 'node:net';
import pg from 'pg';
import { messageOf } from '../domain/errors.js';
import { type Protection, planTls } from './tls-modes.js';

const CONNECT_TIMEOUT_MS = 10_000;
const BAD_CERTIFICATE = /CERT|UNABLE_TO_VERIFY|INVALID_(CA|PURPOSE)/;
const NO_TLS = 'The server does not support SSL connections';
/** Among others, pg_hba.conf's refusal of a connection for having TLS, or for lacking it. */
const NOT_ADMITTED = '28000';

const WEAKNESSES: Partial<Record<Protection, string>> = {
  authority: 'does not check the name in the certificate',
  encrypted: 'is encrypted, but the server is not verified',
  plain: 'is not encrypted',
};

type Failure = NodeJS.ErrnoException;

export interface Connection {
  client: pg.Client;
  config: pg.ClientConfig;
  /** Set if verification was tried and given up. */
  weakness?: string;
}

/** Whether the server's answer to one kind of connection is a reason to try another. An outage is none. */
function leadsTo(next: Protection, tried: Protection, { code = '', message }: Failure): boolean {
  if (tried === 'plain') return code === NOT_ADMITTED || /SSL required/i.test(message);
  return next === 'plain' ? message === NO_TLS || code === NOT_ADMITTED : BAD_CERTIFICATE.test(code);
}

function adviceFor({ code = '', message }: Failure): string {
  if (message === NO_TLS) return '. Turn TLS on there, or set sslmode=disable.';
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
    throw error;
  }
}

/** The signal cuts the connection, also once it is made. */
export async function connect(url: string, signal?: AbortSignal): Promise<Connection> {
  const { allowed, configFor } = planTls(url);
  let last: { tried: Protection; error: Failure } | undefined;
  let cause: Failure | undefined;
  for (const protection of allowed) {
    if (last && !leadsTo(protection, last.tried, last.error)) continue;
    try {
      const config = configFor(protection);
      const weaker = cause && WEAKNESSES[protection];
      const weakness = weaker && `The connection to PostgreSQL ${weaker} (${cause?.message})`;
      return { client: await open(config, signal), config, weakness };
    } catch (error) {
      last = { tried: protection, error: error as Failure };
      // A server without TLS refused the plain connection for another reason, and that one is worth telling.
      if (last.error.message !== NO_TLS || !cause) cause = last.error;
    }
  }
  const reason = `${messageOf(cause) || cause?.code}${adviceFor(cause as Failure)}`;
  throw new Error(`Cannot connect to the PostgreSQL server in DATABASE_URL: ${reason}`);
}
