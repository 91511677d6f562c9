// Chooses among a member's replacements, so that structured content goes on fitting its schema.
import { type Change, type Member, withChanges } from './members.js';
import type { Run } from './tasks.js';

/** What is left to try for a member's key and value. The first of each is in use. */
export interface Choice {
  member: Member;
  keys: string[];
  values: unknown[];
}

/** Enough to try all there is for values and then for keys. */
const MOST_ROUNDS = 16;

export const changesOf = (choices: Choice[]): Map<Member, Change> =>
  new Map(choices.map(({ member, keys, values }) => [member, { key: keys[0], value: values[0] }]));

/** The JSON pointer of each member under `top`. */
function pointersFrom(top: Member, members: Member[], changes: Map<Member, Change>): Map<Member | undefined, string> {
  const pointers = new Map<Member | undefined, string>([[top, '']]);
  for (const member of members) {
    const above = pointers.get(member.parent);
    if (above === undefined) continue;
    const key = String(changes.get(member)?.key ?? member.key);
    pointers.set(member, `${above}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`);
  }
  return pointers;
}

async function misfits(run: Run, schema: unknown, value: unknown): Promise<string[] | undefined> {
  let input: { schema: string; json: string };
  try {
    input = { schema: JSON.stringify(schema), json: JSON.stringify(value) };
  } catch {
    // Nested too deeply to be checked.
    return undefined;
  }
  return run('misfits', input);
}

/** Moves on the choices that the schema refuses. False if the content fitted and no longer does, or if that is unknown. */
export async function fit(
  run: Run,
  content: Member,
  members: Member[],
  choices: Choice[],
  schema: unknown,
): Promise<boolean> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const changes = changesOf(choices);
    const value = withChanges(content, changes);
    if (value === content.value) return true;
    const faults = await misfits(run, schema, value);
    if (!faults) return false;
    if (faults.length === 0) return true;
    if (round === 0) {
      const before = await misfits(run, schema, content.value);
      if (before?.length !== 0) return before !== undefined;
    }
    const refused = new Set<string | undefined>(faults);
    const pointers = pointersFrom(content, members, changes);
    const listsOf = (pick: (choice: Choice) => unknown[], at: (member: Member) => Member | undefined): unknown[][] =>
      choices
        .filter(({ member }) => refused.has(pointers.get(at(member))))
        .map(pick)
        .filter((list) => list.length > 1);
    const values = listsOf(
      (choice) => choice.values,
      (member) => member,
    );
    // A refused key is reported at its object, and a repeated item at its list.
    const above = listsOf(
      (choice) => (typeof choice.member.key === 'number' ? choice.values : choice.keys),
      (member) => member.parent,
    );
    const lists = values.length > 0 ? values : above;
    if (lists.length === 0) return false;
    for (const list of lists) list.shift();
  }
  return false;
}
