import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { list } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { type Format, fields, show, table } from '../output/text.js';

const lines = ({ id, title, url, include, exclude }: Schemas['Collection']): string[] =>
  fields({ Collection: id, Title: title, URL: url, Includes: include, Excludes: exclude });

export function collectionsCommand(program: Command): void {
  const collections = program.command('collections').description('name parts of the catalogue, each with a base URL');

  collections
    .command('list')
    .description('list the collections')
    .action(async (options: Format) => {
      show(options, await connect().listCollections(), ({ collections }) =>
        collections.length > 0 ? table(collections.map(({ id, title, url }) => [id, title, url])) : ['No collections.'],
      );
    });

  collections
    .command('show')
    .description("show a collection's URL and patterns")
    .argument('<id>')
    .action(async (id: string, options: Format) => show(options, await connect().getCollection(id), lines));

  collections
    .command('set')
    .description('create or change a collection; what you leave out stays as it is')
    .argument('<id>')
    .option('--title <text>')
    .option('--include <patterns>', "names, or patterns such as 'com.example.hr/*'", list)
    .option('--exclude <patterns>', "taken out of those; '' for none", list)
    .action(async (id: string, { json, ...change }: Format & Partial<Schemas['CollectionRequest']>) => {
      const client = connect();
      const present = (await client.listCollections()).collections.find((one) => one.id === id);
      const { title = id, include, exclude } = { ...present, ...change };
      if (!include) throw new Failure('Say what it holds with --include');
      show({ json }, await client.putCollection(id, { title, include, exclude }), lines);
    });

  collections
    .command('delete')
    .description('delete a collection; its URL then answers 404')
    .argument('<id>')
    .action(async (id: string, options: Format) =>
      show(options, await connect().deleteCollection(id), () => [`Deleted ${id}.`]),
    );
}
