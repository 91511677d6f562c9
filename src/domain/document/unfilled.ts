// Versions that a build was meant to fill in.
import type { Issue } from '../errors.js';
import { fault } from './issues.js';
import { childPath, quote } from './json.js';
import { type Part, packagesOf } from './parts.js';

/** As shells, CI systems, template engines and build tools write a variable. */
const VARIABLE =
  /\$[{(\w]|\{\{|\{[\w .:-]{1,64}\}|%[a-z_]{3}[\w.]{0,64}%|<[\w .-]{1,64}>|\[[a-z_ ]{1,64}\]|@[\w.]{1,64}@|__[a-z]\w{0,64}__/i;
/** A variable's bare name, or what a script prints for one that is not set. */
const STAND_IN =
  /(?:^v?|[-.+])(?:undefined|null|nan)(?:$|[-.+])|^v?(?:none|nil|todo|tbd|x\.y\.z|(?:[a-z]+_){0,3}version)$|(?:^|[-_])(?:placeholder|replace_?me)$/i;

function checkField({ path, node }: Part, field: string, isUnfilled: (text: string) => boolean): Issue[] {
  const text = node[field];
  if (typeof text !== 'string' || !isUnfilled(text)) return [];
  const message = `${quote(text)} holds a placeholder that was never filled in; check the step that sets the version`;
  return [fault('unfilled-version', childPath(path, field), message)];
}

export const checkUnfilled = (root: Part): Issue[] => [
  ...[root, ...packagesOf(root)].flatMap((part) =>
    checkField(part, 'version', (version) => VARIABLE.test(version) || STAND_IN.test(version)),
  ),
  // An image has its version in its tag, and a bundle in its URL's path.
  ...packagesOf(root).flatMap((pack) =>
    checkField(pack, 'identifier', (identifier) => VARIABLE.test(identifier.replace(/^\w+:\/\/[^/]*|\?.*/gs, ''))),
  ),
];
