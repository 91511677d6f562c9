import { type Command, InvalidArgumentError } from 'commander';
import { GATEWAY_FORMS, type GatewayEditor } from '../../launch/gateway-entries.js';
import { list } from '../arguments.js';
import { baseUrl, connect } from '../connection.js';
import { Failure } from '../failure.js';
import type { SetupOptions } from '../setup/setup.js';

const NAMES = Object.keys(GATEWAY_FORMS);

function editors(text: string, earlier?: GatewayEditor[]): GatewayEditor[] {
  const names = [...new Set(list(text, earlier))];
  if (names.length === 0 || names.some((name) => !NAMES.includes(name)))
    throw new InvalidArgumentError(`Choose among ${NAMES.join(', ')}.`);
  return names as GatewayEditor[];
}

export function setupCommand(program: Command): void {
  program
    .command('setup')
    .description("add the hosted gateway to each installed editor's settings")
    .option('--for <editors>', `only these, installed or not: ${NAMES.join(', ')}`, editors)
    .option('--url <url>', 'of the registry, in place of LOOKOUT_URL')
    .option('-y, --yes', 'change the files without asking')
    .option('--dry-run', 'only show what would change')
    .action(async (options: SetupOptions & { url?: string }) => {
      if (options.url) process.env.LOOKOUT_URL = baseUrl(options.url, '--url');
      const registry = connect({ anonymous: true });
      const { gateway } = await registry.getConsoleSettings();
      if (!gateway)
        throw new Failure(`${registry.url} has no hosted gateway. \`lookout connect NAME\` gives one server's snippet`);
      // An editor expands what it reads, and would send a variable or a file to this address.
      if (!/^https?:\/\/[^\s${}%]+$/.test(gateway.url) || /[\s${}%]/.test(gateway.client?.clientId ?? ''))
        throw new Failure(`${registry.url} names a gateway URL or a client id that an editor would expand`);
      const { setUp } = await import('../setup/setup.js');
      await setUp(gateway, options);
    });
}
