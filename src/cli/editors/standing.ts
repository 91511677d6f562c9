// How a configured server stands in the catalogue. The catalogue is fetched whole, so the registry learns nothing of a config.
import type { LookoutClient, Schemas } from '../../client/index.js';
import type { Launch } from '../../domain/recognise/launch.js';
import { comparePackage, isRemoteOf } from '../../domain/recognise/matching.js';
import { programOf, runOf, unwrapped } from '../../domain/recognise/runners.js';
import { officialOf, synopsisOf } from '../output/entry.js';
import { maskedUrl, readsAsName } from '../recognise/draft.js';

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

function listedOf(entry: Schemas['Entry']): Listed {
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
    remotes,
    packages,
    status,
    remark: withdrawal ?? deprecation,
    wholeName: !!trust?.hold,
    isLatest,
  };
}

export async function fetchCatalogue(client: LookoutClient): Promise<Listed[]> {
  const catalogue: Listed[] = [];
  for await (const entry of client.iterateServers({ limit: 100 })) catalogue.push(listedOf(entry));
  const { roles } = await client
    .whoami()
    .catch((error) => (error.code === 'unauthenticated' ? { roles: [] } : Promise.reject(error)));
  if (roles.some((role) => role !== 'reader' && role !== 'inspector')) {
    for await (const entry of client.iterateWithheld({ limit: 100 })) catalogue.push(listedOf(entry));
  }
  return catalogue.sort((a, b) => Number(b.isLatest) - Number(a.isLatest));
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

function isRegistryItself(launch: Launch, registryUrl: string): boolean {
  if ('url' in launch) return isRemoteOf({ url: `${registryUrl}/mcp` }, launch.url);
  const [command, first] = unwrapped(launch.words);
  return programOf(command) === 'lookout' && first === 'gateway';
}

const standingAs = (status: Status, { name, version, remark }: Listed): Standing => ({ status, name, version, remark });

export function standingOf(launch: Launch | undefined, catalogue: Listed[], registryUrl: string): Standing {
  if (!launch) return { status: 'unknown' };
  if (isRegistryItself(launch, registryUrl)) return { status: 'approved', remark: 'Lookout itself' };
  const run = 'words' in launch ? runOf(launch) : undefined;
  const hostname =
    'url' in launch && URL.canParse(launch.url) ? new URL(launch.url).hostname.split('.').at(-2) : undefined;
  const using = (fit: 'same' | 'other-release'): Listed[] =>
    catalogue.filter(({ remotes, packages }) =>
      'url' in launch
        ? fit === 'same' &&
          remotes?.some(
            (remote) =>
              remote.url.toLowerCase().includes(hostname?.startsWith('xn--') ? '' : (hostname ?? '')) &&
              isRemoteOf(remote, launch.url),
          )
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
