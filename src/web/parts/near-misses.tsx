import type { JSX } from 'preact';
import { describeNearMisses } from '../../client/near-misses.js';
import { useLoad } from '../loading.js';
import { useSession } from '../session.js';
import { Notice } from './states.js';

const TYPING_PAUSE_MS = 400;

/** Warns of each pattern that matches no server. That may be meant, for one that is yet to be published. */
export function NearMisses({ patterns }: { patterns: string[] }): JSX.Element {
  const { client } = useSession();
  const { value = [], busy } = useLoad(
    patterns.join(),
    (signal) => describeNearMisses(client, patterns, { signal }),
    TYPING_PAUSE_MS,
  );
  return <>{!busy && value.map((miss) => <Notice tone="warn">{miss}</Notice>)}</>;
}
