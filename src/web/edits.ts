// A form over something that a colleague may change meanwhile. Only the edited fields are held, so the others follow.
import { useState } from 'preact/hooks';

export interface Edits<Value> {
  edits: Partial<Value> | undefined;
  /** What was stored when the editing began. */
  base: Value | undefined;
  edit(more: Partial<Value>): void;
  /** Whether `current` differs from what the editing began with. It then becomes that, so a second try goes through. */
  isOvertakenBy(current: Value | undefined, more?: Partial<Value>): boolean;
  /** What was typed while it was being saved stays. */
  onSaved(saved: Value | undefined): void;
}

export function useEdits<Value>(stored: Value | undefined): Edits<Value> {
  const [draft, setDraft] = useState<{ base?: Value; edits: Partial<Value> }>();
  const base = draft ? draft.base : stored;
  return {
    edits: draft?.edits,
    base,
    edit: (more) => setDraft((last) => ({ base, edits: { ...last?.edits, ...more } })),
    isOvertakenBy(current, more) {
      if (JSON.stringify(current) === JSON.stringify(base)) return false;
      setDraft((last) => ({ base: current, edits: { ...more, ...last?.edits } }));
      return true;
    },
    onSaved: (saved) => setDraft((last) => (last && last !== draft ? { ...last, base: saved } : undefined)),
  };
}
