import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { offerLines, toolLines } from '../output/offers.js';
import { count, type Format, indent, show } from '../output/text.js';
import { collect } from '../paging.js';

export function toolsCommand(program: Command): void {
  program
    .command('tools')
    .description('show the approved tools of a server, or of all')
    .argument('[name]')
    .action(async (name: string | undefined, options: Format) => {
      const client = connect();
      if (name) return show(options, await client.getTools(name), serverLines);
      const servers = await collect(client.iterateTools());
      const withTools = servers.filter(({ tools }) => tools.length > 0);
      show(options, { servers }, () =>
        withTools.length > 0 ? withTools.flatMap(serverLines) : ['No approved tools.'],
      );
    });
}

function serverLines({
  serverId,
  tools,
  prompts = [],
  resourceTemplates = [],
  declaredOnly,
}: Schemas['ServerTools']): string[] {
  return [
    `${serverId}: ${count(tools.length, 'approved tool')}`,
    ...indent([
      ...tools.flatMap((tool) => toolLines(tool, declaredOnly?.includes(tool.name) ? ', declared and not seen' : '')),
      ...prompts.flatMap((prompt) => offerLines(prompt, 'prompt')),
      ...resourceTemplates.flatMap((template) => offerLines(template, 'resource template')),
    ]),
  ];
}
