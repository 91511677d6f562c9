// TOML has three ways to write a table: under a header, in braces, and by dotted keys. An edit follows the file's.
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { tomlOf } from '../../launch/snippets.js';
import { type Edit, leavesOf, lineEndOf, nested, spliced, without } from './edits.js';

type Table = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

interface Part {
  node: Table | AST.TOMLKeyValue;
  path: string[];
  /** The table in which it is written. */
  within?: Part;
}

function partsOf(node: Table, path: string[], within?: Part): Part[] {
  const own = { node, path, within };
  const members = node.body.flatMap((child): Part[] => {
    if (child.type === 'TOMLTable') return partsOf(child, child.resolvedKey.map(String), own);
    const pair = { node: child, path: [...path, ...getStaticTOMLValue(child.key)], within: own };
    return child.value.type === 'TOMLInlineTable' ? [pair, ...partsOf(child.value, pair.path, pair)] : [pair];
  });
  return [own, ...members];
}

const parse = (text: string): Part[] => partsOf(parseTOML(text, { tomlVersion: '1.1' }).body[0], []);

const startsWith = (path: string[], start: string[]): boolean => start.every((key, index) => path[index] === key);

const linesOf = (path: string[], value: unknown): string[] =>
  leavesOf(value, path).map((leaf) => `${leaf.path.join('.')} = ${tomlOf(leaf.value)}`);

function removed(text: string, path: string[]): string {
  const part = parse(text).findLast((one) => one.node.type !== 'TOMLInlineTable' && startsWith(one.path, path));
  if (!part) return text;
  let [start, end] = part.node.range;
  if (part.within?.node.type === 'TOMLInlineTable') {
    const after = /^\s*,[ \t]*/.exec(text.slice(end))?.[0];
    if (after) end += after.length;
    else start -= /,\s*$/.exec(text.slice(0, start))?.[0].length ?? 0;
  }
  return removed(without(text, start, end), path);
}

function afterLine(text: string, offset: number, lines: string[]): string {
  const at = offset + text.slice(offset).search(/[\r\n]|$/);
  return spliced(text, at, at, lines.map((line) => lineEndOf(text) + line).join(''));
}

/** The keys of `path` are bare ones. A new table is two deep, as `[mcp_servers.lookout]` is. */
export function editToml(text: string, { path, value }: Edit): string {
  if (value === undefined) return removed(text, path);
  const parts = parse(text);
  const holders = parts.filter((part) => startsWith(path, part.path));
  const { node, path: held } = holders.toSorted((a, b) => a.path.length - b.path.length).at(-1) as Part;
  const rest = path.slice(held.length);
  if (node.type === 'TOMLKeyValue') return spliced(text, ...node.value.range, tomlOf(nested(rest, value)));
  if (node.type === 'TOMLInlineTable') {
    const inside = node.range[0] + 1;
    return spliced(text, inside, inside, ` ${linesOf(rest, value).join(', ')}${node.body.length > 0 ? ',' : ' '}`);
  }
  const table = path.slice(0, 2);
  const isOwn = held.length >= table.length;
  const last = parts.findLast(
    (part) =>
      part.within?.node === node && part.node.type === 'TOMLKeyValue' && (isOwn || startsWith(part.path, table)),
  );
  if (last || isOwn) return afterLine(text, (last?.node ?? node).range[1], linesOf(rest, value));
  const lineEnd = lineEndOf(text);
  const gap = text === '' ? [] : /[\r\n]$/.test(text) ? [''] : ['', ''];
  return text + [...gap, `[${table.join('.')}]`, ...linesOf(path.slice(2), value), ''].join(lineEnd);
}
