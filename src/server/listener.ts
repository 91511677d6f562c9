import { once } from 'node:events';
import { createServer, IncomingMessage, type RequestListener, type Server, ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { RegistryError } from '../domain/errors.js';
import type { MessageClasses } from '../http/app.js';
import { problemOf } from '../http/problems.js';
import type { Settings } from './settings.js';

const LINGER_MS = 2000;
/** Room for the longest query in a URL, with every character encoded. */
const MAX_HEADER_BYTES = 256 * 1024;

export interface Listener {
  /** Where this machine reaches it. */
  url: string;
  classes: MessageClasses;
  serve(app: RequestListener): void;
  /** Answers every new request for another path with 503. */
  refuseAllBut(paths: RegExp, why: string): void;
  /** Takes no new connection, and waits for the requests under way until the deadline. */
  drain(deadline: AbortSignal): Promise<void>;
}

const unavailable =
  (why: string): RequestListener =>
  (_request, response) => {
    const problem = problemOf(new RegistryError('unavailable', why));
    response.writeHead(503, {
      'Content-Type': 'application/json',
      'Retry-After': 1,
      'Access-Control-Allow-Origin': '*',
    });
    response.end(JSON.stringify(problem));
  };

/** Answers what never reaches the app. Node's own answers have no body, and so name no limit. */
function refuseUnreadable({ code }: NodeJS.ErrnoException, socket: Duplex, answering: boolean): void {
  if (socket.writableEnded) return;
  if (!socket.writable || answering) return void socket.destroy();
  const problem = problemOf(
    code === 'HPE_HEADER_OVERFLOW'
      ? new RegistryError('too_large', `The URL and headers are over the limit of ${MAX_HEADER_BYTES / 1024} KiB`)
      : new RegistryError('bad_request', 'The request is not valid HTTP'),
  );
  const body = JSON.stringify(problem);
  socket.end(
    code === 'ERR_HTTP_REQUEST_TIMEOUT'
      ? 'HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n'
      : `HTTP/1.1 ${problem.status} ${problem.title}\r\nConnection: close\r\nAccess-Control-Allow-Origin: *\r\n` +
          `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
  );
  // Closed while the client is still sending, the connection would be reset and the answer lost.
  setTimeout(() => socket.destroy(), LINGER_MS).unref();
}

/** Each open connection, with the response that has not yet left it in full. */
function trackConnections(server: Server): Map<Duplex, ServerResponse | undefined> {
  const connections = new Map<Duplex, ServerResponse | undefined>();
  server.on('connection', (socket: Socket) => {
    connections.set(socket, undefined);
    socket.once('close', () => connections.delete(socket));
  });
  server.on('request', ({ socket }, response) => {
    connections.set(socket, response);
    response.on('finish', () => connections.get(socket) === response && connections.set(socket, undefined));
  });
  return connections;
}

export async function listen({ HOST, PORT }: Settings): Promise<Listener> {
  let app = unavailable('The registry is starting');
  // Longer than a load balancer's usual minute, so that it is never this side that closes an idle connection.
  const options = { keepAliveTimeout: 65_000, requestTimeout: 30_000, maxHeaderSize: MAX_HEADER_BYTES };
  const classes = {
    IncomingMessage: class extends IncomingMessage {},
    ServerResponse: class extends ServerResponse {},
  };
  const server = createServer({ ...options, ...(classes as object) }, (request, response) => {
    // A proxy may send the whole URL in place of its path.
    if (request.url?.[0] !== '/') request.url = request.url?.replace(/^https?:\/\/[^/?#]*\/?/i, '/');
    app(request, response);
  });
  const connections = trackConnections(server);
  server.on('clientError', (error, socket) =>
    refuseUnreadable(error, socket, connections.get(socket)?.headersSent ?? false),
  );
  await once(server.listen(PORT, HOST), 'listening').catch((error) => {
    throw new Error(`Cannot listen on ${HOST}:${PORT} (${error.code}). Set HOST and PORT.`);
  });
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[HOST] ?? HOST;
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    classes,
    serve(ready) {
      app = ready;
    },
    refuseAllBut(paths, why) {
      const serving = app;
      const refusing = unavailable(why);
      app = (request, response) =>
        (paths.test(request.url ?? '') ? serving : refusing)(request, response.setHeader('Connection', 'close'));
    },
    async drain(deadline) {
      // Node's own idea of idle cuts off an answer that is still being read, and spares a connection that never spoke.
      server.closeIdleConnections = () => {};
      const closeIdle = setInterval(() => {
        for (const [socket, response] of connections) if (!response || deadline.aborted) socket.destroy();
      }, 20);
      for (const response of connections.values())
        if (response && !response.headersSent) response.setHeader('Connection', 'close');
      await once(server.close(), 'close');
      clearInterval(closeIdle);
    },
  };
}
