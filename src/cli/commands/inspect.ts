import type { Command } from 'commander';
import type { LookoutClient, Schemas } from '../../client/index.js';
import { isRemoteOf } from '../../domain/recognise/matching.js';
import { runOf } from '../../domain/recognise/runners.js';
import { scanObservation } from '../../domain/scan/scan.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { type Look, lookAt, type TargetOptions, withTarget } from '../inspect/target.js';
import { findingLines } from '../output/changes.js';
import { offerLines, toolLines } from '../output/offers.js';
import { fields, indent, print, section, show, warn } from '../output/text.js';

type Options = TargetOptions & { report?: string; source?: string; sharedAccount?: boolean };
type Reporter = (look: Look) => Promise<Schemas['ReportResult']>;

export function inspectCommand(program: Command): void {
  withTarget(program.command('inspect'))
    .description('show what a server offers, and call none of it')
    .option('--report <name>', 'send it to the registry, for the newest version or for NAME@VERSION')
    .option('--source <source>', "with --report: which of the entry's remotes or packages this is")
    .option('--shared-account', "with --report: the credentials are no person's, so everyone may read what they show")
    .action(inspect);
}

/** Asks the registry first, so that a wrong name or key starts nothing. */
async function reporterTo(
  client: LookoutClient,
  subject: string,
  { source: given, sharedAccount }: Options,
): Promise<Reporter> {
  const [, name = '', version] = /^([^@]*)(?:@(.+))?$/s.exec(subject) ?? [];
  const { servers } = await client.listVersions(name);
  const remotes = servers.flatMap(({ server }) =>
    !version || server.version === version ? (server.remotes ?? []) : [],
  );
  return ({ launch, observation, signedIn }) => {
    // The URL as it was typed may hold a secret, so only the entry's own is sent.
    const source =
      given ??
      ('url' in launch
        ? remotes.find((remote) => remote.url === launch.url || isRemoteOf(remote, launch.url))?.url
        : undefined);
    if ('url' in launch && !source)
      throw new Failure(`That URL is no remote of ${name}. Say which it stands for with --source`);
    const started = 'words' in launch && !given ? runOf(launch)?.package : undefined;
    if (started && !started.version && started.registryType !== 'oci')
      warn(["warning: the command names no release, so what it ran is taken for the entry's"]);
    const personal = ('url' in launch && (signedIn || launch.headers.length > 0) && !sharedAccount) || undefined;
    if (personal)
      warn([
        "This is taken for your own account's view, so no search will have it. If it is nobody's, pass --shared-account.",
      ]);
    return client.reportObservation(name, { version, source, package: started, observation, personal });
  };
}

function lookLines({ identity, observation }: Look, findings: Schemas['Finding'][]): string[] {
  const { supportedVersions, instructions, tools = [], prompts = [], resourceTemplates = [] } = observation;
  return [
    ...fields({ Server: identity && `${identity.name} ${identity.version}`, Protocol: supportedVersions }),
    ...section('Instructions', instructions?.split(/\r?\n/) ?? []),
    ...section('Tools', tools.length > 0 ? tools.flatMap((tool) => toolLines(tool)) : ['None.']),
    ...section(
      'Prompts',
      prompts.flatMap((prompt) => offerLines(prompt)),
    ),
    ...section(
      'Resource templates',
      resourceTemplates.flatMap((template) => offerLines(template, template.uriTemplate)),
    ),
    ...section('Findings', findings.length > 0 ? findings.flatMap(findingLines) : ['The scan found nothing.']),
  ];
}

const reportLines = ({ serverId, version, changed, waitsForReview, source }: Schemas['ReportResult']): string[] => [
  '',
  `Reported for ${serverId} ${version} at ${source.url}${changed ? '' : ', which showed the same before'}.`,
  ...(source.drift === 'none' ? [] : [`It differs from what is approved: ${source.drift} drift.`]),
  ...indent([...new Set(source.differences.map(({ summary }) => summary))]),
  ...(waitsForReview ? ['It waits for a reviewer.'] : []),
];

async function inspect(words: string[], options: Options): Promise<void> {
  if (options.source && !options.report) throw new Failure('--source goes with --report');
  if (options.sharedAccount && !options.report) throw new Failure('--shared-account goes with --report');
  const report = options.report === undefined ? undefined : await reporterTo(connect(), options.report, options);
  const look = await lookAt(words, options);
  const findings = scanObservation(look.observation);
  if (!options.json) print(lookLines(look, findings));
  if (report && look.unlisted.length > 0)
    throw new Failure(`The server failed to list its ${look.unlisted.join(' and ')}, so nothing was reported`);
  const result = await report?.(look);
  show(options, { server: look.identity, ...look.observation, findings, report: result }, () =>
    result ? reportLines(result) : [],
  );
}
