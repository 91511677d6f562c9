// The work that may run in a thread. All keys and values come as one text: it crosses threads quickly, and one search
// of a long text costs far less than many of short ones.
import type { Kind } from './forms.js';
import { holdsInstruction } from './instructions.js';
import { findPersonalData } from './personal-data.js';
import { read } from './reading.js';
import { cutter, type Found, merged, replaced, STYLES } from './replace.js';
import { findSecrets } from './secrets.js';

/** A key is the context of its value, as in a file of settings. */
export const AFTER_KEY = '=';
/** Ends a word, a line and a sentence, so that no match runs on into the next member. */
export const AFTER_VALUE = '\n.\n';

const FINDERS = { secret: findSecrets, personal_data: findPersonalData };

function findKinds({ text, kinds }: { text: string; kinds: Kind[] }): Kind[] {
  const reading = read(text);
  return kinds.filter((kind) =>
    kind === 'instruction' ? holdsInstruction(reading) : !FINDERS[kind](reading.text).next().done,
  );
}

/** What may stand for a member's key and value, best first. A list is empty where nothing was found. */
export interface Replacement {
  index: number;
  keys: string[];
  values: string[];
}

const isInstruction = (text: string): boolean => holdsInstruction(read(text));

/** `lengths` has two for each member: of its key and of its value. */
function findReplacements(input: { text: string; lengths: Uint32Array; kinds: Kind[]; masks: boolean }): Replacement[] {
  const { text, lengths, kinds } = input;
  const styles = input.masks ? STYLES : STYLES.slice(0, 1);
  const reading = read(text);
  const spans: Found[] = [];
  for (const kind of kinds) {
    if (kind !== 'instruction')
      for (const span of FINDERS[kind](reading.text)) spans.push({ ...reading.written(span), kind });
  }
  const within = cutter(merged(spans));
  const hasInstruction = kinds.includes('instruction') && holdsInstruction(reading);
  const replace = (start: number, end: number, holdsOne: boolean): string[] => {
    const parts = within(start, end);
    if (parts.length === 0 && !holdsOne) return [];
    return replaced(text.slice(start, end), parts, styles, holdsOne ? isInstruction : undefined);
  };
  const replacements: Replacement[] = [];
  let start = 0;
  for (let index = 0; index < lengths.length / 2; index++) {
    const keyEnd = start + (lengths[2 * index] ?? 0);
    const valueStart = keyEnd + AFTER_KEY.length;
    const end = valueStart + (lengths[2 * index + 1] ?? 0);
    const inMember = hasInstruction && isInstruction(text.slice(start, end));
    const inKey = inMember && isInstruction(text.slice(start, keyEnd));
    const keys = replace(start, keyEnd, inKey);
    const values = replace(valueStart, end, inKey ? isInstruction(text.slice(valueStart, end)) : inMember);
    if (keys.length + values.length > 0) replacements.push({ index, keys, values });
    start = end + AFTER_VALUE.length;
  }
  return replacements;
}

const TASKS = {
  findKinds,
  findReplacements,
  misfits: async (input: { schema: string; json: string }) => (await import('./schema.js')).misfits(input),
};

type Tasks = typeof TASKS;

export type Run = <Task extends keyof Tasks>(
  task: Task,
  input: Parameters<Tasks[Task]>[0],
) => Promise<Awaited<ReturnType<Tasks[Task]>>>;

export const runHere = (async (task: keyof Tasks, input: never) => TASKS[task](input)) as Run;
