// Turns the API's answer into a tool's result.
import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { requireModestShape } from '../../connector/lists.js';
import { type Fields, hasFields, type Result } from '../../connector/messages.js';
import { redact } from '../../gateway/redact.js';
import { essenceOf, isJsonType, isTextType } from './inputs.js';
import type { Credentials } from './request.js';
import { percentEncode } from './styles.js';

interface Received {
  bytes: Buffer;
  isCut: boolean;
}

/** The types that models take as a picture. */
const IMAGES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const BINARY_TYPES = /^(?:image|audio|video|font)\/|\/pdf$/;
/** As in `redact`: a shorter text could be there by chance. */
const SHORTEST_SECRET = 8;

const textPart = (text: string): Fields => ({ type: 'text', text });

export const failure = (text: string): Result => ({ content: [textPart(text)], isError: true });

function secretsInHeader(name: string, value: string): string[] {
  if (name.toLowerCase() === 'cookie') return value.split(';').map((cookie) => cookie.replace(/^[^=]*=/, ''));
  const [, scheme = '', token = value] = /^(\S+) +(\S+)$/.exec(value) ?? [];
  if (scheme.toLowerCase() !== 'basic') return [token];
  const login = Buffer.from(token, 'base64').toString();
  const [user = '', ...rest] = login.split(':');
  // Many APIs take a key as the user, with no password.
  return [token, login, rest.join(':') || user];
}

/** Each credential, in the forms in which an API is likely to repeat it. The longest first, as one may hold another. */
export function secretsOf({ headers, query = {} }: Credentials): Set<string> {
  const plain = [...Object.entries(headers).flatMap((header) => secretsInHeader(...header)), ...Object.values(query)];
  const forms = plain
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      return [secret, percentEncode(secret), encodeURIComponent(secret), inJson, inJson.replaceAll('/', '\\/')];
    });
  return new Set(forms.sort((a, b) => b.length - a.length));
}

async function readAtMost({ body }: Response, most: number): Promise<Received> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > most) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, most)), isCut: length > most };
}

/** Decodes as a stream, so that a character that was cut in two is left out. */
function decode({ bytes, isCut }: Received, mediaType: string): string {
  const charset = /;\s*charset="?([\w-]+)/i.exec(mediaType)?.[1];
  try {
    return new TextDecoder(charset).decode(bytes, { stream: isCut });
  } catch {
    return new TextDecoder().decode(bytes, { stream: isCut });
  }
}

/** A cut may fall inside a credential, whose start would then not be recognised. */
function withoutStartOfSecret(text: string, secrets: Set<string>): string {
  let longest = 0;
  for (const secret of secrets)
    for (let length = secret.length - 1; length > longest; length--)
      if (text.endsWith(secret.slice(0, length))) longest = length;
  return text.slice(0, text.length - longest);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Not where parsing rounds a long number, or the value is too large to be worth sending twice. */
function isFitAsStructure(value: unknown, text: string): boolean {
  try {
    requireModestShape(value);
    return hasFields(value) && !/[:,[]\s*-?\d{16}/.test(text);
  } catch {
    return false;
  }
}

function textResult(received: Received, mediaType: string, secrets: Set<string>): { content: Fields[] } & Result {
  const text = redact(decode(received, mediaType), secrets);
  if (received.isCut) {
    const note = `[The answer was cut here, after ${received.bytes.length} bytes. Ask for less, with a filter or a page.]`;
    return { content: [textPart(withoutStartOfSecret(text, secrets)), textPart(note)] };
  }
  const value = isJsonType(mediaType) ? parsed(text) : undefined;
  // JSON can spell a credential with escapes, which only parsing shows.
  const clean = redact(value, secrets);
  const content = [textPart(clean === value ? text : JSON.stringify(clean))];
  return isFitAsStructure(clean, text) ? { content, structuredContent: clean } : { content };
}

function binaryResult({ bytes, isCut }: Received, mediaType: string, secrets: Set<string>): Result {
  const mimeType = essenceOf(mediaType) || 'application/octet-stream';
  if (isCut)
    return { content: [textPart(`[The answer is ${mimeType} of more than ${bytes.length} bytes, and was left out.]`)] };
  if ([...secrets].some((secret) => bytes.includes(secret)))
    return { content: [textPart(`[The answer is ${mimeType} that holds the credential, and was left out.]`)] };
  const data = bytes.toString('base64');
  if (IMAGES.includes(mimeType)) return { content: [{ type: 'image', mimeType, data }] };
  if (mimeType.startsWith('audio/')) return { content: [{ type: 'audio', mimeType, data }] };
  return { content: [{ type: 'resource', resource: { uri: 'api:answer', mimeType, blob: data } }] };
}

function statusLine({ status, headers }: Response): string {
  // A query may hold a signature that opens the other place.
  const location = headers.get('location')?.replace(/[?#].*/s, '');
  const retryAfter = headers.get('retry-after');
  const sentences = [`The API answered ${`${status} ${STATUS_CODES[status] ?? ''}`.trim()}.`];
  if (location && status >= 300 && status < 400) sentences.push('A redirect is followed only within the base URL.');
  if (location) sentences.push(`Location: ${location}`);
  if (retryAfter) sentences.push(`Retry-After: ${retryAfter}`);
  return sentences.join(' ');
}

export async function resultOf(response: Response, mostBytes: number, secrets: Set<string>): Promise<Result> {
  const received = await readAtMost(response, mostBytes);
  const { bytes, isCut } = received;
  const mediaType = response.headers.get('content-type') ?? '';
  const mayBeText = !BINARY_TYPES.test(essenceOf(mediaType));
  const isText =
    isJsonType(mediaType) ||
    isTextType(mediaType) ||
    (mayBeText && !bytes.includes(0) && (isCut ? !decode(received, '').includes('\ufffd') : isUtf8(bytes)));
  const status = redact(statusLine(response), secrets);
  // 304 is the answer that a conditional request asks for.
  if (!response.ok && response.status !== 304) {
    const words = isText && bytes.length > 0 ? textResult(received, mediaType, secrets).content : [];
    return failure([status, ...words.map(({ text }) => text)].join('\n'));
  }
  if (bytes.length === 0) return { content: [textPart(status)] };
  return (isText ? textResult : binaryResult)(received, mediaType, secrets);
}
