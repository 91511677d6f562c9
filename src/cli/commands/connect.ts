import { type Command, Option } from 'commander';
import type { Schemas } from '../../client/index.js';
import { choicesFor } from '../../launch/choices.js';
import { EDITORS, type Editor } from '../../launch/snippets.js';
import { positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { type Format, show, warn } from '../output/text.js';

interface Options extends Format {
  for: Editor;
  way?: number;
  collection?: string;
  direct?: boolean;
  gateway?: boolean;
}

async function fetchWaysIn(name: string | undefined, version: string, options: Options): Promise<Schemas['WaysIn']> {
  const { collection, direct, gateway } = options;
  if (name !== undefined && collection !== undefined) throw new Failure('Name a server or a collection, not both');
  if (name !== undefined) return connect().getWaysIn(name, { version, direct, gateway });
  if (direct) throw new Failure('--direct needs the name of a server');
  if (!(await connect({ anonymous: true }).getConsoleSettings()).gateway)
    throw new Failure('Name a server. One entry for many servers needs the hosted gateway, which is off');
  return connect().getGatewayWayIn({ collection });
}

export function connectCommand(program: Command): void {
  program
    .command('connect')
    .description("print an editor's snippet for a server, a collection or the whole hosted gateway")
    .argument('[name]', 'of a server')
    .argument('[version]', 'an approved one', 'latest')
    .addOption(new Option('--for <editor>').choices(Object.keys(EDITORS)).makeOptionMandatory())
    .option('--collection <id>', "one entry for this collection's servers")
    .option('--way <number>', 'another of its remotes and packages', positiveInteger)
    .option('--direct', 'without the hosted gateway')
    .addOption(new Option('--gateway', 'fail unless the hosted gateway serves it to you').conflicts('direct'))
    .action(async (name: string | undefined, version: string, options: Options) => {
      const waysIn = await fetchWaysIn(name, version, options);
      const { choices, notes } = choicesFor(options.for, waysIn);
      const chosen = options.way ? choices[options.way - 1] : choices.find(({ unlisted }) => !unlisted);
      const others = choices.flatMap((other, index) =>
        other === chosen ? [] : `--way ${index + 1} is ${other.label}${other.unlisted ? `. ${other.unlisted}` : ''}`,
      );
      if (!chosen) {
        const kind = options.way && choices.length > 0 ? 'such remote or package' : 'remote or package';
        const managed = !options.way && choices.length > 0 ? ' under a managed allow list' : '';
        const message = `${waysIn.name} has no ${kind} that you can use in ${EDITORS[options.for]}${managed}`;
        throw new Failure(message, [], [...notes, ...others]);
      }
      const { snippet, unlisted } = chosen;
      const told = { ...snippet, notes: [...snippet.notes, ...(unlisted ? [unlisted] : []), ...notes] };
      // The snippet stands alone on standard output.
      if (!options.json) warn([`For ${snippet.file}:`]);
      show(options, told, ({ text }) => text.split('\n'));
      if (!options.json) warn([...told.notes, ...others]);
    });
}
