// MCP Apps at an endpoint of several servers, whose names and URIs are not those that an app was written with.
import { appUriPlaces, appUrisOf, isForApps } from '../offers/extensions.js';
import type { Offer } from '../offers/forms.js';
import type { Endpoint, Server } from './endpoint.js';
import { Refusal } from './errors.js';
import { keepName } from './uris.js';
import { type Viewer, viewOf } from './views.js';

export function withShownApp(tool: Offer, show: (uri: string) => string): Offer {
  if (appUrisOf(tool).length === 0) return tool;
  const shown = { ...tool, _meta: structuredClone(tool._meta) };
  for (const [holder, key] of appUriPlaces(shown)) holder[key] = show(String(holder[key]));
  return shown;
}

/** An app calls a tool by its server's own name for it, and its host does not say which app calls. */
export async function serverOfAppTool(endpoint: Endpoint, name: string, viewer: Viewer): Promise<Server | undefined> {
  const fitting = await Promise.all(
    (await endpoint.servers()).map(async (server) => {
      const tools = [...(await viewOf(server, 'tools', viewer, 'quick')).offers.values()];
      const hasApp = tools.some((tool) => appUrisOf(tool).length > 0);
      return hasApp && tools.some((tool) => tool.name === name && isForApps(tool)) ? [server] : [];
    }),
  );
  const [server, another] = fitting.flat();
  if (!server || (!another && (await keepName(endpoint, server, name)))) return server;
  throw new Refusal(
    `The apps of several servers have had a tool ${name}. Call it with its prefix, or connect to its server alone.`,
    'ambiguous',
  );
}
