import type { Command } from 'commander';
import { LookoutError, type Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { advisoriesText, healthText, officialOf, synopsisOf, trustText } from '../output/entry.js';
import { type Format, fields, section, show, table, yesNo } from '../output/text.js';

export function infoCommand(program: Command): void {
  program
    .command('info')
    .description('show a server and its versions')
    .argument('<name>')
    .argument('[version]', 'the latest unless given')
    .action(async (name: string, version: string | undefined, options: Format) => {
      const client = connect();
      const { servers: versions } = await client.listVersions(name, { include_deleted: version !== undefined });
      // An owner's server may have no approved version yet, and so no latest.
      const entry = version
        ? await client.getVersion(name, version, { include_deleted: true })
        : (versions.find((candidate) => officialOf(candidate).isLatest) ?? versions[0]);
      if (!entry) throw new LookoutError('not_found', 'Server or version not found');
      show(options, entry, () => [...describe(entry), ...section('Versions', table(versions.map(versionRow)))]);
    });
}

function versionRow(entry: Schemas['Entry']): (string | undefined)[] {
  const { status, publishedAt, isLatest } = officialOf(entry);
  return [
    entry.server.version,
    publishedAt?.slice(0, 10),
    status,
    synopsisOf(entry)?.trust?.status,
    isLatest ? 'latest' : '',
  ];
}

function describe(entry: Schemas['Entry']): string[] {
  const { server } = entry;
  const { status, statusMessage } = officialOf(entry);
  const synopsis: Partial<Schemas['Synopsis']> = synopsisOf(entry) ?? {};
  const { packages = [] } = server;
  const capabilities = synopsis.capabilities ?? [];
  return [
    ...fields({
      Name: server.name,
      Version: server.version,
      Title: synopsis.displayName,
      Description: synopsis.description ?? server.description,
      Status: statusMessage ? `${status} (${statusMessage})` : status,
      Details: synopsis.detailsRestricted ? 'restricted' : undefined,
      Trust: synopsis.trust && trustText(synopsis.trust),
      Health: healthText(synopsis.health),
      'Last validated': synopsis.metadata?.lastValidatedAt ?? undefined,
      Owner: Object.values(synopsis.owner ?? {}),
      Contact: synopsis.contact,
      Successor: synopsis.successor,
      Advisories: synopsis.advisories && advisoriesText(synopsis.advisories.status, synopsis.advisories.ids),
      Categories: synopsis.capabilityCategories,
      Tags: synopsis.tags,
      Risk: synopsis.risk,
      'Identity modes': synopsis.authorisation?.supportedModes,
      Classification: synopsis.dataHandling?.classification,
      Residency: synopsis.dataHandling?.residency,
      'Personal data': yesNo(synopsis.dataHandling?.containsPersonalData),
      Environments: synopsis.environments,
      Documentation: synopsis.documentationUrl,
      'Mirrored from': synopsis.origin?.upstream,
    }),
    ...section(
      'Capabilities',
      table(capabilities.map((one) => [one.id, one.operationType, one.risk, one.description])),
    ),
    ...section('Remotes', table((server.remotes ?? []).map(({ type, url }) => [type, url]))),
    ...section('Packages', table(packages.map((one) => [one.registryType, one.identifier, one.version]))),
  ];
}
