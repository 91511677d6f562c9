import type { Schemas } from '../../generated/api.js';
import type { Entry } from '../access/disclosure.js';
import { approvedTools, type Tool } from '../trust/offers.js';
import type { Declared } from './content.js';
import type { RemoteRecord } from './record.js';

/** The served latest version of a name, with all that is approved about it. It holds no unapproved observation. */
export interface Listing {
  entry: Entry;
  server: Schemas['ServerJson'];
  declared: Declared;
  remotes: Pick<RemoteRecord, 'type' | 'url' | 'health' | 'reason' | 'checkedAt' | 'dueAt' | 'pin' | 'announced'>[];
}

export const toolsOf = ({ remotes, declared }: Listing): Tool[] =>
  approvedTools(
    remotes.map(({ pin }) => pin),
    declared.tools,
  );
