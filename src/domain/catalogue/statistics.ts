// Figures that an upstream keeps in `_meta`, such as the stars in a `github` block. They change with no release.
import { sameJson } from '../digest.js';
import type { Submission } from '../document/check.js';

const COUNT = /(?:count|stars|stargazers|forks|watchers|subscribers|issues|downloads|installs|pulls)$/i;
const MOMENT = /^(?:last_?)?(?:pushed|updated|modified|synced|fetched|commit(?:ted)?)(?:_?at)?$/i;
const TIME = /^\d{4}-\d\d-\d\d[\d:.TZ +-]{0,30}$/;

/** By its value too, so that no words pass a reviewer under the name of a figure. */
const isStatistic = (key: string, value: unknown): boolean =>
  typeof value === 'number' || value === null
    ? COUNT.test(key) || MOMENT.test(key)
    : typeof value === 'string' && MOMENT.test(key) && TIME.test(value);

function withoutStatistics({ server, declared }: Submission): Submission {
  const meta = JSON.stringify(server._meta ?? {}, (key, value) => (isStatistic(key, value) ? undefined : value));
  return { server: { ...server, _meta: JSON.parse(meta) }, declared };
}

export const sameButForStatistics = (a: Submission, b: Submission): boolean =>
  sameJson(withoutStatistics(a), withoutStatistics(b));
