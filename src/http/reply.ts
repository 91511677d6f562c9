// Sends a successful answer, with an ETag and compression, and keeps the answers that are asked for often.
import { hash } from 'node:crypto';
import type { OutgoingHttpHeaders } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Request, Response } from 'express';
import { LRUCache } from 'lru-cache';
import { writeHead } from './every-request.js';
import { reserveRoomForAnswer } from './limits.js';
import { Download, Text } from './operations.js';

const COMPRESS_FROM_BYTES = 4096;
/** About what a streamed answer holds while its reader is slow. */
const STREAM_BYTES = 4 * 2 ** 20;
const CACHE_BYTES = 16 * 2 ** 20;
/** A probe's timestamps move without an event, and may be served this late. */
const CACHE_MS = 4000;

const compress = promisify(gzip);

export interface Reply {
  type: string;
  body: Buffer;
  etag: string;
  gzipped?: Promise<Buffer>;
}

/** The time at which an answer was made is no change in it. */
const withoutOwnTime = (json: string): string => json.replace(/"(?:generatedAt|issuedAt)":"[^"]*"/g, '');

const etagOf = (content: string | Buffer): string => `W/"${hash('sha1', content, 'base64url')}"`;

export function replyOf(answer: unknown): Reply {
  if (answer instanceof Text) {
    const body = typeof answer.text === 'string' ? Buffer.from(answer.text) : answer.text;
    return { type: `${answer.type}; charset=utf-8`, body, etag: etagOf(body) };
  }
  const json = JSON.stringify(answer);
  return { type: 'application/json; charset=utf-8', body: Buffer.from(json), etag: etagOf(withoutOwnTime(json)) };
}

/** Not `request.fresh`, which is false beside the `Cache-Control: no-cache` that fetch adds to a conditional request. */
const isUnchanged = (request: Request, etag: string): boolean =>
  request.headers['if-none-match']
    ?.split(',')
    .some((tag) => tag.trim() === '*' || tag.trim().replace(/^(W\/)?/, 'W/') === etag) ?? false;

async function sendDownload(response: Response, { content, bytes, type }: Download): Promise<void> {
  writeHead(response, 200, {
    'Content-Type': type,
    ...(bytes && { 'Content-Length': bytes }),
    'Cache-Control': 'no-store',
  });
  // By the length, or the missing last chunk, whoever is still there can tell that it broke off.
  await pipeline(content, response).catch(() => {});
}

export async function send(
  request: Request,
  response: Response,
  reply: Reply | Download,
  status = 200,
  mayRefuse = false,
): Promise<void> {
  try {
    if (mayRefuse) reserveRoomForAnswer(reply instanceof Download ? STREAM_BYTES : reply.body.length, response);
  } catch (error) {
    if (reply instanceof Download) reply.content.destroy();
    throw error;
  }
  if (status === 204) return void writeHead(response, status).end();
  if (reply instanceof Download) return sendDownload(response, reply);
  const headers: OutgoingHttpHeaders = {};
  if (request.method === 'GET' || request.method === 'HEAD') {
    headers.ETag = reply.etag;
    if (isUnchanged(request, reply.etag)) return void writeHead(response, 304, headers).end();
  }
  let { body } = reply;
  if (body.length >= COMPRESS_FROM_BYTES && request.headers['accept-encoding'] && request.acceptsEncodings('gzip')) {
    reply.gzipped ??= compress(body, { level: 1 });
    body = await reply.gzipped;
    headers['Content-Encoding'] = 'gzip';
  }
  headers['Content-Type'] = reply.type;
  headers['Content-Length'] = body.length;
  writeHead(response, status, headers).end(body);
}

export class ReplyCache {
  private readonly askedOnce = new LRUCache<string, true>({
    max: 1000,
    maxSize: 2 ** 20,
    sizeCalculation: (_, key) => key.length,
  });
  private readonly replies = new LRUCache<string, { reply: Reply; generation: number }>({
    maxSize: CACHE_BYTES,
    maxEntrySize: CACHE_BYTES / 8,
    // A quarter more for the compressed copy, and an allowance for the objects themselves.
    sizeCalculation: ({ reply }, key) => Math.ceil(reply.body.length * 1.25) + key.length + 600,
    ttl: CACHE_MS,
    ttlAutopurge: true,
  });

  /** `generation` is the log's, taken before anything is read. Without one, nothing is kept or reused. */
  async get(
    key: string,
    generation: number | undefined,
    make: () => Promise<Reply | Download>,
  ): Promise<Reply | Download> {
    if (generation === undefined) return make();
    const cached = this.replies.get(key);
    if (cached?.generation === generation) return cached.reply;
    const start = performance.now();
    const reply = await make();
    if (reply instanceof Download) return reply;
    // Kept only when it is asked for again, so that a mirror's walk neither evicts the others nor fills the heap.
    if (cached || this.askedOnce.has(key)) this.replies.set(key, { reply, generation }, { start });
    else this.askedOnce.set(key, true);
    return reply;
  }
}
