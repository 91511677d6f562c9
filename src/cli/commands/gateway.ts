import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { SNIPPETS } from '../../gateway/stdio/snippets.js';
import { connect } from '../connection.js';
import { print, warn } from '../output/text.js';

interface Options {
  profile?: string;
  signIn?: string;
  signOut?: string;
  browser: boolean;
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
    .option('--sign-in <name>', 'sign in to a server whose credential is "oauth: true", and keep the tokens')
    .addOption(
      new Option('--sign-out <name>', 'delete those tokens, and revoke them at the issuer').conflicts('signIn'),
    )
    .option('--no-browser', 'with --sign-in, only print the address of the page')
    .action(async ({ profile: path, printConfig, signIn, signOut, browser }: Options) => {
      const { loadProfile, variablesOf } = await import('../../gateway/stdio/profile.js');
      const profile = loadProfile(path || undefined);
      if (printConfig) {
        const { file, text } = SNIPPETS[printConfig];
        // Whole paths, because an editor has neither this folder nor this PATH.
        const args = [realpathSync(process.argv[1] ?? ''), 'gateway', ...(path ? ['--profile', resolve(path)] : [])];
        const variables = variablesOf(profile);
        warn([`Add this to ${file}:`]);
        return print(
          text({ command: process.execPath, args, url: connect({ anonymous: true }).url, variables }).split('\n'),
        );
      }
      const host = { registry: connect({ timeoutMs: 25_000 }), profile, environment: process.env };
      if (signOut) {
        const { signOutFromTerminal } = await import('../../gateway/stdio/terminal.js');
        return print([await signOutFromTerminal(host, signOut)]);
      }
      if (signIn) {
        const { signInFromTerminal } = await import('../../gateway/stdio/terminal.js');
        await signInFromTerminal(host, signIn, { browser, onPage: (page) => warn(['Sign in at:', page]) });
        return print([`Signed in to ${signIn}.`]);
      }
      const { runGateway } = await import('../../gateway/stdio/serve.js');
      await runGateway({ ...host, version: program.version() ?? '' });
      // A server that never answers would keep its socket, and so the process, alive.
      process.exit(0);
    });
}
