import type { Command } from 'commander';
import { createClient } from '../../client/index.js';
import { baseUrl, registryUrl, signedInClient } from '../connection.js';
import { Failure } from '../failure.js';
import { isSignedIn } from '../login/saved.js';
import type { LoginOptions } from '../login/sign-in.js';
import { type Format, show, warn } from '../output/text.js';

const URL_ARGUMENT = ['[url]', "the registry's public URL, unless LOOKOUT_URL or an earlier sign-in gives it"] as const;

const urlOf = (given: string | undefined): string => (given ? baseUrl(given, 'The URL') : registryUrl());

export function loginCommands(program: Command): void {
  program
    .command('login')
    .description('sign this command and the stdio gateway in, with your company account')
    .argument(...URL_ARGUMENT)
    .option('--device', 'show a code to type on another device, where this one has no browser')
    .option('--no-browser', 'only print the address of the page')
    .option('--read-only', 'ask for no right to change anything')
    .action(async (given: string | undefined, options: Format & LoginOptions) => {
      const url = urlOf(given);
      const { login } = await createClient({ url }).getConsoleSettings();
      if (!login) throw new Failure(`${url} signs nobody in. Set LOOKOUT_KEY, or ask its operator to set \`login\``);
      // Otherwise any server could ask for the person's token of another registry.
      if (login.issuer !== url) throw new Failure(`That registry's public URL is ${login.issuer}. Sign in with that`);
      await (await import('../login/sign-in.js')).signIn(url, options);
      const identity = await signedInClient(url).whoami();
      if (process.env.LOOKOUT_KEY) warn(['warning: LOOKOUT_KEY is set, and commands use it in place of this sign-in']);
      else if (registryUrl() !== url)
        warn([`warning: commands here talk to ${registryUrl()}. Set LOOKOUT_URL to change that`]);
      show(options, identity, ({ name, roles }) => [`Signed in to ${url} as ${name} (${roles.join(', ')}).`]);
    });

  program
    .command('logout')
    .description('end that sign-in, here and at the registry')
    .argument(...URL_ARGUMENT)
    .action(async (given: string | undefined, options: Format) => {
      const url = urlOf(given);
      const wasSignedIn = isSignedIn(url);
      if (wasSignedIn) await (await import('../login/sign-in.js')).signOut(url);
      show(options, { url, wasSignedIn }, () => [
        wasSignedIn ? `Signed out of ${url}.` : `You are not signed in to ${url}.`,
      ]);
    });
}
