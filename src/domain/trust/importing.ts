// Rule 5 for an import: an export's decisions were made on another view of the name, so they may only narrow it.
import type { Schemas } from '../../generated/api.js';
import { NOUNS } from '../../offers/forms.js';
import { type Access, isWithin } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { type CausedHold, note, type ServerRecord, type VersionRecord } from '../catalogue/record.js';
import { fault, warning } from '../document/issues.js';
import { quote } from '../document/json.js';
import type { Issue } from '../errors.js';
import { changeAccess, decideTrust } from './decisions.js';
import { placeHold } from './holds.js';
import { setRule } from './offer-decisions.js';
import { ruleOn } from './offers.js';
import { newDecision } from './preconditions.js';

type Exported = Schemas['ExportedState'];

const NOT_APPLIED = 'not-applied';
const STRICTNESS = { approved: 0, pending: 1, rejected: 2, revoked: 3 };

/** A warning that an exported decision was skipped, because the registry is already at least as strict. */
const kept = (path: string, message: string): Issue[] => [warning(NOT_APPLIED, path, `was not applied: ${message}`)];

const holdsIn = ({ hold, holds }: Exported): CausedHold[] => holds ?? (hold ? [{ cause: 'person', ...hold }] : []);

function narrowHolds(record: ServerRecord, exported: Exported, caller: Caller): Issue[] {
  for (const hold of holdsIn(exported)) {
    // An older export does not say what caused its hold.
    const isPlaced = record.state.holds.some(({ status, reason }) => status === hold.status && reason === hold.reason);
    if (!isPlaced) placeHold(record, hold, caller);
  }
  return record.state.hold && holdsIn(exported).length === 0
    ? kept('hold', 'the name is on hold here, and stays so')
    : [];
}

function narrowAccess(record: ServerRecord, access: Access, caller: Caller): Issue[] {
  const [narrows, widens] = [isWithin(access, record.state.access), isWithin(record.state.access, access)];
  if (narrows && !widens) changeAccess(record, access, caller);
  if (narrows) return [];
  if (widens) return kept('access', 'it is wider than the access that the name has here');
  return [
    fault(
      NOT_APPLIED,
      'access',
      'was not applied: it admits callers that the present access does not, and the reverse. Choose with `lookout access`',
    ),
  ];
}

function narrowOffers(record: ServerRecord, { offers = [] }: Exported, caller: Caller): Issue[] {
  return offers.flatMap((wanted, index) => {
    const present = ruleOn(record.state.offerRules, wanted);
    const common =
      wanted.groups && present?.groups ? wanted.groups.filter((group) => present.groups?.includes(group)) : undefined;
    const groups = common ?? wanted.groups ?? present?.groups;
    const blocked = [wanted.status, present?.status].includes('blocked') || groups?.length === 0;
    const status = blocked ? 'blocked' : 'approved';
    const isSame = (other: typeof wanted | undefined): boolean =>
      status === other?.status && (blocked || groups?.length === other.groups?.length);
    if (!isSame(present))
      setRule(record, { ...wanted, status, groups: groups?.length ? groups : present?.groups }, caller);
    return isSame(wanted)
      ? []
      : kept(`offers[${index}]`, `the ${NOUNS[wanted.kind]} ${quote(wanted.name)} stays more limited here`);
  });
}

/** Each of these two returns an issue for every decision that it did not apply. */
export const narrowName = (record: ServerRecord, exported: Exported, caller: Caller): Issue[] => [
  ...narrowAccess(record, exported.access, caller),
  ...narrowHolds(record, exported, caller),
  ...narrowOffers(record, exported, caller),
];

export function narrowVersion(
  record: ServerRecord,
  version: VersionRecord,
  exported: Exported,
  caller: Caller,
): Issue[] {
  const { trust, reason, productionApproved } = exported;
  const issues: Issue[] = [];
  // `pending` is no decision: it only says that the export is older than the review.
  if (trust !== 'pending' && STRICTNESS[trust] > STRICTNESS[version.trust]) {
    // The export rejects the stored text, and not an edit of it.
    version.revision = null;
    decideTrust(record, version, { status: trust, reason }, caller);
  } else if (trust !== version.trust)
    issues.push(...kept('trust', `the version is ${version.trust} here, and stays so`));

  if (version.trust !== 'approved' || trust !== 'approved') return issues;
  if (productionApproved && !version.approvedForProduction) {
    issues.push(...kept('productionApproved', 'only a review approves a stored version for production'));
  } else if (productionApproved === false && version.approvedForProduction) {
    version.approvedForProduction = false;
    noteWithdrawal(record, version, caller);
  }
  return issues;
}

function noteWithdrawal(record: ServerRecord, version: VersionRecord, caller: Caller): void {
  version.decision = newDecision(record, caller, 'withdrew production approval from');
  const [before, after] = [true, false].map((productionApproved) => ({ trust: 'approved', productionApproved }));
  note(record, { type: 'approved', actor: caller, version: version.version, before, after });
}
