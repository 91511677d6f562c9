import { type Command, Option } from 'commander';
import type { Schemas } from '../../client/index.js';
import { list } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { accessText } from '../output/entry.js';
import { type Format, print, show, warn } from '../output/text.js';
import { collect } from '../paging.js';

type Options = Format & Partial<Schemas['Access']> & { dryRun?: boolean };

export function accessCommand(program: Command): void {
  program
    .command('access')
    .description('show or change who may see a name; what you leave out stays as it is')
    .argument('<name>', "or a pattern such as 'com.example.hr/*'")
    .addOption(new Option('--visibility <who>', 'who may see it').choices(['public', 'organisation', 'restricted']))
    .option('--groups <groups>', "who may see it when restricted, or see its details; '' for none", list)
    .option('--tenants <tenants>', "callers must also be in one of these; '' for any", list)
    .option('--details-restricted', 'callers outside the groups get only a short synopsis')
    .option('--no-details-restricted', 'all who may see it get the whole synopsis')
    .option('--dry-run', 'show the result, and change nothing')
    .action(changeAccess);
}

async function changeAccess(pattern: string, { json, dryRun, ...change }: Options): Promise<void> {
  const client = connect();
  const states = await collect(client.iterateNames({ pattern }));
  if (states.length === 0) throw new Failure(`No server that you look after matches ${pattern}`);

  const writes = !dryRun && Object.keys(change).length > 0;
  const names: { name: string; access: Schemas['Access'] }[] = [];
  for (const { name, access: current, digest } of states) {
    const wanted = { ...current, ...change };
    if (change.groups?.length === 0) delete wanted.groups;
    if (change.tenants?.length === 0) delete wanted.tenants;
    const access = writes ? await client.setAccess(name, { ...wanted, digest }) : wanted;
    names.push({ name, access });
    if (!json) print([`${name}: ${accessText(access)}`]);
  }
  const groupsAreIdle = ({ visibility, groups, detailsRestricted }: Schemas['Access']): boolean =>
    Boolean(groups?.length) && visibility !== 'restricted' && !detailsRestricted;
  if (!json && names.some(({ access }) => groupsAreIdle(access))) {
    warn(['warning: groups keep nobody out without --visibility restricted or --details-restricted']);
  }
  show({ json }, { names }, () => (dryRun ? ['This was a dry run: nothing was changed.'] : []));
}
