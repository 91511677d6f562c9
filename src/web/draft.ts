// The server.json that is being written. The text is the truth, so that the form keeps the person's own layout.
import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { Schemas } from '../client/index.js';

const SYNOPSIS = 'internal.lookout/synopsis';
const PROVIDED = 'io.modelcontextprotocol.registry/publisher-provided';

export interface Fault {
  message: string;
  severity: 'error' | 'warning';
  offset: number;
  length: number;
  /** The field of the synopsis that it is about. */
  field?: string;
}

export interface Draft {
  server: Schemas['ServerJson'];
  synopsis: Record<string, unknown>;
  synopsisPath: JSONPath;
}

export const recordOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};

/** What keeps a text from being one JSON object. */
export function faultIn(text: string): Fault | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    return { ...first, message: `This is not JSON: ${cause}`, severity: 'error' };
  }
  if (tree?.type !== 'object')
    return { message: 'This must be one object, in braces', severity: 'error', offset: 0, length: 1 };
}

export function readDraft(text: string): Draft | Fault {
  const fault = faultIn(text);
  if (fault) return fault;
  const server = JSON.parse(text);
  const provided = recordOf(server._meta?.[PROVIDED])[SYNOPSIS];
  return {
    server,
    synopsis: recordOf(provided ?? server._meta?.[SYNOPSIS]),
    synopsisPath: provided ? ['_meta', PROVIDED, SYNOPSIS] : ['_meta', SYNOPSIS],
  };
}

/** Sets one field of the synopsis. An empty value takes the field out. */
export function withField(text: string, { synopsisPath, synopsis }: Draft, field: string, value: unknown): string {
  const isEmpty = [undefined, '""', '[]', '{}'].includes(JSON.stringify(value));
  if (isEmpty && !(field in synopsis)) return text;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  let edited = text;
  // On the way to the field, a null stands for nothing. Any other value that is no object is the person's to remove.
  for (const [index, key] of synopsisPath.entries()) {
    const path = synopsisPath.slice(0, index + 1);
    const { type = 'object' } = findNodeAtLocation(parseTree(edited) as Node, path) ?? {};
    if (type === 'null') edited = applyEdits(edited, modify(edited, path, {}, { formattingOptions }));
    else if (type !== 'object')
      throw new Error(`In the text, "${key}" must be an object before this form can fill it.`);
  }
  return applyEdits(
    edited,
    modify(edited, [...synopsisPath, field], isEmpty ? undefined : value, { formattingOptions }),
  );
}

const stepsOf = (path: string): JSONPath =>
  [...path.matchAll(/\[(\d+|"(?:[^"\\]|\\.)*")\]|([^.[\]]+)/g)].map(
    ([, index, name]) => name ?? JSON.parse(index ?? ''),
  );

/** Places each issue at its value in the text, or at the nearest thing that holds it. */
export function faultsOf(text: string, issues: Schemas['Issue'][]): Fault[] {
  const tree = parseTree(text);
  return issues.map(({ path, message, severity }) => {
    const steps = stepsOf(path);
    const nodes = steps.map((_, cut) => tree && findNodeAtLocation(tree, steps.slice(0, steps.length - cut)));
    const { offset = 0, length = 1 } = nodes.find(Boolean) ?? {};
    const inSynopsis = steps.includes(SYNOPSIS) ? steps.slice(steps.indexOf(SYNOPSIS) + 1) : [];
    const place =
      inSynopsis.length > 0 ? path.slice(path.indexOf(SYNOPSIS) + SYNOPSIS.length).replace(/^"\]\.?|^\./, '') : path;
    return {
      message: place ? `${place}: ${message}` : message,
      severity,
      offset,
      length,
      field: inSynopsis[0]?.toString(),
    };
  });
}

/** A stored version as its publisher would have written it, with the synopsis in it. */
export function textOfVersion(
  { server, synopsis }: Pick<Schemas['Review'], 'server' | 'synopsis'>,
  version: string,
): string {
  const isProvided = SYNOPSIS in recordOf(server._meta?.[PROVIDED]);
  const _meta = synopsis && !isProvided ? { ...server._meta, [SYNOPSIS]: synopsis } : server._meta;
  return JSON.stringify({ ...server, version, _meta }, null, 2);
}

const inKeyOrder = (key: string, value: unknown): unknown => {
  if (key === '$schema') return undefined;
  return value === recordOf(value)
    ? Object.fromEntries(Object.entries(value as object).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
};

/** Whether a stored version has the text that is being sent. */
export const hasText = (review: Schemas['Review'], server: Schemas['ServerJson']): boolean =>
  JSON.stringify(JSON.parse(textOfVersion(review, review.version)), inKeyOrder) === JSON.stringify(server, inKeyOrder);

export const isEditable = ({ trust, status, upstream }: Schemas['Review']): boolean =>
  trust !== 'revoked' && status !== 'deleted' && !upstream;

/** A rejected edit is the text that its publisher wants to mend. */
export const textToEdit = (review: Schemas['Review']): string =>
  textOfVersion(review.rejectedEdit ?? review, review.version);

/** Raises the last number in a version until it is none of those that are taken. */
export function nextVersion(version: string, taken: string[]): string {
  const next = version.replace(/\d+(?=\D*$)/, (last) => `${BigInt(last) + 1n}`);
  return next !== version && taken.includes(next) ? nextVersion(next, taken) : next;
}
