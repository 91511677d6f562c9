import type { ComponentChildren, JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { capitalised, HEALTH, type Tone } from '../words.js';
import { Time } from './text.js';

const RISK_TONES: Record<Schemas['Risk'], Tone> = { low: 'plain', medium: 'warn', high: 'bad' };
const TRUST_TONES: Record<Schemas['TrustStatus'], Tone> = {
  approved: 'good',
  pending: 'warn',
  rejected: 'bad',
  revoked: 'bad',
};

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): JSX.Element => (
  <span class={`badge ${tone}`}>{children}</span>
);

export const RiskBadge = ({ risk }: { risk?: Schemas['Risk'] }): JSX.Element | null =>
  risk ? <Badge tone={RISK_TONES[risk]}>{capitalised(risk)} risk</Badge> : null;

export const TrustBadge = ({ status }: { status: Schemas['TrustStatus'] }): JSX.Element => (
  <Badge tone={TRUST_TONES[status]}>{capitalised(status)}</Badge>
);

export const DriftBadge = ({ drift = 'none' }: { drift?: Schemas['DriftGrade'] }): JSX.Element | null =>
  drift === 'none' ? null : <Badge tone={drift === 'major' ? 'bad' : 'warn'}>{capitalised(drift)} drift</Badge>;

export const HoldBadge = ({ hold }: { hold?: Schemas['Hold'] }): JSX.Element | null =>
  hold ? <Badge tone="bad">{hold.status === 'revoked' ? 'Name revoked' : 'Suspended'}</Badge> : null;

export const BlockBadge = ({ block }: { block?: Schemas['PackageBlock'] }): JSX.Element | null =>
  block ? <Badge tone="bad">Blocked package</Badge> : null;

export const AdvisoryBadge = ({ ids = [] }: { ids?: string[] }): JSX.Element | null =>
  ids.length > 0 ? <Badge tone="bad">{ids.length > 1 ? `${ids.length} advisories` : '1 advisory'}</Badge> : null;

export function SynopsisBadges({ of }: { of: Schemas['Synopsis'] & { deprecated?: boolean } }): JSX.Element {
  const { trust, risk, dataHandling: { classification, residency, containsPersonalData } = {} } = of;
  return (
    <div class="badges">
      {trust?.productionApproved ? (
        <Badge tone="good">Production</Badge>
      ) : (
        trust && <TrustBadge status={trust.status} />
      )}
      {of.deprecated && <Badge tone="warn">Deprecated</Badge>}
      <HoldBadge hold={trust?.hold} />
      <BlockBadge block={trust?.block} />
      <AdvisoryBadge ids={of.advisories?.ids} />
      <DriftBadge drift={trust?.drift} />
      <RiskBadge risk={risk} />
      {classification && <Badge>{capitalised(classification)} data</Badge>}
      {residency && residency.length > 0 && <Badge>{residency.join(' · ')}</Badge>}
      {containsPersonalData && <Badge>Personal data</Badge>}
      {of.detailsRestricted && !of.needsSignIn && <Badge>Details restricted</Badge>}
    </div>
  );
}

export function HealthLine({ health }: { health: Schemas['Health'] }): JSX.Element {
  const [label, tone] = HEALTH[health.status];
  return (
    <span class={`health ${tone}`}>
      {label}
      {health.checkedAt && (
        <>
          , <Time at={health.checkedAt} />
        </>
      )}
    </span>
  );
}
