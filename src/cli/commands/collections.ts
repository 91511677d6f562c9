import { type Command, InvalidArgumentError } from 'commander';
import type { Schemas } from '../../client/index.js';
import { describeNearMisses } from '../../client/near-misses.js';
import { list } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { type Format, fields, show, table, warn } from '../output/text.js';

type Change = Format &
  Partial<Pick<Schemas['CollectionRequest'], 'title' | 'include' | 'exclude' | 'search'>> &
  Record<'prefix' | 'tools', [string, string][]>;

const lines = ({
  id,
  title,
  url,
  include,
  exclude,
  prefixes = {},
  tools = {},
  search,
}: Schemas['Collection']): string[] =>
  fields({
    Collection: id,
    Title: title,
    URL: url,
    Includes: include,
    Excludes: exclude,
    Prefixes: Object.entries(prefixes).map((pair) => pair.join('=')),
    Tools: Object.entries(tools)
      .map(([name, patterns]) => `${name}=${patterns.join(',')}`)
      .join(' '),
    Gateway: search ? 'offers search in place of its list' : undefined,
  });

function assignment(text: string, earlier: [string, string][]): [string, string][] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Give a server's name, an = and the value.");
  return [...earlier, [name.trim(), value.trim()]];
}

/** An empty value takes the server's entry away. */
function changed<Value>(
  present: Record<string, Value> | undefined,
  changes: [string, string][],
  read: (text: string) => Value,
): Record<string, Value> | undefined {
  if (changes.length === 0) return undefined;
  const entries = new Map(Object.entries(present ?? {}));
  for (const [name, text] of changes)
    if (text) entries.set(name, read(text));
    else entries.delete(name);
  return Object.fromEntries(entries);
}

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
    .option('--prefix <name=prefix>', "what a server's tools start with at the gateway", assignment, [])
    .option('--tools <name=patterns>', "the only tools of a server at the gateway; 'NAME=' for all", assignment, [])
    .option('--search', 'at the gateway, offer search in place of the list of tools')
    .option('--no-search', 'list the tools again')
    .action(async (id: string, { json, search, prefix, tools: chosen, ...change }: Change) => {
      const client = connect();
      const present = (await client.listCollections()).collections.find((one) => one.id === id);
      const { title = id, include, exclude } = { ...present, ...change };
      if (!include) throw new Failure('Say what it holds with --include');
      const prefixes = changed(present?.prefixes, prefix, String);
      const tools = changed(present?.tools, chosen, list);
      show({ json }, await client.putCollection(id, { title, include, exclude, prefixes, tools, search }), lines);
      if (!json) warn(await describeNearMisses(client, [...include, ...(exclude ?? [])]));
    });

  collections
    .command('delete')
    .description('delete a collection; its URL then answers 404')
    .argument('<id>')
    .action(async (id: string, options: Format) =>
      show(options, await connect().deleteCollection(id), () => [`Deleted ${id}.`]),
    );
}
