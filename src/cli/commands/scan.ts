import { type Command, InvalidArgumentError } from 'commander';
import { readConfig } from '../config-file.js';
import { connect, registryUrl } from '../connection.js';
import { writeDrafts } from '../editors/drafts.js';
import { usualConfigs } from '../editors/places.js';
import { type ConfiguredServer, serversIn } from '../editors/servers.js';
import { describe, fetchCatalogue, standingOf } from '../editors/standing.js';
import { Failure, reasonOf } from '../failure.js';
import { labelOf } from '../json-text.js';
import { count, type Format, indent, show, table } from '../output/text.js';

type Options = Format & { draft?: string; namespace: string };

function namespace(text: string): string {
  if (!/^[a-z\d-]+(\.[a-z\d-]+)*$/i.test(text)) throw new InvalidArgumentError('Give one such as com.example.');
  return text;
}

export function scanCommand(program: Command): void {
  program
    .command('scan')
    .description("compare the servers in editors' settings with the catalogue")
    .argument('[files...]', 'the usual places of this folder and this user unless given')
    .option('--draft <folder>', 'write an entry for each unknown server')
    .option('--namespace <namespace>', 'for the names of the drafts', namespace, 'com.example')
    .action(scan);
}

async function scan(given: string[], options: Options): Promise<void> {
  const [configured, errors] = [[] as (ConfiguredServer & { file: string })[], [] as string[]];
  const files: string[] = [];
  for (const path of given.length > 0 ? new Set(given) : usualConfigs()) {
    const file = labelOf(path);
    try {
      const { servers, unread } = serversIn(await readConfig(path), path);
      for (const server of servers) configured.push({ ...server, file });
      // The usual places hold known formats, whose other commands and URLs are no servers.
      const isUnread = given.length > 0 && unread.length > 0;
      if (isUnread) errors.push(`${file}: ${unread[0]} may be a server, under a key that no known editor uses`);
      if (!isUnread || servers.length > 0) files.push(file);
    } catch (error) {
      errors.push(error instanceof Failure ? error.message : `Cannot read ${file}: ${reasonOf(error)}`);
    }
  }
  const catalogue = configured.length > 0 ? await fetchCatalogue(connect(), registryUrl()) : undefined;
  const standings = catalogue ? configured.map(({ launch }) => standingOf(launch, catalogue)) : [];
  const unknown = configured.filter((_, index) => standings[index]?.status === 'unknown');
  const drafts = options.draft ? writeDrafts(unknown, options.draft, options.namespace) : [];
  const servers = configured.map((server, index) => {
    const { file, label, disabled, launch } = server;
    return {
      file,
      label,
      source: describe(launch),
      disabled,
      ...standings[index],
      draft: drafts[unknown.indexOf(server)],
    };
  });

  const rowOf = ({
    label,
    status = 'unknown',
    source,
    name,
    version,
    remark,
    disabled,
    draft,
  }: (typeof servers)[number]): string[] => {
    const drafted = draft && `${draft.kept ? 'left as it was: ' : 'drafted in '}${draft.file}`;
    const notes = [name && `${name} ${version}`, remark, disabled && 'switched off', drafted];
    return [label, status.replace('other-version', 'on another version'), source, notes.filter(Boolean).join('; ')];
  };
  show(options, { files, servers, errors }, () => [
    ...files.flatMap((file) => {
      const rows = servers.filter((server) => server.file === file).map(rowOf);
      return [file, ...indent(rows.length > 0 ? table(rows) : ['No MCP servers.'])];
    }),
    ...(files.length + errors.length === 0 ? ["No editor's settings were found in the usual places."] : []),
  ]);
  const unapproved = servers.filter(({ status }) => status !== 'approved').length;
  if (errors.length > 0) throw new Failure(`${count(errors.length, 'file')} could not be read`, [], errors);
  if (unapproved > 0) throw new Failure(`${unapproved} of ${count(servers.length, 'server')} not approved`);
}
