import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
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

const serverLines = ({ serverId, tools }: Schemas['ServerTools']): string[] => [
  `${serverId}: ${count(tools.length, 'approved tool')}`,
  ...indent(tools.flatMap(toolLines)),
];

function toolLines({ name, description, inputSchema, annotations }: Schemas['Tool']): string[] {
  const required = Array.isArray(inputSchema?.required) ? inputSchema.required : [];
  const parameters = Object.keys(inputSchema?.properties ?? {}).map((key) =>
    required.includes(key) ? key : `${key}?`,
  );
  return [
    `${name}(${parameters.join(', ')})  ${annotations?.readOnlyHint === true ? 'read-only' : 'may write'}`,
    ...indent(description ? [description] : []),
  ];
}
