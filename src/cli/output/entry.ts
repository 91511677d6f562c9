import type { Schemas } from '../../client/index.js';

export const synopsisOf = (entry: Schemas['Entry']): Schemas['Synopsis'] | undefined =>
  entry._meta['internal.lookout/synopsis'];

export const officialOf = (entry: Schemas['Entry']): Schemas['OfficialMeta'] =>
  entry._meta['io.modelcontextprotocol.registry/official'];

const withReason = (status: string, reason?: string): string => (reason ? `${status} (${reason})` : status);

export const healthText = (health?: Schemas['Health']): string | undefined =>
  health && withReason(health.status, health.reason);

export const holdText = (hold?: Schemas['Hold']): string | undefined => hold && withReason(hold.status, hold.reason);

export const holdsText = (holds: Schemas['Holds'] = []): string =>
  holds.map(({ cause, ...hold }) => `${holdText(hold)} by a ${cause === 'drift' ? 'major drift' : cause}`).join('; ');

export function trustText(trust: Schemas['Synopsis']['trust']): string {
  if (!trust) return 'not disclosed';
  const ofRevision = trust.revision === 'rejected';
  const parts = [
    withReason(
      trust.productionApproved ? `${trust.status} for production` : trust.status,
      ofRevision ? undefined : trust.reason,
    ),
    trust.drift && trust.drift !== 'none' && `${trust.drift} drift`,
    trust.revision && withReason(`revision ${trust.revision}`, ofRevision ? trust.reason : undefined),
    trust.block && `blocked: ${blockText(trust.block)}`,
    trust.hold && `on hold: ${holdText(trust.hold)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

export const blockText = ({ registryType, identifier, versions, reason }: Schemas['PackageBlock']): string =>
  withReason([registryType, identifier, versions].filter(Boolean).join(' '), reason);

export function advisoriesText(status: Schemas['AdvisoryStatus'], ids: string[]): string {
  return [...ids, ...{ found: [], none_known: ['none known'], not_checked: ['not checked'] }[status]].join(', ');
}

export function accessText({ visibility, groups, tenants, detailsRestricted }: Schemas['Access']): string {
  const parts = [
    visibility,
    groups?.length && `groups ${groups.join(', ')}`,
    tenants?.length && `tenants ${tenants.join(', ')}`,
    detailsRestricted && 'details restricted',
  ];
  return parts.filter(Boolean).join('; ');
}

export const sharedRemoteLine = ({ url, names }: Schemas['SharedRemote']): string =>
  `${url} is also used by ${names.join(', ')}`;
