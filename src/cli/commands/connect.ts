import { type Command, Option } from 'commander';
import type { Schemas } from '../../client/index.js';
import { throughGateway } from '../../launch/hosted.js';
import { EDITORS, type Editor, snippetFor, suits } from '../../launch/snippets.js';
import { waysOf } from '../../launch/ways.js';
import { positiveInteger } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { synopsisOf, trustText } from '../output/entry.js';
import { type Format, show, warn } from '../output/text.js';

async function viaGateway(server: Schemas['ServerJson']): Promise<Schemas['ServerJson']> {
  const [{ url }, { gateway }] = await Promise.all([
    connect().getConnection(server.name),
    connect().getConsoleSettings(),
  ]);
  return throughGateway(server, url, !!gateway?.signsIn);
}

export function connectCommand(program: Command): void {
  program
    .command('connect')
    .description("print a server's snippet for an editor")
    .argument('<name>')
    .argument('[version]', 'an approved one', 'latest')
    .addOption(new Option('--for <editor>').choices(Object.keys(EDITORS)).makeOptionMandatory())
    .option('--way <number>', 'another of its remotes and packages', positiveInteger, 1)
    .option('--gateway', 'through the hosted gateway')
    .action(
      async (name: string, version: string, options: Format & { for: Editor; way: number; gateway?: boolean }) => {
        const entry = await connect().getVersion(name, version);
        const { trust } = synopsisOf(entry) ?? {};
        // An owner can read a version that is not served.
        if (trust && (trust.status !== 'approved' || trust.hold || trust.block))
          throw new Failure(`${name} is not served: it is ${trustText(trust)}`);
        const { ways: all, refusals } = waysOf(options.gateway ? await viaGateway(entry.server) : entry.server);
        const ways = all.filter((way) => suits(options.for, way));
        const way = ways[options.way - 1];
        const others = [
          ...ways.flatMap((other, index) => (other === way ? [] : `--way ${index + 1} is ${other.label}`)),
          ...refusals.map(({ path, reason }) => `No snippet for ${path}. ${reason}.`),
          ...(ways.length < all.length ? [`${EDITORS[options.for]} cannot use a remote that speaks SSE.`] : []),
        ];
        if (!way)
          throw new Failure(
            `${name} has no ${ways.length > 0 ? 'such ' : ''}remote or package that ${EDITORS[options.for]} can use`,
            [],
            others,
          );
        const snippet = snippetFor(options.for, name, way);
        // The snippet stands alone on standard output.
        if (!options.json) warn([`For ${snippet.file}:`]);
        show(options, snippet, ({ text }) => text.split('\n'));
        if (!options.json) warn([...snippet.notes, ...others]);
      },
    );
}
