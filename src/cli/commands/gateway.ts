import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { SNIPPETS } from '../../gateway/snippets.js';
import { connect } from '../connection.js';
import { print, warn } from '../output/text.js';

interface Options {
  profile?: string;
  printConfig?: keyof typeof SNIPPETS;
}

export function gatewayCommand(program: Command): void {
  program
    .command('gateway')
    .description('be one stdio MCP server through which an agent finds, enables and calls the others')
    .addOption(new Option('--profile <file>', 'which servers may be enabled; without it, none').env('LOOKOUT_PROFILE'))
    .addOption(
      new Option('--print-config <client>', 'print the snippet that registers the gateway').choices(
        Object.keys(SNIPPETS),
      ),
    )
    .action(async ({ profile: path, printConfig }: Options) => {
      const { loadProfile } = await import('../../gateway/profile.js');
      const profile = loadProfile(path || undefined);
      if (printConfig) {
        const { file, text } = SNIPPETS[printConfig];
        // Whole paths, because an editor has neither this folder nor this PATH.
        const args = [realpathSync(process.argv[1] ?? ''), 'gateway', ...(path ? ['--profile', resolve(path)] : [])];
        const variables = [
          ...new Set(Object.values(profile.servers).flatMap(({ credential }) => credential?.env ?? [])),
        ];
        warn([`Add this to ${file}:`]);
        return print(
          text({ command: process.execPath, args, url: connect({ anonymous: true }).url, variables }).split('\n'),
        );
      }
      const { runGateway } = await import('../../gateway/gateway.js');
      await runGateway({
        client: connect({ timeoutMs: 25_000 }),
        profile,
        environment: process.env,
        version: program.version() ?? '',
      });
      // A server that never answers would keep its socket, and so the process, alive.
      process.exit(0);
    });
}
