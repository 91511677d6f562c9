// Adds the hosted gateway's entry to each editor. A fault in one file does not stop the others.
import { createInterface } from 'node:readline/promises';
import { isObject } from '../../domain/document/json.js';
import { type Entrance, type GatewayEditor, gatewayEntryFor, KEY_VARIABLE } from '../../launch/gateway-entries.js';
import { GATEWAY_NAME, keyOf } from '../../launch/keys.js';
import { Failure, reasonOf } from '../failure.js';
import { count, type Format, indent, print, show, warn } from '../output/text.js';
import { maskedUrl } from '../recognise/draft.js';
import { type Edit, leavesOf, valueAt } from './edits.js';
import { filesOf, hasClaudeDesktop, SETUP_EDITORS } from './installed.js';
import { carryOut, type Plan, planFor, type Target } from './settings-file.js';

export interface SetupOptions extends Format {
  for?: GatewayEditor[];
  yes?: boolean;
  dryRun?: boolean;
}

interface Outcome {
  editor: string;
  file?: string;
  status: 'planned' | 'written' | 'unchanged' | 'skipped' | 'failed';
  changes: string[];
  /** Why it was skipped or failed, or what else to know. */
  message?: string;
  needsKey?: boolean;
}

interface Step {
  label: string;
  outcome: Outcome;
  write?(): void;
}

const NAME = keyOf(GATEWAY_NAME);

/** Of the old values it shows only an address, masked, since any other could be a secret. */
function changeLines({ entry, edits }: Plan, [table]: Target['path']): string[] {
  function lineOf({ path, value }: Edit): string {
    const place = [table, NAME, ...path].join('.');
    const old = valueAt(entry, path);
    const was = /url$/i.test(place) && typeof old === 'string' ? ` (was ${maskedUrl(old).url})` : '';
    if (value === undefined) return `- ${place}${was}`;
    return `${old === undefined ? '+' : '~'} ${place} = ${JSON.stringify(value)}${was}`;
  }
  return edits.flatMap(({ path, value }) => leavesOf(value, path)).map(lineOf);
}

const failureOf = (error: unknown): Pick<Outcome, 'status' | 'message'> => ({
  status: 'failed',
  message: reasonOf(error),
});

function stepFor(editor: GatewayEditor, file: string, entrance: Entrance): Step {
  const { label, table } = SETUP_EDITORS[editor];
  const common = { editor, file, changes: [] };
  const wanted = gatewayEntryFor(editor, entrance);
  if (!wanted) {
    const message = "It reads no key from the environment, so it needs `login` in the registry's config";
    return { label, outcome: { ...common, status: 'skipped', message } };
  }
  const target: Target = { editor, file, path: [table, NAME], settings: wanted.settings };
  try {
    const plan = planFor(target);
    const isOff = isObject(plan.entry) && (plan.entry.enabled === false || plan.entry.disabled === true);
    const outcome: Outcome = {
      ...common,
      status: plan.edits.length > 0 ? 'planned' : 'unchanged',
      changes: changeLines(plan, target.path),
      message: isOff ? 'The entry is turned off there, and stays so' : undefined,
      needsKey: wanted.needsKey,
    };
    return { label, outcome, write: () => carryOut(target, plan) };
  } catch (error) {
    return { label, outcome: { ...common, ...failureOf(error) } };
  }
}

function stepsFor(named: GatewayEditor[] | undefined, entrance: Entrance): Step[] {
  const editors = named ?? (Object.keys(SETUP_EDITORS) as GatewayEditor[]);
  const steps = editors.flatMap((editor) => filesOf(editor, !!named).map((file) => stepFor(editor, file, entrance)));
  if (named || !hasClaudeDesktop()) return steps;
  const message = `Its file takes no URL. Add ${entrance.url} as a connector in its settings`;
  return [
    ...steps,
    { label: 'Claude Desktop', outcome: { editor: 'claude-desktop', status: 'skipped', changes: [], message } },
  ];
}

const HEADINGS = {
  planned: 'to change',
  written: 'changed',
  unchanged: 'up to date',
  skipped: 'skipped',
  failed: 'not changed',
};

const linesOf = ({ label, outcome: { file, status, changes, message } }: Step): string[] => [
  `${label}${file ? `, ${file}` : ''}: ${HEADINGS[status]}`,
  ...indent([...(status === 'planned' ? changes : []), ...(message ? [message] : [])]),
];

async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // The end of input is a no.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}

function adviceFor(steps: Step[]): string[] {
  const ready = steps.filter(({ outcome }) => ['written', 'unchanged'].includes(outcome.status));
  const named = (needsKey: boolean): string =>
    [...new Set(ready.filter(({ outcome }) => outcome.needsKey === needsKey).map(({ label }) => label))].join(', ');
  return [
    ...(named(true) ? [`Set ${KEY_VARIABLE} to your key for Lookout, in the environment of: ${named(true)}.`] : []),
    ...(named(false) ? [`Sign in to "${NAME}" from the list of MCP servers in: ${named(false)}.`] : []),
  ];
}

export async function setUp(entrance: Entrance, options: SetupOptions): Promise<void> {
  const steps = stepsFor(options.for, entrance);
  if (steps.length === 0) throw new Failure('Found no editor. Name one with --for');
  const planned = steps.filter(({ outcome }) => outcome.status === 'planned');
  const asks = planned.length > 0 && !options.dryRun && !options.yes;
  if (!options.json) print(steps.flatMap(linesOf));
  else if (asks && process.stdin.isTTY) warn(steps.flatMap(linesOf));
  const isDeclined = asks && !(process.stdin.isTTY && (await agrees(`Change ${count(planned.length, 'file')}?`)));
  const tried = options.dryRun || isDeclined ? [] : planned;
  for (const { outcome, write } of tried) {
    try {
      write?.();
      outcome.status = 'written';
    } catch (error) {
      Object.assign(outcome, failureOf(error));
    }
  }
  show(options, { url: entrance.url, editors: steps.map(({ outcome }) => outcome) }, () => {
    const lines = [...tried.flatMap(linesOf), ...adviceFor(steps)];
    return lines.length > 0 ? ['', ...lines] : [];
  });
  if (isDeclined)
    throw new Failure(`Nothing was changed${process.stdin.isTTY ? '' : ': there is no terminal to ask on. Add --yes'}`);
  const isFault = ({ status }: Outcome): boolean => status === 'failed' || (status === 'skipped' && !!options.for);
  const faults = steps.filter(({ outcome }) => isFault(outcome));
  if (faults.length > 0)
    throw new Failure(
      `Could not set up ${faults.map(({ label }) => label).join(', ')}`,
      [],
      faults.map(({ outcome }) => outcome.message ?? ''),
    );
}
