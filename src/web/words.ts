// How the API's values read on a page.
import type { Schemas } from '../client/index.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export const RISKS: Schemas['Risk'][] = ['low', 'medium', 'high'];
export const CLASSIFICATIONS: Schemas['Classification'][] = ['public', 'internal', 'confidential', 'restricted'];

export const MODES: Record<Schemas['IdentityMode'], string> = {
  none: 'No login',
  api_key: 'API key',
  delegated_user: 'As the user',
  workload: 'As a workload',
};

export const HEALTH: Record<Schemas['HealthStatus'], [label: string, tone: Tone]> = {
  ok: ['Healthy', 'good'],
  auth_required: ['Up, needs login', 'good'],
  unreachable: ['Unreachable', 'bad'],
  not_mcp: ['Not an MCP server', 'bad'],
  unknown: ['Not checked yet', 'plain'],
  not_probed: ['Not probed', 'plain'],
};

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).replaceAll('_', ' ');

export const counted = (amount: number, noun: string): string =>
  `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;

export const categoryLabel = (categories: Schemas['Category'][], id: string): string =>
  categories.find((category) => category.id === id.split('.')[0])?.label ?? id;

const UNITS = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 };
const relative = new Intl.RelativeTimeFormat('en');

export function fromNow(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, size] = Object.entries(UNITS).find(([, size]) => Math.abs(seconds) >= size) ?? [];
  return size ? relative.format(Math.trunc(seconds / size), unit as keyof typeof UNITS) : 'just now';
}

/** A browser's date field takes years of six digits unless it is given a limit. */
export const LAST_DAY = '9999-12-30';

/** A time on a day in the person's own zone. What is no day is passed on, for the registry to refuse. */
const instantOn = (day: string | undefined, time: string): string | undefined =>
  day ? (new Date(`${day}T${time}`).toJSON() ?? day) : undefined;

export const startOfDay = (day?: string): string | undefined => instantOn(day, '00:00');

export const endOfDay = (day?: string): string | undefined => instantOn(day, '23:59:59.999');

const anyOf = (items: string[]): string => new Intl.ListFormat('en', { type: 'disjunction' }).format(items);

export function whoSees({ visibility, groups = [], tenants = [], detailsRestricted }: Schemas['Access']): string {
  const members = `members of ${anyOf(groups)}`;
  if (visibility === 'restricted' && groups.length === 0) return 'only its owners and reviewers';
  const who = {
    public: 'everyone, signed in or not',
    organisation: 'everyone who is signed in',
    restricted: `only ${members}`,
  };
  const details =
    groups.length > 0 ? `; its details only by ${members}` : '; its details only by its owners and reviewers';
  const inTenants = tenants.length > 0 ? `, in the tenant ${anyOf(tenants)} only` : '';
  return `${who[visibility]}${inTenants}${detailsRestricted && visibility !== 'restricted' ? details : ''}`;
}

/** Why a version is not served although it is approved. */
export function hindranceOf({ status, hold, block }: Schemas['Review']): string | undefined {
  if (status === 'deleted') return 'it is deleted';
  return hold ? `its name is ${hold.status}` : block && 'its package is blocked';
}

/** Items are on lines, or between commas. One that holds a comma is in quotes, or has an = as a directory's name does. */
export const listFrom = (text: string): string[] =>
  text
    .split('\n')
    .flatMap((line) => (line.includes('=') && !line.includes('"') ? line : (line.match(/\s*"[^"]*"|[^,]+/g) ?? [])))
    .map((item) => item.trim().replace(/^"(.*)"$/, '$1'))
    .filter(Boolean);

export const textOfList = (items: string[], separator = ', '): string =>
  items
    .map((item) => {
      const needsQuotes = item.includes('=') ? separator !== '\n' : item.includes(',');
      return needsQuotes ? `"${item}"` : item;
    })
    .join(separator);

export const blockedPackage = ({ identifier, versions }: { identifier: string; versions?: string }): string =>
  versions ? `${identifier} ${versions}` : identifier;

export const whyBlocked = (block: Schemas['PackageBlock']): string =>
  `Blocked with the package ${blockedPackage(block)}. ${block.reason ?? ''}`.trim();

export const knownAdvisories = (ids: string[]): string => `Known advisories of its packages: ${ids.join(', ')}.`;
