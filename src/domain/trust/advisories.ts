// Known advisories about a name's packages. A package that could not be checked never reads as clean.

import type { Schemas } from '../../generated/api.js';
import { VALIDATOR } from '../access/caller.js';
import type { Outline } from '../catalogue/content.js';
import { type Package, packageUrl } from '../catalogue/packages.js';
import { latestOf, note, type ServerRecord, timeOf } from '../catalogue/record.js';
import { sameJson } from '../digest.js';
import type { Policy } from '../policy.js';
import { placeHold } from './holds.js';
import { outlineUnderReview } from './publishing.js';

type Check = Schemas['AdvisoryCheck'];

/** What the service said of one package, or why it said nothing. `lasting` means that asking again soon is no use. */
export type AdvisoryAnswer = { advisories: Schemas['Advisory'][] } | { failure: string; lasting?: boolean };

const RETRY_SECONDS = 300;
const MOST_IDS = 50;

/** By URL, those of every version that is or may come to be served. */
export function packagesInUse({ versions }: ServerRecord): Map<string, Package> {
  const live = versions.filter(
    ({ trust, status }) => status !== 'deleted' && (trust === 'approved' || trust === 'pending'),
  );
  const packages = live.flatMap((version) => [...version.outline.packages, ...outlineUnderReview(version).packages]);
  return new Map(packages.map((one) => [packageUrl(one), one]));
}

export const checksOf = ({ state }: ServerRecord, outline: Outline): Check[] =>
  [...new Set(outline.packages.map(packageUrl))].map(
    (url) =>
      state.advisoryChecks.find((check) => check.package === url) ?? {
        package: url,
        status: 'not_checked',
        reason: 'It waits for its first check',
        advisories: [],
      },
  );

function checkAfter(record: ServerRecord, url: string, answer: AdvisoryAnswer, last: Check | undefined): Check {
  if ('failure' in answer)
    return {
      advisories: [],
      ...last,
      package: url,
      status: 'not_checked',
      reason: answer.failure,
      lasting: answer.lasting,
    };
  const { advisories } = answer;
  return {
    package: url,
    status: advisories.length > 0 ? 'found' : 'none_known',
    checkedAt: timeOf(record),
    advisories,
  };
}

/** Each malicious-package advisory places its hold once, so that lifting it lasts. */
export function recordAdvisories(
  record: ServerRecord,
  answers: Map<string, AdvisoryAnswer>,
  intervalSeconds: number,
): void {
  const { state } = record;
  const lastChecks = new Map(state.advisoryChecks.map((check) => [check.package, check]));
  let waitSeconds = intervalSeconds;
  state.advisoryChecks = [...packagesInUse(record).keys()].flatMap((url) => {
    const [answer, last] = [answers.get(url), lastChecks.get(url)];
    if (!answer) return last ?? [];
    if ('failure' in answer && !answer.lasting) waitSeconds = Math.min(intervalSeconds, RETRY_SECONDS);
    const check = checkAfter(record, url, answer, last);
    const [before, after] = [last?.advisories ?? [], check.advisories].map((list) => ({
      package: url,
      ids: list.map(({ id }) => id),
    }));
    if (!sameJson(before, after)) note(record, { type: 'advisory', actor: VALIDATOR, before, after });
    const alarm = check.advisories.find(
      ({ id, malicious }) => malicious && !last?.advisories.some((known) => known.id === id && known.malicious),
    );
    if (alarm)
      placeHold(
        record,
        { cause: 'advisory', status: 'suspended', reason: `${alarm.id} reports ${url} as malicious` },
        VALIDATOR,
      );
    return check;
  });
  state.advisoriesDueAt = record.now + Math.round(waitSeconds * 1000);
}

export function deriveAdvisories(record: ServerRecord, { advisoryIntervalSeconds }: Policy): void {
  const [{ state }, latest] = [record, latestOf(record)];
  const checked = new Set(state.advisoryChecks.map((check) => check.package));
  const urls = [...packagesInUse(record).keys()];
  if (urls.length === 0) state.advisoriesDueAt = null;
  else if (state.advisoriesDueAt === null || urls.some((url) => !checked.has(url))) state.advisoriesDueAt = 0;

  const checks = latest && advisoryIntervalSeconds ? checksOf(record, latest.outline) : [];
  const ids = [...new Set(checks.flatMap(({ advisories }) => advisories.map(({ id }) => id)))].slice(0, MOST_IDS);
  const status = checks.some((check) => check.status === 'not_checked')
    ? 'not_checked'
    : ids.length > 0
      ? 'found'
      : 'none_known';
  state.advisories = checks.length > 0 ? { status, ids } : null;
}
