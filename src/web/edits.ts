// A form over something that a colleague may change meanwhile. Only the edited fields are held, so the others follow.
import { ofVisit, recall, useKept } from './kept.js';

type Clash<Value> = { before?: Value; after?: Value };

export interface Edits<Value> {
  edits: Partial<Value> | undefined;
  /** What was stored when the editing began. */
  base: Value | undefined;
  /** The colleague's change that last stopped a save. */
  clash: Clash<Value> | undefined;
  edit(more: Partial<Value>): void;
  undo(): void;
  /** Whether `current` differs from what the editing began with. It then becomes that, so a second try goes through. */
  isOvertakenBy(current: Value | undefined, more?: Partial<Value>): boolean;
  /** What was typed while it was being saved stays. */
  onSaved(saved: Value | undefined): void;
}

type Draft<Value> = { base?: Value; edits: Partial<Value>; clash?: Clash<Value> } | undefined;

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

export function useEdits<Value>(form: string, stored: Value | undefined): Edits<Value> {
  const name = ofVisit(form);
  const [draft, setDraft] = useKept<Draft<Value>>(name, undefined);
  const latest = (): Draft<Value> => recall(name, undefined);
  const base = draft ? draft.base : stored;
  return {
    edits: draft?.edits,
    base,
    clash: draft?.clash,
    edit: (more) => setDraft({ ...latest(), base, edits: { ...latest()?.edits, ...more } }),
    undo: () => setDraft(undefined),
    isOvertakenBy(current, more) {
      if (isSame(current, base)) return false;
      setDraft({ base: current, edits: { ...more, ...latest()?.edits }, clash: { before: base, after: current } });
      return true;
    },
    onSaved(saved) {
      const last = latest();
      setDraft(last && !isSame(last, draft) ? { edits: last.edits, base: saved } : undefined);
    },
  };
}
