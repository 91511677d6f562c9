// Plans and makes the change to one editor's file. No message quotes the file, which may hold secrets.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../domain/document/json.js';
import { writePrivateFile } from '../../files/durable.js';
import type { GatewayEditor, Settings } from '../../launch/gateway-entries.js';
import { parseConfig } from '../config-file.js';
import { Failure, reasonOf } from '../failure.js';
import { decodeUtf8 } from '../json-text.js';
import { editJson } from './edit-json.js';
import { editToml } from './edit-toml.js';
import { type Edit, edited, valueAt } from './edits.js';
import { editsOf } from './entry.js';

export interface Target {
  editor: GatewayEditor;
  file: string;
  /** Of the entry in the file. */
  path: [table: string, name: string];
  settings: Settings;
}

export interface Plan {
  /** What stands under the entry's name now. */
  entry: unknown;
  /** Within the entry. None where it is right already. */
  edits: Edit[];
  /** The whole file afterwards. */
  text: string;
}

const BOM = '\ufeff';

function bytesOf(file: string): Buffer {
  try {
    if (!statSync(file).isFile()) throw new Error('it is not a regular file');
    return readFileSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return Buffer.alloc(0);
    throw new Failure(`Cannot read ${file}: ${reasonOf(error)}`);
  }
}

/** Parsers differ in their objects' prototypes, which a comparison must not see. */
const dataOf = (file: string, text: string): unknown => structuredClone(parseConfig(file, text));

/** The edits are checked by reading the text back. Undefined where it does not say exactly what it should. */
function editedText(file: string, text: string, data: unknown, edits: Edit[]): string | undefined {
  try {
    const result = edits.reduce(file.endsWith('.toml') ? editToml : editJson, text);
    return isDeepStrictEqual(dataOf(file, result), edits.reduce(edited, data)) ? result : undefined;
  } catch {
    return undefined;
  }
}

export function planFor({ editor, file, path, settings }: Target): Plan {
  const bytes = bytesOf(file);
  const before = decodeUtf8(bytes);
  if (typeof before !== 'string') throw new Failure(`${file}:${before.line}:${before.column}: ${before.fault}`);
  if (file.endsWith('.toml') && /\r(?!\n)/.test(before))
    throw new Failure(`${file}: Not valid TOML: a line ends in a lone carriage return. Save it with LF or CRLF`);
  const data = dataOf(file, before);
  if (!isObject(data)) throw new Failure(`${file} must hold one object`);
  const [table] = path;
  if (!isObject(data[table] ?? {})) throw new Failure(`${file}: ${table} must hold the servers by their names`);
  const entry = valueAt(data, path);
  const edits = editsOf(editor, entry, settings);
  const inFile = edits.map((edit) => ({ ...edit, path: [...path, ...edit.path] }));
  const text = editedText(file, before, data, inFile);
  if (text === undefined)
    throw new Failure(`${file}: ${path.join('.')} cannot be changed alone as it is written. Remove it and try again`);
  return { entry, edits, text: (bytes.subarray(0, 3).equals(Buffer.from(BOM)) ? BOM : '') + text };
}

/** The file that a link leads to, which may not exist yet. */
function destinationOf(file: string): string {
  if (existsSync(file)) return realpathSync(file);
  if (!lstatSync(file, { throwIfNoEntry: false })) return file;
  return destinationOf(resolve(realpathSync(dirname(file)), readlinkSync(file)));
}

/** Plans again, because a running editor may have saved the file while the person read the question. */
export function carryOut(target: Target, shown: Plan): void {
  const { edits, text } = planFor(target);
  if (!isDeepStrictEqual(edits, shown.edits)) throw new Failure(`${target.file} has changed meanwhile. Try again`);
  try {
    const file = destinationOf(target.file);
    const old = statSync(file, { throwIfNoEntry: false });
    // A rename would replace a read-only file too.
    if (old) accessSync(file, constants.W_OK);
    writePrivateFile(file, text, (draft) => {
      const { uid, gid } = statSync(draft);
      if (old && (old.uid !== uid || old.gid !== gid)) chownSync(draft, old.uid, old.gid);
      if (old) chmodSync(draft, old.mode);
      renameSync(draft, file);
    });
  } catch (error) {
    throw new Failure(`Cannot write ${target.file}: ${reasonOf(error)}`);
  }
}
