// Serves the console's built files, and the API reference, under a policy that lets them load nothing from elsewhere.
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { type RequestHandler, Router } from 'express';
import helmet from 'helmet';
import { Text } from './operations.js';
import { type Reply, replyOf, send } from './reply.js';
import type { HttpSettings } from './settings.js';

const BUILT = new URL('../../dist/web/', import.meta.url);
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
const ASSETS = ['console.js', 'console.css', 'icon.svg', 'reference.js', 'reference.css', 'swagger-ui.css'];

const guard = (directives: Record<string, string[]>): RequestHandler =>
  helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'none'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'"],
        imgSrc: ["'self'"],
        connectSrc: ["'self'"],
        baseUri: ["'none'"],
        formAction: ["'none'"],
        frameAncestors: ["'none'"],
        ...directives,
      },
    },
    // Whether a whole domain is HTTPS only is for the proxy that ends TLS to say.
    strictTransportSecurity: false,
  });

function serveFile(name: string): RequestHandler {
  let reply: Reply | undefined;
  return async (request, response) => {
    reply ??= replyOf(new Text(await readFile(new URL(name, BUILT), 'utf8'), TYPES[extname(name)]));
    // A browser asks for the icon whenever the URL changes, which is at every key typed in the search box.
    if (name === 'icon.svg') response.setHeader('Cache-Control', 'max-age=86400');
    await send(request, response, reply);
  };
}

export function consoleRoutes({ console: oidc }: HttpSettings): Router {
  const provider = oidc ? [oidc.issuer, ...oidc.origins].map((url) => new URL(url).origin) : [];
  // Strict, because the pages name their files by relative paths, which a trailing slash would move.
  const router = Router({ strict: true });
  router.get(
    '/',
    guard({ connectSrc: ["'self'", ...provider], requireTrustedTypesFor: ["'script'"] }),
    serveFile('index.html'),
  );
  router.get('/docs', guard({ imgSrc: ["'self'", 'data:'] }), serveFile('docs.html'));
  router.get('/docs/', (_request, response) => response.redirect('../docs'));
  for (const name of ASSETS) router.get(`/assets/${name}`, serveFile(name));
  return router;
}
