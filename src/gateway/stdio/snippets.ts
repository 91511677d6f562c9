// How each MCP client is told to start the gateway. A secret is named in the client's own way, never written out.
import { READ_VARIABLE } from '../../launch/gateway-entries.js';

export interface Launch {
  command: string;
  args: string[];
  url: string;
  /** The environment variables that the profile's credentials read. */
  variables: string[];
}

const json = (value: unknown): string => JSON.stringify(value, null, 2);

const entry = ({ command, args, url, variables }: Launch, refer: (name: string) => string): object => ({
  type: 'stdio',
  command,
  args,
  env: { LOOKOUT_URL: url, ...Object.fromEntries(['LOOKOUT_KEY', ...variables].map((name) => [name, refer(name)])) },
});

export const SNIPPETS = {
  vscode: {
    file: '.vscode/mcp.json',
    text: (launch: Launch): string => json({ servers: { lookout: entry(launch, READ_VARIABLE.vscode) } }),
  },
  'claude-code': {
    file: '.mcp.json',
    text: (launch: Launch): string => json({ mcpServers: { lookout: entry(launch, READ_VARIABLE['claude-code']) } }),
  },
  cursor: {
    file: '~/.cursor/mcp.json',
    text: (launch: Launch): string => json({ mcpServers: { lookout: entry(launch, READ_VARIABLE.cursor) } }),
  },
  codex: {
    file: '~/.codex/config.toml',
    // JSON's strings and lists of strings are TOML's too.
    text: ({ command, args, url, variables }: Launch): string =>
      [
        '[mcp_servers.lookout]',
        `command = ${JSON.stringify(command)}`,
        `args = ${JSON.stringify(args)}`,
        `env = { LOOKOUT_URL = ${JSON.stringify(url)} }`,
        `env_vars = ${JSON.stringify(['LOOKOUT_KEY', ...variables])}`,
      ].join('\n'),
  },
};
