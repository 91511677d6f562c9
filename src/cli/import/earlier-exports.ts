// An export of Lookout 0.2.0 has no package blocks. It shows one only where the block changed which version is latest.
import { z } from 'zod';
import { compareVersions } from '../../domain/catalogue/versions.js';
import { EXPORT_KEY, OFFICIAL_KEY } from '../../domain/document/declared.js';
import type { Found } from './files.js';

const earlierEntry = z.object({
  server: z.object({ name: z.string(), version: z.string(), packages: z.array(z.unknown()).optional() }),
  _meta: z.object({
    [OFFICIAL_KEY]: z.object({ status: z.string(), publishedAt: z.string(), isLatest: z.boolean() }),
    [EXPORT_KEY]: z.object({ trust: z.string(), reason: z.string().optional(), sources: z.never().optional() }),
  }),
});

type Entry = z.infer<typeof earlierEntry>;

const isEarlierEntry = (value: unknown): value is Entry => earlierEntry.safeParse(value).success;

const releaseOf = ({ server, _meta }: Entry): Parameters<typeof compareVersions>[0] => ({
  version: server.version,
  publishedAt: _meta[OFFICIAL_KEY].publishedAt,
});

/** Only a block leaves an approved, live version above the latest. Takes all the entries of one name. */
function withholdBlocked(entries: Entry[]): void {
  const latest = entries.find(({ _meta }) => _meta[OFFICIAL_KEY].isLatest);
  for (const entry of entries) {
    const { [OFFICIAL_KEY]: official, [EXPORT_KEY]: state } = entry._meta;
    if (state.trust !== 'approved' || official.status === 'deleted' || !entry.server.packages?.length) continue;
    if (latest && compareVersions(releaseOf(entry), releaseOf(latest)) <= 0) continue;
    Object.assign(state, { trust: 'pending', reason: 'A package block withheld it where it was exported' });
  }
}

export const EARLIER_EXPORT_NOTICE = [
  'warning: this export is from Lookout 0.2.0 or earlier, and carries no package blocks.',
  "A blocked version above its name's latest waits for review. Any other is served until its block is placed again:",
  'run `lookout packages list` at the origin, and `lookout packages block` here for each block.',
];

/** Passes entries on, and makes those wait that such an export shows to be blocked. A name's lines are adjacent. */
export async function* withEarlierBlocks(all: AsyncIterable<Found>, onEarlier: () => void): AsyncGenerator<Found> {
  let held: (Found & { value: Entry })[] = [];
  function release(): Found[] {
    const ofOneName = held;
    held = [];
    withholdBlocked(ofOneName.map(({ value }) => value));
    return ofOneName;
  }
  for await (const found of all) {
    const value = 'value' in found && isEarlierEntry(found.value) ? found.value : undefined;
    if (value?.server.name !== held[0]?.value.server.name) yield* release();
    if (value) {
      onEarlier();
      held.push({ place: found.place, value });
    } else yield found;
  }
  yield* release();
}
