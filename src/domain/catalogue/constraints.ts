// A synopsis becomes labels and a request becomes conditions on them. Every engine, and the last check on current
// data, filters by these two, so that they cannot disagree. What was not declared has no label, and so fails.
import type { Schemas } from '../../generated/api.js';
import type { Synopsis } from '../access/disclosure.js';
import { RISKS } from './content.js';

const CLASSIFICATIONS: Schemas['Classification'][] = ['public', 'internal', 'confidential', 'restricted'];

export type Labels = Record<LabelKind, string[]>;
export type LabelKind =
  | 'action'
  | 'environment'
  | 'residency'
  | 'mode'
  | 'risk'
  | 'classification'
  | 'personalData'
  | 'category'
  | 'tag'
  | 'health';

export interface Condition {
  /** The field of the request that it comes from. */
  field: string;
  kind: LabelKind;
  accepts: (label: string) => boolean;
}

const given = (value: string | boolean | undefined): string[] => (value === undefined ? [] : [String(value)]);

export function labelsOf({ trust, dataHandling = {}, ...synopsis }: Synopsis): Labels {
  const { residency = [] } = dataHandling;
  return {
    action: (synopsis.capabilities ?? []).map(({ id, risk }) => JSON.stringify([id.toLowerCase(), risk])),
    environment: (synopsis.environments ?? []).filter((name) => name !== 'production' || trust?.productionApproved),
    // One label for the whole set, because every region in it has to be allowed.
    residency: residency.length > 0 ? [JSON.stringify(residency.toSorted())] : [],
    mode: synopsis.authorisation?.supportedModes ?? [],
    risk: given(synopsis.risk),
    classification: given(dataHandling.classification),
    personalData: given(dataHandling.containsPersonalData),
    category: synopsis.capabilityCategories ?? [],
    tag: (synopsis.tags ?? []).map((tag) => tag.toLowerCase()),
    health: given(synopsis.health?.status),
  };
}

const atMost = (scale: string[], ceiling: string, value: string): boolean =>
  scale.slice(0, scale.indexOf(ceiling) + 1).includes(value);

export function conditionsOf({ capability, constraints = {} }: Schemas['SearchRequest']): Condition[] {
  const { environment, dataResidency, identityMode, maxRisk, maxClassification, containsPersonalData } = constraints;
  const conditions: Condition[] = [];
  const add = (field: string, kind: LabelKind, accepts: Condition['accepts']): void => {
    conditions.push({ field, kind, accepts });
  };

  const action = capability?.action?.toLowerCase();
  if (action !== undefined) {
    add(maxRisk ? 'action and maxRisk' : 'action', 'action', (label) => {
      const [id, risk]: [string, string] = JSON.parse(label);
      return (id === action || id.endsWith(`.${action}`)) && (!maxRisk || atMost(RISKS, maxRisk, risk));
    });
  } else if (maxRisk) add('maxRisk', 'risk', (risk) => atMost(RISKS, maxRisk, risk));

  if (environment !== undefined) add('environment', 'environment', (name) => name === environment.toLowerCase());
  if (dataResidency !== undefined) {
    const allowed = [dataResidency].flat().map((region) => region.toUpperCase());
    add('dataResidency', 'residency', (label) => JSON.parse(label).every((region: string) => allowed.includes(region)));
  }
  if (identityMode) add('identityMode', 'mode', (mode) => mode === identityMode);
  if (maxClassification) {
    add('maxClassification', 'classification', (level) => atMost(CLASSIFICATIONS, maxClassification, level));
  }
  if (containsPersonalData !== undefined) {
    add('containsPersonalData', 'personalData', (label) => label === String(containsPersonalData));
  }
  const categories = constraints.categories?.map((category) => `${category.toLowerCase()}.`) ?? [];
  if (categories.length > 0) {
    add('categories', 'category', (label) => categories.some((category) => `${label}.`.startsWith(category)));
  }
  for (const tag of constraints.tags ?? []) add('tags', 'tag', (label) => label === tag.toLowerCase());
  const health: string[] = constraints.health ?? [];
  if (health.length > 0) add('health', 'health', (status) => health.includes(status));
  return conditions;
}

export const meets = (labels: Labels, { kind, accepts }: Condition): boolean => labels[kind].some(accepts);
