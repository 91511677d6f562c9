// Editors remember a person's consent by a tool's name, so a prefix that one server has had is never given to another.
import { sha256 } from '../digest.js';

export const defaultPrefixOf = (serverId: string): string =>
  serverId
    .slice(serverId.indexOf('/') + 1)
    .replace(/[^A-Za-z0-9]+/g, '_')
    .slice(0, 32);

/** For a server whose default prefix is taken. */
export const uniquePrefixOf = (serverId: string): string =>
  `${defaultPrefixOf(serverId).slice(0, 23)}_${sha256(serverId).slice(0, 8)}`;

/** Whether one name could stand under both, as `db___read` does under `db` and `db_`. */
export const overlaps = (a: string, b: string): boolean =>
  `${a}__`.startsWith(`${b}__`) || `${b}__`.startsWith(`${a}__`);

/** Those of a collection's choices that the caller can be given: a prefix that another server has had stays with that one. */
export const chosenPrefixes = (
  serverIds: string[],
  chosen: Record<string, string>,
  given: [serverId: string, prefix: string][],
): [serverId: string, prefix: string][] =>
  serverIds.flatMap((serverId) => {
    const prefix = chosen[serverId];
    const isPresent = given.findLast(([other]) => other === serverId)?.[1] === prefix;
    const isFree =
      prefix && !isPresent && !given.some(([other, taken]) => other !== serverId && overlaps(prefix, taken));
    return isFree ? [[serverId, prefix] as [string, string]] : [];
  });

/** A prefix for each of the servers. Two that would have the same one both get a unique one. */
export function newPrefixes(serverIds: string[], taken: string[]): [serverId: string, prefix: string][] {
  const wanted = serverIds.map(defaultPrefixOf);
  const given = [...taken];
  return serverIds.map((serverId, index) => {
    const plain = wanted[index] as string;
    const isFree = (prefix: string): boolean => !given.some((other) => overlaps(prefix, other));
    const isContested = wanted.some((other, place) => place !== index && overlaps(plain, other));
    const choices = [...(isContested ? [] : [plain]), uniquePrefixOf(serverId)];
    // A publisher can choose a name whose default prefix is another's unique one.
    const prefix = choices.find(isFree) ?? sha256(`${serverId} ${given}`).slice(0, 32);
    given.push(prefix);
    return [serverId, prefix];
  });
}
