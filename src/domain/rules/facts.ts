// What a condition can read.
import type { Schemas } from '../../generated/api.js';
import { isReadOnly, type Offer } from '../../offers/forms.js';
import type { Caller } from '../access/caller.js';
import type { Entry } from '../access/disclosure.js';
import { isObject, type JsonObject } from '../document/json.js';

export type Seen = Schemas['Seen'];

export interface ToolFacts {
  name: string;
  readOnly: boolean;
  destructive: boolean;
  openWorld: boolean;
}

export interface Facts {
  /** Undefined where they are no longer known. A condition that reads them then fails. */
  args: JsonObject | undefined;
  tool: ToolFacts;
  caller: Schemas['RuleCaller'];
  server: Schemas['RuleServer'];
  found: Schemas['FoundKind'][];
  uninspected: string[];
  seen: Seen;
}

/** What one result adds to `seen`. */
export type SeenMark = Pick<Schemas['RuleServer'], 'name' | 'classification' | 'containsPersonalData'> & {
  untrusted: boolean;
};

/** Stands for the tool where a prompt or a resource is used. */
export const NO_TOOL: ToolFacts = { name: '', readOnly: true, destructive: false, openWorld: false };

export function toolFactsOf(tool: Offer): ToolFacts {
  const { destructiveHint, openWorldHint } = isObject(tool.annotations) ? tool.annotations : ({} as JsonObject);
  const readOnly = isReadOnly(tool);
  return {
    name: tool.name,
    readOnly,
    destructive: !readOnly && destructiveHint !== false,
    openWorld: openWorldHint !== false,
  };
}

export function callerFactsOf({
  id,
  email = '',
  groups,
  tenant = '',
}: Pick<Caller, 'id' | 'email' | 'groups' | 'tenant'>): Schemas['RuleCaller'] {
  return { id, email, groups, tenant };
}

const serverFacts = new WeakMap<Entry, Schemas['RuleServer']>();

export function serverFactsOf(entry: Entry): Schemas['RuleServer'] {
  const known = serverFacts.get(entry);
  if (known) return known;
  const { name, productionApproved, ownSynopsis } = entry;
  const { risk, dataHandling = {} }: Schemas['Synopsis'] = JSON.parse(ownSynopsis);
  const { classification = '', residency = [], containsPersonalData = false } = dataHandling;
  const facts = { name, risk: risk ?? '', productionApproved, classification, residency, containsPersonalData };
  serverFacts.set(entry, facts);
  return facts;
}

export const markOf = (
  { name, classification, containsPersonalData }: Schemas['RuleServer'],
  untrusted: boolean,
): SeenMark => ({ name, classification, containsPersonalData, untrusted });

export const seenIn = (marks: SeenMark[]): Seen => ({
  servers: [...new Set(marks.map(({ name }) => name))].sort(),
  classifications: [...new Set(marks.flatMap(({ classification }) => classification || []))].sort(),
  personalData: marks.some(({ containsPersonalData }) => containsPersonalData),
  untrusted: marks.some(({ untrusted }) => untrusted),
});

export const NOTHING_SEEN = seenIn([]);
