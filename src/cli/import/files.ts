import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../domain/document/json.js';
import { Failure, reasonOf } from '../failure.js';
import { labelOf, NOT_UTF8, open, type Position, parseJson } from '../json-text.js';
import { EntrySplitter, type Piece } from './entry-splitter.js';

export interface InputFile {
  file: string;
  /** Unknown for a pipe. */
  bytes?: number;
}

export interface Place extends Position {
  file: string;
  /** Counted from 1 in each file. */
  entry: number;
}

export type Found = { place: Place } & ({ value: unknown } | { fault: string });

/** Resolves all paths before anything is sent, so that a mistyped one imports nothing. */
export async function findFiles(paths: string[], mayBeEmpty = false): Promise<InputFile[]> {
  const files: InputFile[] = [];
  for (const path of new Set(paths)) {
    const before = files.length;
    try {
      for await (const input of filesAt(path)) files.push(input);
    } catch (error) {
      throw new Failure(`Cannot read ${(error as NodeJS.ErrnoException).path ?? path}: ${reasonOf(error)}`);
    }
    if (files.length === before && !mayBeEmpty) throw new Failure(`${path} holds no .json, .jsonl or .ndjson file`);
  }
  return files;
}

async function* filesAt(path: string): AsyncGenerator<InputFile> {
  const stats = path === '-' ? undefined : await stat(path);
  if (!stats?.isDirectory()) return yield { file: path, bytes: stats?.isFile() ? stats.size : undefined };
  const children = await readdir(path, { withFileTypes: true });
  children.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  for (const child of children) {
    if (child.name.startsWith('.') || child.name === 'node_modules') continue;
    if (child.isDirectory() || /\.(json|jsonl|ndjson)$/i.test(child.name)) yield* filesAt(join(path, child.name));
  }
}

async function* piecesOf(file: string, onRead: (bytes: number) => void): AsyncGenerator<Piece> {
  const splitter = new EntrySplitter();
  try {
    for await (const chunk of open(file, onRead)) yield* splitter.write(chunk);
    yield* splitter.end();
  } catch (error) {
    yield { line: 1, column: 1, fault: `Cannot read the file: ${reasonOf(error)}` };
  }
}

/** Go writes an empty list as null. */
const isEmptyPage = (value: unknown): boolean =>
  isObject(value) && !('rule' in value) && (value.servers === null || isDeepStrictEqual(value.servers, []));

export async function* readEntries(file: string, onRead: (bytes: number) => void): AsyncGenerator<Found> {
  let entry = 0;
  for await (const piece of piecesOf(file, onRead)) {
    const parsed = 'fault' in piece ? piece : await parseJson(piece.bytes, piece);
    if ('value' in parsed && (('isPageEnd' in piece && piece.isPageEnd) || isEmptyPage(parsed.value))) continue;
    const { line, column } = 'fault' in parsed ? parsed : piece;
    const place = { file: labelOf(file), line, column, entry: ++entry };
    if ('value' in parsed) yield { place, value: parsed.value };
    else {
      yield { place, fault: parsed.fault };
      // One refusal says all there is to say about a file that does not even begin as text.
      if (parsed.fault === NOT_UTF8 && line === 1 && column <= 2) return;
    }
  }
}
