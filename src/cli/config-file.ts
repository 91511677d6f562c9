// Reads other programs' settings as leniently as they do. An error never quotes the file, which may hold secrets.
import { text } from 'node:stream/consumers';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { parseDocument } from 'yaml';
import { Failure, reasonOf } from './failure.js';
import { jsonCause, labelOf, open, positionAfter } from './json-text.js';

export const readText = (file: string): Promise<string> =>
  text(open(file)).catch((error: unknown) => {
    throw new Failure(`Cannot read ${labelOf(file)}: ${reasonOf(error)}`);
  });

/** The lines after the first quote the file. */
const tomlCause = ({ message }: TomlError): string | undefined => /: (.*)/.exec(message)?.[1];

export const readConfig = async (file: string): Promise<unknown> => parseConfig(file, await readText(file));

/** TOML, YAML or an agent's front matter by the file's ending, or else JSON with comments and trailing commas. */
export function parseConfig(file: string, written: string): unknown {
  const content = written.replace(/\r\n?/g, '\n');
  const faultAt = (line: number, column: number, format: string, cause?: string): Failure =>
    new Failure(`${labelOf(file)}:${line}:${column}: Not valid ${format}${cause ? `: ${cause}` : ''}`);
  if (/\.toml$/i.test(file)) {
    try {
      return parseToml(content, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      throw error instanceof TomlError ? faultAt(error.line, error.column, 'TOML', tomlCause(error)) : error;
    }
  }
  const yaml = /\.md$/i.test(file) ? /^---\s.*?\n(?=---)/s.exec(content)?.[0] : /\.ya?ml$/i.test(file) && content;
  if (yaml) {
    const document = parseDocument(yaml, { merge: true });
    const [error] = document.errors;
    if (error) throw faultAt(error.linePos?.[0].line ?? 1, error.linePos?.[0].col ?? 1, 'YAML');
    return document.toJS() ?? {};
  }
  const errors: ParseError[] = [];
  const tree = parseTree(content, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return tree ? getNodeValue(tree) : {};
  const { line, column } = positionAfter(content.slice(0, errors[0].offset), { line: 1, column: 1 });
  throw faultAt(line, column, 'JSON', jsonCause(printParseErrorCode(errors[0].error)));
}
