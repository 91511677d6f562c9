// How a configured server stands in the catalogue. The catalogue is fetched whole, so the registry learns nothing of a config.
import { realpathSync } from 'node:fs';
import type { LookoutClient, Schemas } from '../../client/index.js';
import { filledGatewayUrl } from '../../domain/access/disclosure.js';
import type { Launch, ProgramLaunch } from '../../domain/recognise/launch.js';
import { comparePackage, isRemoteOf } from '../../domain/recognise/matching.js';
import { alterationOf, programOf, type Run, runOf, unwrapped } from '../../domain/recognise/runners.js';
import { officialOf, synopsisOf } from '../output/entry.js';
import { maskedLabel, maskedUrl, readsAsName } from '../recognise/draft.js';

export type Status = 'approved' | 'waiting' | 'held' | 'other-version' | 'unknown';

export interface Standing {
  status: Status;
  name?: string;
  version?: string;
  remark?: string;
}

/** A version's sources, and how whoever uses exactly one of them stands. */
export type Listed = Pick<Schemas['ServerJson'], 'remotes' | 'packages'> &
  Standing & { wholeName: boolean; isLatest: boolean };

export interface Catalogue {
  versions: Listed[];
  /** The addresses of the registry: the one that this command uses, and its public one. */
  ownUrls: string[];
  /** Undefined where the caller may not list them. */
  collectionIds?: string[];
}

function listedOf(entry: Schemas['Entry'], gatewayUrl: string | undefined): Listed {
  const { name, version, remotes, packages } = entry.server;
  const { trust, successor } = synopsisOf(entry) ?? {};
  const { status: lifecycle, isLatest } = officialOf(entry);
  const withdrawal =
    trust?.hold?.status ?? (trust?.block ? 'blocked' : ['rejected', 'revoked'].find((word) => word === trust?.status));
  const status = withdrawal ? 'held' : trust?.status === 'pending' ? 'waiting' : 'approved';
  const deprecation = lifecycle === 'deprecated' ? `deprecated${successor ? ` for ${successor}` : ''}` : undefined;
  return {
    name,
    version,
    // Readers are given the operator's gateway in place of the remotes, so it stands as they do.
    remotes: remotes?.flatMap((remote) =>
      gatewayUrl ? [remote, { ...remote, url: filledGatewayUrl(gatewayUrl, name) }] : remote,
    ),
    packages,
    status,
    remark: withdrawal ?? deprecation,
    wholeName: !!trust?.hold,
    isLatest,
  };
}

const unlessRefused = (error: { code?: string }): Promise<undefined> | undefined =>
  error.code === 'unauthenticated' || error.code === 'forbidden' ? undefined : Promise.reject(error);

export async function fetchCatalogue(client: LookoutClient, registryUrl: string): Promise<Catalogue> {
  const { roles = [], publicUrl = registryUrl, gatewayUrl } = (await client.whoami().catch(unlessRefused)) ?? {};
  const versions: Listed[] = [];
  for await (const entry of client.iterateServers({ limit: 100 })) versions.push(listedOf(entry, gatewayUrl));
  if (roles.some((role) => role !== 'reader' && role !== 'inspector')) {
    for await (const entry of client.iterateWithheld({ limit: 100 })) versions.push(listedOf(entry, gatewayUrl));
  }
  const listing = await client.listCollections().catch(unlessRefused);
  return {
    versions: versions.sort((a, b) => Number(b.isLatest) - Number(a.isLatest)),
    ownUrls: [registryUrl, publicUrl],
    collectionIds: listing?.collections.map(({ id }) => id),
  };
}

/** What is run or called, in a form that holds no secret. */
export function describe(launch: Launch | undefined): string {
  if (!launch) return 'neither a command nor a URL';
  if ('url' in launch) return maskedUrl(launch.url).url;
  const { registryType, identifier, version } = runOf(launch)?.package ?? {};
  if (identifier) return `${registryType} ${identifier}${version ? `@${version}` : ''}`;
  const program = programOf(unwrapped(launch.words)[0]);
  return /^[\w.-]+$/.test(program) && readsAsName(program) && !/\s/.test(launch.words[0] ?? '')
    ? `a command (${program})`
    : 'a command';
}

/** The path after the registry's address, if the launch calls the registry. */
function ownPathOf(launch: Launch, ownUrls: string[]): string {
  if (!('url' in launch) || !URL.canParse(launch.url)) return '';
  const { origin, pathname } = new URL(launch.url);
  const address = origin + pathname.replace(/%2f/gi, '/').replace(/\/$/, '');
  const own = ownUrls.find((url) => address.startsWith(`${url}/`));
  return own ? address.slice(own.length) : '';
}

/** These give a client only what is approved. */
function isRegistryItself(launch: Launch, { ownUrls, collectionIds }: Catalogue): boolean {
  if ('words' in launch) {
    const [command, ...args] = unwrapped(launch.words);
    // `gateway --print-config` names Node and this very script.
    if (command === process.execPath && args[0] === realpathSync(process.argv[1] ?? '')) return args[1] === 'gateway';
    return programOf(command) === 'lookout' && args[0] === 'gateway';
  }
  const [endpoint, id] = /^(?:\/gateway(?:\/collections\/([\w.-]+))?)?\/mcp$/.exec(ownPathOf(launch, ownUrls)) ?? [];
  return endpoint !== undefined && (id === undefined || (collectionIds?.includes(id) ?? true));
}

const standingAs = (status: Status, { name, version, remark }: Listed): Standing => ({ status, name, version, remark });

export function standingOf(launch: Launch | undefined, catalogue: Catalogue): Standing {
  if (!launch) return { status: 'unknown' };
  const run = 'words' in launch ? runOf(launch) : undefined;
  const standing: Standing = isRegistryItself(launch, catalogue)
    ? { status: 'approved', remark: 'Lookout itself' }
    : standingAmong(catalogue, launch, run);
  if (!('words' in launch) || standing.status === 'held' || standing.status === 'waiting') return standing;
  const remark = doubtAbout(launch, run, standing);
  return remark ? { status: 'unknown', remark } : standing;
}

function doubtAbout(launch: ProgramLaunch, run: Run | undefined, { status }: Standing): string | undefined {
  if (run?.redirectedBy) return `${maskedLabel(run.redirectedBy)} may change where the package comes from`;
  const alteration = (run || status === 'approved') && alterationOf(launch);
  if (alteration) return `${maskedLabel(alteration)} may run other code`;
  const isElsewhere = status === 'unknown' && run?.registry !== undefined;
  return isElsewhere ? 'no entry has this package from the registry that the command names' : undefined;
}

function standingAmong({ versions, ownUrls }: Catalogue, launch: Launch, run: Run | undefined): Standing {
  const [, hostedName] = /^\/gateway\/servers\/(.+)\/mcp$/.exec(ownPathOf(launch, ownUrls)) ?? [];
  const hostname =
    'url' in launch && URL.canParse(launch.url) ? new URL(launch.url).hostname.split('.').at(-2) : undefined;
  const using = (fit: 'same' | 'other-release'): Listed[] =>
    versions.filter(({ name, remotes, packages }) =>
      'url' in launch
        ? fit === 'same' &&
          (name === hostedName ||
            remotes?.some(
              (remote) =>
                remote.url.toLowerCase().includes(hostname?.startsWith('xn--') ? '' : (hostname ?? '')) &&
                isRemoteOf(remote, launch.url),
            ))
        : run && packages?.some((one) => comparePackage(one, run) === fit),
    );
  const [same, others] = [using('same'), using('other-release')];
  const withStatus = (among: Listed[], wanted: Status): Listed | undefined =>
    among.find(({ status }) => status === wanted);
  // A hold is on all that a name runs. A rejected version says nothing against a source that an approved one has too.
  const exact =
    [...same, ...others].find(({ wholeName }) => wholeName) ??
    withStatus(same, 'approved') ??
    withStatus(same, 'held') ??
    same[0];
  if (exact) return standingAs(exact.status, exact);
  const approved = withStatus(others, 'approved');
  if (!approved) return others[0] ? standingAs(others[0].status, others[0]) : { status: 'unknown' };
  const isPinned = run?.package.version || run?.package.registryType === 'oci';
  return {
    ...standingAs('other-version', approved),
    remark: isPinned ? 'another release is approved' : 'it names no exact release',
  };
}
