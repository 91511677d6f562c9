// Each product's reading of a snippet and of its allow list, written from its documentation.
// That Claude Code reads `https://host/` as the root alone, and `https://host` as every path, was seen in the product.
import { parse } from 'smol-toml';

/** The one server in a snippet, with its key. */
export function serverIn(editor, text) {
  const table =
    editor === 'codex' ? parse(text).mcp_servers : JSON.parse(text)[editor === 'vscode' ? 'servers' : 'mcpServers'];
  const [[key, server], ...others] = Object.entries(table);
  if (others.length > 0) throw new Error('A snippet holds several servers');
  return { key, ...server, line: server.command && [server.command, ...(server.args ?? [])] };
}

const wildcard = (pattern) =>
  new RegExp(`^${pattern.replace(/[.+?^$|(){}[\]\\]/g, '\\$&').replaceAll('*', '.*')}$`, 's');
const hasVariable = (text) => /\$\{|\$\w/.test(text);
const canonical = (url) => (URL.canParse(url) ? new URL(url).href.split('#')[0] : url);

function byMatchers({ allowedMcpServers }, urlPattern) {
  const lines = new Set(allowedMcpServers.map(({ serverCommand }) => JSON.stringify(serverCommand)));
  const urls = allowedMcpServers.flatMap(({ serverUrl }) => (serverUrl ? wildcard(urlPattern(serverUrl)) : []));
  return ({ url, line }) =>
    line ? lines.has(JSON.stringify(line)) : urls.some((pattern) => pattern.test(canonical(url)));
}

/** From a list to whether it admits a server. */
export const MATCHERS = {
  copilot(list) {
    const admits = byMatchers(list, canonical);
    return (server) => ![server.url ?? server.line].flat().some(hasVariable) && admits(server);
  },
  'claude-code': (list) =>
    byMatchers(list, (url) => (/^\w+:\/\/[^/]+$/.test(url) ? `${new URL(url).origin}/*` : canonical(url))),
  cursor({ entries }) {
    const [urls, commands] = ['url', 'command'].map((field) =>
      entries.flatMap((entry) => (entry[field] ? wildcard(entry[field]) : [])),
    );
    return ({ url, line }) =>
      line
        ? commands.some((pattern) => pattern.test(`/usr/bin/${line.join(' ')}`))
        : urls.some((pattern) => pattern.test(url));
  },
};

export const EDITOR_OF = { copilot: 'vscode', 'claude-code': 'claude-code', cursor: 'cursor' };
