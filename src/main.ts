#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { accessCommand } from './cli/commands/access.js';
import { allowlistCommand } from './cli/commands/allowlist.js';
import { applyCommand } from './cli/commands/apply.js';
import { auditCommand } from './cli/commands/audit.js';
import { backupCommand } from './cli/commands/backup.js';
import { collectionsCommand } from './cli/commands/collections.js';
import { configCommand } from './cli/commands/config.js';
import { confirmationsCommand } from './cli/commands/confirmations.js';
import { connectCommand } from './cli/commands/connect.js';
import { connectionsCommand } from './cli/commands/connections.js';
import { doctorCommand } from './cli/commands/doctor.js';
import { driftCommand } from './cli/commands/drift.js';
import { explainCommand } from './cli/commands/explain.js';
import { exportCommand } from './cli/commands/export.js';
import { gatewayCommand } from './cli/commands/gateway.js';
import { holdCommand } from './cli/commands/hold.js';
import { hostCommand } from './cli/commands/host.js';
import { importCommand } from './cli/commands/import.js';
import { infoCommand } from './cli/commands/info.js';
import { initCommand } from './cli/commands/init.js';
import { inspectCommand } from './cli/commands/inspect.js';
import { keysCommand } from './cli/commands/keys.js';
import { learnedCommand } from './cli/commands/learned.js';
import { listCommand } from './cli/commands/list.js';
import { loginCommands } from './cli/commands/login.js';
import { ownershipCommands } from './cli/commands/ownership.js';
import { packagesCommand } from './cli/commands/packages.js';
import { clientsCommand, peopleCommand } from './cli/commands/people.js';
import { probeCommand } from './cli/commands/probe.js';
import { publishCommand } from './cli/commands/publish.js';
import { reindexCommand } from './cli/commands/reindex.js';
import { requestsCommand } from './cli/commands/requests.js';
import { restoreCommand } from './cli/commands/restore.js';
import { reviewCommand } from './cli/commands/review.js';
import { rulesCommand } from './cli/commands/rules.js';
import { scanCommand } from './cli/commands/scan.js';
import { searchCommand } from './cli/commands/search.js';
import { setupCommand } from './cli/commands/setup.js';
import { statusCommand } from './cli/commands/status.js';
import { syncCommand } from './cli/commands/sync.js';
import { toolsCommand } from './cli/commands/tools.js';
import { unmetCommand } from './cli/commands/unmet.js';
import { usageCommand } from './cli/commands/usage.js';
import { validateCommand } from './cli/commands/validate.js';
import { whoamiCommand } from './cli/commands/whoami.js';
import { reportFailure } from './cli/failure.js';
import { tolerateClosedPipes } from './cli/output/text.js';
import { inert } from './domain/text.js';

const { version, description } = createRequire(import.meta.url)('../package.json');

const program = new Command('lookout')
  .description(description)
  .version(version)
  .option('--json', 'print JSON, for scripts')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text, write) => write(text.split('\n').map(inert).join('\n')) })
  .addHelpText(
    'after',
    '\nCommands talk to LOOKOUT_URL with LOOKOUT_KEY or your sign-in, or else to the local instance as its admin.',
  )
  .hook('preAction', (root, command) => void command.setOptionValue('json', root.opts().json));

program
  .command('serve')
  .description('run the registry')
  .option('--demo', 'serve a sample catalogue with live MCP servers, apart from the real data')
  .addOption(
    new Option('--role <role>', 'api answers requests, jobs does the background work, and all does both')
      .choices(['all', 'api', 'jobs'])
      .default('all')
      .conflicts('demo'),
  )
  .action(async (options) => {
    // Loading takes a while, and until then a request to reload would end the process.
    if (!process.stdout.isTTY) process.on('SIGHUP', () => {});
    const { serve } = await import('./cli/commands/serve.js');
    await serve(options);
  });

const groups = {
  'Signing in:': [loginCommands, whoamiCommand, clientsCommand],
  'Finding servers:': [
    searchCommand,
    listCommand,
    infoCommand,
    toolsCommand,
    connectCommand,
    setupCommand,
    scanCommand,
    gatewayCommand,
    connectionsCommand,
    requestsCommand,
    confirmationsCommand,
  ],
  'Publishing:': [
    inspectCommand,
    hostCommand,
    initCommand,
    validateCommand,
    publishCommand,
    applyCommand,
    explainCommand,
    probeCommand,
    ownershipCommands,
  ],
  'Reviewing:': [
    reviewCommand,
    driftCommand,
    holdCommand,
    packagesCommand,
    collectionsCommand,
    rulesCommand,
    accessCommand,
    auditCommand,
    usageCommand,
  ],
  'Administration:': [
    keysCommand,
    peopleCommand,
    allowlistCommand,
    importCommand,
    exportCommand,
    backupCommand,
    restoreCommand,
    statusCommand,
    doctorCommand,
    configCommand,
    unmetCommand,
    learnedCommand,
    syncCommand,
    reindexCommand,
  ],
};
for (const [heading, commands] of Object.entries(groups)) {
  program.commandsGroup(heading);
  for (const register of commands) register(program);
}

tolerateClosedPipes();
try {
  await program.parseAsync();
} catch (error) {
  reportFailure(error, program.opts());
  process.exitCode = 1;
}
