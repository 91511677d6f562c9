// The parts of Lookout that a token can be for: the REST API, `/mcp`, and each endpoint of the hosted gateway.
import type { Schemas } from '../../generated/api.js';

/** With neither a server nor a collection, the endpoint has what the caller has enabled. */
export interface EndpointAddress {
  /** In its one spelling, whichever was asked for. */
  path: string;
  server?: string;
  collection?: string;
}

const GATEWAY_ENDPOINT = /^\/gateway\/(?:servers\/([\w.-]+)(?:\/|%2f)([\w.-]+)\/|collections\/([\w.-]+)\/)?mcp\/?$/i;

export function gatewayEndpointAt(path: string): EndpointAddress | undefined {
  const [isEndpoint, namespace, name, collection] = GATEWAY_ENDPOINT.exec(path) ?? [];
  if (!isEndpoint) return undefined;
  const server = namespace && `${namespace}/${name}`;
  const part = server ? `/servers/${server}` : collection ? `/collections/${collection}` : '';
  return { path: `/gateway${part}/mcp`, server, collection };
}

/** The audience of the token that a client asks for as `resource`. Undefined if that is no part of this registry. */
export function audienceAt(publicUrl: string, resource: string): string | undefined {
  const url = URL.parse(resource);
  const address = url ? (url.origin + url.pathname).replace(/\/$/, '') : '';
  if (address === publicUrl || address === `${publicUrl}/mcp`) return address;
  const endpoint = address.startsWith(`${publicUrl}/`) && gatewayEndpointAt(address.slice(publicUrl.length));
  return endpoint ? publicUrl + endpoint.path : undefined;
}

/** What a person must have allowed a client. One consent covers all MCP endpoints, and none of them covers the API. */
export function permissionsFor(publicUrl: string, audience: string, writes: boolean): Schemas['Permission'][] {
  if (audience !== publicUrl) return ['mcp'];
  return writes ? ['read', 'write'] : ['read'];
}
