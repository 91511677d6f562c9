// The names under which a server and its inputs stand in an editor's settings.

/** The name under which the hosted gateway's endpoint for all servers stands among them. */
export const GATEWAY_NAME = 'internal.lookout/gateway';

const FILLER = /^(?:mcp|server|servers|remote|io|com|github|ai|dev|org|net|app)$/;

/** FNV-1a, because the console has no other hash that answers at once. */
function hashOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return (hash % 36n ** 8n).toString(36).padStart(8, '0');
}

/** Short, since editors put it before each tool's name, and of its own, so that no install replaces another. */
export function keyOf(serverName: string): string {
  if (serverName === GATEWAY_NAME) return 'lookout';
  const [namespace = [], own = []] = serverName
    .toLowerCase()
    .split('/')
    .map((part) => part.split(/[^a-z\d]+/).filter((word) => word && !FILLER.test(word)));
  const words = own.length > 0 ? own : namespace;
  return `${words.join('-').slice(0, 20).replace(/-$/, '') || 'server'}-${hashOf(serverName)}`;
}

/** Never the publisher's own choice of name, which could be that of a secret that the person already has. */
export const variableOf = (key: string, name: string): string =>
  `MCP_${key}_${name}`
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, '_')
    .replace(/_$/, '')
    .slice(0, 100);
