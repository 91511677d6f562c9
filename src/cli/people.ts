import type { LookoutClient } from '../client/index.js';
import { Failure } from './failure.js';
import { collect } from './paging.js';

/** The id of the one person who has exactly this id, email or name. A part of a name never chooses anyone. */
export async function personIdOf(client: LookoutClient, who: string): Promise<string> {
  if (who === 'me' || /^https?:\/\/.+#/.test(who)) return who;
  const found = await collect(client.iteratePeople({ search: who }));
  const wanted = who.trim().toLowerCase();
  const exact = found.filter(({ name, fullName, email }) =>
    [name, fullName, email].some((text) => text?.toLowerCase() === wanted),
  );
  if (exact.length === 1 && exact[0]) return exact[0].id;
  const candidates = (exact.length > 0 ? exact : found)
    .slice(0, 10)
    .map(({ id, name, email }) => [name, email, id].filter(Boolean).join('  '));
  const trouble =
    exact.length > 0 ? `More than one person may be meant by ${who}` : `Nobody has the name or email ${who}`;
  throw new Failure(`${trouble}. Give an id, which is ISSUER#SUB`, [], candidates);
}
