// The rules of a server.json that a JSON Schema cannot state, or cannot explain.
import type { Issue } from '../errors.js';
import { fault } from './issues.js';
import { childPath, hasAtMostValues, type JsonObject, quote } from './json.js';
import {
  fixedPartsOf,
  githubBlockOf,
  inputsOf,
  itemsAt,
  objectAt,
  type Part,
  packagesOf,
  settingsOf,
} from './parts.js';

const URL_VARIABLE = /\{([^{}]+)\}/g;
const VALUE_VARIABLE = /\$?\{[\w.:-]+\}/g;
const URL_FIELDS = [
  'url',
  'websiteUrl',
  'src',
  'registryBaseUrl',
  'identifier',
  'value',
  'default',
  'documentationUrl',
];

/** Validation needs no token, and the rules would take seconds over a megabyte of empty packages. */
export function checkSize(document: JsonObject): Issue[] {
  return ['packages', 'remotes', 'icons']
    .filter((field) => !hasAtMostValues(document[field], 10_000))
    .map((field) =>
      fault('too-many-values', field, 'holds more than the limit of 10,000 values, nested ones included'),
    );
}

const isRange = (version: string): boolean =>
  /^[\^~<>=]|\s-\s|\|\|/.test(version) || (/^v?[\dx*.]+$/i.test(version) && /(?:^v?|\.)[x*](?:\.|$)/i.test(version));

function versionProblem(version: string): string | undefined {
  if (version.trim() === '') return 'must not be empty';
  if (/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(version)) return 'must not hold control or invisible characters';
  if (version !== version.trim()) return 'must not start or end with a space';
  if (version.toLowerCase() === 'latest') return 'must name one release, not "latest"';
  if (version === '.' || version === '..') return 'must not be "." or "..", which a URL cannot hold';
  return isRange(version) ? `must name one release, not a range such as ${quote(version)}` : undefined;
}

function checkVersion({ path, node }: Part): Issue[] {
  const problem = typeof node.version === 'string' && versionProblem(node.version);
  return problem ? [fault('exact-version', childPath(path, 'version'), problem)] : [];
}

/** A gateway's URL holds each part of the name, where these would step out of the path. */
function checkName({ node: { name } }: Part): Issue[] {
  const isDots = typeof name === 'string' && /^\.\.?\/|\/\.\.?$/.test(name);
  return isDots ? [fault('dot-name', 'name', 'must not have "." or ".." on either side of its slash')] : [];
}

function checkLink({ path, node }: Part, field: string, allowed: RegExp, expected: string): Issue[] {
  const link = node[field];
  if (typeof link !== 'string' || allowed.test(link)) return [];
  return [fault('link-scheme', childPath(path, field), `must be ${expected}`)];
}

/** Clients show these as links and images, where a scheme such as `javascript:` or `command:` would run. */
const checkLinks = (root: Part): Issue[] => [
  ...checkLink(root, 'websiteUrl', /^https?:\/\//i, 'an http:// or https:// URL'),
  ...objectAt(root, 'repository').flatMap((repository) =>
    checkLink(
      repository,
      'url',
      /^(?:git|(?:git\+)?(?:https?|ssh)):\/\//i,
      'an http://, https://, ssh:// or git:// URL',
    ),
  ),
  ...itemsAt(root, 'icons').flatMap((icon) =>
    checkLink(icon, 'src', /^(?:https?:\/\/|data:image\/)/i, 'an http://, https:// or data:image/ URL'),
  ),
];

function checkDescription({ node: { description } }: Part): Issue[] {
  if (typeof description !== 'string') return [];
  if (description.trim() === '') return [fault('blank-description', 'description', 'must not be empty')];
  const { length } = [...description];
  if (length <= 100) return [];
  const message = `has ${length} characters, over the limit of 100; put the longer text in the synopsis's "summary"`;
  return [fault('description-too-long', 'description', message)];
}

function checkEndpoint({ path, node: { url } }: Part, declared: Set<unknown>, where: string): Issue[] {
  if (typeof url !== 'string' || !/^https?:\/\/\S+$/.test(url)) return [];
  const urlPath = childPath(path, 'url');
  const missing = [...url.matchAll(URL_VARIABLE)].find(([, name]) => !declared.has(name));
  if (missing) return [fault('undeclared-variable', urlPath, `uses ${quote(missing[0])}, which ${where}`)];
  const filled = url.replace(/:\{[^{}]+\}/g, ':1').replace(URL_VARIABLE, 'a');
  return URL.canParse(filled) ? [] : [fault('invalid-url', urlPath, 'is not a valid URL; check its host and port')];
}

const variableNames = (part: Part): string[] => objectAt(part, 'variables').flatMap(({ node }) => Object.keys(node));

function checkRemote(remote: Part): Issue[] {
  if (remote.node.type === 'stdio') {
    const message = 'must be streamable-http or sse; a server that runs over stdio belongs under "packages"';
    return [fault('stdio-remote', childPath(remote.path, 'type'), message)];
  }
  return checkEndpoint(remote, new Set(variableNames(remote)), 'is not declared in the "variables" of this remote');
}

function checkPackage(pack: Part): Issue[] {
  const names = settingsOf(pack).flatMap((input) => [input.node.name, input.node.valueHint, ...variableNames(input)]);
  const where = 'no argument or environment variable of this package declares';
  return [
    ...checkVersion(pack),
    ...(pack.node.identifier === '.' || pack.node.identifier === '..'
      ? [fault('package-name', childPath(pack.path, 'identifier'), 'must name a package, not a folder')]
      : []),
    ...objectAt(pack, 'transport').flatMap((transport) => checkEndpoint(transport, new Set(names), where)),
  ];
}

/** "Bearer {token}" is a template. A variable beside something that looks like a key does not make one. */
function isLiteral(text: unknown): boolean {
  if (typeof text !== 'string' || text === '') return false;
  const fixed = text.replace(VALUE_VARIABLE, ' ');
  return fixed === text || fixed.split(/[^A-Za-z0-9]+/).some((word) => word.length >= 20 && /\d/.test(word));
}

export const literalSecretsOf = ({ node }: Part): string[] =>
  node.isSecret === true ? ['value', 'default'].filter((field) => isLiteral(node[field])) : [];

function checkSecrets(input: Part): Issue[] {
  const message = 'is a literal on a secret input, which every reader would see; use a {variable} or a "placeholder"';
  return literalSecretsOf(input).map((field) => fault('literal-secret', childPath(input.path, field), message));
}

export function checkUrlPasswords({ path, node }: Part): Issue[] {
  const hasPassword = (text: unknown): boolean =>
    typeof text === 'string' &&
    [...text.matchAll(/:\/\/\/*[^\s/?#:]*:([^\s/?#]*)@/g)].some(([, password]) => isLiteral(password));
  const message = 'has a password in its URL, which every reader would see; ask for it with a secret input';
  return URL_FIELDS.filter((field) => hasPassword(node[field])).map((field) =>
    fault('password-in-url', childPath(path, field), message),
  );
}

const GITHUB_TEXTS = [
  'name',
  'nameWithOwner',
  'displayName',
  'readme',
  'license',
  'pushedAt',
  'preferredImage',
  'ownerAvatarUrl',
];

/** VS Code uses these fields unchecked. Each pair is a field and what it must be. */
export function mistypedGithubFields({ node }: Part): [string, string][] {
  const isText = (value: unknown): boolean => typeof value === 'string';
  const expectations: [string, string, boolean][] = [
    ...GITHUB_TEXTS.map((field): [string, string, boolean] => [field, 'a string', isText(node[field])]),
    ['stargazerCount', 'a number', typeof node.stargazerCount === 'number'],
    ['topics', 'an array of strings', Array.isArray(node.topics) && node.topics.every(isText)],
  ];
  return expectations.filter(([field, , isMet]) => node[field] != null && !isMet).map(([field, type]) => [field, type]);
}

function checkGithubBlock(github: Part | undefined): Issue[] {
  if (!github) return [];
  const problems = mistypedGithubFields(github).map(([field, type]): [string, string] => [field, `must be ${type}`]);
  if (github.node.name && github.node.nameWithOwner == null)
    problems.push(['nameWithOwner', 'is required with "name"']);
  return problems.map(([field, problem]) =>
    fault('github-block', childPath(github.path, field), `${problem}, or VS Code may fail to list any server`),
  );
}

export const checkServerRules = (root: Part): Issue[] => [
  ...checkName(root),
  ...checkVersion(root),
  ...checkDescription(root),
  ...checkLinks(root),
  ...itemsAt(root, 'remotes').flatMap(checkRemote),
  ...packagesOf(root).flatMap(checkPackage),
  ...inputsOf(root).flatMap(checkSecrets),
  ...fixedPartsOf(root).flatMap(checkUrlPasswords),
  ...checkGithubBlock(githubBlockOf(root)),
];
