// Reading a server's bytes within bounds of size and speed, so that one that floods slows only itself.
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { closedEarly, failureOfNetwork, ServerFailure } from './failure.js';

export type Bytes = AsyncIterable<Uint8Array>;

const BURST_BYTES = 16 * 2 ** 20;
const BYTES_A_SECOND = 2 * 2 ** 20;
/** Each message or line is charged this many extra bytes against the rate limit, which allows about 500 a second. */
const MESSAGE_BYTES = 4096;
/** A chunk is taken in parts, since one can hold thousands of messages. */
const PART_BYTES = 8192;
const LINE_FEED = 10;

const decoder = new TextDecoder();

const tooLarge = (maxBytes: number): ServerFailure =>
  new ServerFailure('too_large', `The server sent more than ${maxBytes} bytes in one answer`);

/** `take` returns how many messages it found in the part. */
export async function readPaced(bytes: Bytes, take: (part: Uint8Array) => number): Promise<void> {
  let credit = BURST_BYTES;
  let countedAt = performance.now();
  try {
    for await (const chunk of bytes) {
      for (let start = 0; start < chunk.length; start += PART_BYTES) {
        const part = chunk.subarray(start, start + PART_BYTES);
        const now = performance.now();
        credit = Math.min(BURST_BYTES, credit + ((now - countedAt) * BYTES_A_SECOND) / 1000);
        countedAt = now;
        credit -= part.length + take(part) * MESSAGE_BYTES;
        if (credit < 0) await sleep((-credit * 1000) / BYTES_A_SECOND, null, { ref: false });
      }
    }
  } catch (error) {
    throw failureOfNetwork(error);
  }
}

/** Is told how many bytes of an answer are held so far, and 0 once they are passed on. It throws where there is no room. */
export type Meter = (bytes: number) => void;

export function readText(stream: Readable, maxBytes: number, meter?: Meter): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  return new Promise((resolve, reject) => {
    if (stream.destroyed) return reject(failureOfNetwork(stream.errored));
    stream
      .on('data', (chunk: Uint8Array) => {
        length += chunk.length;
        try {
          if (length > maxBytes) throw tooLarge(maxBytes);
          meter?.(length);
          chunks.push(chunk);
        } catch (failure) {
          stream.destroy(failure as Error);
        }
      })
      .on('end', () => resolve(decoder.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))))
      .on('error', (error) => reject(failureOfNetwork(error)))
      .on('close', () => stream.readableEnded || reject(closedEarly()));
  });
}

/** The limit is for each event, since one stream can carry every answer of a session. */
export function readEvents(
  bytes: Bytes,
  maxBytes: number,
  onEvent: (event: EventSourceMessage) => void,
  onRetry?: (ms: number) => void,
  meter?: Meter,
): Promise<void> {
  const streaming = new TextDecoder();
  let length = 0;
  let lines = 0;
  const parser = createParser({
    onRetry,
    onEvent(event) {
      [length, lines] = [0, lines + 1];
      onEvent(event);
    },
  });
  return readPaced(bytes, (part) => {
    [length, lines] = [length + part.length, 0];
    parser.feed(streaming.decode(part, { stream: true }));
    if (length > maxBytes) throw tooLarge(maxBytes);
    meter?.(length);
    return lines;
  });
}

export async function readLines(bytes: Bytes, maxBytes: number, onLine: (line: string) => void): Promise<void> {
  let [pieces, length]: [Uint8Array[], number] = [[], 0];
  function flush(): void {
    const line = decoder.decode(Buffer.concat(pieces));
    [pieces, length] = [[], 0];
    onLine(line);
  }
  await readPaced(bytes, (part) => {
    let start = 0;
    let lines = 0;
    for (let end = part.indexOf(LINE_FEED); end >= 0; end = part.indexOf(LINE_FEED, start)) {
      pieces.push(part.subarray(start, end));
      flush();
      [start, lines] = [end + 1, lines + 1];
    }
    pieces.push(part.subarray(start));
    length += part.length - start;
    if (length > maxBytes) throw tooLarge(maxBytes);
    return lines;
  });
  if (length > 0) flush();
}
