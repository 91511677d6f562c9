// Reads a condition's syntax tree: what it depends on, and what in it can never work.
import type { CelEnv, parse } from '@bufbuild/cel';
import type { Schemas } from '../../generated/api.js';
import { suggest } from '../document/issues.js';
import { quote } from '../document/json.js';

export type Expr = ReturnType<typeof parse>['expr'];
type CallExpr = Extract<Expr['exprKind'], { case: 'callExpr' }>['value'];
export type Loop = Extract<Expr['exprKind'], { case: 'comprehensionExpr' }>['value'];

export interface Outline {
  /** Each path that it reads, such as `['args', 'repo']`. */
  paths: string[][];
  /** The members that it reads where no path leads, as `name` of the items of a list. */
  innerNames: string[];
  /** The kinds that must be looked for, so that `found` is right for it. */
  kinds: Schemas['FoundKind'][];
  patterns: string[];
  loops: Loop[];
}

export const KINDS: Schemas['FoundKind'][] = ['secret', 'personal_data', 'instruction'];
const CLASSIFICATIONS = ['', 'public', 'internal', 'confidential', 'restricted'];
const FIELDS = new Map<string, string[] | undefined>([
  ['args', undefined],
  ['tool', ['name', 'readOnly', 'destructive', 'openWorld']],
  ['caller', ['id', 'email', 'groups', 'tenant']],
  ['server', ['name', 'risk', 'productionApproved', 'classification', 'residency', 'containsPersonalData']],
  ['seen', ['servers', 'classifications', 'personalData', 'untrusted']],
  ['found', []],
  ['uninspected', []],
]);
/** A misspelt value would make a rule that never matches. */
const VALUES = new Map<string, string[]>([
  ['found', KINDS],
  ['uninspected', ['image', 'audio', 'binary']],
  ['server.risk', ['', 'low', 'medium', 'high']],
  ['server.classification', CLASSIFICATIONS],
  ['seen.classifications', CLASSIFICATIONS],
]);
const TYPES = ['bool', 'int', 'uint', 'double', 'string', 'bytes', 'list', 'map', 'null_type', 'type'];
const COMPARISONS = ['@in', '_==_', '_!=_'];
const DEEPEST_LOOP = 2;

function textOf(expr: Expr | undefined): string | undefined {
  const constant = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === 'stringValue' ? constant.value : undefined;
}

const textsIn = (expr: Expr): string[] =>
  (expr.exprKind.case === 'listExpr' ? expr.exprKind.value.elements : [expr]).flatMap((item) => textOf(item) ?? []);

function pathOf(expr: Expr | undefined): string[] | undefined {
  const under = (parent: Expr | undefined, field: string | undefined): string[] | undefined =>
    field === undefined ? undefined : pathOf(parent)?.concat(field);
  const node = expr?.exprKind;
  if (node?.case === 'identExpr') return [node.value.name];
  if (node?.case === 'selectExpr') return under(node.value.operand, node.value.field);
  const isIndex = node?.case === 'callExpr' && node.value.function === '_[_]';
  return isIndex ? under(node.value.args[0], textOf(node.value.args[1])) : undefined;
}

function requireValues(path: string, texts: string[]): void {
  const known = VALUES.get(path);
  for (const text of texts) {
    if (known && !known.includes(text))
      throw new Error(`${path} never holds ${quote(text)}; ${suggest(text, known.filter(Boolean))}`);
    if (path === 'server.residency' && text !== text.toUpperCase())
      throw new Error(`a region is in capitals, as ${quote(text.toUpperCase())}`);
  }
}

/** Throws an error that says what is wrong. */
export function outlineOf(root: Expr, { funcs }: CelEnv): Outline {
  const outline: Outline = { paths: [], innerNames: [], kinds: [], patterns: [], loops: [] };

  function read(path: string[], kinds = KINDS): void {
    const [name = '', field] = path;
    if (TYPES.includes(name) && field === undefined) return;
    if (!FIELDS.has(name)) throw new Error(`${quote(name)} is not known; ${suggest(name, [...FIELDS.keys()])}`);
    const fields = FIELDS.get(name);
    if (fields && field !== undefined && !fields.includes(field))
      throw new Error(`${name} has no ${quote(field)}; ${suggest(field, fields)}`);
    outline.paths.push(path);
    if (name === 'found') outline.kinds = KINDS.filter((kind) => kinds.includes(kind) || outline.kinds.includes(kind));
  }

  function visitCall({ function: name, target, args }: CallExpr, locals: string[]): void {
    const isNamed = /^[a-z]/i.test(name);
    if (isNamed && !funcs.find(name)) throw new Error(`there is no function ${quote(name)}`);
    if (name === 'matches') {
      const pattern = target && textOf(args[0]);
      if (pattern === undefined) throw new Error("matches takes a pattern in quotes, as in args.name.matches('^a')");
      outline.patterns.push(pattern);
    }
    const paths = args.map(pathOf).map((path) => (locals.includes(path?.[0] ?? '') ? undefined : path));
    if (COMPARISONS.includes(name))
      for (const path of paths) requireValues(path?.join('.') ?? '', args.flatMap(textsIn));
    const member = name === '@in' ? textOf(args[0]) : undefined;
    const [whole] = paths[1] ?? [];
    if (member !== undefined && whole === 'found') read(paths[1] ?? [], [member as Schemas['FoundKind']]);
    else if (member !== undefined && whole === 'args') read([...(paths[1] ?? []), member]);
    else {
      const inner = name === '_[_]' ? textOf(args[1]) : member;
      if (inner !== undefined && whole === undefined) outline.innerNames.push(inner);
      for (const part of [target, ...args]) visit(part, locals);
    }
  }

  function visit(expr: Expr | undefined, locals: string[]): void {
    const path = pathOf(expr);
    const node = expr?.exprKind;
    if (path) {
      if (locals.includes(path[0] ?? '')) outline.innerNames.push(...path.slice(1));
      else read(path);
    } else if (node?.case === 'callExpr') visitCall(node.value, locals);
    else if (node?.case === 'selectExpr') {
      outline.innerNames.push(node.value.field);
      visit(node.value.operand, locals);
    } else if (node?.case === 'listExpr') for (const item of node.value.elements) visit(item, locals);
    else if (node?.case === 'structExpr') {
      if (node.value.messageName) throw new Error(`${quote(node.value.messageName)} is not known`);
      for (const { keyKind, value } of node.value.entries)
        for (const part of [keyKind.case === 'mapKey' ? keyKind.value : undefined, value]) visit(part, locals);
    } else if (node?.case === 'comprehensionExpr') {
      const { iterVar, accuVar, iterRange, loopStep } = node.value;
      if (locals.length === 2 * DEEPEST_LOOP)
        throw new Error(`loops such as exists may be nested ${DEEPEST_LOOP} deep`);
      outline.loops.push(node.value);
      visit(iterRange, locals);
      visit(loopStep, [...locals, iterVar, accuVar]);
    }
  }

  visit(root, []);
  return outline;
}
