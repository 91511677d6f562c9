// Grades how what a remote shows differs from what was approved.
import type { Schemas } from '../../generated/api.js';
import { changesBetween } from '../catalogue/changes.js';
import type { Observation, RemoteRecord } from '../catalogue/record.js';
import { sameJson } from '../digest.js';
import { isObject } from '../document/json.js';
import { approvedDigests, byName, definitionOf, expectedTools, mayWrite, type Tool, toolDigest } from './offers.js';

export type Difference = Schemas['Difference'];
type Grade = Difference['grade'];

/** Each hint's safe value. MCP's default is always the other one. */
const SAFE_HINTS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

const membersOf = (value: unknown): Map<string, unknown> =>
  new Map(isObject(value) || Array.isArray(value) ? Object.entries(value) : []);

/** The paths of the arguments that have become required, nested ones included. */
function newlyRequired(approved: unknown, seen: unknown, path = ''): string[] {
  const earlier = membersOf(approved);
  return [...membersOf(seen)].flatMap(([key, value]) => {
    const before = earlier.get(key);
    if (key === 'required' && Array.isArray(value)) {
      const known = new Set(membersOf(before).values());
      return value.filter((name) => typeof name === 'string' && !known.has(name)).map((name) => `${path}${name}`);
    }
    if (key !== 'properties') return newlyRequired(before, value, `${path}${key}.`);
    // What a new argument requires within itself binds only those who pass it.
    const properties = membersOf(value);
    return [...membersOf(before)].flatMap(([name, schema]) =>
      newlyRequired(schema, properties.get(name), `${path}${name}.`),
    );
  });
}

function toolDifferences(approved: Tool, seen: Tool): Difference[] {
  const path = `tools.${seen.name}`;
  const weakened = Object.entries(SAFE_HINTS)
    .filter(([hint, safe]) => approved.annotations?.[hint] === safe && seen.annotations?.[hint] !== safe)
    .map(([hint]) => hint);
  const required = newlyRequired(approved.inputSchema, seen.inputSchema);
  const major = (field: 'annotations' | 'inputSchema', summary: string): Difference[] => [
    { path: `${path}.${field}`, grade: 'major', summary, before: approved[field], after: seen[field] },
  ];
  const majors = [
    ...(weakened.length > 0 ? major('annotations', `${seen.name} has a weaker ${weakened.join(', ')}`) : []),
    ...(required.length > 0 ? major('inputSchema', `${seen.name} now requires ${required.join(', ')}`) : []),
  ];
  const minors = changesBetween(definitionOf(approved), definitionOf(seen), path)
    .filter((change) => !majors.some((difference) => change.path.startsWith(difference.path)))
    .map((change): Difference => ({ ...change, grade: 'minor', summary: `${seen.name} changed` }));
  return [...majors, ...minors];
}

function toolListDifferences(remote: Baseline, seen: Tool[], declared: Tool[]): Difference[] {
  const approved = new Set(approvedDigests(remote, declared));
  const known = byName([...expectedTools(remote, declared), ...(remote.pin?.tools ?? [])]);
  const changed = seen
    .filter((tool) => !approved.has(toolDigest(tool)))
    .flatMap((tool): Difference[] => {
      const before = known.get(tool.name);
      if (before) return toolDifferences(before, tool);
      const [grade, kind]: [Grade, string] = mayWrite(tool)
        ? ['major', 'that may write']
        : ['minor', 'that only reads'];
      return [{ path: `tools.${tool.name}`, grade, summary: `A new tool ${kind}: ${tool.name}`, after: tool }];
    });
  const present = byName(seen);
  const removed = (remote.pin?.tools ?? [])
    .filter(({ name }) => !present.has(name))
    .map(
      (tool): Difference => ({
        path: `tools.${tool.name}`,
        grade: 'minor',
        summary: `${tool.name} is gone`,
        before: tool,
      }),
    );
  return [...changed, ...removed];
}

type Baseline = Pick<RemoteRecord, 'pin' | 'announced'>;

export function differencesFrom(baseline: Baseline, seen: Observation, declared: Tool[]): Difference[] {
  const pin = baseline.pin ?? {};
  const compare = (field: keyof Observation, grade: Grade, summary: string): Difference[] =>
    sameJson(pin[field], seen[field]) ? [] : [{ path: field, grade, summary, before: pin[field], after: seen[field] }];
  // Either would send an agent's token, or its request for one, somewhere that nobody approved.
  const redirectsTokens =
    seen.authorisation?.issuers.some((issuer) => !pin.authorisation?.issuers.includes(issuer)) ||
    (seen.authorisation?.resource !== undefined && seen.authorisation.resource !== pin.authorisation?.resource);
  return [
    ...compare('instructions', 'major', 'The instructions changed'),
    ...(redirectsTokens
      ? compare('authorisation', 'major', 'It names another issuer or resource')
      : compare('authorisation', 'minor', 'Its authorisation changed')),
    ...toolListDifferences(baseline, seen.tools ?? [], declared),
    ...compare('supportedVersions', 'minor', 'Its protocol versions changed'),
    ...compare('capabilities', 'minor', 'Its protocol features changed'),
  ];
}

/** `findings` are those that no reviewer has accepted. */
export function driftOf(remote: RemoteRecord, declared: Tool[], findings: Schemas['Finding'][]): Difference[] {
  const flagged = findings.map(
    ({ path, rule, excerpt }): Difference => ({
      path,
      grade: 'major',
      summary: `The scan found ${rule}`,
      after: excerpt,
    }),
  );
  return remote.pin && remote.observation
    ? [...flagged, ...differencesFrom(remote, remote.observation, declared)]
    : flagged;
}

export function gradeOf(differences: Difference[]): Schemas['DriftGrade'] {
  if (differences.length === 0) return 'none';
  return differences.some(({ grade }) => grade === 'major') ? 'major' : 'minor';
}
