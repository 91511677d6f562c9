// A token from a variable or from a command, as the profile says.
import { once } from 'node:events';
import { holdsRegistryKey, startProcess } from '../../connector/process.js';
import { readText } from '../../connector/reading.js';
import { NotConnected } from '../errors.js';
import type { Credential } from '../upstream/remote.js';
import { waitFor } from '../waiting.js';
import type { CredentialRule } from './profile.js';

export interface Surroundings {
  environment: Record<string, string | undefined>;
  /** Where commands run: the profile's folder. */
  folder: string;
}

const COMMAND_TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 2 ** 20;

async function runCommand(command: string | string[], { environment, folder }: Surroundings): Promise<string> {
  const env = { ...environment, LOOKOUT_KEY: undefined, LOOKOUT_ADMIN_KEY: undefined };
  const { child, stop, release } = startProcess(
    { words: [command].flat(), env, cwd: folder },
    { shell: typeof command === 'string' },
  );
  child.stdin.end();
  child.stderr.resume();
  const ended = Promise.all([readText(child.stdout, MAX_OUTPUT_BYTES), once(child, 'exit')]).then(
    ([output, [code, signal]]) => (code === 0 ? { output } : `failed (${code ?? signal})`),
    ({ code = 'too much output' }) => `failed (${code})`,
  );
  const outcome = await waitFor(ended, COMMAND_TIMEOUT_MS, () => 'took too long');
  if (typeof outcome !== 'string') {
    // The command may have started a browser or an agent for the user, so leave its child processes running.
    release();
    return outcome.output;
  }
  await stop();
  // Neither the command nor what it printed is repeated: either may hold a secret.
  throw new NotConnected(`The profile's token command for it ${outcome}. Run it in a terminal, and log in if it asks.`);
}

async function readToken({ env = '', command }: CredentialRule, surroundings: Surroundings): Promise<string> {
  const { environment } = surroundings;
  return command
    ? checked(await runCommand(command, surroundings), "The output of the profile's token command for it", environment)
    : secretIn(env, surroundings);
}

export const secretIn = (variable: string, { environment }: Surroundings): string =>
  checked(
    environment[variable],
    `The environment variable ${variable}`,
    environment,
    ' Set it to a token, and restart the gateway.',
  );

function checked(
  text: string | undefined,
  source: string,
  environment: Surroundings['environment'],
  remedy = '',
): string {
  const token = text?.trim();
  if (!token) throw new NotConnected(`${source} is empty.${remedy}`);
  if (/[^ -~]/.test(token)) throw new NotConnected(`${source} must be one line of ASCII.`);
  if (holdsRegistryKey(token, environment))
    throw new NotConnected(`${source} is the registry's key, which goes to no server.`);
  return token;
}

/** The token is kept until the server refuses it. */
export function givenCredential(rule: CredentialRule, surroundings: Surroundings): Credential {
  let kept: Promise<string> | undefined;
  return {
    isFor: ({ origin }) => origin === rule.origin,
    header: rule.header,
    token() {
      kept ??= readToken(rule, surroundings).catch((error) => {
        kept = undefined;
        throw error;
      });
      return kept;
    },
    async renew(refused) {
      const asked = kept;
      if ((await asked) === refused && kept === asked) kept = undefined;
      return !!rule.command;
    },
  };
}
