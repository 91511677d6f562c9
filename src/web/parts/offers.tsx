// Decisions on single tools, prompts and resource templates.
import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { useDraft } from '../kept.js';
import { groupsOf, isUnsaved } from '../limits.js';
import { useAction } from '../loading.js';
import { hasRole, useSession } from '../session.js';
import { capitalised, counted } from '../words.js';
import { Badge, DriftBadge } from './badges.js';
import type { DecisionProps } from './decisions.js';
import { Diff } from './diff.js';
import { ListField, TextField } from './fields.js';
import { Fold } from './fold.js';
import { Panel } from './layout.js';
import { findingsOf, sourcesOf } from './review-badges.js';
import { Failure } from './states.js';
import { Revealed, Time } from './text.js';

type OfferProps = DecisionProps & { offer: Schemas['OfferReview'] };

const NOUNS = { tools: 'tool', prompts: 'prompt', resourceTemplates: 'resource template' };
const METHODS = {
  tools: 'setToolTrust',
  prompts: 'setPromptTrust',
  resourceTemplates: 'setResourceTemplateTrust',
} as const;
const TONES = { approved: 'good', blocked: 'bad', undecided: 'warn' } as const;

function standingOf({ status, drift, decidedAt }: Schemas['OfferReview']): string {
  if (status === 'approved' && drift !== 'none') return 'Approved as it was before';
  return status === 'undecided' && decidedAt ? 'Not blocked' : capitalised(status);
}

function outcomeOf({ kind, name, status, seen, drift, groups = [] }: Schemas['OfferReview']): string {
  const limit = status !== 'blocked' && groups.length > 0 ? `, for ${groups.join(', ')} only` : '';
  if (status === 'approved' && drift !== 'none')
    return `The ${NOUNS[kind]} ${name} is approved as it was before${limit}. Its new form waits for its version.`;
  if (status !== 'undecided') return `The ${NOUNS[kind]} ${name} is ${status}${limit}.`;
  return `The ${NOUNS[kind]} ${name} is not blocked${limit}. ${seen ? 'It waits for its version' : 'The server does not show it now'}.`;
}

function Definition({ review, offer }: Pick<OfferProps, 'review' | 'offer'>): JSX.Element {
  const { kind, name } = offer;
  const sources = sourcesOf(review);
  const findings = offer.findings ?? findingsOf(review);
  const changes = sources
    .flatMap(({ differences }) => differences)
    .filter(({ offer }) => offer?.kind === kind && offer.name === name);
  if (changes.length > 0) return <Diff changes={changes} findings={findings} sides={['Approved', 'Last seen']} />;
  const seen = sources.flatMap(({ observation }) => observation?.[kind] ?? []).filter((one) => one.name === name);
  const declared = kind === 'tools' ? (review.synopsis?.tools ?? []).filter((one) => one.name === name) : [];
  const forms = seen.length > 0 ? seen : declared;
  if (forms.length === 0) return <p class="muted">This version neither shows nor declares it.</p>;
  return <Diff changes={forms.map((after) => ({ path: '', after }))} findings={findings} />;
}

function OfferForm({ review, offer, decide, limits }: OfferProps): JSX.Element {
  const { client } = useSession();
  const { kind, name } = offer;
  // What was typed outlasts a change of the stored groups, and then shows as unsaved.
  const groups = groupsOf(offer, limits.typed);
  const setGroups = (typed?: string[]): void => limits.set(offer, typed);
  const [reason, setReason] = useDraft(`reason ${review.name} ${kind} ${name}`, '');
  const { busy, error, run } = useAction(review.digest);
  const send = (decision: Schemas['OfferDecision'], question?: string): Promise<void> =>
    run(
      () =>
        decide(
          () =>
            client[METHODS[kind]](review.name, name, {
              ...decision,
              reason: reason.trim() || undefined,
              digest: review.digest,
            }),
          ({ offers }) => outcomeOf(offers.find((one) => one.kind === kind && one.name === name) ?? offer),
        ).then(() => {
          setReason('');
          if (decision.groups) setGroups(undefined);
        }),
      question,
    );
  const acceptFindings =
    offer.findings &&
    `The scan has ${counted(offer.findings.length, 'finding')} in ${name}: ${offer.findings.map(({ rule }) => rule).join(', ')}. Approving accepts that, and it is not shown again. Go on?`;
  return (
    <>
      <div class="row">
        <ListField label="Only for the groups" value={groups} onChange={setGroups} />
        <TextField label="Why" value={reason} onChange={setReason} />
      </div>
      <Failure error={error} />
      <div class="actions">
        <button type="button" disabled={busy} onClick={() => send({ status: 'approved', groups }, acceptFindings)}>
          {offer.status === 'blocked' ? 'Unblock' : 'Approve'} this {NOUNS[kind]}
        </button>
        {isUnsaved(offer, limits.typed) && (
          <button type="button" onClick={() => setGroups(undefined)}>
            Undo the change
          </button>
        )}
        {offer.status !== 'blocked' && (
          <button
            type="button"
            class="danger"
            disabled={busy}
            onClick={() => send({ status: 'blocked' }, `Block ${name}, in every version of ${review.name}?`)}
          >
            Block this {NOUNS[kind]}
          </button>
        )}
      </div>
    </>
  );
}

function Offer(props: OfferProps): JSX.Element {
  const {
    kind,
    name,
    status,
    seen,
    drift,
    findings,
    personal,
    groups = [],
    decidedBy,
    decidedAt,
    reason,
  } = props.offer;
  const reviews = hasRole(useSession(), 'reviewer');
  const summary = (
    <>
      <code>
        <Revealed text={name} />
      </code>{' '}
      {kind !== 'tools' && <Badge>{capitalised(NOUNS[kind])}</Badge>}{' '}
      <Badge tone={TONES[status]}>{standingOf(props.offer)}</Badge> <DriftBadge drift={drift} />{' '}
      {findings && <Badge tone="bad">{counted(findings.length, 'finding')}</Badge>}{' '}
      {personal && <Badge>Shown to personal accounts only</Badge>} {!seen && <Badge>Not seen</Badge>}{' '}
      {groups.length > 0 && <Badge>Only {groups.join(', ')}</Badge>}{' '}
      {isUnsaved(props.offer, props.limits.typed) && <Badge tone="warn">Groups not saved</Badge>}
    </>
  );
  return (
    <Fold class="offer" name={`${props.review.name} ${props.review.version} ${kind} ${name}`} summary={summary}>
      {decidedAt && (
        <p class="muted">
          Decided by <bdi>{decidedBy}</bdi>, <Time at={decidedAt} />. <bdi>{reason}</bdi>
        </p>
      )}
      <Definition {...props} />
      {reviews && <OfferForm key="form" {...props} />}
    </Fold>
  );
}

export const Offers = (props: DecisionProps): JSX.Element => (
  <Panel title="Tool by tool" aside={<span class="muted">Approving the version approves all that is not blocked</span>}>
    {props.review.offers.map((offer) => (
      <Offer key={`${offer.kind} ${offer.name}`} {...props} offer={offer} />
    ))}
  </Panel>
);
