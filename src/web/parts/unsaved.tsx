// What a form holds beyond what is stored.
import type { JSX } from 'preact';
import type { Edits } from '../edits.js';
import { Diff } from './diff.js';

export function Unsaved<Value>({ of: { edits, clash, undo } }: { of: Edits<Value> }): JSX.Element | null {
  if (!edits) return null;
  return (
    <>
      {clash?.after && <Diff changes={[{ path: '', ...clash }]} sides={['Before', 'As a colleague left it']} />}
      <p class="muted">
        Your edits are not saved.{' '}
        <button type="button" class="link" onClick={undo}>
          Undo them
        </button>
      </p>
    </>
  );
}
