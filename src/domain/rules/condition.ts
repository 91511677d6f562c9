// Compiles and evaluates a rule's `when`. Patterns are RE2, so only loops and long texts need a bound on their time.
import { type CelInput, CelScalar, celEnv, celFunc, celList, celMap, isCelError, parse, plan } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { RE2JS } from '@bufbuild/re2';
import { LRUCache } from 'lru-cache';
import { isObject, type JsonObject, quote } from '../document/json.js';
import { messageOf } from '../errors.js';
import { cut } from '../text.js';
import type { Facts } from './facts.js';
import { MOST_RULES } from './rule.js';
import { type Expr, type Loop, outlineOf } from './syntax.js';

export interface Condition {
  /** The variables that it reads. */
  reads: Set<string>;
  readsUntrusted: boolean;
  kinds: Facts['found'];
  /** Whether it holds, or else why that cannot be told. */
  evaluate(input: Input): boolean | string;
}

/** The facts of one call in the form that CEL takes, and the time that its conditions have left. */
export interface Input {
  args: Facts['args'];
  bindings: Record<string, CelInput>;
  /** When the first condition ran out of free steps. */
  meteredSince?: { at: number; cpu: NodeJS.CpuUsage };
}

/** For each condition. An ordinary call needs no more, and is never timed. */
const FREE_STEPS = 64;
const CHARACTERS_A_STEP = 500;
const BUDGET_MS = 100;
const OVER_BUDGET = `the conditions take over ${BUDGET_MS} ms for these arguments`;
/** The others of the extension can make a text that is far longer than their input. */
const STRING_FUNCTIONS = ['lowerAscii', 'upperAscii', 'trim', 'split', 'substring', 'indexOf'];
const STEP = '@step';

/** Evaluation is synchronous, so there is one at a time. */
let running: { input: Input; steps: number; isOverBudget: boolean };

/** By both clocks, since the process may be paused, and its other threads may be at work. */
function isLate({ at, cpu }: NonNullable<Input['meteredSince']>): boolean {
  return performance.now() - at > BUDGET_MS && process.cpuUsage(cpu).user > BUDGET_MS * 1000;
}

function spend(steps: number): boolean {
  const { input } = running;
  running.steps += steps;
  if (running.steps <= FREE_STEPS) return true;
  input.meteredSince ??= { at: performance.now(), cpu: process.cpuUsage() };
  running.isOverBudget ||= isLate(input.meteredSince);
  return !running.isOverBudget;
}

const patterns = new LRUCache<string, RE2JS>({ max: 4 * MOST_RULES, memoMethod: (text) => RE2JS.compile(text) });

const env = celEnv({
  funcs: [
    ...strings.filter(({ name }) => STRING_FUNCTIONS.includes(name)),
    celFunc(STEP, [CelScalar.BOOL], CelScalar.BOOL, (goesOn) => goesOn && spend(1)),
  ],
  re2: {
    compile: (pattern) => ({
      test: (text) => spend(text.length / CHARACTERS_A_STEP) && patterns.memo(pattern).test(text),
    }),
  },
});

/** Makes a loop stop once the time is up. */
function meter(loop: Loop): void {
  const { expr } = parse('step(true)');
  if (expr.exprKind.case !== 'callExpr') return;
  Object.assign(expr.exprKind.value, { function: STEP, args: [loop.loopCondition as Expr] });
  loop.loopCondition = expr;
}

/** The library would take an object with a member `$typeName` for a protobuf message. */
function celValueOf(value: unknown): CelInput {
  if (Array.isArray(value)) return celList(value.map(celValueOf));
  if (!isObject(value)) return value as CelInput;
  const members = new Map<string, CelInput>();
  for (const key of Object.keys(value)) members.set(key, celValueOf(value[key]));
  return celMap(members);
}

export const inputOf = ({ args, tool, caller, server, found, uninspected, seen }: Facts): Input => ({
  args,
  bindings: { args: null, tool, caller, server, found, uninspected, seen } as unknown as Input['bindings'],
});

const folded = (name: string): string => name.toUpperCase().toLowerCase();

/** Servers written in Go or .NET read `Repo` as `repo`, and would get a value that the condition has not judged. */
function lookalikeIn(node: JsonObject, name: string): string | undefined {
  for (const key of Object.keys(node))
    if (key !== name && key.length === name.length && folded(key) === folded(name))
      return `the argument ${quote(key)} differs from ${quote(name)} only in its case`;
  return undefined;
}

function lookalikeUnder(node: unknown, names: string[]): string | undefined {
  if (typeof node !== 'object' || node === null) return undefined;
  let fault: string | undefined;
  if (isObject(node)) for (const name of names) fault ??= lookalikeIn(node, name);
  for (const inner of Object.values(node)) fault ??= lookalikeUnder(inner, names);
  return fault;
}

function lookalikeOn(path: string[], innerNames: string[], args: JsonObject): string | undefined {
  let node: unknown = args;
  for (const name of path) {
    if (!isObject(node)) return undefined;
    const fault = lookalikeIn(node, name);
    if (fault) return fault;
    node = node[name];
  }
  return innerNames.length > 0 ? lookalikeUnder(node, innerNames) : undefined;
}

function compile(text: string): Condition {
  const { expr } = parse(text);
  const outline = outlineOf(expr, env);
  for (const pattern of outline.patterns) patterns.memo(pattern);
  for (const loop of outline.loops) meter(loop);
  const run = plan(env, expr);
  const argumentPaths = outline.paths.filter(([name]) => name === 'args').map((path) => path.slice(1));

  function evaluate(input: Input): boolean | string {
    const { args, bindings } = input;
    for (const path of argumentPaths) {
      const fault = args ? lookalikeOn(path, outline.innerNames, args) : 'the arguments of this task were not kept';
      if (fault) return fault;
    }
    if (argumentPaths.length > 0) bindings.args ??= celValueOf(args);
    running = { input, steps: 0, isOverBudget: false };
    const value = run(bindings);
    if (running.isOverBudget) return OVER_BUDGET;
    if (isCelError(value)) return cut(value.message, 200);
    return typeof value === 'boolean' ? value : 'it gives neither true nor false';
  }

  return {
    reads: new Set(outline.paths.map(([name = '']) => name)),
    readsUntrusted: outline.paths.some(([name, field = 'untrusted']) => name === 'seen' && field === 'untrusted'),
    kinds: outline.kinds,
    evaluate(input) {
      try {
        return evaluate(input);
      } catch (error) {
        return messageOf(error);
      }
    },
  };
}

const faultOf = (error: unknown): string => messageOf(error).replace(/^<input>:(\d+):(\d+)/, 'line $1, column $2');

const conditions = new LRUCache<string, Condition>({
  max: 4 * MOST_RULES,
  memoMethod(text) {
    try {
      return compile(text);
    } catch (error) {
      // A later release may have saved it.
      return { reads: new Set(), readsUntrusted: false, kinds: [], evaluate: () => faultOf(error) };
    }
  },
});

export const conditionOf = (text = 'true'): Condition => conditions.get(text) ?? conditions.memo(text);

/** Whether evaluating it for these facts comes to read `seen`. */
export function needsSeen(condition: Condition, input: Input): boolean {
  let isRead = false;
  const bindings = {
    ...input.bindings,
    get seen() {
      isRead = true;
      return input.bindings.seen as CelInput;
    },
  };
  condition.evaluate({ ...input, bindings });
  return isRead;
}

/** Why it cannot be saved. `samples` are facts for which one that reads no argument must give an answer. */
export function faultInCondition(text: string, samples: Facts[]): string | undefined {
  try {
    const { reads, evaluate } = compile(text);
    const answers = reads.has('args') ? [] : samples.map((facts) => evaluate(inputOf(facts)));
    return answers.find((answer) => typeof answer === 'string');
  } catch (error) {
    return faultOf(error);
  }
}
