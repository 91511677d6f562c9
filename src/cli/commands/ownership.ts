import type { Command } from 'commander';
import { connect } from '../connection.js';
import { type Format, show } from '../output/text.js';

export function ownershipCommands(program: Command): void {
  program
    .command('contact')
    .description("say where a name's owner is reached")
    .argument('<name>')
    .argument('<contact>', "an email address, an https:// URL or a #channel; '' to remove it")
    .action(async (name: string, given: string, options: Format) => {
      show(options, await connect().setContact(name, { contact: given.trim() || undefined }), ({ contact }) => [
        contact ? `The contact for ${name} is ${contact}.` : `${name} has no contact now.`,
      ]);
    });

  program
    .command('deprecate')
    .description('deprecate every version of a name; it stays served')
    .argument('<name>')
    .option('--successor <name>', 'what to use in its place')
    .option('--message <text>', 'for its users')
    .action(async (name: string, { json, successor, message }: Format & { successor?: string; message?: string }) => {
      show({ json }, await connect().deprecate(name, { successor, statusMessage: message }), () => [
        `${name} is deprecated${successor ? `, and ${successor} succeeds it` : ''}.`,
      ]);
    });

  program
    .command('move')
    .description("move a name into another team's namespace, with its approvals")
    .argument('<name>')
    .argument('<new-name>')
    .action(async (name: string, to: string, options: Format) => {
      show(options, await connect().moveServer(name, { to }), () => [
        `${to} is served now. ${name} stays served, and is deprecated.`,
      ]);
    });
}
