// jsonc-parser's own `modify` lays out the neighbouring lines anew, and moves or drops their comments.
import { createScanner, type Node, parseTree } from 'jsonc-parser';
import { type Edit, lineEndOf, lineStartAt, nested, spliced, without } from './edits.js';

const endOf = ({ offset, length }: Node): number => offset + length;

/** Of two members with one name, editors read the last. */
const memberOf = (object: Node, key: string | undefined): Node | undefined =>
  object.type === 'object' ? object.children?.findLast(({ children }) => children?.[0]?.value === key) : undefined;

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStartAt(text, offset), offset))?.[0] ?? '';

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function removed(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  if (own !== undefined) return without(spliced(text, own, own + 1), member.offset, endOf(member));
  const earlier = previous && commaAfter(text, previous);
  const shorter = without(text, member.offset, endOf(member));
  return earlier === undefined ? shorter : spliced(shorter, earlier, earlier + 1);
}

/** As the first member, which takes one insertion and parts no comment from its line. */
function inserted(text: string, object: Node, key: string, value: unknown): string {
  const lineEnd = lineEndOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const [first] = object.children ?? [];
  const comma = first ? ',' : '';
  const inside = object.offset + 1;
  const restOfLine = /^[ \t]*(?:\/\/[^\r\n]*)?(?=[\r\n])/.exec(text.slice(inside))?.[0];
  if (restOfLine === undefined && first)
    return spliced(text, inside, inside, `${JSON.stringify(key)}:${JSON.stringify(value)},`);
  const outer = indentAt(text, object.offset);
  const indent = first ? indentAt(text, first.offset) : outer + step;
  const member = `\n${JSON.stringify(key)}: ${JSON.stringify(value, null, step)}`.replaceAll('\n', lineEnd + indent);
  const at = inside + (restOfLine?.length ?? 0);
  return spliced(text, at, at, member + comma + (restOfLine === undefined ? lineEnd + outer : ''));
}

/** The text is JSON with comments that holds an object, or nothing. */
export function editJson(text: string, edit: Edit): string {
  const { path, value } = edit;
  let node = parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
  if (!node) return editJson(`${text}${/[^\r\n]$/.test(text) ? lineEndOf(text) : ''}{}${lineEndOf(text)}`, edit);
  let depth = 0;
  for (let member = memberOf(node, path[0]); member; member = memberOf(node, path[++depth]))
    node = member.children?.[1] as Node;
  const [key, ...rest] = path.slice(depth);
  if (value === undefined) return key === undefined ? removed(text, node.parent as Node) : text;
  if (key !== undefined && node.type === 'object') return inserted(text, node, key, nested(rest, value));
  return spliced(text, node.offset, endOf(node), JSON.stringify(nested(path.slice(depth), value)));
}
