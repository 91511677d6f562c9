// The synopsis that a publisher declares inside a server.json.
import { distance } from 'fastest-levenshtein';
import type { Schemas } from '../../generated/api.js';
import { checkSchema } from '../contract.js';
import type { Issue } from '../errors.js';
import { fault, MAX_ISSUES, suggest, warning } from './issues.js';
import { childPath, isObject, quote } from './json.js';
import { itemsAt, metaBlocksOf, objectAt, type Part, PROVIDED_KEY } from './parts.js';
import { checkUrlPasswords } from './rules.js';

type Declared = Schemas['DeclaredSynopsis'];

export const EXPORT_KEY = 'internal.lookout/export';
export const OFFICIAL_KEY = 'io.modelcontextprotocol.registry/official';
export const SYNOPSIS_KEY = 'internal.lookout/synopsis';
const USUAL_PATH = childPath('_meta', SYNOPSIS_KEY);

function resemblesSynopsisKey(key: string): boolean {
  const typed = key.slice(0, 100).toLowerCase();
  return distance(typed, SYNOPSIS_KEY) <= 4 || /lookout.*synopsis|^internal\.lookout$/.test(typed);
}

/** A synopsis that is not recognised would be served to every reader as part of the document, tools included. */
function checkPlacement(root: Part): Issue[] {
  const blocks = metaBlocksOf(root);
  const strays = [root, ...blocks].flatMap((part) =>
    Object.keys(part.node)
      .filter((key) => resemblesSynopsisKey(key) && (part === root || key !== SYNOPSIS_KEY))
      .map((key) => fault('synopsis-key', childPath(part.path, key), `would be ignored; did you mean ${USUAL_PATH}?`)),
  );
  const [, second] = blocks.filter(({ node }) => SYNOPSIS_KEY in node);
  if (!second) return strays;
  const message = `is in both places; keep either this one or ${USUAL_PATH}`;
  return [...strays, fault('synopsis-twice', childPath(second.path, SYNOPSIS_KEY), message)];
}

function lift(root: Part): { path: string; value: unknown } | undefined {
  const [meta, provided] = metaBlocksOf(root);
  const holder = [meta, provided].find((part) => part && SYNOPSIS_KEY in part.node);
  if (!meta || !holder) return undefined;
  const value = holder.node[SYNOPSIS_KEY];
  delete holder.node[SYNOPSIS_KEY];
  if (holder === provided && Object.keys(provided.node).length === 0) delete meta.node[PROVIDED_KEY];
  if (Object.keys(meta.node).length === 0) delete root.node._meta;
  return { path: childPath(holder.path, SYNOPSIS_KEY), value };
}

/** Gives an error for the first item that is itself a list, such as "EU, UK", which no constraint would ever match. */
function normaliseList({ path, node }: Part, key: string, recase: (text: string) => string): Issue[] {
  const list = node[key];
  if (!Array.isArray(list)) return [];
  node[key] = list.map((item) => (typeof item === 'string' ? recase(item.trim()) : item));
  const index = list.findIndex((item) => typeof item === 'string' && item.includes(','));
  return index < 0
    ? []
    : [fault('joined-list', `${path}.${key}[${index}]`, 'holds a comma; give each value as its own item')];
}

function checkCategories({ path, node }: Part, categories: Schemas['Category'][]): Issue[] {
  const ids = categories.map(({ id }) => id.toLowerCase());
  const listed: unknown[] = Array.isArray(node.capabilityCategories) ? node.capabilityCategories : [];
  const issues: Issue[] = [];
  for (const [index, category] of listed.entries()) {
    if (issues.length === MAX_ISSUES) break;
    if (typeof category !== 'string' || ids.some((id) => category === id || category.startsWith(`${id}.`))) continue;
    const message = `${quote(category)} is not a category; ${suggest(category.split('.', 1).join(), ids)}`;
    issues.push(fault('unknown-category', `${path}.capabilityCategories[${index}]`, message));
  }
  return issues;
}

function checkUnique(items: Part[], field: string): Issue[] {
  const seen = new Set<string>();
  return items.flatMap(({ path, node: { [field]: name } }) => {
    if (typeof name !== 'string') return [];
    if (seen.has(name)) return [fault('duplicate', childPath(path, field), `${quote(name)} is declared twice`)];
    seen.add(name);
    return [];
  });
}

function checkContent(synopsis: Part, categories: Schemas['Category'][]): Issue[] {
  const joined = [
    ...normaliseList(synopsis, 'capabilityCategories', (text) => text.toLowerCase()),
    ...normaliseList(synopsis, 'environments', (text) => text.toLowerCase()),
    ...objectAt(synopsis, 'dataHandling').flatMap((part) =>
      normaliseList(part, 'residency', (text) => text.toUpperCase()),
    ),
  ];
  const ownTrust = fault('declared-trust', `${synopsis.path}.trust`, 'is set by a reviewer and cannot be declared');
  return [
    ...('trust' in synopsis.node ? [ownTrust] : []),
    ...joined,
    ...checkCategories(synopsis, categories),
    ...checkUnique(itemsAt(synopsis, 'capabilities'), 'id'),
    ...checkUnique(itemsAt(synopsis, 'tools'), 'name'),
    ...checkUrlPasswords(synopsis),
  ];
}

function warnOfOmissions(declared: Declared, path: string, hasRemotes: boolean): Issue[] {
  const { capabilities = [], dataHandling: data } = declared;
  const unmatched = (constraint: string): string => `a search with ${constraint} will never match this server`;
  const costs: [string, unknown, string][] = [
    ['summary', declared.summary, 'goals are matched against the short description instead'],
    ['owner.domain', declared.owner?.domain, 'a search by domain will rank this server lower'],
    ['capabilityCategories', declared.capabilityCategories, unmatched('"categories"')],
    ['tags', declared.tags, unmatched('"tags"')],
    ['exampleGoals', declared.exampleGoals, "goals in a user's own words will find this server less often"],
    ['capabilities', capabilities, unmatched('"action" or "maxRisk"')],
    ['tools', hasRemotes || declared.tools, 'with no remote to probe, no tool of this server can be searched'],
    ['authorisation.supportedModes', declared.authorisation?.supportedModes, unmatched('"identityMode"')],
    ['dataHandling.classification', data?.classification, unmatched('"maxClassification"')],
    ['dataHandling.residency', data?.residency, unmatched('"dataResidency"')],
    ['dataHandling.containsPersonalData', data?.containsPersonalData, unmatched('"containsPersonalData"')],
    ['environments', declared.environments, unmatched('"environment"')],
    ...capabilities.map(({ risk }, index): [string, unknown, string] => [
      `capabilities[${index}].risk`,
      risk,
      'the server as a whole then has no risk, and fails "maxRisk"',
    ]),
  ];
  return costs
    .filter(([, value]) => value === undefined || (Array.isArray(value) && value.length === 0))
    .map(([field, , cost]) => warning('omission', `${path}.${field}`, `is not declared: ${cost}`));
}

/** Takes the synopsis out of the document, with any container that this leaves empty, and checks it. */
export function takeSynopsis(root: Part, categories: Schemas['Category'][]): { declared?: Declared; issues: Issue[] } {
  const misplaced = checkPlacement(root);
  const lifted = lift(root);
  if (!lifted) {
    const message = 'is not declared: only the name, description and tools are searched, and no constraint will match';
    return { issues: misplaced.length > 0 ? misplaced : [warning('omission', USUAL_PATH, message)] };
  }
  const { path, value } = lifted;
  const faults = [
    ...misplaced,
    ...(isObject(value) ? checkContent({ path, node: value }, categories) : []),
    ...checkSchema('DeclaredSynopsis', value, path),
  ];
  if (faults.length > 0) return { issues: faults };
  const declared = value as Declared;
  return { declared, issues: warnOfOmissions(declared, path, itemsAt(root, 'remotes').length > 0) };
}
