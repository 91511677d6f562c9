import type { JSX } from 'preact';
import { type Among, describeNearMisses } from '../../client/near-misses.js';
import { useLoad } from '../loading.js';
import { useSession } from '../session.js';
import { Notice } from './states.js';

const TYPING_PAUSE_MS = 400;

/** Warns of each pattern that matches nothing. That may be meant, for one that is yet to be published. */
export function NearMisses({ patterns, among }: { patterns: string[]; among?: Among }): JSX.Element {
  const { client } = useSession();
  const { value = [], busy } = useLoad(
    JSON.stringify([patterns, among]),
    (signal) => describeNearMisses(client, patterns, among, { signal }),
    TYPING_PAUSE_MS,
  );
  return <>{!busy && value.map((miss) => <Notice tone="warn">{miss}</Notice>)}</>;
}
