import type { Schemas } from '../../generated/api.js';
import { checkJsonSafety } from '../contract.js';
import { childPath, isObject, quote } from './json.js';
import {
  argumentsOf,
  endpointsOf,
  fixedPartsOf,
  githubBlockOf,
  inputsOf,
  objectAt,
  type Part,
  packagesOf,
} from './parts.js';
import { checkSize, literalSecretsOf, mistypedGithubFields } from './rules.js';
import { correctSchemaUrl, upgradeForm } from './upgrade.js';

type Repair = Schemas['Repair'];

/** Fields that may be absent but not empty. Older registries wrote "" for a field that was not set. */
const NEVER_EMPTY = ['$schema', 'title', 'websiteUrl', 'registryBaseUrl', 'fileSha256', 'format', 'url', 'version'];
const FORMAT_SYNONYMS = new Map([
  ['integer', 'number'],
  ['int', 'number'],
  ['float', 'number'],
  ['bool', 'boolean'],
  ['path', 'filepath'],
  ['url', 'string'],
  ['uri', 'string'],
]);
const TRANSPORT_SYNONYMS = ['http', 'streamable', 'streamable_http', 'streamablehttp'];
const PLACEHOLDER = /^<[^<>]*>$|^(?:\w+ )?(?:your[-_ ][a-z_ -]*|x{4,}|\*{4,}|changeme)$/i;

function remove({ path, node }: Part, key: string, reason: string): Repair {
  delete node[key];
  return { path: childPath(path, key), message: `removed: ${reason}` };
}

function set({ path, node }: Part, key: string, value: string, reason: string): Repair {
  node[key] = value;
  return { path: childPath(path, key), message: `set to ${quote(value)}: ${reason}` };
}

function* dropUnsetFields(part: Part): Generator<Repair> {
  for (const [key, value] of Object.entries(part.node)) {
    if (value === null) yield remove(part, key, 'it was null');
    else if (value === '' && NEVER_EMPTY.includes(key)) yield remove(part, key, 'it was empty');
  }
}

function* repairRepository(root: Part, repository: Part): Generator<Repair> {
  const { url, source } = repository.node;
  if (url === undefined) yield remove(root, 'repository', 'it had no URL');
  const host = typeof url === 'string' && /^https:\/\/(github|gitlab)\.com\//.exec(url)?.[1];
  if (host && source === undefined) yield set(repository, 'source', host, 'it was missing, and the URL tells it');
}

function* repairEndpoint(endpoint: Part): Generator<Repair> {
  const { type } = endpoint.node;
  if (typeof type === 'string' && TRANSPORT_SYNONYMS.includes(type.toLowerCase())) {
    yield set(endpoint, 'type', 'streamable-http', `${quote(type)} is another name for it`);
  }
}

function* repairInput(input: Part): Generator<Repair> {
  const { node } = input;
  const format = typeof node.format === 'string' && FORMAT_SYNONYMS.get(node.format);
  if (format) yield set(input, 'format', format, `${quote(String(node.format))} is not one of the formats`);
  for (const field of ['value', 'default']) {
    const value = node[field];
    if (typeof value === 'number' || typeof value === 'boolean') {
      node[field] = String(value);
      yield { path: childPath(input.path, field), message: `changed from a ${typeof value} to a string` };
    }
  }
  for (const field of literalSecretsOf(input)) {
    const literal = String(node[field]);
    if (PLACEHOLDER.test(literal) && node.placeholder === undefined) {
      yield set(input, 'placeholder', literal, `the ${field} was only an example`);
    }
    yield remove(input, field, 'a secret input cannot hold a literal; the user supplies it');
  }
}

function* repairArgument(argument: Part): Generator<Repair> {
  const { node } = argument;
  const name = typeof node.name === 'string' ? node.name : '';
  // Only a positional argument has a valueHint, but publishers put one on flags too.
  if (!node.type && (name.startsWith('-') || (name && !node.valueHint))) {
    yield set(argument, 'type', 'named', 'it had no type, and has a name');
  } else if (!node.type && (node.value || node.valueHint)) {
    yield set(argument, 'type', 'positional', 'it had no type, and is not a flag');
  }
  if (node.type === 'positional' && name && node.value === undefined && node.valueHint === undefined) {
    yield set(argument, 'valueHint', name, 'a positional argument needs one, and this is its name');
  }
}

function* repairPackage(pack: Part): Generator<Repair> {
  if (pack.node.version === 'latest') yield remove(pack, 'version', '"latest" is not allowed, and means no version');
  for (const argument of argumentsOf(pack)) yield* repairArgument(argument);
}

function* repairGithubBlock(github: Part): Generator<Repair> {
  for (const [field, type] of mistypedGithubFields(github)) yield remove(github, field, `VS Code needs ${type} here`);
  const { name, nameWithOwner, name_with_owner: olderSpelling } = github.node;
  if (!name || nameWithOwner != null) return;
  yield typeof olderSpelling === 'string'
    ? set(github, 'nameWithOwner', olderSpelling, 'VS Code needs it, and name_with_owner tells it')
    : remove(github, 'name', 'without nameWithOwner it stops VS Code from listing any server');
}

function* repairAll(root: Part): Generator<Repair> {
  // Nulls go first so that none stands in the way of a rename, and again for the parts that a rename brings to light.
  for (const part of fixedPartsOf(root)) yield* dropUnsetFields(part);
  yield* upgradeForm(root);
  for (const part of fixedPartsOf(root)) yield* dropUnsetFields(part);
  for (const repository of objectAt(root, 'repository')) yield* repairRepository(root, repository);
  for (const endpoint of endpointsOf(root)) yield* repairEndpoint(endpoint);
  for (const input of inputsOf(root)) yield* repairInput(input);
  for (const pack of packagesOf(root)) yield* repairPackage(pack);
  const github = githubBlockOf(root);
  if (github) yield* repairGithubBlock(github);
  yield* correctSchemaUrl(root);
}

/**
 * Mends what another registry let through, where the meaning is plain, and reports every change. What it cannot
 * mend is left for checkDocument to refuse. The input is not changed.
 */
export function repairDocument(input: unknown): { document: unknown; repairs: Repair[] } {
  if (!isObject(input) || checkJsonSafety(input).length > 0 || checkSize(input).length > 0)
    return { document: input, repairs: [] };
  const document = structuredClone(input);
  return { document, repairs: [...repairAll({ path: '', node: document })] };
}
