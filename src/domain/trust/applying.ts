// Makes a name match a file, with no more rights than its caller has. All is checked before anything changes.

import type { Schemas } from '../../generated/api.js';
import { OFFER_KINDS } from '../../offers/forms.js';
import { type Caller, hasRole, owns } from '../access/caller.js';
import { changesBetween } from '../catalogue/changes.js';
import { outlineOf } from '../catalogue/content.js';
import { changeContact } from '../catalogue/ownership.js';
import { findVersion, requireVersion, type ServerRecord, type SourceRecord } from '../catalogue/record.js';
import { changeStatus } from '../catalogue/status.js';
import { sameJson } from '../digest.js';
import type { Submission } from '../document/check.js';
import { RegistryError } from '../errors.js';
import { hasDigest, isSameOffer } from '../observation/digests.js';
import { changeAccess } from './decisions.js';
import {
  acceptOffer,
  findingsOfOffers,
  formsSeen,
  labelOf,
  type RuleChange,
  servedSources,
  setRule,
} from './offer-decisions.js';
import { approvedForms, type OfferId, ruleOn } from './offers.js';
import { requireNoUnseenFindings } from './preconditions.js';
import { addVersion, editVersion, type Proposal, requireEditable } from './publishing.js';

const PRUNED = 'Removed from the files that manage it';

export interface Application {
  caller: Caller;
  set: string;
  prune: boolean;
}

/** One difference, and how to end it. */
export interface Step {
  summary: string;
  needs: 'owner' | 'reviewer' | 'overseer';
  take(): void;
}

function textSteps(record: ServerRecord, proposal: Proposal, stored: Submission | undefined): Step[] {
  const { submission, author } = proposal;
  const version = findVersion(record, submission.server.version);
  if (!version || !stored)
    return [{ summary: 'publish', needs: 'owner', take: () => void addVersion(record, proposal) }];
  const steps: Step[] = [];
  if (version.status === 'deleted') {
    // Somebody may have withdrawn it in an incident, which a routine run must not undo.
    if (version.statusMessage !== PRUNED)
      throw new RegistryError('conflict', 'This version was deleted by hand. Remove its file, or make it active again');
    steps.push({
      summary: 'restore',
      needs: 'owner',
      take: () => void changeStatus(record, version, { status: 'active' }, author),
    });
  }
  const present = version.revision?.submission ?? stored;
  if (outlineOf(present).digest === outlineOf(submission).digest) return steps;
  requireEditable(version);
  const paths = changesBetween(
    { ...present.server, synopsis: present.declared },
    { ...submission.server, synopsis: submission.declared },
  ).map(({ path }) => path || 'the document');
  const summary = `edit ${paths.slice(0, 5).join(', ')}${paths.length > 5 ? ` and ${paths.length - 5} more` : ''}`;
  return [...steps, { summary, needs: 'owner', take: () => editVersion(record, version, stored, proposal) }];
}

/** Approves a changed definition only if the file gives its digest. Otherwise every run would approve any drift. */
function definitionSteps(record: ServerRecord, id: OfferId, digest: string): Step[] {
  const seen = formsSeen(record, id);
  const isNamed = seen.length > 0 && seen.every((form) => hasDigest(id.kind, form, digest));
  const isApproved = (source: SourceRecord): boolean =>
    !source.observation?.[id.kind]?.some(({ name }) => name === id.name) ||
    approvedForms(source, id.kind, []).some((form) => isSameOffer(id.kind, form, seen[0]));
  if (!isNamed || servedSources(record).every(isApproved)) return [];
  requireNoUnseenFindings(findingsOfOffers(record)(id), labelOf(id));
  return [
    { summary: `approve the definition of ${labelOf(id)}`, needs: 'reviewer', take: () => acceptOffer(record, id) },
  ];
}

function offerSteps(record: ServerRecord, entry: Schemas['AppliedEntry'], { caller, set, prune }: Application): Step[] {
  function decide(summary: string, change: RuleChange): Step {
    if (change.status === 'approved' && ruleOn(record.state.offerRules, change)?.status === 'blocked')
      requireNoUnseenFindings(findingsOfOffers(record)(change), labelOf(change));
    return { summary, needs: 'reviewer', take: () => setRule(record, change, caller) };
  }
  const wanted = OFFER_KINDS.flatMap((kind) =>
    Object.entries(entry[kind] ?? {}).map(([name, decision]) => ({ kind, name, ...decision })),
  );
  const dropped = record.state.offerRules.filter(
    (rule) =>
      prune && rule.appliedSet === set && !wanted.some(({ kind, name }) => kind === rule.kind && name === rule.name),
  );
  return [
    ...wanted.flatMap(({ digest, groups: given, ...change }) => {
      const [present, label] = [ruleOn(record.state.offerRules, change), labelOf(change)];
      const groups = given ?? (present?.appliedSet === set ? [] : (present?.groups ?? []));
      if (change.status === 'approved' && present?.status === 'blocked' && present.appliedSet !== set) {
        throw new RegistryError(
          'conflict',
          `${present.decision.by.name} blocked ${label} outside these files, and only a review lifts that`,
        );
      }
      const definition = digest && change.status === 'approved' ? definitionSteps(record, change, digest) : [];
      const matches =
        change.status === (present?.status ?? 'approved') &&
        sameJson(groups.toSorted(), (present?.groups ?? []).toSorted());
      if (matches && definition.length === 0) return [];
      const summary =
        change.status === 'blocked' ? `block ${label}` : `allow ${label} for ${groups.join(', ') || 'everyone'}`;
      // A block or a limit that was placed by hand is not taken over by this set, so `--prune` never removes it.
      const appliedSet = present?.status === 'blocked' || (present?.groups && !given) ? present.appliedSet : set;
      return [decide(summary, { ...change, groups, appliedSet }), ...definition];
    }),
    ...dropped.map(({ kind, name }) =>
      decide(`end the decision on ${labelOf({ kind, name })}`, { kind, name, status: 'approved', groups: [] }),
    ),
  ];
}

function nameSteps(record: ServerRecord, { access, contact }: Schemas['AppliedEntry'], caller: Caller): Step[] {
  const steps: Step[] = [];
  if (access && !sameJson(access, record.state.access)) {
    steps.push({
      summary: `change access from ${JSON.stringify(record.state.access)} to ${JSON.stringify(access)}`,
      needs: 'reviewer',
      take: () => void changeAccess(record, access, caller),
    });
  }
  if (contact && contact !== record.state.contact) {
    steps.push({
      summary: `set the contact to ${contact}`,
      needs: 'overseer',
      take: () => changeContact(record, contact, caller),
    });
  }
  return steps;
}

function takeAll(record: ServerRecord, steps: Step[], caller: Caller): string[] {
  const may = { owner: owns(caller, record.state.name), reviewer: hasRole(caller, 'reviewer'), overseer: true };
  const barred = steps.find(({ needs }) => !may[needs]);
  if (barred)
    throw new RegistryError(
      'forbidden',
      `Only ${barred.needs === 'owner' ? "the name's publisher" : 'a reviewer'} may ${barred.summary}`,
    );
  for (const step of steps) step.take();
  return steps.map(({ summary }) => summary);
}

/** Returns what it changed. `stored` is the version's present text, if it has one. The caller must oversee the name. */
export function applyEntry(
  record: ServerRecord,
  { entry, proposal, stored }: { entry: Schemas['AppliedEntry']; proposal: Proposal; stored: Submission | undefined },
  application: Application,
): string[] {
  const { caller, set } = application;
  const steps = [
    ...textSteps(record, proposal, stored),
    ...nameSteps(record, entry, caller),
    ...offerSteps(record, entry, application),
  ];
  const changes = takeAll(record, steps, caller);
  // A file that only repeats what somebody else published must not make it prunable.
  if (steps.some(({ needs }) => needs === 'owner'))
    requireVersion(record, proposal.submission.server.version).appliedSet ??= set;
  return changes;
}

/** Deletes the versions that the set manages, and no other. */
export function pruneName(record: ServerRecord, { caller, set }: Application): string[] {
  const steps = record.versions
    .filter(({ appliedSet, status }) => appliedSet === set && status !== 'deleted')
    .map(
      (version): Step => ({
        summary: `delete ${version.version}`,
        needs: 'owner',
        take: () => void changeStatus(record, version, { status: 'deleted', statusMessage: PRUNED }, caller),
      }),
    );
  return takeAll(record, steps, caller);
}
