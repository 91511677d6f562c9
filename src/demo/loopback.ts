import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface Listener {
  origin: string;
  close(): Promise<void>;
}

/** Serves on 127.0.0.1, at a free port unless one is given. */
export async function listenOnLoopback(handle: Handler, port = 0): Promise<Listener> {
  const server = createServer(async (request, response) => {
    try {
      await handle(request, response);
    } catch {
      if (!response.headersSent) response.writeHead(500);
      response.end();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export const urlOf = ({ url = '', socket }: IncomingMessage): URL =>
  new URL(url, `http://127.0.0.1:${socket.localPort}`);
