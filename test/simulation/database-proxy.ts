// A TCP proxy between one replica and PostgreSQL. Queries always arrive; their answers can be slow or lost.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface DatabaseFault {
  effect: 'slow' | 'lost';
  /** `all` is every answer for a moment. The others are the next answer to such a query. */
  answers: 'all' | 'read' | 'write';
}

const QUERIES = { all: /^/, read: /select /i, write: /insert into|commit/i };
const DELAY_MS = 700;
const LASTS_MS = { all: 500, read: 2000, write: 2000 };

export async function startDatabaseProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  /** The periods in which an answer was really kept from the replica. */
  const outages: { from: number; to: number }[] = [];
  let armed: (DatabaseFault & { until: number }) | undefined;

  function effectOn(query: Buffer): DatabaseFault['effect'] | undefined {
    if (!armed || performance.now() > armed.until || !QUERIES[armed.answers].test(query.toString('latin1'))) return;
    const { effect, answers } = armed;
    if (answers !== 'all') armed = undefined;
    return effect;
  }

  const server = createServer({ noDelay: true }, (replica) => {
    const database = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    let pending: DatabaseFault['effect'] | undefined;
    let delivered = Promise.resolve();
    for (const socket of [replica, database]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket));
    }
    replica.on('close', () => database.destroy());
    database.on('close', () => delivered.then(() => replica.destroy()));
    replica.on('data', (query) => {
      pending ??= effectOn(query);
      database.write(query);
    });
    database.on('data', (answer) => {
      const effect = pending;
      pending = undefined;
      delivered = delivered.then(async () => {
        if (!effect) return void replica.write(answer);
        const outage = { from: performance.now(), to: performance.now() + DELAY_MS };
        outages.push(outage);
        if (effect === 'lost') return void replica.destroy();
        await sleep(DELAY_MS);
        outage.to = performance.now();
        replica.write(answer);
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: Object.assign(new URL(databaseUrl), { port: (server.address() as AddressInfo).port }).href,
    outages,
    arm(fault: DatabaseFault): void {
      armed = { ...fault, until: performance.now() + LASTS_MS[fault.answers] };
    },
    disarm(): void {
      armed = undefined;
    },
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
