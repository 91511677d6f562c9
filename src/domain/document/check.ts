import type { Schemas } from '../../generated/api.js';
import { checkJsonSafety, checkSchema } from '../contract.js';
import type { Issue } from '../errors.js';
import { takeSynopsis } from './declared.js';
import { fault, MAX_ISSUES, warning } from './issues.js';
import { isObject } from './json.js';
import { checkServerRules, checkSize } from './rules.js';
import { checkUnfilled } from './unfilled.js';
import { correctSchemaUrl, upgradeForm } from './upgrade.js';

export { SYNOPSIS_KEY } from './declared.js';

export interface Submission {
  /** The document as it is stored and served: in the current form, less the synopsis. */
  server: Schemas['ServerJson'];
  declared: Schemas['DeclaredSynopsis'] | undefined;
}

/** A rule and the schema may object to the same place. The rule comes first, and says more. */
function firstAtEachPath(issues: Issue[]): Issue[] {
  const byPath = new Map<string, Issue>();
  for (const issue of issues) if (byPath.size < MAX_ISSUES && !byPath.has(issue.path)) byPath.set(issue.path, issue);
  return [...byPath.values()];
}

/** Errors come before warnings, and there is a submission only when there is no error. The input is not changed. */
export function checkDocument(
  input: unknown,
  categories: Schemas['Category'][],
  /** Another registry has published it under its version, which is too late to mend. */
  { isCopy = false } = {},
): { issues: Issue[]; submission?: Submission } {
  const unsafe = checkJsonSafety(input);
  if (unsafe.length > 0) return { issues: unsafe };
  if (!isObject(input)) return { issues: [fault('schema-type', '', 'a server.json must be a JSON object', 'schema')] };
  const oversized = checkSize(input);
  if (oversized.length > 0) return { issues: oversized };

  const root = { path: '', node: structuredClone(input) };
  const upgrades = [...upgradeForm(root), ...correctSchemaUrl(root)];
  const { declared, issues: synopsisIssues } = takeSynopsis(root, categories);
  const errors = firstAtEachPath([
    ...(isCopy ? [] : checkUnfilled(root)),
    ...checkServerRules(root),
    ...checkSchema('ServerJson', root.node),
    ...synopsisIssues.filter(({ severity }) => severity === 'error'),
  ]);
  const issues = [
    ...errors,
    ...upgrades.slice(0, MAX_ISSUES).map(({ path, message }) => warning('upgraded', path, message)),
    ...synopsisIssues.filter(({ severity }) => severity === 'warning').slice(0, MAX_ISSUES),
  ];
  if (errors.length > 0) return { issues };
  return { issues, submission: { server: root.node as Schemas['ServerJson'], declared } };
}
