import type { Command } from 'commander';
import { connect } from '../connection.js';
import { indent, show, table } from '../output/text.js';
import { type SearchOptions, searchRequest, withSearchFlags } from './search.js';

export function explainCommand(program: Command): void {
  withSearchFlags(program.command('explain'))
    .description('tell why a server is missing from lists, or from a search')
    .argument('<name>')
    .argument('[goal...]', 'as given to search')
    .action(async (name: string, words: string[], options: SearchOptions) => {
      const explanation = await connect().explain(name, searchRequest(words, options));
      const { listed, matches, checks } = explanation;
      const verdict = matches ? 'is listed and meets every condition' : 'is listed, but this search leaves it out';
      show(options, explanation, () => [
        `${name} ${listed ? verdict : 'is not listed'}.`,
        ...indent(table(checks.map(({ passed, check, detail }) => [passed ? 'ok' : 'FAILS', check, detail]))),
      ]);
    });
}
