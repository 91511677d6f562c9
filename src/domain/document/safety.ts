import type { Issue } from '../errors.js';
import { fault, MAX_ISSUES } from './issues.js';
import { childPath, type JsonObject } from './json.js';

interface Bounds {
  maxDepth?: number;
  /** For a value that is stored only as JSON text. */
  allowsNul?: boolean;
}

function unstorable(text: string, allowsNul: boolean): string | undefined {
  if (!allowsNul && text.includes('\0')) return 'a NUL character';
  return /\p{Surrogate}/u.test(text) ? 'half of a surrogate pair, which is not valid Unicode' : undefined;
}

/** Finds what JSON.parse accepts but PostgreSQL, JSON.stringify or a recursive walk cannot take. */
export function checkJsonSafety(value: unknown, { maxDepth = 64, allowsNul = false }: Bounds = {}): Issue[] {
  const issues: Issue[] = [];
  const trail: (string | number)[] = [];

  function report(reference: string, message: string): void {
    if (issues.length < MAX_ISSUES) issues.push(fault(reference, trail.reduce<string>(childPath, ''), message, 'json'));
  }

  function visitChild(key: string | number, child: unknown): void {
    trail.push(key);
    const problem = typeof key === 'string' && unstorable(key, allowsNul);
    if (problem) report('invalid-character', `has a name that holds ${problem}`);
    visit(child);
    trail.pop();
  }

  function visit(node: unknown): void {
    if (typeof node === 'string') {
      const problem = unstorable(node, allowsNul);
      if (problem) report('invalid-character', `holds ${problem}`);
    } else if (typeof node === 'number') {
      if (!Number.isFinite(node)) report('number-too-large', 'is too large a number to store');
    } else if (typeof node === 'object' && node !== null) {
      if (trail.length >= maxDepth) report('nesting-too-deep', `is nested deeper than the limit of ${maxDepth}`);
      else if (Array.isArray(node)) for (let index = 0; index < node.length; index++) visitChild(index, node[index]);
      else for (const key of Object.keys(node)) visitChild(key, (node as JsonObject)[key]);
    }
  }

  visit(value);
  return issues;
}
