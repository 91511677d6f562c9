// Reads other programs' settings as leniently as they do. An error never quotes the file, which may hold secrets.
import { text } from 'node:stream/consumers';
import { getNodeValue, type ParseError, parseTree } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { parseDocument } from 'yaml';
import { Failure, reasonOf } from './failure.js';
import { labelOf, open, positionAfter } from './json-text.js';

export const readText = (file: string): Promise<string> =>
  text(open(file)).catch((error: unknown) => {
    throw new Failure(`Cannot read ${labelOf(file)}: ${reasonOf(error)}`);
  });

/** TOML, YAML or an agent's front matter by the file's ending, or else JSON with comments and trailing commas. */
export async function readConfig(file: string): Promise<unknown> {
  const content = (await readText(file)).replace(/\r\n?/g, '\n');
  const faultAt = (line: number, column: number, format: string): Failure =>
    new Failure(`${labelOf(file)}:${line}:${column}: Not valid ${format}`);
  if (/\.toml$/i.test(file)) {
    try {
      return parseToml(content);
    } catch (error) {
      throw error instanceof TomlError ? faultAt(error.line, error.column, 'TOML') : error;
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
  throw faultAt(line, column, 'JSON');
}
