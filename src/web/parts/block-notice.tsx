import type { JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { href } from '../route.js';
import { hasRole, useSession } from '../session.js';
import { whyBlocked } from '../words.js';
import { Notice } from './states.js';
import { Revealed } from './text.js';

export function BlockNotice({ block }: { block?: Schemas['PackageBlock'] }): JSX.Element | null {
  const reviews = hasRole(useSession(), 'reviewer');
  if (!block) return null;
  return (
    <Notice tone="warn">
      <Revealed text={whyBlocked(block)} />
      {reviews ? (
        <a href={href(['review', 'blocks'])}>Blocked packages</a>
      ) : (
        <span>A reviewer can lift the block.</span>
      )}
    </Notice>
  );
}
